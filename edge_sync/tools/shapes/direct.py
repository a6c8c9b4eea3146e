"""Descriptors that reach the browser as they are written, and what it makes of them.

`tests/browser/test_descriptors.py` holds each verdict against Chromium's.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    Const,
    Foreign,
    Items,
    Struct,
    Value,
    is_spelled_out,
    options,
    root_env,
)
from edge_sync.plugins.registering import is_the_browsers
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools import registrations

# What may give a descriptor more members than its literal has.
_AMENDS = re.compile(
    rb"\.(?:execute|inputSchema|annotations|description) ?[?|]{0,2}=[^=]|Object\.assign"
)


class Direct(NamedTuple):
    call: Code
    descriptor: Value


def direct_calls(project: Project) -> dict[Code, list[Direct]]:
    """By the object that is given, and by the call."""
    env = root_env(project)
    found: dict[Code, list[Direct]] = {}
    for call in project.once(registrations.calls_in_app):
        callee, given = calls.callee_of(call), calls.arguments_of(call)
        how = registrations.registration(callee, project)
        if given and how and how.is_direct and is_the_browsers(callee, env):
            for value in options(evaluate(given[0], env)):
                for key in filter(None, (value.code, call)):
                    found.setdefault(key, []).append(Direct(call, value))
    return found


def as_written(code: Code, project: Project) -> Direct | None:
    """The call that gives `code` to the browser, if nothing on the way could amend it."""
    for one in project.once(direct_calls).get(code, ()):
        is_inline = one.call.contains(code)
        if is_inline or not any(_AMENDS.search(part.module.data) for part in (code, one.call)):
            return None if project.search.files(".registerTool = ") else one
    return None


def rejections(direct: Direct, project: Project) -> Iterator[tuple[str, str]]:
    """Each key for which the browser rejects it, with why."""
    if isinstance(direct.descriptor, Const):
        yield "name", "is registered with positional arguments in place of one object"
    if isinstance(direct.descriptor, Struct):
        yield from _absent(direct.descriptor)
        yield from _mistyped(direct.descriptor)
    if _has_a_controller_for_a_signal(direct.call, project):
        yield "name", "is registered with a controller in place of its `signal`"


def _absent(descriptor: Struct) -> Iterator[tuple[str, str]]:
    if not descriptor.closed or not is_spelled_out(descriptor):
        return
    if "execute" not in descriptor.members:
        has = "`handler` in place of" if "handler" in descriptor.members else "no"
        yield "handler", f"has {has} `execute`"
    if "description" not in descriptor.members:
        yield "description", "has no description"


def _mistyped(descriptor: Struct) -> Iterator[tuple[str, str]]:
    values = {key: one.load() for key, one in descriptor.members.items() if not one.optional}
    if "execute" in values and is_spelled_out(values["execute"]):
        yield "execute", "has an `execute` that is not a function"
    if _is_no_object(values.get("inputSchema"), allows_null=False):
        yield "inputSchema", "has an `inputSchema` that is not an object"
    if _is_no_object(values.get("annotations"), allows_null=True):
        yield "annotations", "has `annotations` that are not an object"


def _is_no_object(value: Value | None, allows_null: bool) -> bool:
    if value is None or value.code is None or isinstance(value, Struct | Items):
        return False
    if value.code.text.startswith("JSON.stringify("):
        return True
    return is_spelled_out(value) or (value.code.kind == "null" and not allows_null)


def _has_a_controller_for_a_signal(call: Code, project: Project) -> bool:
    given = calls.arguments_of(call)
    settings = evaluate(given[1], root_env(project)) if len(given) > 1 else None
    signal = settings.members.get("signal") if isinstance(settings, Struct) else None
    value = signal.load() if signal else None
    return isinstance(value, Foreign) and value.name == "AbortController"
