"""A module, an export or a member that a tool uses is gone."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, Remedy, Renamed, Respelled, drift, place
from edge_sync.drift.fate import Fate
from edge_sync.drift.history import Past
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.source import bindings, library, mentions, objects, symbols
from edge_sync.source.code import Code
from edge_sync.source.platform import BUILT_IN_METHODS, INHERITED
from edge_sync.source.trace import Use, import_uses
from edge_sync.source.values import Missing, Unknown
from edge_sync.tools.descriptor import Tool

_MAX_RENAMES = 5  # of one symbol, one after the other


class Held(NamedTuple):
    """The last state found in which a name led to app code."""

    past: Past
    targets: list[Code]


def missing_symbols(context: Context) -> Iterator[Drift]:
    seen: set[Code] = set()
    for tool in context.surface.tools:
        uses = sorted((*tool.trace.uses, *tool.described.uses), key=lambda use: use.call is None)
        broken = {_origin(use): use for use in reversed(uses) if _leads_nowhere(use, context)}
        seen |= broken.keys()
        for use in broken.values():
            yield from _judge(tool, use, context)
    for path, module in context.own_modules():
        tools = context.surface.tools_in.get(path, [])
        for use in import_uses(module, context.project.env):
            is_ours = context.surface.feeds_tools(use.site)
            if _origin(use) not in seen and _leads_nowhere(use, context) and is_ours:
                yield from _judge(tools[0] if len(tools) == 1 else None, use, context)


def _origin(use: Use) -> Code:
    """Where the name is spelled that fails: in the import or the pattern, if it comes from one."""
    value = use.value
    if isinstance(value, Missing) and value.kind != "module":
        return value.site
    return bindings.spelled_at(use.site)


def _leads_nowhere(use: Use, context: Context) -> bool:
    value, name = use.value, use.member.name
    if isinstance(value, bindings.Unreadable):
        context.cannot_read(value.path)
    if use.member.code or use.is_written or (name in INHERITED and use.receiver):
        return False
    if isinstance(value, Missing):
        return value.kind != "module" or not use.receiver or use.call is not None
    if library.is_offered_by_app(value):
        return True
    # A field that is read off an unknown object may be anyone's, so only a call can prove anything.
    linker = context.surface.linker
    is_lost = isinstance(value, Unknown) and use.call is not None and linker.needs_name(use)
    return is_lost and not linker.named(use)


def _judge(tool: Tool | None, use: Use, context: Context) -> Iterator[Drift]:
    value, name = use.value, use.member.name
    missing = value if isinstance(value, Missing) else None
    if missing and missing.kind != "member":
        if missing.kind == "module" and context.is_registrar_entry(missing.site):
            return
        held = _held(tool, use, context)
        if missing.kind == "export" or context.is_absent(missing, held is not None):
            yield _report(tool, use, held, context)
        return
    held = _held(tool, use, context)
    closed = bool(missing and missing.certain)
    if held is None:
        is_custom = closed and use.call and name not in BUILT_IN_METHODS
        unheard_of = is_custom and context.surface.linker.definitions(name) == []
        if unheard_of and not use.is_guarded and not _may_be_added(name, context):
            yield _report(tool, use, None, context)
    elif _is_gone(use, held, closed, context):
        yield _report(tool, use, held, context)


def _may_be_added(name: str, context: Context) -> bool:
    """Plugins and mixins add members by a string."""
    own = context.project.tool_files
    return any(path not in own for path, _, _ in mentions.spelled(context.project, name))


def _is_gone(use: Use, held: Held, closed: bool, context: Context) -> bool:
    name = use.member.name
    homes = [context.project.module(path) for path in {code.file for code in held.targets}]
    if broken := [home.path for home in homes if home and home.syntax_errors]:
        context.cannot_read(broken[0])
        return False
    if closed:
        return True
    if any(home and symbols.definitions(home, name) for home in homes):
        return False
    # Another store's `add` is no sign of life, unless it has appeared since.
    changed = set(held.past.changed).intersection(context.project.search.files(name))
    modules = filter(None, map(context.project.module, changed))
    now = (
        c for m in modules for c in symbols.definitions(m, name) if not context.surface.is_own(c)
    )
    return all(symbols.is_unchanged(code, held.past.project.module(code.file)) for code in now)


def _held(tool: Tool | None, use: Use, context: Context) -> Held | None:
    origin, name = _origin(use), use.member.name
    is_import = isinstance(use.value, Missing) and use.value.kind != "member"
    for past in context.history.earlier(origin):
        if (is_import or past.spelling(name)) and (targets := _targets(tool, use, past)):
            return Held(past, targets)
    return None


def _targets(tool: Tool | None, use: Use, past: Past) -> list[Code]:
    """The app code that the same name led to in `past`."""
    module = past.project.module(use.site.file)
    old = past.tool(tool) if tool else None
    uses = [*old.trace.uses, *old.described.uses] if old else []
    uses += import_uses(module, past.project.env) if module else []
    linker = past.surface(*((tool.file, tool.code.file) if tool else ())).linker
    for one in uses:
        if (one.member.name, one.site.text) == (use.member.name, use.site.text):
            linked = [tie.code for tie in linker.of_use(one)] or [one.member.code]
            if targets := [code for code in linked if code]:
                return targets
    return []


def _report(tool: Tool | None, use: Use, held: Held | None, context: Context) -> Drift:
    value, name = use.value, use.member.name or use.site.text
    missing = value if isinstance(value, Missing) else None
    who = tool.label if tool else use.site.file
    verb = "calls" if use.call else "uses"
    home = held.targets[0].file if held else missing.home if missing else ""
    if missing and missing.kind == "module":
        rule, message = "missing-module", f"{who} imports {missing.site.key}, which does not exist"
    else:
        is_export = missing is not None and missing.kind == "export"
        home = missing.home if missing and is_export else home or "the app"
        lacks = (
            ("no longer exports", "does not export")
            if is_export
            else ("no longer has", "does not have")
        )
        rule, message = "missing-symbol", f"{who} {verb} {name}, which {home} {lacks[held is None]}"
    evidence = [place(code) for code in held.targets] if held else [Place(home, 1, name)]
    hint, remedy, altered = "", None, list[Place]()
    if missing and missing.kind == "module":
        hint, remedy, moved = moved_module(missing.site, context)
        if moved and (module := context.project.module(moved)):
            found = (
                [new for old in held.targets[:1] for new in symbols.counterparts(old, module)]
                if held
                else []
            )
            evidence = [*map(place, found[:1] or [module.root]), *evidence]
    if held and not remedy:
        fate, when = _fate(held, context)
        hint, remedy = _explain(use, held, fate, when, context)
        evidence = [*map(place, [fate.successor] if fate.successor else fate.candidates), *evidence]
        altered = evidence[:1] if fate.successor and not fate.intact else []
        if fate.removed and tool:
            context.removed.setdefault(tool, []).append((name, use))
    elif not remedy and (elsewhere := context.surface.linker.definitions(name)):
        exported = [code for code in elsewhere if symbols.is_exported(code)]
        hint = f"{some([code.file for code in exported])} exports that name" if exported else ""
    return drift(rule, tool, use.site, message, evidence, hint, remedy)._replace(
        altered=tuple(altered)
    )


def moved_module(source: Code, context: Context) -> tuple[str, Remedy | None, str | None]:
    """The hint, the repair and the new path for an import whose file has moved as a whole."""
    for past in context.history.earlier(source):
        old = past.project.resolve(source.file, source.key)
        if old.kind == "file":
            new = context.step(past).moved(old.path)
            if new is None or context.settings.withholds(new, "*"):
                break
            specifier = context.project.resolver.specifier(
                source.file, new, source.key.partition("?")[0]
            )
            remedy = Respelled(source, ((source.key.partition("?")[0], specifier),))
            return f"{old.path} moved to {new}", remedy, new
    return "", None, None


def _fate(held: Held, context: Context) -> tuple[Fate, str | None]:
    """What became of the target, judged from just before the commit that took it away."""
    old = next((code for code in held.targets if symbols.body_of(code)), held.targets[0])
    past, first = held.past, None
    for _ in range(_MAX_RENAMES):
        name = symbols.symbol(old)
        commit = context.history.removal(past, old.file, name) if name else None
        if commit and (module := context.history.past(f"{commit}^").project.module(old.file)):
            same = [
                c
                for c in symbols.counterparts(old, module)
                if symbols.qualified(c) == symbols.qualified(old)
            ]
            past, old = (context.history.past(f"{commit}^"), same[0]) if same else (past, old)
        first = first or commit
        fate = context.step(past).of(old)
        if fate.successor or fate.removed or not commit:
            break
        after = context.history.past(commit)
        if not (between := context.step(past, after).of(old).successor):
            break
        today = context.project.module(between.file)
        if today and (same := symbols.counterparts(between, today)):
            return (Fate(same[0]) if symbols.same_parameters(between, same[0]) else fate), first
        past, old = after, between
    return fate, first


def _explain(
    use: Use, held: Held, fate: Fate, commit: str | None, context: Context
) -> tuple[str, Remedy | None]:
    when = f" in {commit[:7]}" if commit else ""
    name, old = use.member.name, held.targets[0]
    module = context.project.module(old.file)
    still = (
        [c for c in symbols.counterparts(old, module) if symbols.same_place(c, old)]
        if module
        else []
    )
    new = still[0] if still and not symbols.is_member(old) else fate.successor
    if new is None:
        names = [f"{symbols.symbol(code)} ({code.file})" for code in fate.candidates]
        guess = f"; it may have become {' or '.join(names[:3])}" if names else ""
        return f"{name} was removed{when}{guess}", None
    renamed = symbols.symbol(new) != symbols.symbol(old)
    changes = [f"renamed to {symbols.symbol(new)}"] * renamed + [f"moved to {new.file}"] * (
        new.file != old.file
    )
    hint = (
        f"{name} was {' and '.join(changes)}{when}" if changes else f"{name} is still in {new.file}"
    )
    if any(
        context.settings.withholds(new.file, n(new)) for n in (symbols.symbol, symbols.qualified)
    ):
        return f"{hint}, which is withheld", None
    return hint, _remedy(use, old, new, bool(changes), context)


def _remedy(use: Use, old: Code, new: Code, changed: bool, context: Context) -> Remedy | None:
    site, value, name = _origin(use), use.value, symbols.symbol(new)
    if source := bindings.import_source(site):
        exported = symbols.exported_as(new)
        # A name that a barrel dropped on purpose is not fetched from behind it.
        if not exported or not (changed or context.project.imports_directly(new.file, exported)):
            return None
        current = bindings.from_module(
            source, exported, site, context.project.env, symbols.is_type(new)
        )
        return Renamed(site, exported, None if current.code is new else new.file)
    receiver = use.receiver or (value.owner if isinstance(value, Missing) else None)
    found = objects.member(receiver, name, site, use.env).code if receiver else None
    beside = symbols.qualified(old).rpartition(".")[0] == symbols.qualified(new).rpartition(".")[0]
    reachable = found is not None or (beside and not (isinstance(value, Missing) and value.certain))
    return Renamed(site, name, None) if reachable and name != use.member.name else None
