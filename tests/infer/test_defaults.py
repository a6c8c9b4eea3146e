import pytest

from tests.apps import descriptor, tools

HELPERS = """
const plain = (text = 'fallback') => text;
const named = ({ text = 'fallback' }) => text;
const typed = (text: string = 'fallback') => text;
"""


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("plain('given')", "given"),
        ("typed('given')", "given"),
        ("plain()", "fallback"),
        ("named({ text: 'given' })", "given"),
        ("named({})", "fallback"),
        ("plain(load())", None),
        ("named({ ...load() })", None),
    ],
)
def test_a_default_stands_only_for_what_is_left_out(repo, call, value):
    schema = f"{{ type: 'object', title: {call} }}"
    repo.write({"webmcp.ts": f"{HELPERS}export default {descriptor('', 'a', schema)};"})
    assert tools(repo)["a"].input_schema.get("title") == value
