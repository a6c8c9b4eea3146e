"""Code behind a tool or a resource, or the way the UI uses it, has changed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from edge_sync.history.snapshots import Snapshot
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import Missing
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, diagnose, place
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Subject, Tool
from edge_sync.tools.linking import handlers, routes, usage
from edge_sync.tools.linking.linker import ToolLink, messages_of
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Use


def changed_code(facts: Facts) -> Iterator[Diagnosis]:
    for tool, snapshot in _unreviewed(facts):
        if changed := _changed(tool, snapshot, facts):
            yield changed_diagnosis(tool, _site(tool, changed), [place(code) for code in changed])


def changed_diagnosis(tool: Tool, at: Code, changed: list[Place]) -> Diagnosis:
    message = f"{tool.label} relies on {_names(changed)}, which changed"
    hint = "check that its description, inputs and result still hold"
    return diagnose("code-changed", tool, at, message, changed, hint)


def changed_resources(facts: Facts) -> Iterator[Diagnosis]:
    for resource in facts.index.resources:
        snapshot = facts.history.since_change_of(resource)
        changed = _changed(resource, snapshot, facts) if snapshot else []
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
            yield diagnose("resource-changed", None, at, message, map(place, changed), hint)


def _names(places: Iterable[Place]) -> str:
    return some(list(dict.fromkeys(one.symbol or one.file for one in places)), 3)


def _site(subject: Subject, changed: list[Code]) -> Code:
    """Where the tool itself refers to the changed code, or else its first line."""
    causes = (link.cause for link in subject.links if link.code in changed)
    sites = (cause.site if isinstance(cause, Use) else cause.code for cause in causes)
    return next(
        (site for site in sites if subject.code.contains(site)), subject.member("name", "uri")
    )


def _changed(subject: Subject, snapshot: Snapshot, facts: Facts) -> list[Code]:
    reached = facts.index.linker.reach(subject.links, snapshot.may_lie_behind)
    touched = [code for code in reached if code.file in snapshot.files.changed]
    return [code for code in touched if facts.has_changed(code, snapshot)]


def changed_usage(facts: Facts) -> Iterator[Diagnosis]:
    for tool, snapshot in _unreviewed(facts):
        causes = [link.cause for link in tool.links if _is_telling(link)]
        causes += [
            message for message in messages_of(tool) if message.kind in ("request", "action")
        ]
        operations = {_key(cause): cause for cause in causes}.values()
        yield from islice(
            filter(None, (_usage(tool, one, snapshot, facts) for one in operations)), 1
        )


def _key(cause: Use | Message) -> str:
    return cause.member.name if isinstance(cause, Use) else cause.text


def _is_telling(link: ToolLink) -> bool:
    """A function whose calls can be told from others' by name."""
    if not isinstance(link.cause, Use) or not link.is_operation or not link.code:
        return False
    return definitions.is_exported(link.code) or definitions.is_distinctive(link.cause.member.name)


def _usage(tool: Tool, cause: Use | Message, snapshot: Snapshot, facts: Facts) -> Diagnosis | None:
    name = _key(cause).replace("\0", "*")
    word = name if isinstance(cause, Use) else (routes.words(cause.text) or [name])[-1]
    site = cause.site if isinstance(cause, Use) else cause.code
    for path in snapshot.spelling(word):
        versions = snapshot.files.read(path), facts.project.files.read(path)
        if not usage.may_call_differently(word, isinstance(cause, Use), *versions):
            continue
        old, new = (_calls(cause, path, p) for p in (snapshot.project, facts.project))
        new = [call for call in new if not facts.index.is_own(call)]
        if not old or not new:
            continue
        shapes = [set(map(usage.call_shape, calls)) for calls in (old, new)]
        own = cause.call if isinstance(cause, Use) else handlers.sending_call(site)
        moved_on = shapes[1] - shapes[0] - ({usage.call_shape(own)} if own else set())
        if moved_on and shapes[0] - shapes[1]:
            evidence = [place(call) for call in new if usage.call_shape(call) in moved_on]
            message = f"the app now uses {name} differently, and {tool.label} does not"
            return diagnose("usage-changed", tool, site, message, evidence)
        if len(old) == len(new) and (steps := _new_steps(tool, old, new, snapshot, facts)):
            message = f"the app now calls {some(list(steps))} with {name}; {tool.label} does not"
            return diagnose("usage-changed", tool, site, message, map(place, steps.values()))
    return None


def _calls(cause: Use | Message, path: str, project: Project) -> list[Code]:
    module = project.module(path)
    if module is None:
        return []
    return (
        usage.calls_named(module, cause.member.name)
        if isinstance(cause, Use)
        else usage.calls_sending(module, cause)
    )


def _new_steps(
    tool: Tool, old: list[Code], new: list[Code], snapshot: Snapshot, facts: Facts
) -> dict[str, Code]:
    """App functions that a handler has begun to call, which the tool does not reach."""
    before = {name for call in old for name in usage.steps_beside(call)}
    now = {name: site for call in new for name, site in usage.steps_beside(call).items()}
    if before - now.keys():  # one step stands in for another, as after a rename
        return {}
    targets = {
        name: resolve(site, facts.project.env).code
        for name, site in now.items()
        if name not in before
    }
    return {name: now[name] for name, code in targets.items() if code and code not in tool.reached}


def abandoned_code(facts: Facts) -> Iterator[Diagnosis]:
    """The UI has stopped using something that a tool still uses."""
    for tool, snapshot in _unreviewed(facts):
        for link in tool.links:
            code, use = link.code, link.cause
            if (
                code
                and isinstance(use, Use)
                and not use.only_formats
                and (before := _former_users(code, snapshot, facts))
            ):
                message = (
                    f"{tool.label} uses {link.place.symbol},"
                    " which the rest of the app no longer does"
                )
                yield diagnose(
                    "usage-changed",
                    tool,
                    use.site,
                    message,
                    [place(code)],
                    f"{some(before, 3)} used to",
                )
                break


def _former_users(definition: Code, snapshot: Snapshot, facts: Facts) -> list[str]:
    """The files that used a top-level definition, if none does now."""
    name, project = definitions.symbol(definition), facts.project
    spelling = snapshot.spelling(name) if definitions.is_exported(definition) else []
    dropped = [
        p
        for p in spelling
        if usage.may_have_dropped(name, snapshot.files.read(p), project.files.read(p))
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
    modules = filter(None, map(snapshot.project.module, dropped))
    return [module.path for module in modules if usage.takes_name(module, name)]


def _unreviewed(facts: Facts) -> list[tuple[Tool, Snapshot]]:
    return [
        (tool, snapshot) for tool, snapshot in facts.tools_with_news if tool not in facts.reviewed
    ]
