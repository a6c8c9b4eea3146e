"""A function's parameters as a tool's input: the schema, and the arguments made from it."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from edge_sync.infer.json_value import COMPUTED, as_json
from edge_sync.infer.schema import Schema, is_absent
from edge_sync.infer.schema.exact import REVIVER, convert
from edge_sync.infer.schema.refusals import Inexpressible
from edge_sync.infer.types.values import Shape
from edge_sync.infer.values import Const, Primitive, options, ready
from edge_sync.plugins.calling import ARGUMENTS
from edge_sync.scaffold.adding.arguments import Argument
from edge_sync.scaffold.adding.limits import credentials_in, drop_optional_credentials
from edge_sync.scaffold.adding.names import Names
from edge_sync.scaffold.adding.target import Operation
from edge_sync.scaffold.spelling import Style


class _Unrevivable(Exception):
    pass


@dataclass(frozen=True)
class Inputs:
    schema: Schema
    is_whole: bool  # the one parameter is an object, and the input is that object
    offered: list[Argument]
    arguments: list[str]  # in terms of `input`, or of the names taken out of it
    notices: list[str]


def inputs_of(operation: Operation, style: Style) -> Inputs:
    offered, notices = _offered(operation, style)
    schema = _schema(offered, operation)
    _describe(schema, offered, operation)
    whole = _whole(schema, offered, operation)
    arguments = _arguments(operation, offered, schema, whole, style)
    return Inputs(_plain(whole or schema), bool(whole), offered, arguments, notices)


def _arguments(
    operation: Operation,
    offered: list[Argument],
    schema: Schema,
    whole: Schema | None,
    style: Style,
) -> list[str]:
    call, found = operation.call, []
    for index, one in enumerate(one for one in operation.arguments if one.is_passed):
        text = call.fixed.get(index, "undefined")
        if one in offered:
            text = (
                _revived("input", whole, style)
                if whole
                else _argument(one, schema, operation, style)
            )
        is_entry = call.by_name and text != one.input.name
        found.append(f"{one.input.name}: {text}" if is_entry else text)
    return _trimmed(found) if f"{ARGUMENTS})" in call.expression else found


def _trimmed(arguments: list[str]) -> list[str]:
    while arguments and arguments[-1] == "undefined":
        arguments.pop()
    return arguments


def may_destructure(operation: Operation) -> bool:
    """Not if a parameter's name would hide one that `execute` uses."""
    passed = (one.input.name for one in _free(operation) if one.is_passed)
    return Names(operation.call).taken.isdisjoint(passed)


def _free(operation: Operation) -> list[Argument]:
    """Less those that the call fixes, and those that take nothing, such as a `void`."""
    found = []
    for index, one in enumerate(operation.arguments):
        is_void = one.schema is None and all(map(is_absent, options(one.input.load())))
        if index not in operation.call.fixed and not is_void:
            found.append(one)
    return found


def _offered(operation: Operation, style: Style) -> tuple[list[Argument], list[str]]:
    """A tool can do without an optional parameter, such as a callback or an AbortSignal."""
    offered, notices = [], []
    for one in _free(operation):
        try:
            schema = _schema([one], operation)
            _refuse_credentials(schema, operation)
            for part in schema["properties"].values():
                _revived("", part, style)
                offered.append(one)
        except Inexpressible:
            if not one.input.optional:
                raise
            notices.append(f"the optional {one.input.name} is left out, as it has no schema")
        except _Unrevivable:
            place = f"{operation.definition.file}:{operation.definition.line}"
            raise Inexpressible(
                f"{place}: {one.input.name} holds a Date, a Set or the like in a union, a tuple, a"
                " record or a recursive type, where a tool cannot tell what to convert; wrap"
                f" {operation.name} in a function that takes plain data"
            ) from None
    return offered, notices


def _refuse_credentials(schema: Schema, operation: Operation) -> None:
    for name in credentials_in(schema):
        reason = f"takes `{name}`, which is not for an agent to give; wrap it in a function that"
        raise Inexpressible(str(operation.subject.declined(f"{reason} supplies that")))


def _is_lone(offered: list[Argument], operation: Operation) -> bool:
    if len(offered) != 1 or operation.call.by_name:
        return False
    return offered[0] is _free(operation)[0] and offered[0].is_passed


def _whole(schema: Schema, offered: list[Argument], operation: Operation) -> Schema | None:
    """The schema of a lone parameter that is an object, unless leaving that out means something."""
    if not _is_lone(offered, operation):
        return None
    name, default = offered[0].input.name, offered[0].default
    own: Schema = schema["properties"][name]
    if own.get("type") != "object" or not own.get("properties"):
        return None
    if "required" not in schema and ("required" in own or (default and as_json(default) != {})):
        return None
    return own | ({"$defs": schema["$defs"]} if "$defs" in schema else {})


def _argument(one: Argument, schema: Schema, operation: Operation, style: Style) -> str:
    name = one.input.name
    value, part = (
        name if may_destructure(operation) else f"input.{name}",
        schema["properties"][name],
    )
    if one.is_rest:
        return f"...{_revived(f'({value} ?? [])', part, style)}"
    return _revived(value, part, style, name not in schema.get("required", ()))


def _schema(arguments: list[Argument], operation: Operation) -> Schema:
    members, stated = {}, {}
    for one in arguments:
        members[one.input.name] = one.input
        if one.schema is not None:
            members[one.input.name] = one.input.replace(load=ready(Primitive("unknown")))
            stated[one.input.name] = deepcopy(one.schema)
    schema = convert(Shape(members), operation.name, for_call=True)
    schema["properties"] |= stated
    for part in schema["properties"].values():
        drop_optional_credentials(part)
    if _has_reviver(schema.get("$defs")):
        raise _Unrevivable
    return schema


def _describe(schema: Schema, arguments: list[Argument], operation: Operation) -> None:
    for name, told in operation.doc.params().items():
        part = schema
        for step in name.replace("[]", "").split("."):
            part = part.get("items", part).get("properties", {}).get(step, {})
        if told.text and part:
            part["description"] = told.text
    for one in arguments:
        if isinstance(one.default, Const) and (value := as_json(one.default)) is not COMPUTED:
            schema["properties"][one.input.name].setdefault("default", value)


def _revived(value: str, schema: Schema, style: Style, may_be_absent: bool = False) -> str:
    """The expression that makes the app's value, such as a Date, from the JSON in `value`."""
    if not _has_reviver(schema):
        return value
    each = schema.get("anyOf", [schema])
    real = [one for one in each if one != {"type": "null"}]
    if len(real) > 1:
        if _takes_the_text(real):
            return value
        raise _Unrevivable
    made = _made(value, real[0], style)
    is_nullable = len(each) > 1 or "null" in real[0].get("type", "")
    return f"{value} == null ? {value} : {made}" if may_be_absent or is_nullable else made


def _takes_the_text(each: list[Schema]) -> bool:
    """Whether a union such as `Date | string` accepts the JSON as it is."""
    marked = [one for one in each if _has_reviver(one)]
    takes_text = any("string" in one["type"] for one in each if one.keys() == {"type"})
    return takes_text and all(one.get("type") == "string" for one in marked)


def _made(value: str, schema: Schema, style: Style) -> str:
    inner = {key: part for key, part in schema.items() if key != REVIVER}
    if REVIVER in schema:
        listed = f"[...{value}]" if _has_reviver(inner) else value
        return f"{schema[REVIVER]}({_revived(listed, inner, style)})"
    if any(_has_reviver(part) for key, part in inner.items() if key not in ("items", "properties")):
        raise _Unrevivable
    if "items" in schema:
        return f"{value}.map((item) => ({_revived('item', schema['items'], style)}))"
    return _made_object(value, schema, style)


def _made_object(value: str, schema: Schema, style: Style) -> str:
    entries = [f"...{value}"]
    for name, part in schema["properties"].items():
        if _has_reviver(part):
            member = style.access(value, name)
            entry = f"{style.key(name)}: {_revived(member, part, style)}"
            # A key that is left out must stay out: the app may spread the object over another.
            always = name in schema.get("required", ())
            entries.append(entry if always else f"...({member} != null && {{ {entry} }})")
    return f"{{ {', '.join(entries)} }}"


def _has_reviver(data: Any) -> bool:
    return bool(_plain(data) != data)


def _plain(data: Any) -> Any:
    if isinstance(data, dict):
        marks = [REVIVER] if isinstance(data.get(REVIVER), str) else []
        return {key: _plain(part) for key, part in data.items() if key not in marks}
    return list(map(_plain, data)) if isinstance(data, list) else data
