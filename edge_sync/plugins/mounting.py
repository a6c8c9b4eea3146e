"""The `mount` hook: the file of a tool that needs a component, and calls of a hook's members."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from posixpath import dirname

from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.call_path import Access
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Env, Foreign, Function, Struct, Value, options
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject, is_state, outermost, reading_call
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project

Versions = Mapping[str, str]  # of the packages that the app depends on

HOOK = re.compile(r"use[A-Z\d]")
_EVENTS = ("e", "ev", "evt", "event")
_NEWEST = 999
_MAX_DEPTH = 3  # of hooks that call hooks


class Mount(Frozen):
    """Templates are indented by two spaces, and have semicolons and JSON's strings."""

    prefix: str  # of the name of the function that the file exports
    imports: Mapping[str, str]  # the package of each name that `body` uses
    # Of that function. $statements make the names in $held; $register needs a `controller`.
    body: str
    where: str  # the place for `line`
    line: str = "$name($given);"
    first: str = ""  # a statement with which `execute` starts
    hints: Mapping[str, bool] = {}  # annotations that the types in `body` ask for


class ComponentPlugin(Plugin, kw_only=True):
    mount: Callable[[Versions], Mount | None]  # None for an app of another framework
    # For a name in a component that is shown once at a time: where a hook may be called beside it.
    place_beside: Callable[[Code], str | None] = lambda name: None
    form_packages: tuple[str, ...] = ()  # whose `Form` gives its attributes to a `<form>`
    # The declarations that let a form in this file have the `tool*` attributes, if it needs any.
    attribute_types: Callable[[Project, str], str | None] = lambda project, path: None


def versions_at(project: Project, path: str) -> Versions:
    return {name: asked for name, (asked, _) in project.packages.ranges(dirname(path)).items()}


def major(versions: Versions, package: str) -> int:
    """0 for one that the app lacks. A range with no number, such as `latest`, is the newest."""
    stated = re.search(r"\d+", versions.get(package, "0"))
    return int(stated[0]) if stated else _NEWEST


def with_hook(mount: Mount, package: str) -> Mount:
    """These packages' `useWebMCP` registers the tool, and runs the last `execute` that it got."""
    body, hints = "$statements\n$tool\nuseWebMCP(tool);", {"readOnlyHint": False}
    return mount.replace(imports={"useWebMCP": package}, body=body, first="", hints=hints)


def access_to(definition: Code) -> Access | None:
    export = definitions.exported_as(definition)
    return Access(definitions.symbol(definition), (), definition.file, export) if export else None


def is_hook(definition: Code) -> bool:
    """These frameworks' own linters know one by its name."""
    return bool(HOOK.match(definitions.symbol(definition)) and definitions.body_of(definition))


def members_of(value: Value) -> dict[str, Value]:
    structs = [one for one in options(value) if isinstance(one, Struct)]
    return {name: member.load() for one in structs for name, member in one.members.items()}


def _key_of(members: dict[str, Value], definition: Code) -> str | None:
    """Under which an object has the function, or has a wrapper of it by the same name."""
    own = definitions.function_in(definition)
    for name, value in members.items():
        if own and isinstance(value, Function) and value.code is own:
            return name
    name = definitions.symbol(definition)
    return name if name in members else None


def member_call(subject: Subject, hook: Access, members: dict[str, Value]) -> Call | None:
    """For one of the `members` that a hook gives. The tool calls the hook itself."""
    key = _key_of(members, subject.definition)
    if key is None or not key.isidentifier():
        return None
    if subject.function:
        kind = hook.replace(steps=("()", key)).type
        call = Call(f"{key}({ARGUMENTS})", subject.function, (hook,), type=kind)
    elif is_state(subject, members[key]):
        call = reading_call(subject, key, members[key], hook)
    else:
        return None
    return call.replace(in_component=(f"const {{ {key} }} = {hook.root}()",))


def hook_call(subject: Subject, is_shared: Callable[[str], bool]) -> Call | None:
    """For what a hook gives. `is_shared`: whether a library's function makes no state or effect."""
    owner = outermost(subject.definition)
    hook, code = access_to(owner), definitions.function_in(owner)
    if owner is subject.definition or not (hook and code and is_hook(owner)):
        return None
    function = calls.function(code, subject.env)
    call = member_call(subject, hook, members_of(calls.returned(function, [])))
    if call is None:
        return None
    if not (_needs_arguments(function) or _has_own_state(code, subject.env, is_shared, _MAX_DEPTH)):
        return call
    # A second call of the hook would make a copy that the UI does not show.
    return call.replace(
        imports=(),
        in_component=(),
        where=_beside_a_call(hook, calls.callers(code, subject.env)),
        given=(call.expression.partition("(")[0],),
        given_type=f"Pick<ReturnType<typeof {hook.root}>, $keys>",
        type_import=hook,
    )


def place_beside(project: Project, name: Code) -> str | None:
    places = (plugin.place_beside(name) for plugin in project.plugins.active(ComponentPlugin))
    return next(filter(None, places), None)


def handed(call: Call, name: Code, project: Project) -> Call:
    """The component hands its function `name` to the tool."""
    return call.replace(
        where=place_beside(project, name) or "",
        given=(name.text,),
        # As a method, this type takes a function with any parameters.
        given_type=f"{{ {name.text}(...given: unknown[]): unknown }}",
    )


def own_call(subject: Subject) -> Call | None:
    """For a function of a component's own. One that takes an event is the markup's to call."""
    function, name = subject.function, definitions.name_of(subject.definition)
    if not function or not name or not place_beside(subject.project, name):
        return None
    if any(one.name in _EVENTS for one in function.parameters or ()):
        raise subject.declined("takes an event; name the function or the endpoint that it calls")
    return handed(Call(f"{name.text}({ARGUMENTS})", function), name, subject.project)


def _needs_arguments(function: Function) -> bool:
    return any(not one.optional for one in function.parameters or ())


def _beside_a_call(hook: Access, callers: list[Code]) -> str:
    places = sorted({f"{call.file}:{call.line}" for call in callers})
    if len(places) == 1:
        return f"after the call of {hook.root} at {places[0]}"
    listed = f" ({', '.join(places[:3])})" if places else ""
    return f"after a call of {hook.root}{listed}, in a component that is shown once at a time"


def _has_own_state(hook: Code, env: Env, is_shared: Callable[[str], bool], depth: int) -> bool:
    body = hook.field("body") or hook
    if _has_variables(body):
        return True
    for name, callee in _callees(body, env):
        if isinstance(callee, Function) and callee.code:
            if not depth or _has_own_state(callee.code, env, is_shared, depth - 1):
                return True
        elif not is_shared(name):
            return True
    return False


def _has_variables(body: Code) -> bool:
    return any(one.raw.startswith((b"let ", b"var ")) for one in body.children)


def _callees(body: Code, env: Env) -> Iterator[tuple[str, Value]]:
    """Of the calls that run as the hook does, less those of a store, which is shared."""
    for code in body.walk(skip=FUNCTIONS):
        if code.kind == "call_expression":
            callee = calls.callee_of(code)
            value = evaluate(callee, env)
            if not (isinstance(value, Foreign | Function) and value.store):
                yield callee.text.rpartition(".")[2], value
