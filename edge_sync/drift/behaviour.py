"""Code behind a tool or a resource, or the way the UI uses it, has changed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, drift, place
from edge_sync.drift.history import Past
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.source import mentions, routes, symbols, usage
from edge_sync.source.code import Code
from edge_sync.source.evaluate import resolve
from edge_sync.source.project import Project
from edge_sync.source.signals import Signal
from edge_sync.source.trace import Use
from edge_sync.source.values import Missing
from edge_sync.tools.descriptor import Subject, Tool
from edge_sync.tools.links import Tie, signals_of


def changed_code(context: Context) -> Iterator[Drift]:
    for tool in context.surface.tools:
        past = context.history.since_change_of(tool)
        if past and (changed := _changed(tool, past, context)):
            yield changed_drift(tool, _site(tool, changed), [place(code) for code in changed])


def changed_drift(tool: Tool, at: Code, changed: list[Place]) -> Drift:
    message = f"{tool.label} relies on {_names(changed)}, which changed"
    hint = "check that its description, inputs and result still hold"
    return drift("code-changed", tool, at, message, changed, hint)


def changed_resources(context: Context) -> Iterator[Drift]:
    for resource in context.surface.resources:
        past = context.history.since_change_of(resource)
        changed = _changed(resource, past, context) if past else []
        gone = [
            use.site
            for use in resource.trace.uses
            if isinstance(use.value, Missing) and use.value.certain
        ]
        if changed or gone:
            what = (
                f"{_names(map(place, changed))}, which changed"
                if not gone
                else f"{gone[0].text}, which is gone"
            )
            message = f"the resource {resource.label} reads {what}"
            at = gone[0] if gone else _site(resource, changed)
            hint = "resources are never edited for you; check it by hand"
            yield drift("resource-changed", None, at, message, map(place, changed), hint)


def _names(places: Iterable[Place]) -> str:
    return some(list(dict.fromkeys(one.symbol or one.file for one in places)), 3)


def _site(subject: Subject, changed: list[Code]) -> Code:
    """Where the tool itself refers to the changed code, or else its first line."""
    causes = (tie.cause for tie in subject.ties if tie.code in changed)
    sites = (cause.site if isinstance(cause, Use) else cause.code for cause in causes)
    return next(
        (site for site in sites if subject.code.contains(site)), subject.member("name", "uri")
    )


def _changed(subject: Subject, past: Past, context: Context) -> list[Code]:
    touched = [code for code in subject.reached if code.file in past.files.changed]
    return [code for code in touched if context.has_changed(code, past)]


def changed_usage(context: Context) -> Iterator[Drift]:
    for tool in context.surface.tools:
        past = context.history.since_change_of(tool)
        operations = (
            {_key(tie.cause): tie.cause for tie in tool.ties if _is_telling(tie)} if past else {}
        )
        operations |= {
            _key(s): s for s in signals_of(tool) if past and s.kind in ("request", "action")
        }
        for cause in operations.values():
            assert past
            if found := _usage(tool, cause, past, context):
                yield found
                break


def _key(cause: Use | Signal) -> str:
    return cause.member.name if isinstance(cause, Use) else cause.text


def _is_telling(tie: Tie) -> bool:
    """A function whose calls can be told from others' by name."""
    if not isinstance(tie.cause, Use) or not tie.is_operation or not tie.code:
        return False
    return symbols.is_exported(tie.code) or symbols.is_distinctive(tie.cause.member.name)


def _usage(tool: Tool, cause: Use | Signal, past: Past, context: Context) -> Drift | None:
    name = _key(cause).replace("\0", "*")
    word = name if isinstance(cause, Use) else (routes.words(cause.text) or [name])[-1]
    site = cause.site if isinstance(cause, Use) else cause.code
    for path in past.spelling(word):
        old, new = (_calls(cause, path, p) for p in (past.project, context.project))
        new = [call for call in new if not context.surface.is_own(call)]
        if not old or not new:
            continue
        shapes = [set(map(usage.call_shape, calls)) for calls in (old, new)]
        own = cause.call if isinstance(cause, Use) else mentions.sending_call(site)
        moved_on = shapes[1] - shapes[0] - ({usage.call_shape(own)} if own else set())
        if moved_on and shapes[0] - shapes[1]:
            evidence = [place(call) for call in new if usage.call_shape(call) in moved_on]
            message = f"the app now uses {name} differently, and {tool.label} does not"
            return drift("usage-changed", tool, site, message, evidence)
        if len(old) == len(new) and (steps := _new_steps(tool, old, new, past, context)):
            message = f"the app now calls {some(list(steps))} with {name}; {tool.label} does not"
            return drift("usage-changed", tool, site, message, map(place, steps.values()))
    return None


def _calls(cause: Use | Signal, path: str, project: Project) -> list[Code]:
    module = project.module(path)
    if module is None:
        return []
    return (
        usage.calls_named(module, cause.member.name)
        if isinstance(cause, Use)
        else usage.calls_sending(module, cause)
    )


def _new_steps(
    tool: Tool, old: list[Code], new: list[Code], past: Past, context: Context
) -> dict[str, Code]:
    """App functions that a handler has begun to call, which the tool does not reach."""
    before = {name for call in old for name in usage.steps_beside(call)}
    now = {name: site for call in new for name, site in usage.steps_beside(call).items()}
    if before - now.keys():  # one step stands in for another, as after a rename
        return {}
    targets = {
        name: resolve(site, context.project.env).code
        for name, site in now.items()
        if name not in before
    }
    return {name: now[name] for name, code in targets.items() if code and code not in tool.reached}


def abandoned_code(context: Context) -> Iterator[Drift]:
    """The UI has stopped using something that a tool still uses."""
    for tool in context.surface.tools:
        past = context.history.since_change_of(tool)
        for tie in tool.ties if past else ():
            assert past
            code, use = tie.code, tie.cause
            if (
                not code
                or not isinstance(use, Use)
                or use.only_formats
                or not symbols.is_exported(code)
            ):
                continue
            name = symbols.symbol(code)
            if (
                past.spelling(name)
                and not _users(code, context.project)
                and (before := _users(code, past.project))
            ):
                message = f"{tool.label} uses {name}, which the rest of the app no longer does"
                hint = f"{some(before, 3)} used to"
                yield drift("usage-changed", tool, use.site, message, [place(code)], hint)
                break


def _users(definition: Code, project: Project) -> list[str]:
    """The app's files that refer to a top-level definition."""
    name = symbols.symbol(definition)
    home = project.module(definition.file)
    others = [
        m for m in project.modules_with(name) if m is not home and m.path not in project.tool_files
    ]
    own = [definition.file] if home and len(home.names(name)) > 1 else []
    return own + [module.path for module in others if usage.takes_name(module, name)]
