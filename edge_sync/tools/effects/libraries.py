"""What the plug-ins say that a call into a library or the platform does."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from edge_sync.contract.model import Effect
from edge_sync.infer import calls, types
from edge_sync.infer.evaluate import ACCESSES, evaluate
from edge_sync.infer.foreign import export_of
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import Const, Env, Foreign, options
from edge_sync.plugins.callees import ANY, origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Medium, Verbs
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, declaration_of

_MAX_ALIASES = 12
_SQL: tuple[tuple[Effect, re.Pattern[str]], ...] = (
    ("deletes", re.compile(r"(delete|truncate|drop)\b", re.I)),
    ("writes", re.compile(r"(insert|update|replace|merge)\b", re.I)),
    ("reads", re.compile(r"select\b", re.I)),
)


class Known(NamedTuple):
    # `follows` is any call on what a listed one gave.
    effect: Effect | Literal["harmless", "follows"]
    medium: Medium


def _table(project: Project) -> dict[Export, Verbs]:
    plugins = project.plugins.active(Plugin)
    return {key: verbs for plugin in plugins for key, verbs in plugin.verbs.items()}


def storing_verbs(project: Project) -> set[str]:
    """The names of all calls that may change the browser's storage."""
    listed = [verbs for verbs in project.once(_table).values() if verbs.medium == "storage"]
    return {name for verbs in listed for name in f"{verbs.writes} {verbs.deletes}".split()}


def known_effect(code: Code, env: Env) -> Known | None:
    """`code` is a call, or the target of an assignment, whose name then ends in `=`."""
    table = env.project.once(_table)
    callee = calls.callee_of(code).unwrapped()
    for package, names in _ways_to(callee, env):
        if code.kind not in CALLS:
            names[-1] += "="
        for key in ((package, names[0]), (package, ANY)):
            if key in table:
                return _by_verb(table[key], names, code, env)
    return None


def _by_verb(verbs: Verbs, names: list[str], call: Code, env: Env) -> Known | None:
    *before, last = names
    listed: dict[Effect, str] = {"reads": verbs.reads, "writes": verbs.writes}
    listed["deletes"] = verbs.deletes
    for effect, words in listed.items():
        if last in words.split():
            return Known(effect, verbs.medium)
    if last in verbs.sql.split() and (stated := _of_statement(call, env)):
        return Known(stated, verbs.medium)
    if last in verbs.harmless.split():
        return Known("harmless", verbs.medium)
    earlier = " ".join([*listed.values(), verbs.sql]).split()
    is_later = last not in earlier and any(name in earlier for name in before)
    return Known("follows", verbs.medium) if is_later else None


def _of_statement(call: Code, env: Env) -> Effect | None:
    given = next(iter(calls.arguments_of(call)), call.field("arguments"))
    if given and given.kind in CALLS:  # a tagged template
        given = given.field("arguments")
    texts = [str(one.value) for one in options(evaluate(given, env)) if isinstance(one, Const)]
    for effect, pattern in _SQL:
        if any(pattern.match(text.lstrip()) for text in texts):
            return effect
    return None


def _ways_to(callee: Code, env: Env) -> Iterator[tuple[str, list[str]]]:
    """Each package that it may come from, with the names that lead from there to it."""
    for value in origins(callee, env):
        package, path = export_of(value, env)
        yield package, path.split(".")
    root, names = _as_written(callee)
    if len(names) > 1:
        yield ANY, names[-2:]
    declared = binding(root) if root.kind == "identifier" else None
    if declared:
        yield from _handed(parameter_of(declared), names, env)


def parameter_of(name: Code) -> Code:
    """The parameter or other declaration that binds `name`. In `a => …` that is the name."""
    return name if name.parent.field("parameter") is name else declaration_of(name)


def _as_written(code: Code) -> tuple[Code, list[str]]:
    """What a chain of members and calls starts with, and its names, through local constants."""
    names: list[str] = []
    for _ in range(_MAX_ALIASES):
        code = code.unwrapped()
        declared = binding(code) if code.kind == "identifier" else None
        if code.kind in ACCESSES:
            names.insert(0, code.children[-1].text)
        if code.kind in ACCESSES or code.kind == "call_expression":
            code = code.children[0]
        elif declared and declared.parent.kind == "variable_declarator":
            code = declared.parent.field("value") or declared.parent
        else:
            break
    return code, names


def _handed(parameter: Code, names: list[str], env: Env) -> Iterator[tuple[str, list[str]]]:
    """For a parameter of a function that a library is given, or that has a library's type."""
    function = parameter.enclosing(FUNCTIONS)
    listed = calls.parameter_list(function) if function else []
    if not function or parameter not in listed:
        return
    for value in _libraries_of(function.wrapped().parent, env):
        yield export_of(value, env)[0], [f"({listed.index(parameter)})", *names]


def _libraries_of(holder: Code, env: Env) -> list[Foreign]:
    if holder.kind == "arguments":
        return [one for one in origins(calls.callee_of(holder.parent), env) if one.package]
    declared = types.annotation(holder, env) if holder.kind == "variable_declarator" else None
    value = declared() if declared else None
    return [value] if isinstance(value, Foreign) and value.package else []
