import jsonschema_rs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_sync.contract.diff import diff
from edge_sync.contract.from_schema import fields_of
from edge_sync.contract.model import Address, Contract, Effects

INTEGER, STRING = {"type": "integer"}, {"type": "string"}


def holding(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def compared(old, new, part="inputs", complete=(True, True)):
    sides = (
        Contract(**{part: fields_of(schema, complete=whole)})
        for schema, whole in zip((old, new), complete, strict=True)
    )
    return [(".".join(d.path), d.keyword, d.old, d.new, d.breaking) for d in diff(*sides)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"maximum": 10}, {"maximum": 5}, [("maximum", 10, 5, True)]),
        ({"maximum": 5}, {"maximum": 10}, [("maximum", 5, 10, False)]),
        ({}, {"maximum": 5}, [("maximum", None, 5, None)]),
        ({"minLength": 1}, {}, [("minLength", 1, None, False)]),
        (INTEGER | {"minimum": 1}, INTEGER | {"exclusiveMinimum": 0}, []),
        ({"minimum": 0}, {"exclusiveMinimum": 0}, [("exclusiveMinimum", 0, 0, True)]),
        (INTEGER, {"type": "number"}, [("type", "integer", "number", False)]),
        (STRING | {"maxLength": 9}, INTEGER | {"maximum": 3}, [("type", "string", "integer", True)]),
        ({"enum": ["a", "b"]}, {"enum": ["b", "a"]}, []),
        ({"enum": ["a", "b"]}, {"enum": ["a", "c"]}, [("enum", ["a", "b"], ["a", "c"], True)]),
        (STRING, {"enum": ["a"]}, [("enum", None, ["a"], None)]),
        ({"const": 7}, {"enum": [7], "maximum": 5}, [("maximum", [7], 5, True)]),
        ({"anyOf": [STRING, {"type": "null"}]}, STRING | {"nullable": True}, []),
        ({"anyOf": [STRING, INTEGER]}, STRING | {"maxLength": 2}, []),
        (STRING, STRING | {"format": "email"}, [("format", None, "email", None)]),
    ],
)  # fmt: skip
def test_keywords_differ_by_the_values_that_they_allow(old, new, expected):
    assert [row[1:] for row in compared(old, new)] == expected


def test_a_new_input_breaks_only_if_it_is_required():
    found = compared(holding(), holding(["a"], a=holding(["c"], c=STRING), b=STRING))
    assert found == [
        ("a", "field", None, "required", True),
        ("b", "field", None, "optional", False),
    ]


def test_a_lost_input_breaks_only_if_extra_keys_are_refused():
    strict = holding() | {"additionalProperties": False}
    assert compared(holding(a=STRING), holding()) == [("a", "field", "optional", None, None)]
    assert ("a", "field", "optional", None, True) in compared(holding(a=STRING), strict)


def test_a_result_breaks_when_it_gives_less_or_other_values():
    old, new = holding(["a", "b"], a=STRING, b=INTEGER), holding(b={"type": "number"}, c=STRING)
    assert {
        (path, keyword, breaks) for path, keyword, _, _, breaks in compared(old, new, "result")
    } == {
        ("a", "field", True),
        ("b", "required", True),
        ("b", "type", True),
        ("c", "field", False),
    }


def test_items_are_compared_too():
    old, new = ({"type": "array", "items": holding(n={"maximum": most})} for most in (9, 3))
    assert compared(old, new) == [("*.n", "maximum", 9, 3, True)]


def test_what_is_not_known_is_no_difference():
    old, new = holding(a=STRING, c=STRING), holding(["b"], b=STRING, c=STRING | {"maxLength": 3})
    assert compared(old, new, complete=(False, False)) == []
    assert diff(Contract(), Contract(Address("/a", "GET"), effects=Effects({"writes": None}))) == []


def test_a_method_and_an_effect_are_differences():
    old = Contract(Address("/a", "PUT"), effects=Effects({"reads": None}, True))
    new = Contract(Address("/a", "PATCH"), effects=Effects({"reads": None, "deletes": None}))
    assert [(d.part, d.keyword) for d in diff(old, new)] == [
        ("address", "method"),
        ("effect", "deletes"),
    ]


RANGES = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["integer", "number"]),
        "low": st.tuples(st.sampled_from(["minimum", "exclusiveMinimum"]), st.integers(-4, -2)),
        "high": st.tuples(st.sampled_from(["maximum", "exclusiveMaximum"]), st.integers(2, 4)),
    }
).map(lambda parts: dict([("type", parts["type"]), parts["low"], parts["high"]]))


@settings(derandomize=True, database=None)
@given(RANGES, RANGES)
def test_a_change_breaks_just_when_a_validator_refuses_a_value_that_it_took(old, new):
    took = (n / 2 for n in range(-10, 11) if jsonschema_rs.is_valid(old, n / 2))
    is_refused = not all(jsonschema_rs.is_valid(new, value) for value in took)
    assert any(row[-1] for row in compared(old, new)) == is_refused
