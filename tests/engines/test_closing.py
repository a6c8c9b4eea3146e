import json

import pytest

from edge_sync.engines import Summary, closing

WHOLE = '{"tools": {"flags": "a {brace}"}, "flags": ["look"], "delete": ["a.ts"]}'


@pytest.mark.parametrize(
    "message",
    [WHOLE, f"Done.\r\n```json\r\n{WHOLE}\r\n```\r\nBye {{", f'{{"tools": {{}}}} No: {WHOLE}'],
)
def test_the_last_summary_is_found_among_other_words(message):
    assert closing.read(message) == (Summary({"flags": "a {brace}"}, ("look",)), ["a.ts"])


@pytest.mark.parametrize(
    "message",
    [
        "",
        "All is well.",
        '{"tools": ["a"], "flags": [1, null], "delete": {"a.ts": true}}',
        '{"tools": {"a": 1}}',
        '{"delete": ["a.ts", "b',
        '{"tools": ' + "[" * 5000,
    ],
)
def test_what_has_the_wrong_shape_is_left_out(message):
    assert closing.read(message) == (Summary(), [])


def test_a_verdict_needs_a_known_word_and_a_reason():
    entries = [
        {"review": "a1", "verdict": "Holds", "reason": "The limit is not in the tool."},
        {"review": "b2", "verdict": "fine", "reason": "Looks good."},
        {"review": "c3", "verdict": "fixed", "reason": " "},
        {"review": "d4", "verdict": ["stale"]},
        "e5",
    ]
    summary, _ = closing.read(json.dumps({"verdicts": entries}))
    assert summary.verdicts == {"a1": ("holds", "The limit is not in the tool.")}
