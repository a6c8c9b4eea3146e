from edge_sync.frozen import Frozen
from edge_sync.report.generated import GenerateResult
from edge_sync.report.results import Excerpt, Finding
from edge_sync.secrets.mask import MASK, Secrets, held_secrets


def test_only_the_values_of_credentials_are_masked():
    env = {"ANTHROPIC_API_KEY": "held-value\n", "GH_TOKEN": "x", "KEYBOARD": "addToCart"}
    assert Secrets(env).mask("x held-value addToCart") == f"x {MASK} addToCart"


def test_a_private_key_in_source_is_masked_and_lines_keep_their_numbers():
    label = "RSA PRIVATE KEY-----"
    source = f"a = `-----BEGIN {label}\r\nMIIabc\r\n-----END {label}`\r\nb = 'ghp_{'a' * 36}'"
    assert Secrets({}).mask(source) == f"a = `{MASK}\r\n{MASK}\r\n{MASK}`\r\nb = '{MASK}'"


def test_a_result_is_masked_at_every_depth_but_its_edits():
    finding = Finding("r", "error", None, "a.ts", 1, "m", excerpt=Excerpt("held-value", 0, 1))
    result = GenerateResult("builtin", findings=(finding,), edits={"a.ts": b"held-value"})
    masked = Secrets({"GH_TOKEN": "held-value"}).mask(result)
    assert masked.findings[0].excerpt.text == MASK
    assert masked.edits == result.edits


def test_the_caret_stays_under_its_code():
    masked = Secrets({"GH_TOKEN": "held-value"}).mask(Excerpt("f('held-value', lost)", 16, 4))
    assert masked.text[masked.column :][: masked.width] == "lost"


def test_text_that_is_not_unicode_comes_back_as_it_was():
    assert Secrets({}).mask("a \udcff and \ud83d b") == "a \udcff and \ud83d b"


def test_held_secrets_are_the_credentials_and_nothing_else():
    env = {
        "ANTHROPIC_API_KEY": "first-secret\n",
        "GITHUB_TOKEN": "second-secret",
        "AWS_SECRET_ACCESS_KEY": "third-secret",
        "ANTHROPIC_BASE_URL": "http://127.0.0.1",
        "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "8000",
    }
    assert held_secrets(env) == {"first-secret", "second-secret", "third-secret"}


def test_the_text_in_a_class_of_the_analysis_is_masked():
    class Noted(Frozen):
        lines: tuple[str, ...]

    masked = Secrets({"GH_TOKEN": "held-value"}).mask(Noted(("a held-value",)))

    assert masked == Noted((f"a {MASK}",))
