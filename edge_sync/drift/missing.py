"""A module, an export or a member that a tool uses is gone."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, drift, place
from edge_sync.drift.history import Held, Past
from edge_sync.report.results import Place
from edge_sync.source import bindings, library, mentions, symbols
from edge_sync.source.code import Code
from edge_sync.source.platform import BUILT_IN_METHODS, INHERITED
from edge_sync.source.scopes import declarations, references
from edge_sync.source.trace import Use, import_uses
from edge_sync.source.values import Missing, Unknown
from edge_sync.tools.descriptor import Tool


def missing_symbols(context: Context) -> Iterator[Drift]:
    seen: set[Code] = set()
    for tool in context.surface.tools:
        lost = [u for u in (*tool.trace.uses, *tool.described.uses) if _leads_nowhere(u, context)]
        lost.sort(key=lambda use: use.call is None)  # of several uses of one name, show a call
        by_origin = {use.origin: use for use in reversed(lost)}
        seen |= by_origin.keys()
        for use in by_origin.values():
            yield from _judge(tool, _as_imported(use), context)
    # Any dead import keeps its whole file from loading.
    for _, module in context.own_modules():
        for use in import_uses(module, context.project.env):
            if _leads_nowhere(use, context) and use.origin not in seen:
                yield from _judge_import(use, context)


def _judge_import(use: Use, context: Context) -> Iterator[Drift]:
    surface = context.surface
    tools = surface.tools_in.get(use.site.file, [])
    sites = references(use.site) if use.site.is_name else []
    reaching = [t for t in tools if any(code.contains(s) for code in t.reached for s in sites)]
    is_ours = reaching or surface.feeds_tools(use.site)
    if is_ours or tools:
        tool = next(iter(reaching), tools[0] if len(tools) == 1 and is_ours else None)
        yield from (d if is_ours else d._replace(remedy=None) for d in _judge(tool, use, context))


def _leads_nowhere(use: Use, context: Context) -> bool:
    value, name = use.value, use.member.name
    if isinstance(value, Missing) and value.kind != "member":
        return value.origin.text not in ("then", "catch", "finally")  # of `import(…)`
    if isinstance(value, bindings.Unreadable):
        context.cannot_read(value.path)
        return False
    if use.member.code or use.is_written or (name in INHERITED and use.receiver):
        return False
    if isinstance(value, Missing) or library.is_offered_by_app(value):
        return True
    # A field that is read off an unknown object may be anyone's, so only a call can prove anything.
    linker = context.surface.linker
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


def _judge(tool: Tool | None, use: Use, context: Context) -> Iterator[Drift]:
    value, name = use.value, use.member.name
    missing = value if isinstance(value, Missing) else None
    if missing and missing.kind != "member":
        if not context.is_registrar_entry(bindings.import_source(use.origin) or missing.site):
            held = _held(tool, use, context, is_proved=True)
            if missing.kind == "export" or context.is_absent(missing, held is not None):
                yield _report(tool, use, held, context)
        return
    closed = bool(missing and missing.certain)
    if held := _held(tool, use, context, is_proved=closed and use.call is not None):
        yield from _once_held(tool, use, held, closed, context)
    elif closed and use.call and not use.is_guarded and _is_unheard_of(name, context):
        yield _report(tool, use, None, context)


def _is_unheard_of(name: str, context: Context) -> bool:
    """Plugins and mixins add members, so no other file may so much as spell it."""
    places = mentions.spelled(context.project, name)
    elsewhere = any(path not in context.project.tool_files for path, _, _ in places)
    return (
        not elsewhere
        and name not in BUILT_IN_METHODS
        and not context.surface.linker.definitions(name)
    )


def _once_held(
    tool: Tool | None, use: Use, held: Held, closed: bool, context: Context
) -> Iterator[Drift]:
    from edge_sync.drift import doubts

    name, step = use.member.name, context.step(held.past)
    homes = {code.file for code in held.targets}
    modules = list(filter(None, map(context.project.module, homes)))
    for module in modules:
        context.cannot_read(module.path)
    if any(module.syntax_errors for module in modules):
        return
    defined = [code for module in modules for code in symbols.definitions(module, name)]
    if any(symbols.is_assigned(code) or not closed for code in defined):
        return
    was_closed = isinstance(use.value, Missing) and held.was_closed
    in_doubt = was_closed or doubts.may_live_on(step, name, homes, is_global=held.is_guessed)
    if closed or not in_doubt:
        yield _report(tool, use, held, context)
    else:
        message = f"{_who(tool, use)} uses {name}, which can no longer be followed into the app"
        hint = "it may now come from a package, or be added at run time"
        yield drift("code-changed", tool, use.site, message, map(place, held.targets), hint)


def _held(tool: Tool | None, use: Use, context: Context, *, is_proved: bool) -> Held | None:
    is_import = isinstance(use.value, Missing) and use.value.kind != "member"
    for past in context.history.earlier(use.origin, is_proved):
        if (is_import or past.spelling(use.member.name)) and (held := held_in(past, tool, use)):
            return held
    return None


def held_in(past: Past, tool: Tool | None, use: Use) -> Held | None:
    """The app code that the same name led to in `past`."""
    module = past.project.module(use.site.file)
    old = past.tool(tool) if tool else None
    uses = [*old.trace.uses, *old.described.uses] if old else []
    uses += import_uses(module, past.project.env) if module else []
    linker = past.surface(*((tool.file, tool.code.file) if tool else ())).linker
    for one in sorted(uses, key=lambda one: one.site.parent.raw != use.site.parent.raw):
        if (one.member.name, one.site.text) == (use.member.name, use.site.text):
            ties = list(linker.of_use(one))
            linked = [] if bindings.import_source(one.origin) else [tie.code for tie in ties]
            if targets := list(filter(None, linked or [one.member.code])):
                is_guessed = bool(ties) and all(tie.link.kind == "named" for tie in ties)
                return Held(past, targets, is_guessed, bool(getattr(one.receiver, "closed", False)))
    return None


def _who(tool: Tool | None, use: Use) -> str:
    return tool.label if tool else use.site.file


def _report(tool: Tool | None, use: Use, held: Held | None, context: Context) -> Drift:
    from edge_sync.drift.whereabouts import whereabouts  # only a run that finds drift needs it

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
    found = whereabouts(tool, use, held, context)
    if found.removed and tool:
        context.removed.setdefault(tool, []).append((name, use))
    evidence = [*found.places, *(map(place, held.targets) if held else [Place(home, 1, name)])]
    rule = "missing-module" if kind == "module" else "missing-symbol"
    reported = drift(rule, tool, use.site, message, evidence, found.hint, found.remedy)
    return reported._replace(altered=found.places[:1] if found.altered else ())
