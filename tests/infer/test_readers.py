"""Damage never makes a reader raise, and formatting never changes what it finds."""

import re

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from edge_sync.repair.run import repair
from edge_sync.rules.run import analyse
from edge_sync.syntax.module import Module
from edge_sync.workspace.app import open_app
from edge_sync.workspace.files import Overlay
from tests.story import AFTER, BEFORE, story

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # a seed does not shrink
    suppress_health_check=list(HealthCheck),
)
FILES = {path: data for path, data in AFTER.items() if data}
SCRIPTS = sorted(path for path in FILES if path.endswith(".ts") and "runtime" not in path)
READ = [path for path in sorted(FILES) if re.search(r"tools/|store/|json|resources", path)]
SCRAPS = [*(bytes([byte]) for byte in b"{}()[]<>,;:.?'\"`\\=\n\0\xff"), b"=>", b"...", b"${", b"/*"]
SCRAPS += [b" class ", b" import ", b" export ", b" as ", b" new ", b"'\\ud800'", b"1e999", b""]


@pytest.fixture
def drifted(repo):
    app = open_app(story(repo).root)
    return analyse(app, app.tree)


def with_files(analysis, files):
    return analysis.on(Overlay(analysis.app.tree, files))


def damaged(data, random):
    for _ in range(random.randint(1, 3)):
        pieces = re.findall(rb"\w+|.", data, re.S) or [b""]
        start = random.randrange(len(pieces))
        length = random.choice([0, 1, 1, 1, 2, 5, 20, len(pieces)])
        pieces[start : start + length] = [random.choice(SCRAPS + pieces[:30])]
        data = b"".join(pieces)
    return data


@settings(SEEDED, max_examples=20)
@given(random=st.randoms(use_true_random=True))
def test_damaged_files_never_raise_and_are_never_edited(drifted, random):
    files = {path: damaged(FILES[path], random) for path in random.sample(READ, 4)}
    analysis = with_files(drifted, files)
    assert all(tool.info.to_json() for tool in analysis.index.tools)
    assert all(isinstance(notice, str) for notice in analysis.notices)
    for path, data in repair(analysis).edits.items():
        assert not Module(path, files.get(path, FILES[path])).syntax_errors
        assert not Module(path, data or b"").syntax_errors


def leaves(node):
    if node.type in ("string", "template_string", "regex") or not node.children:
        return [node]
    return [leaf for child in node.children for leaf in leaves(child)]


def reformatted(path, data, random):
    """Other spaces, comments, quotes, semicolons, trailing commas and line ends."""
    tokens = [leaf for leaf in leaves(Module(path, data).root.node) if leaf.type != "comment"]
    parts = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        text, after = token.text, following.text if following else b""
        if text.startswith(b"'") and b'"' not in text and random.random() < 0.5:
            text = b'"%s"' % text[1:-1]
        gaps = [b" ", b"  ", b"\t"]
        if (text, after) != (b"?", b":"):  # the grammar allows no comment there
            gaps.append(b" /* \xe9; */ ")
        if text in (b"{", b"(", b"[", b",", b";"):
            gaps += [b"\n", b"\n\n\t", b" // a(\n"]
        is_last = text in (b",", b";") and after in (b"}", b"]", b")")
        parts += [b"" if is_last and random.random() < 0.5 else text, random.choice(gaps)]
    data = random.choice([b"", b"\xef\xbb\xbf"]) + b"".join(parts)
    return data.replace(b"\n", random.choice([b"\n", b"\r\n"]))


@settings(SEEDED, max_examples=100)
@given(path=st.sampled_from(SCRIPTS), random=st.randoms(use_true_random=True))
def test_formatting_never_changes_a_fingerprint(path, random):
    other = Module(path, reformatted(path, FILES[path], random))
    assert other.syntax_errors == 0
    assert other.fingerprint == Module(path, FILES[path]).fingerprint


def test_a_change_of_code_does_change_a_fingerprint():
    path = "src/store/cart.ts"
    assert Module(path, BEFORE[path]).fingerprint != Module(path, AFTER[path]).fingerprint


def test_a_registrar_that_does_not_parse_is_not_edited(drifted):
    path = "src/edge-mcp/tools/index.ts"
    broken = FILES[path].replace(b"wishlistAdd } from", b"wishlistAdd }mcpfrom")
    assert path not in repair(with_files(drifted, {path: broken})).edits


def meaning(analysis):
    findings = sorted((f.rule, f.severity, f.tool or "", f.file) for f in analysis.findings)
    edits = repair(analysis).edits
    return findings, {path: data and Module(path, data).fingerprint for path, data in edits.items()}


@settings(SEEDED, max_examples=6)
@given(random=st.randoms(use_true_random=True))
def test_formatting_never_changes_a_finding_or_a_repair(drifted, random):
    # Any uncommitted work on an obsolete tool, even on its layout, keeps it from being removed.
    paths = [path for path in SCRIPTS if "wishlist" not in path]
    files = {path: reformatted(path, FILES[path], random) for path in paths}
    assert meaning(with_files(drifted, files)) == meaning(drifted)
