"""Where a missing module or symbol went, and the repair if there is just one."""

from __future__ import annotations

import re
from typing import NamedTuple

from edge_sync.drift import doubts
from edge_sync.drift.context import Context
from edge_sync.drift.drift import Remedy, Renamed, Respelled, place
from edge_sync.drift.fate import Fate, replacements
from edge_sync.drift.history import Held
from edge_sync.drift.missing import held_in
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.source import bindings, comparing, headers, objects, symbols
from edge_sync.source.code import Code
from edge_sync.source.module import Module
from edge_sync.source.scopes import declarations
from edge_sync.source.trace import Use
from edge_sync.source.values import Missing
from edge_sync.tools.descriptor import Tool

_MAX_RENAMES = 5  # of one symbol, one after the other
_SERVER_PATH = re.compile(r"[./]server[./]")


class Whereabouts(NamedTuple):
    hint: str = ""
    remedy: Remedy | None = None
    places: tuple[Place, ...] = ()
    removed: bool = False  # provably, and with nothing in its place
    altered: bool = False  # it changed in more than its name and its file


def whereabouts(tool: Tool | None, use: Use, held: Held | None, context: Context) -> Whereabouts:
    value = use.value
    if isinstance(value, Missing) and value.kind == "module":
        moved = moved_module(value.site, context, held.targets[0] if held else None)
        if moved.hint:
            return moved
    if held:
        return _of_symbol(tool, use, held, context)
    elsewhere = context.surface.linker.definitions(use.member.name) or ()
    files = [code.file for code in elsewhere if symbols.is_exported(code)]
    return Whereabouts(f"{some(files)} exports that name" if files else "")


def moved_module(source: Code, context: Context, wanted: Code | None = None) -> Whereabouts:
    """For an import whose file has moved as a whole."""
    written = source.key.partition("?")[0]
    for past in context.history.earlier(source, True):
        old = past.project.resolve(source.file, source.key)
        if old.kind != "file":
            continue
        module = context.project.module(context.step(past).moved(old.path) or "")
        if module is None:
            break
        found = comparing.counterparts(wanted, module) if wanted else []
        target = found[0] if found else module.root
        specifier = context.project.resolver.specifier(source.file, module.path, written)
        barred = _barred(target, past.project.module(old.path), context)
        remedy = None if barred else Respelled(source, ((written, specifier),))
        return Whereabouts(f"{old.path} moved to {module.path}{barred}", remedy, (place(target),))
    return Whereabouts()


def _barred(new: Code, old_home: Module | None, context: Context) -> str:
    """Why a tool may not follow, as the end of a hint."""
    if any(
        context.settings.withholds(new.file, n(new)) for n in (symbols.symbol, symbols.qualified)
    ):
        return ", which is withheld"
    if _is_for_servers(new.module) and not (old_home and _is_for_servers(old_home)):
        return ", which is for the server only"
    return ""


def _is_for_servers(module: Module) -> bool:
    named = _SERVER_PATH.search(f"/{module.path}") and b"use server" not in module.data
    return bool(named) or any(one.specifier == "server-only" for one in module.imports)


def _of_symbol(tool: Tool | None, use: Use, held: Held, context: Context) -> Whereabouts:
    name, old = use.member.name, held.targets[0]
    if not symbols.is_member(old) and (still := _today(old, context)):
        remedy = None if _barred(still, old.module, context) else _remedy(use, old, still, context)
        return Whereabouts(f"{name} is still in {still.file}", remedy, (place(still),))
    fate, commit, last = _fate(held, context)
    when = f" in {commit[:7]}" if commit else ""
    if (new := fate.successor) is None:
        names = [f"{symbols.symbol(code)} ({code.file})" for code in fate.candidates[:3]]
        guess = f"; it may have become {' or '.join(names)}" if names else ""
        removed = (
            fate.removed
            and _is_certainly_gone(name, held, context)
            and not _was_replaced(use, last, context)
        )
        hint = f"{name} was {'removed' if removed or names else f'taken out of {old.file}'}{when}"
        return Whereabouts(hint + guess, None, tuple(map(place, fate.candidates)), removed)
    changes = (
        [f"renamed to {symbols.symbol(new)}"] if symbols.symbol(new) != symbols.symbol(old) else []
    )
    changes += [f"moved to {new.file}"] if new.file != old.file or not changes else []
    barred = _barred(new, old.module, context) or _takes_others(
        tool, use, last.targets[0], new, context
    )
    remedy = None if barred else _remedy(use, old, new, context)
    hint = f"{name} was {' and '.join(changes)}{when}{barred}"
    return Whereabouts(hint, remedy, (place(new),), altered=not fate.intact)


def _today(old: Code, context: Context) -> Code | None:
    module = context.project.module(old.file)
    found = symbols.definitions(module, symbols.symbol(old)) if module else []
    return next((code for code in found if comparing.same_place(code, old)), None)


def _is_certainly_gone(name: str, held: Held, context: Context) -> bool:
    old = held.targets[0]
    homes = {code.file for code in held.targets}
    modules = filter(None, map(context.project.module, homes))
    if (
        not symbols.name_of(old)
        or "@deprecated" in old.comment
        or any(symbols.definitions(m, name) for m in modules)
    ):
        return False
    # While the edit is uncommitted and the app still uses the name, it is only half made.
    users = (
        m for m in context.project.modules_with(name) if m.path not in context.project.tool_files
    )
    is_pending = not homes.isdisjoint(context.surface.app.tree.uncommitted)
    if is_pending and symbols.is_distinctive(name) and any(module.names(name) for module in users):
        return False
    return not doubts.may_live_on(context.step(held.past), name, homes, is_global=held.is_guessed)


def _takes_others(tool: Tool | None, use: Use, old: Code, new: Code, context: Context) -> str:
    """A change of parameters before the rename would be hidden once the call has its new name."""
    commit = context.history.written_at(use.call) if use.call else None
    if commit is None or symbols.symbol(old) == symbols.symbol(new):
        return ""
    module = context.history.module(commit, old.file)
    then = comparing.counterparts(old, module) if module else []
    if not then and (held := held_in(context.history.past(commit), tool, use)):
        then = held.targets
    had = [headers.parameters_of(code) for code in then if symbols.function_in(code)]
    return ", and its parameters changed" if had and headers.parameters_of(old) not in had else ""


def _fate(held: Held, context: Context) -> tuple[Fate, str | None, Held]:
    """What became of the target, the commit that took it away, and the state just before that."""
    history = context.history
    old = next((code for code in held.targets if symbols.body_of(code)), held.targets[0])
    past, first, last = held.past, None, None
    for _ in range(_MAX_RENAMES):
        name = symbols.symbol(old)
        commit = history.removal(past, old.file, name) if name else None
        first = first or commit
        module = history.past(f"{commit}^").project.module(old.file) if commit else None
        if module and (
            same := [c for c in comparing.counterparts(old, module) if comparing.same_place(c, old)]
        ):
            past, old = history.past(f"{commit}^"), same[0]
        last = last or held._replace(past=past, targets=[old, *held.targets])
        # The commit alone is the smaller difference, and so the clearer evidence.
        between = context.fate(old, past, history.past(commit)) if commit else Fate()
        if commit is None or between.successor is None:
            return context.fate(old, past), first, last
        if today := _today(between.successor, context):
            kept = headers.parameters_of(between.successor) == headers.parameters_of(today)
            if not kept and name != symbols.symbol(today):
                return Fate(None, (today,)), first, last
            intact = between.intact and comparing.is_unchanged(today, between.successor.module)
            return Fate(today, intact=intact), first, last
        past, old = history.past(commit), between.successor
    return Fate(), first, last or held


def _remedy(use: Use, old: Code, new: Code, context: Context) -> Remedy | None:
    site, value, name = use.origin, use.value, symbols.symbol(new)
    exported = symbols.exported_as(new)
    if source := bindings.import_source(site):
        env, as_type = context.project.env, symbols.is_type(new)
        # The module that the tool imports from may offer it, as a barrel or a slice's actions do.
        if bindings.from_module(source, exported or name, site, env, as_type).code is new:
            return Renamed(site, exported or name, None)
        return Renamed(site, exported, new.file) if exported else None
    if name == use.member.name:
        return None
    receiver = use.receiver or (value.owner if isinstance(value, Missing) else None)
    if receiver and objects.member(receiver, name, site, use.env).code:
        return Renamed(site, name, None)
    if isinstance(value, Missing) and value.certain:
        home = context.project.module(value.home) if value.kind == "export" else None
        offered = bindings.exported(home, name, context.project.env) if home else None
        return Renamed(site, name, None) if getattr(offered, "code", None) is new else None
    if receiver is None and site is use.site and not declarations(site):  # a global, or unbound
        found = bindings.named_at(name, site, use.env)
        return Renamed(site, name, None) if found.code is new else None
    beside = symbols.qualified(old).rpartition(".")[0] == symbols.qualified(new).rpartition(".")[0]
    return Renamed(site, name, None) if beside else None


def _was_replaced(use: Use, held: Held, context: Context) -> bool:
    """Whether the app moved on to another function some commits before it removed this one."""
    name, homes = use.member.name, {code.file for code in held.targets}
    was_unused = homes.issuperset(held.past.spelling(name))
    commit = context.history.written_at(use.call) if use.call and was_unused else None
    return commit is not None and bool(
        replacements(name, context.step(context.history.past(commit)))
    )
