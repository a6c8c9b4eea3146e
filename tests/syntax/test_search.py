import sys

import pytest

from edge_sync.syntax.search import Search

LONG = "x" * 70_000


@pytest.mark.parametrize("has_hyperscan", [True, False])
def test_many_texts_are_found_in_a_large_app(has_hyperscan, monkeypatch):
    if not has_hyperscan:
        monkeypatch.setitem(sys.modules, "hyperscan", None)
    files = {f"filler{n}.ts": b"const filler = 1;\n" * 10_000 for n in range(10)}
    files |= {"a.ts": "addLine(größe) a\0b".encode(), "b.ts": f"add(a.*) {LONG}".encode()}
    expected = {
        "add": ["a.ts", "b.ts"],
        "addLine": ["a.ts"],
        "Line(": ["a.ts"],
        "größe": ["a.ts"],
        "a.*": ["b.ts"],
        "a\0b": ["a.ts"],
        "a\0c": [],
        LONG: ["b.ts"],
        "ADD": [],
        "": [],
    }
    search = Search(files)

    search.prepare(expected)

    assert {text: search.files(text) for text in expected} == expected
