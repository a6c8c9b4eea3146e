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
