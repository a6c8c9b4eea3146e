import pytest

from edge_sync.report.difference import Difference
from edge_sync.report.wording import as_change

CHANGES = [
    ("input", "body.stars", "maximum", 10, 5, "stars was at most 10, and is now at most 5"),
    ("input", "query.q", "maxLength", None, 9, "q was unlimited, and is now at most 9 characters"),
    ("input", "body.lines.*.qty", "field", None, "required", "lines[].qty is a new required input"),
    ("input", "note", "required", False, True, "note was optional, and is now required"),
    ("input", "query.size", "enum", ["1", 1], ["2", 2], "size gained 2 and lost 1"),
    ("result", "total", "field", "required", None, "the result field total is gone"),
    ("effect", "", "deletes", False, True, "it now deletes"),
    ("address", "", "method", "PUT", "PATCH", "the method was PUT, and is now PATCH"),
]


@pytest.mark.parametrize(("part", "path", "keyword", "old", "new", "words"), CHANGES)
def test_a_change_says_what_was_and_what_is(part, path, keyword, old, new, words):
    assert (
        as_change(Difference(part, tuple(filter(None, path.split("."))), keyword, old, new, None))
        == words
    )
