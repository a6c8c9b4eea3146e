"""Code behind a tool or a resource, or the way the UI uses it, has changed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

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
    for tool, past in _unreviewed(context):
        if changed := _changed(tool, past, context):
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
    reached = context.surface.linker.reach(subject.ties, past.may_lie_behind)
    touched = [code for code in reached if code.file in past.files.changed]
    return [code for code in touched if context.has_changed(code, past)]


def changed_usage(context: Context) -> Iterator[Drift]:
    for tool, past in _unreviewed(context):
        causes = [tie.cause for tie in tool.ties if _is_telling(tie)]
        causes += [signal for signal in signals_of(tool) if signal.kind in ("request", "action")]
        operations = {_key(cause): cause for cause in causes}.values()
        yield from islice(filter(None, (_usage(tool, one, past, context) for one in operations)), 1)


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
        versions = past.files.read(path), context.project.files.read(path)
        if not usage.may_call_differently(word, isinstance(cause, Use), *versions):
            continue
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
    for tool, past in _unreviewed(context):
        for tie in tool.ties:
            code, use = tie.code, tie.cause
            if (
                code
                and isinstance(use, Use)
                and not use.only_formats
                and (before := _former_users(code, past, context))
            ):
                message = (
                    f"{tool.label} uses {tie.link.symbol}, which the rest of the app no longer does"
                )
                yield drift(
                    "usage-changed",
                    tool,
                    use.site,
                    message,
                    [place(code)],
                    f"{some(before, 3)} used to",
                )
                break


def _former_users(definition: Code, past: Past, context: Context) -> list[str]:
    """The files that used a top-level definition, if none does now."""
    name, project = symbols.symbol(definition), context.project
    spelling = past.spelling(name) if symbols.is_exported(definition) else []
    dropped = [
        p
        for p in spelling
        if usage.may_have_dropped(name, past.files.read(p), project.files.read(p))
    ]
    if not dropped or len(definition.module.names(name)) > 1:
        return []
    others = (
        p
        for p in project.search.files(name)
        if p != definition.file and p not in project.tool_files
    )
    if any(usage.takes_name(module, name) for module in filter(None, map(project.module, others))):
        return []
    modules = filter(None, map(past.project.module, dropped))
    return [module.path for module in modules if usage.takes_name(module, name)]


def _unreviewed(context: Context) -> list[tuple[Tool, Past]]:
    return [(tool, past) for tool, past in context.tools_with_news if tool not in context.reviewed]
