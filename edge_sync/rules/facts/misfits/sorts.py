"""What sort of thing a value is at run time, and which built-in members each sort has."""

from __future__ import annotations

from edge_sync.contract.keywords import kinds_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.foreign import sort_by_plugin
from edge_sync.infer.types.values import ArrayType, Shape, is_a, kind_of
from edge_sync.infer.values import (
    Class,
    Const,
    Distinct,
    Env,
    Foreign,
    Function,
    Input,
    Items,
    Primitive,
    Struct,
    Value,
    is_nothing,
    options,
    present,
)
from edge_sync.rules.facts.misfits.precautions import asks_its_sort
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool

_OF_LISTS = "at concat includes indexOf lastIndexOf length slice"
_OF_COLLECTIONS = "clear delete entries forEach has keys size values"
_NAMES = {
    "string": f"""{_OF_LISTS} charAt endsWith localeCompare match padEnd padStart repeat replace
        replaceAll split startsWith substring toLowerCase toUpperCase trim""",
    "number": "toFixed toPrecision",
    "boolean": "",
    "array": f"""{_OF_LISTS} entries every filter find findIndex findLast flat flatMap forEach join
        keys map pop push reduce reverse shift some sort splice toReversed toSorted unshift
        values""",
    "Set": f"{_OF_COLLECTIONS} add",
    "Map": f"{_OF_COLLECTIONS} get set",
    "Date": """getDate getDay getFullYear getHours getMinutes getMonth getTime toDateString
        toISOString toLocaleDateString toLocaleTimeString""",
}
MEMBERS = {sort: frozenset(names.split()) for sort, names in _NAMES.items()}
BUILT_IN = frozenset().union(*MEMBERS.values())
_OTHERS: dict[type[Value], str] = {
    **dict.fromkeys((Items, ArrayType), "array"),
    **dict.fromkeys((Struct, Shape), "object"),
    Distinct: "Set",
    Function: "function",
    Class: "class",
}
_MAKE_INSTANCES = ("new_expression", "type_identifier", "generic_type")


def sorts_of(value: Value, env: Env) -> set[str]:
    """Less `null` and `undefined`. Empty if any of what it may be is not known."""
    found = {_sort_of(one, env) for one in options(value) if not is_nothing(one)}
    return set() if "" in found else found


def _sort_of(value: Value, env: Env) -> str:
    if isinstance(value, Const):
        return kind_of(value)
    if isinstance(value, Primitive):
        return value.name if value.code and is_a(value, "string", "number", "boolean") else ""
    if isinstance(value, Foreign):
        return sort_by_plugin(value, env) if value.package else _of_built_in(value)
    return "" if _may_be_another(value) else _OTHERS.get(type(value), "")


def _may_be_another(value: Value) -> bool:
    """A store may offer what a ref holds, or what a getter gives, in its place."""
    if isinstance(value, Function):
        return bool(value.store and (value.store.is_unknown or value.parameters is None))
    if isinstance(value, Shape):
        return value.unread is not None
    return isinstance(value, Struct) and not value.closed


def _of_built_in(value: Foreign) -> str:
    name = value.name.removeprefix("Readonly")
    is_instance = value.code and value.code.kind in _MAKE_INSTANCES and not value.owner
    return name if is_instance and name in ("Date", "FormData", "Map", "Set") else ""


def sorts_given(code: Code, env: Env, tool: Tool) -> set[str]:
    """Of an expression in a tool. An input has the type that its schema states."""
    value = evaluate(code, env)
    if not any(isinstance(one, Input) for one in options(value)):
        return set() if asks_its_sort(code, tool) else sorts_of(value, env)
    each = [
        _of_input(one, tool) if isinstance(one, Input) else sorts_of(one, env)
        for one in options(present(value))
    ]
    return set().union(*each) if all(each) else set()


def _of_input(value: Input, tool: Tool) -> set[str]:
    if value.cast:
        return {value.cast}
    field = None if value.checked else tool.schema.fields.get(value.path)
    kinds = kinds_of(field.schema) - {"null"} if field else set()
    return {kind.replace("integer", "number") for kind in kinds}


def worded(sorts: set[str]) -> str:
    return " or ".join(f"{'an' if sort[0] in 'ao' else 'a'} {sort}" for sort in sorted(sorts))
