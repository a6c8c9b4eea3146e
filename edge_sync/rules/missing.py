"""A module, an export or a member that a tool uses is gone."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.snapshots import Held, Snapshot
from edge_sync.infer import bindings, builtins
from edge_sync.infer.values import Missing, Unknown
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, diagnose, place
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS, INHERITED
from edge_sync.syntax.scopes import declarations, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers
from edge_sync.tools.linking.trace import Use, import_uses


def missing_symbols(facts: Facts) -> Iterator[Diagnosis]:
    seen: set[Code] = set()
    for tool in facts.index.tools:
        lost = [u for u in (*tool.trace.uses, *tool.described.uses) if _leads_nowhere(u, facts)]
        lost.sort(key=lambda use: use.call is None)  # of several uses of one name, show a call
        by_origin = {use.origin: use for use in reversed(lost)}
        seen |= by_origin.keys()
        for use in by_origin.values():
            yield from _judge(tool, _as_imported(use), facts)
    # Any dead import keeps its whole file from loading.
    for _, module in facts.own_modules():
        for use in import_uses(module, facts.project.env):
            if _leads_nowhere(use, facts) and use.origin not in seen:
                yield from _judge_import(use, facts)


def _judge_import(use: Use, facts: Facts) -> Iterator[Diagnosis]:
    index = facts.index
    tools = index.tools_in.get(use.site.file, [])
    sites = references(use.site) if use.site.is_name else []
    reaching = [t for t in tools if any(code.contains(s) for code in t.reached for s in sites)]
    is_ours = reaching or index.feeds_tools(use.site)
    if is_ours or tools:
        tool = next(iter(reaching), tools[0] if len(tools) == 1 and is_ours else None)
        yield from (d if is_ours else d._replace(remedy=None) for d in _judge(tool, use, facts))


def _leads_nowhere(use: Use, facts: Facts) -> bool:
    value, name = use.value, use.member.name
    if isinstance(value, Missing) and value.kind != "member":
        return value.origin.text not in ("then", "catch", "finally")  # of `import(…)`
    if isinstance(value, bindings.Unreadable):
        facts.cannot_read(value.path)
        return False
    if use.member.code or use.is_written or (name in INHERITED and use.receiver):
        return False
    if isinstance(value, Missing) or builtins.is_offered_by_app(value):
        return True
    # A field that is read off an unknown object may be anyone's, so only a call can prove anything.
    linker = facts.index.linker
    if not isinstance(value, Unknown) or use.is_type:
        return False
    if use.call is None:
        return use.site.is_name and not use.receiver and not declarations(use.site)
    return linker.needs_name(use) and not linker.named(use)


def _as_imported(use: Use) -> Use:
    """For what is reached through a dead import, such as a service's method, the import's name."""
    origin = use.origin
    if bindings.import_source(origin) is None or bindings.spelled_at(use.site) is origin:
        return use
    imports = import_uses(origin.module, use.env.project.env)
    return next((one for one in imports if one.origin is origin), use)


def _judge(tool: Tool | None, use: Use, facts: Facts) -> Iterator[Diagnosis]:
    value, name = use.value, use.member.name
    missing = value if isinstance(value, Missing) else None
    if missing and missing.kind != "member":
        if not facts.is_registrar_entry(bindings.import_source(use.origin) or missing.site):
            held = _held(tool, use, facts, is_proved=True)
            if missing.kind == "export" or facts.is_absent(missing, held is not None):
                yield _report(tool, use, held, facts)
        return
    closed = bool(missing and missing.certain)
    if held := _held(tool, use, facts, is_proved=closed and use.call is not None):
        yield from _once_held(tool, use, held, closed, facts)
    elif closed and use.call and not use.is_guarded and _is_unheard_of(name, facts):
        yield _report(tool, use, None, facts)


def _is_unheard_of(name: str, facts: Facts) -> bool:
    """Plugins and mixins add members, so no other file may so much as spell it."""
    places = handlers.spelled(facts.project, name)
    elsewhere = any(path not in facts.project.tool_files for path, _, _ in places)
    return (
        not elsewhere and name not in BUILT_IN_METHODS and not facts.index.linker.definitions(name)
    )


def _once_held(
    tool: Tool | None, use: Use, held: Held, closed: bool, facts: Facts
) -> Iterator[Diagnosis]:
    from edge_sync.history import removal_checks

    name, diff = use.member.name, facts.diff(held.snapshot)
    homes = {code.file for code in held.targets}
    modules = list(filter(None, map(facts.project.module, homes)))
    for module in modules:
        facts.cannot_read(module.path)
    if any(module.syntax_errors for module in modules):
        return
    defined = [code for module in modules for code in definitions.definitions(module, name)]
    if any(definitions.is_assigned(code) or not closed for code in defined):
        return
    was_closed = isinstance(use.value, Missing) and held.was_closed
    in_doubt = was_closed or removal_checks.may_live_on(
        diff, name, homes, is_global=held.is_guessed
    )
    if closed or not in_doubt:
        yield _report(tool, use, held, facts)
    else:
        message = f"{_who(tool, use)} uses {name}, which can no longer be followed into the app"
        hint = "it may now come from a package, or be added at run time"
        yield diagnose("code-changed", tool, use.site, message, map(place, held.targets), hint)


def _held(tool: Tool | None, use: Use, facts: Facts, *, is_proved: bool) -> Held | None:
    is_import = isinstance(use.value, Missing) and use.value.kind != "member"
    for snapshot in facts.history.earlier(use.origin, is_proved):
        if (is_import or snapshot.spelling(use.member.name)) and (
            held := held_in(snapshot, tool, use)
        ):
            return held
    return None


def held_in(snapshot: Snapshot, tool: Tool | None, use: Use) -> Held | None:
    """The app code that the same name led to in `past`."""
    module = snapshot.project.module(use.site.file)
    old = snapshot.tool(tool) if tool else None
    uses = [*old.trace.uses, *old.described.uses] if old else []
    uses += import_uses(module, snapshot.project.env) if module else []
    linker = snapshot.index(*((tool.file, tool.code.file) if tool else ())).linker
    for one in sorted(uses, key=lambda one: one.site.parent.raw != use.site.parent.raw):
        if (one.member.name, one.site.text) == (use.member.name, use.site.text):
            links = list(linker.of_use(one))
            linked = [] if bindings.import_source(one.origin) else [link.code for link in links]
            if targets := list(filter(None, linked or [one.member.code])):
                is_guessed = bool(links) and all(link.place.kind == "named" for link in links)
                return Held(
                    snapshot, targets, is_guessed, bool(getattr(one.receiver, "closed", False))
                )
    return None


def _who(tool: Tool | None, use: Use) -> str:
    return tool.label if tool else use.site.file


def _report(tool: Tool | None, use: Use, held: Held | None, facts: Facts) -> Diagnosis:
    from edge_sync.history.moved_symbols import whereabouts  # only a run that finds drift needs it

    value, name = use.value, use.member.name or use.site.text
    kind, home = (value.kind, value.home) if isinstance(value, Missing) else ("member", "")
    if isinstance(value, Missing) and kind == "module":
        message = f"{_who(tool, use)} imports {value.site.key}, which does not exist"
    else:
        owner = held.targets[0].file if held and kind == "member" else home or "the app"
        has, have = ("exports", "export") if kind == "export" else ("has", "have")
        lacks = f"no longer {has}" if held else f"does not {have}"
        message = (
            f"{_who(tool, use)} {'calls' if use.call else 'uses'} {name}, which {owner} {lacks}"
        )
    found = whereabouts(tool, use, held, facts)
    if found.removed and tool:
        facts.removed.setdefault(tool, []).append((name, use))
    evidence = [*found.places, *(map(place, held.targets) if held else [Place(home, 1, name)])]
    rule = "missing-module" if kind == "module" else "missing-symbol"
    reported = diagnose(rule, tool, use.site, message, evidence, found.hint, found.remedy)
    return reported._replace(altered=found.places[:1] if found.altered else ())
