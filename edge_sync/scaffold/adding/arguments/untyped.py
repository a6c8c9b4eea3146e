"""The schema of a value with no type: from what the code reads of it, and what the app passes."""

from __future__ import annotations

from collections.abc import Sequence

from edge_sync.contract.model import Path
from edge_sync.infer import calls, objects
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Flow
from edge_sync.infer.schema import Schema, outline
from edge_sync.infer.types.values import kind_of
from edge_sync.infer.values import (
    Const,
    Env,
    Foreign,
    Items,
    Primitive,
    Struct,
    Unknown,
    Value,
    either,
    present,
    ready,
)
from edge_sync.plugins.calling import Call, Subject, callers_of
from edge_sync.rules.operations.sites import is_an_option
from edge_sync.scaffold.adding.arguments import Argument
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.globals import BUILT_IN_METHODS
from edge_sync.syntax.scopes import binding
from edge_sync.tools.contracts.functions.parameters import part_of, read_fields

_OF_EVENTS_AND_REQUESTS = ("preventDefault", "stopPropagation", "json", "text", "get", "reset")
_MAX_DEPTH = 4
_KINDS = {"string": "string", "number": "number", "true": "boolean", "false": "boolean"}


def is_untyped(argument: Argument) -> bool:
    """A type that is written and cannot be read is another matter: it is refused."""
    value, code = argument.input.load(), argument.input.code
    if isinstance(value, Unknown):
        return not (code and code.field("type")) and not argument.is_rest
    return isinstance(value, Primitive) and value.name == "any" and not argument.is_rest


def inferred(
    argument: Argument, index: int, call: Call, callers: Sequence[Code]
) -> Argument | None:
    """None if it is no data."""
    member, env = argument.input, call.function.env
    whole = follow_parameter(member.code, env) if member.code else Flow()
    flow = part_of(whole, call.inside)
    given = _given_at(index, callers)
    if not given and not flow.events:  # nothing passes it, and nothing reads it
        return argument._replace(input=member.replace(load=ready(Primitive("void"))))
    values = [_passed(one, evaluate(one, env.root)) for one in given]
    if not _is_data(whole, values):
        return None
    is_query = call.declared is not None and call.declared.is_query
    is_optional = member.optional or len(given) < len(callers)
    member = member.replace(name=_name(member.name, given), optional=is_optional)
    return Argument(member, schema=_Reader(flow, is_query).schema(values, ()))


def passed_schema(given: Code, env: Env) -> Schema:
    """Of a value that a component sends."""
    sources = [given, *_given_for(given, env)]
    schema = _Reader(Flow(), False).schema(
        [_passed(one, evaluate(one, env)) for one in sources], ()
    )
    is_spelled = given.enclosing(("template_string",)) or given.parent.kind == "binary_expression"
    return schema or ({"type": "string"} if is_spelled else {})


def _given_for(use: Code, env: Env) -> list[Code]:
    """What callers pass, where `use` is a parameter of a function."""
    name = binding(use) if use.is_name else None
    function = name.enclosing(FUNCTIONS) if name else None
    for index, one in enumerate(calls.parameter_list(function) if function else ()):
        if function and name in (one, one.field("pattern")):
            subject = Subject(env.project, definitions.named(function), None, None)
            if is_an_option(subject.definition):
                return _given_at(index, _runs_of(function, env))
            is_named = definitions.function_in(subject.definition) is function
            return _given_at(index, callers_of(subject) if is_named else [])
    return []


def _runs_of(option: Code, env: Env) -> list[Code]:
    """The calls of what a hook has made of a function, such as a mutation's `mutate`."""
    made = (one for one in option.module.root.walk() if one.kind == "call_expression")
    return [one for one in made if evaluate(calls.callee_of(one), env).code is option]


def _given_at(index: int, callers: Sequence[Code]) -> list[Code]:
    return [one for site in callers for one in calls.arguments_of(site)[index : index + 1]]


def _is_data(flow: Flow, passed: list[Value]) -> bool:
    """Not if the code calls it, or calls a method of it that JSON's values lack."""
    for one in flow.carried:
        name = one.path[-1] if one.path else ""
        is_called = not one.inside and calls.call_of(one.code) and not name.startswith("(")
        if is_called and (name not in BUILT_IN_METHODS or name in _OF_EVENTS_AND_REQUESTS):
            return False
    return not any(isinstance(one, Foreign) and one.name == "FormData" for one in passed)


def _name(own: str, given: list[Code]) -> str:
    """The callers have a better word than `payload`."""
    is_named = bool(given) and given[0].kind == "identifier"
    return given[0].text if is_named and own in ("payload", "options") else own


class _Reader:
    def __init__(self, flow: Flow, is_query: bool) -> None:
        self.is_query = is_query
        self.read = [path for path in read_fields(flow, ()).known if "length" not in path]
        spelled = (one for one in flow.of("use") if one.code.enclosing(("template_string",)))
        self.spelled = {one.path for one in spelled}

    def schema(self, passed: list[Value], path: Path) -> Schema:
        values = list(map(present, passed))
        nested = self._nested(values, path) if len(path) < _MAX_DEPTH else None
        return nested or self._plain(values, path)

    def _nested(self, values: list[Value], path: Path) -> Schema | None:
        read = [one[-1] for one in self.read if one and one[:-1] == path]
        items = [objects.element(one) for one in values if isinstance(one, Items)]
        if items or "*" in read:
            return {"type": "array", "items": self.schema(items, (*path, "*"))}
        return self._object(_structs(values), read, path)

    def _plain(self, values: list[Value], path: Path) -> Schema:
        known = [_kind(one) for one in values if outline(one)]
        schema = outline(either(known)) if known else {}
        if "type" in schema:
            return schema
        return {"type": "string"} if path in self.spelled else {}

    def _object(self, passed: list[Struct], read: list[str], path: Path) -> Schema | None:
        if not passed and not read:
            return None
        properties, required = {}, []
        for name in _keys(passed, read):
            values = _members(passed, name)
            properties[name] = self.schema(values, (*path, name))
            is_always = bool(values) and len(values) == len(passed)
            if (is_always and all(map(self._is_there, values))) or (*path, name) in self.spelled:
                required.append(name)
        schema: Schema = {"type": "object", "properties": properties}
        return schema | ({"required": required} if required else {}) | _others(passed)

    def _is_there(self, value: Value) -> bool:
        """A query does without most of what it is given, as a filter that is not set."""
        return present(value) is value and (not self.is_query or bool(outline(value)))


def _structs(values: list[Value]) -> list[Struct]:
    return [one for one in values if isinstance(one, Struct)]


def _keys(passed: list[Struct], read: list[str]) -> list[str]:
    names = [name for one in passed for name in one.members]
    is_listed = bool(passed) and all(one.closed for one in passed)
    return list(dict.fromkeys(names if is_listed else names + read))


def _members(passed: list[Struct], name: str) -> list[Value]:
    members = [one.members[name] for one in passed if name in one.members]
    return [_passed(one.code, one.load()) for one in members]


def _others(passed: list[Struct]) -> Schema:
    """For `{ ...product, qty }`, where the members of `product` are not known."""
    for struct in passed:
        spread = struct.code.child("spread_element") if struct.code and not struct.closed else None
        if spread and spread.children[0].is_name:
            text = f"Give all the members of the {spread.children[0].text}."
            return {"additionalProperties": {"description": text}}
    return {}


def _passed(code: Code | None, value: Value) -> Value:
    first = _first_state(code) if code and not outline(value) else None
    if first and first.kind == "binary_expression":  # `saved || ""`
        first = first.children[-1]
    return Primitive(_KINDS[first.kind]) if first and first.kind in _KINDS else value


def _first_state(use: Code) -> Code | None:
    """What a component's state starts as: the `""` of `[text, setText] = make("")`."""
    name = binding(use.children[-1] if use.kind == "pair" else use)
    if name is None or name.parent.kind != "array_pattern" or name.parent.children[0] is not name:
        return None
    made = name.parent.parent.field("value")
    return next(iter(calls.arguments_of(made)), None) if made else None


def _kind(value: Value) -> Value:
    return Primitive(kind_of(value)) if isinstance(value, Const) else value
