"""What no tool may do. Each function raises an error that says why."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.schema import Schema
from edge_sync.infer.values import Env, Foreign, Function, Value, as_function, options
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.calling import Call, Subject, holds_server_actions
from edge_sync.plugins.mounting import HOOK
from edge_sync.plugins.plugin import Plugin
from edge_sync.scaffold.definitions import words
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.workspace.file_kinds import SCRIPTS

_MAX_HOOK_DEPTH = 4
_NODE = ("node:*", "fs", "fs/*", "child_process", "net", "server-only")
_CREDENTIAL = re.compile(
    r"(?:(?:access|api|auth|bearer|csrf|id|jwt|refresh|session|user|xsrf) ?)?token"
    r"|jwt|bearer|authorization|api ?key|csrf"
)


def is_credential(name: str) -> bool:
    return bool(_CREDENTIAL.fullmatch(" ".join(words(name))))


def credentials_in(schema: Schema) -> Iterator[str]:
    for name, part in schema.get("properties", {}).items():
        yield from [name] if is_credential(name) else credentials_in(part)


def drop_optional_credentials(schema: Schema) -> None:
    """As the `token` of a `Partial<User>`."""
    properties = schema.get("properties", {})
    for name in list(properties):
        if is_credential(name) and name not in schema.get("required", ()):
            del properties[name]
        else:
            drop_optional_credentials(properties[name])


def refuse_uncallable(subject: Subject) -> None:
    definition, function = subject.definition, subject.function
    if problem := _problem(definition, function, subject.access is not None):
        raise subject.declined(problem)
    assert function
    given = options(calls.returned(function, []))
    if given and all(isinstance(one, Function) for one in given):
        raise subject.declined("only makes a function; name that one, or a function that calls it")
    if subject.access and (hook := _hook_in(function, subject.env, _MAX_HOOK_DEPTH)):
        raise subject.declined(
            f"calls {hook}, which works only in a component; name a function that it returns"
        )


def _problem(definition: Code, function: Function | None, is_reachable: bool) -> str | None:
    if function is None or definition.has("get") or definition.has("set"):
        return "is not a function whose parameters can be read; name a function or a method"
    if definitions.is_member(definition) and definitions.is_private(definition):
        return "is private; name a public method"
    if problem := _signature_problem(definition, function):
        return problem
    is_top = definition in definitions.top_level(definition.module)
    if not is_reachable and is_top and definition.file.endswith(SCRIPTS):
        return "is not exported; export it, so that a tool can import it"
    return None


def _signature_problem(definition: Code, function: Function) -> str | None:
    if function.parameters is None:
        return "has no single signature; wrap it in a function that has one, and name that"
    if any(one.code and one.code.parent.node.has_error for one in function.parameters):
        return "does not parse; correct it"
    if definition.has("*") or (function.code and function.code.has("*")):
        return "is a generator; wrap it in a function that returns its values, and name that"
    return None


def _hook_in(function: Function, env: Env, depth: int) -> str | None:
    """A library's hook that it calls, itself or through the app's own."""
    body = function.code.field("body") if function.code and depth else None
    for call in body.walk(skip=FUNCTIONS) if body else ():
        name = written_names(calls.callee_of(call))[-1] if call.kind == "call_expression" else ""
        if HOOK.match(name) and _is_a_hook(evaluate(calls.callee_of(call), env), env, depth):
            return name
    return None


def _is_a_hook(callee: Value, env: Env, depth: int) -> bool:
    if isinstance(callee, Foreign):  # some stores are called so anywhere
        return not (callee.store and callee.store.access == ("()",))
    inner = as_function(callee)
    return inner is not None and _hook_in(inner, env, depth - 1) is not None


def refuse_server_code(subject: Subject, call: Call) -> None:
    """All that the tool's imports bring with them goes into the page's bundle."""
    project = subject.project
    marks = [*_NODE, *(mark for one in project.plugins.active(Plugin) for mark in one.server_only)]
    for module in _bundled(project, [one.file for one in call.imports if one.file]):
        if reason := _server_mark(module, marks):
            raise subject.declined(
                f"would bring server code into the page, as {module.path} {reason}; name the"
                " endpoint or the server action through which the page reaches it"
            )


def _bundled(project: Project, paths: list[str]) -> Iterator[Module]:
    for path in paths:
        module = project.module(path)
        if module is None or holds_server_actions(module):
            continue
        yield module
        for one in filter(_loads_code, module.imports):
            target = project.resolve(path, one.specifier)
            if target.kind == "file" and target.path not in paths:
                paths.append(target.path)


def _server_mark(module: Module, marks: list[str]) -> str | None:
    if any(fnmatchcase(f"/{module.path}", mark) for mark in marks):
        return "is a file for the server"
    for one in filter(_loads_code, module.imports):
        if any(fnmatchcase(one.specifier, mark) for mark in marks):
            return f"imports {one.specifier}"
    for text in ("use cache", "use server"):
        if any(
            module.at(at).parent.parent.kind == "expression_statement"
            for at in module.offsets(text)
        ):
            return f"has '{text}' inside"
    return None


def _loads_code(one: Import) -> bool:
    """Not an import that a compiler drops as it names only types, nor one that may never run."""
    if one.statement.kind == "call_expression" or one.statement.has("type"):
        return False
    uses = [use for name in one.names for use in references(name)]
    is_script = one.statement.file.endswith(SCRIPTS)
    return not (is_script and uses and all(map(_is_in_a_type, uses)))


def _is_in_a_type(use: Code) -> bool:
    return use.kind == "type_identifier" or definitions.is_type(use)
