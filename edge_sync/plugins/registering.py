"""The `registers` and `shapes` hooks: how a library is handed a tool."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate, later
from edge_sync.infer.foreign import export_of
from edge_sync.infer.values import Env, Member, Value
from edge_sync.plugins.callees import origins
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import binding, references


class Registration(Frozen):
    takes_back: bool = False  # it removes a tool
    is_direct: bool = False  # the browser gets the descriptor just as it is written


class Declared(Frozen):
    """A tool that is not written as one object with a name and a handler."""

    site: Code  # what makes it a tool
    members: Mapping[str, Member]  # under the keys that a descriptor has
    handler: Member  # it is also among `members` if it is given the agent's input
    code: Code | None = None  # the method or function that is the tool, if it is outside `site`
    schema: Callable[[], dict[str, Any]] | None = None  # where the library derives one
    hints: Mapping[str, bool] = {}  # those that the library sets itself
    stands_alone: bool = False  # without `site`, the app would lack nothing but the tool


class Shape(Frozen):
    marks: tuple[str, ...]  # a file is read if it spells one of these
    find: Callable[[Module, Env], Iterable[Declared]]


def member(key: str, code: Code, env: Env) -> Member:
    return Member(key, code, later(code, env))


def members_of(value: Value) -> dict[str, Member]:
    struct = calls.as_struct(value)
    return dict(struct.members) if struct else {}


def calls_named(module: Module, name: str) -> list[Code]:
    """The calls of `name`, as a function, as a method, or under the name that an import gives."""
    names = list(module.names(name))
    for one in module.names(name):
        if one.parent.kind == "import_specifier" and one.parent.children[-1] is not one:
            names += references(one.parent.children[-1])
    return list(filter(None, map(calls.call_of, names)))


def calls_to(module: Module, package: str, name: str, env: Env) -> Iterator[Code]:
    for call in calls_named(module, name):
        if any(
            export_of(one, env) == (package, name) for one in origins(calls.callee_of(call), env)
        ):
            yield call


def is_the_browsers(method: Code, env: Env) -> bool:
    """Whether it is a method of the page's `modelContext`, also under a cast."""
    for value in origins(method, env):
        if not value.package and value.owner and value.owner.name == "modelContext":
            return True
    return method.kind == "member_expression" and _spells_the_context(
        method.children[0].unwrapped()
    )


def _spells_the_context(owner: Code) -> bool:
    name = binding(owner) if owner.kind == "identifier" else None
    held = ((name.parent.field("value") if name else None) or owner).unwrapped()
    if held.kind != "member_expression" or held.children[-1].text != "modelContext":
        return False
    return held.children[0].unwrapped().text.removeprefix("window.") in ("document", "navigator")


def positional(call: Code, env: Env) -> Declared | None:
    """`(name, description, schema, hints, handler)` or `(name, options, handler)`, or a part."""
    given = calls.arguments_of(call)
    if len(given) < 2 or calls.has_spread(call):
        return None
    name, *between, run = given
    if calls.as_struct(evaluate(run, env)):  # options, such as a signal
        return None
    members = {"name": member("name", name, env)}
    if options := members_of(evaluate(name, env)):  # `(descriptor, handler)`
        members = options
    elif calls.callee_of(call).text.endswith("registerTool") and len(between) == 1:
        members = members_of(evaluate(between[0], env)) | members
    else:
        for code in between:
            key = _role(code, members, env)
            members[key] = member(key, code, env)
    members["execute"] = member("execute", run, env)
    return Declared(call, members, members["execute"], stands_alone=True)


def _role(argument: Code, before: Mapping[str, Member], env: Env) -> str:
    value = evaluate(argument, env)
    if len(before) == 1 and not calls.as_struct(value):
        return "description"
    are_hints = any(key.endswith("Hint") for key in members_of(value))
    return "annotations" if are_hints or "inputSchema" in before else "inputSchema"
