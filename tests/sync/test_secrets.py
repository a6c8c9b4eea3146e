import pytest

from edge_sync.report.generated import GenerateResult
from edge_sync.report.results import Excerpt, Finding
from edge_sync.sync.secrets import MASK, Secrets, is_secret_file


@pytest.mark.parametrize(
    "path",
    [
        ".env", ".env.production", "web/.envrc", "prod.env", "certs/site.PEM", "deploy/id_ed25519",
        ".npmrc", ".aws/config", "config/credentials.yml", "client_secret_12.json", ".dev.vars",
        "serviceAccountKey.json", "infra/prod.tfvars",
    ],
)  # fmt: skip
def test_key_and_credentials_files_are_secret(path):
    assert is_secret_file(path)


@pytest.mark.parametrize(
    "path", ["src/env.ts", "src/vite-env.d.ts", "src/credentials.ts", "src/secrets/list.tsx"]
)
def test_code_about_secrets_is_not_secret(path):
    assert not is_secret_file(path)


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
