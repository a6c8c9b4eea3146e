import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_sync.sync.lines import diff, keep_unedited
from edge_sync.workspace.app import open_app

BOM = b"\xef\xbb\xbf"


@pytest.mark.parametrize(
    ("original", "edited", "expected"),
    [
        (b"a\r\nb\r\n", b"a\nB\nc\n", b"a\r\nB\r\nc\r\n"),
        (b"a\nb\n", b"a\r\nB\r\n", b"a\nB\n"),
        (b"a\r\nb\nc\n", b"a\nb\nC\n", b"a\r\nb\nC\n"),
        (BOM + b"a\nb\n", b"A\nb\n", BOM + b"A\nb\n"),
        (BOM + b"a\n", BOM + b"b\n", BOM + b"b\n"),
        (b"// caf\xe9\na\n", "// caf\ufffd\nb\n".encode(), b"// caf\xe9\nb\n"),
        (b"a\nb", b"a\nb\nc\n", b"a\nb\nc"),
        (b"a\n", b"b", b"b\n"),
        (b"a\rb\r", b"a\nB\n", b"a\rB\r"),
    ],
)
def test_an_edit_keeps_the_way_the_file_was_saved(original, edited, expected):
    assert keep_unedited(original, original, edited) == expected


def test_a_masked_line_gets_its_text_back():
    assert keep_unedited(b"key\nb\n", b"***\nb\n", b"new\n***\nb\n") == b"new\nkey\nb\n"


TEXTS = st.lists(st.sampled_from([b"a", b"b", b" ", b"\xe9", b"\n", b"\r\n"])).map(b"".join)


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from([b"", BOM]), TEXTS)
def test_a_file_that_was_only_saved_another_way_is_unchanged(mark, text):
    resaved = text.replace(b"\r\n", b"\n").decode(errors="replace").encode()
    assert keep_unedited(mark + text, mark + text, resaved) == mark + text


def test_git_applies_the_diff(repo):
    before = {"a b.ts": b"a\r\nb\r\n", "é.ts": b"caf\xe9\nx", "gone.ts": b"x\n", 'q".ts': b"1\n"}
    edits = {"a b.ts": b"a\r\nc\r\n", "é.ts": b"caf\xe9\ny", "gone.ts": None, 'q".ts': b"2\n"}
    edits["new/n.ts"] = b"n\n"
    repo.commit({f"web/{path}": content for path, content in before.items()})
    patch = diff(open_app(repo.root / "web").tree, edits)
    subprocess.run(["git", "apply"], cwd=repo.root, input=patch, check=True)
    after = open_app(repo.root / "web").tree
    assert {path: after.read(path) for path in edits} == edits
