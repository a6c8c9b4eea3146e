"""Angular's signal forms: `form(model, rules, { experimentalWebMcpTool, submission })`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.schema import outline
from edge_sync.infer.values import Const, Env, Foreign, Items, Struct, Value, as_function
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Shape, calls_to, members_of
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module

_PACKAGE = "@angular/forms"
_OPTION = "experimentalWebMcpTool"
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number"}
_MAX_DEPTH = 6


def _find(module: Module, env: Env) -> Iterator[Declared]:
    for call in calls_to(module, _PACKAGE, "form", env):
        given = calls.arguments_of(call)
        options = members_of(evaluate(given[-1], env)) if len(given) > 1 else {}
        tool = options.get(_OPTION)
        if tool is None or tool.code is None:
            continue
        submission = members_of(options["submission"].load()) if "submission" in options else {}
        action = submission.get("action", tool)  # it is given the form's fields, not the input
        yield Declared(
            tool.code,
            members_of(tool.load()),
            action,
            action.code,
            schema=partial(_schema, given, env),
            hints={"readOnlyHint": False},
        )


def _schema(given: list[Code], env: Env) -> dict[str, Any]:
    model = evaluate(given[0], env)
    if not isinstance(model, Foreign) or not model.arguments:
        return {}
    schema = _of_value(model.argument(0))
    for *outer, name in _required(given[1], env):
        holder = schema
        for key in outer:
            holder = holder.get("properties", {}).get(key, {})
        if name in holder.get("properties", {}):
            holder.setdefault("required", []).append(name)
    return schema


def _of_value(value: Value, depth: int = 0) -> dict[str, Any]:
    """Angular goes by what the model starts with, and not by its type."""
    if isinstance(value, Const) and value.value is not None:
        return {"type": _TYPES[type(value.value)]}
    if isinstance(value, Struct) and depth < _MAX_DEPTH:
        fields = {key: _of_value(one.load(), depth + 1) for key, one in value.members.items()}
        return {"type": "object", "properties": fields}
    if isinstance(value, Items) and value.known and depth < _MAX_DEPTH:
        return {"type": "array", "items": _of_value(value.known[0](), depth + 1)}
    kind = outline(value).get("type")
    return {"type": kind} if kind else {}


def _required(rules: Code, env: Env) -> Iterator[list[str]]:
    """The paths in `required(path.to.field)`, where no `when` limits it."""
    value = evaluate(rules, env)
    function = as_function(value.argument(0) if isinstance(value, Foreign) else value)
    if function is None or function.code is None:
        return
    for call in calls_to(function.code.module, _PACKAGE, "required", env):
        field, *options = calls.arguments_of(call) or [call]
        is_plain = call.enclosing((function.code.kind,)) is function.code and "." in field.text
        if is_plain and not any("when" in members_of(evaluate(one, env)) for one in options):
            yield field.text.split(".")[1:]


PLUGIN = Plugin(shape=Shape((_OPTION,), _find))
