"""The calls that check a part of a request against a validator."""

from __future__ import annotations

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.validators.rules import Validator
from edge_sync.infer.values import Env, Foreign, Function, Value
from edge_sync.plugins.callees import written_names
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.declared import declared_fields

# What each member of a verdict is when the data has passed.
PASSED = {"success": True, "error": False, "issues": False}


class Parser(Frozen):
    validator: Validator
    holder: str = ""  # the member of its verdict that has the data; without one, it throws


def parser_called(call: Code, env: Env) -> Parser | None:
    """For `schema.parse(data)` and `parse(schema, data)`."""
    callee, given = calls.callee_of(call).unwrapped(), calls.arguments_of(call)
    name = written_names(callee)[-1]
    owner = callee.children[0] if callee.kind == "member_expression" else None
    for code in (owner, *given[:-1]):
        value = evaluate(code, env)
        if isinstance(value, Validator) and name in value.library.parsers:
            return Parser(value, value.library.parsers[name])
    return None


def parser_given(value: Value) -> Parser | None:
    """For a validator, its `parse`, or a function that does nothing but call that."""
    if isinstance(value, Validator):
        return Parser(value)
    if isinstance(value, Foreign) and isinstance(value.owner, Validator):
        member = value.owner.library.parsers.get(value.name)
        return None if member is None else Parser(value.owner, member)
    return _only_parses(value) if isinstance(value, Function) else None


def _only_parses(value: Function) -> Parser | None:
    if not value.code or not value.parameters:
        return None
    name, body = value.parameters[0].name, value.code.field("body")
    returned = [code.unwrapped() for code in calls.return_expressions(value.code)]
    if not body or len(returned) != 1 or len(body.module.names(name, body)) != 1:
        return None
    is_given = [code.text for code in calls.arguments_of(returned[0])[-1:]] == [name]
    return parser_called(returned[0], value.env) if is_given else None


def checked_fields(validator: Validator, inside: Path, path: Path) -> Fields:
    """What it takes at `inside`, where the app has put the data at `path`."""
    whole = declared_fields(validator)
    moved = {old: path + old[len(inside) :] for old in whole.known if old[: len(inside)] == inside}
    known = {new: whole.known[old] for old, new in moved.items()}
    if len(path) > 1 and path in known and _refuses_null(known[path]):
        known[path] = known[path].replace(required=whole.known[inside].required)
    elif path in known:  # a key that is left out may be read as null
        known[path] = known[path].replace(required=None)
    return Fields(known, frozenset(moved[old] for old in whole.complete & moved.keys()))


def _refuses_null(field: Field) -> bool:
    return "null" not in field.schema.get("type", "null")
