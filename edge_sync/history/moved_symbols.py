"""Where a missing module or symbol went, and the repair if there is just one."""

from __future__ import annotations

import re
from typing import NamedTuple

from edge_sync.history import removal_checks
from edge_sync.history.renamed_symbols import Successor, replacements
from edge_sync.history.snapshots import Held
from edge_sync.infer import bindings, objects
from edge_sync.infer.values import Missing
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.missing import held_in
from edge_sync.rules.rule import Remedy, Renamed, Respelled, place
from edge_sync.syntax import compare, definitions, signatures
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import declarations
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use

_MAX_RENAMES = 5  # of one symbol, one after the other
_SERVER_PATH = re.compile(r"[./]server[./]")


class Whereabouts(NamedTuple):
    hint: str = ""
    remedy: Remedy | None = None
    places: tuple[Place, ...] = ()
    removed: bool = False  # provably, and with nothing in its place
    altered: bool = False  # it changed in more than its name and its file


def whereabouts(tool: Tool | None, use: Use, held: Held | None, facts: Facts) -> Whereabouts:
    value = use.value
    if isinstance(value, Missing) and value.kind == "module":
        moved = moved_module(value.site, facts, held.targets[0] if held else None)
        if moved.hint:
            return moved
    if held:
        return _of_symbol(tool, use, held, facts)
    elsewhere = facts.index.linker.definitions(use.member.name) or ()
    files = [code.file for code in elsewhere if definitions.is_exported(code)]
    return Whereabouts(f"{some(files)} exports that name" if files else "")


def moved_module(source: Code, facts: Facts, wanted: Code | None = None) -> Whereabouts:
    """For an import whose file has moved as a whole."""
    written = source.key.partition("?")[0]
    for snapshot in facts.history.earlier(source, True):
        old = snapshot.project.resolve(source.file, source.key)
        if old.kind != "file":
            continue
        module = facts.project.module(facts.diff(snapshot).moved(old.path) or "")
        if module is None:
            break
        found = compare.counterparts(wanted, module) if wanted else []
        target = found[0] if found else module.root
        specifier = facts.project.resolver.specifier(source.file, module.path, written)
        barred = _barred(target, snapshot.project.module(old.path), facts)
        remedy = None if barred else Respelled(source, ((written, specifier),))
        return Whereabouts(f"{old.path} moved to {module.path}{barred}", remedy, (place(target),))
    return Whereabouts()


def _barred(new: Code, old_home: Module | None, facts: Facts) -> str:
    """Why a tool may not follow, as the end of a hint."""
    if any(
        facts.settings.withholds(new.file, n(new))
        for n in (definitions.symbol, definitions.qualified)
    ):
        return ", which is withheld"
    if _is_for_servers(new.module) and not (old_home and _is_for_servers(old_home)):
        return ", which is for the server only"
    return ""


def _is_for_servers(module: Module) -> bool:
    named = _SERVER_PATH.search(f"/{module.path}") and b"use server" not in module.data
    return bool(named) or any(one.specifier == "server-only" for one in module.imports)


def _of_symbol(tool: Tool | None, use: Use, held: Held, facts: Facts) -> Whereabouts:
    name, old = use.member.name, held.targets[0]
    if not definitions.is_member(old) and (still := _today(old, facts)):
        remedy = None if _barred(still, old.module, facts) else _remedy(use, old, still, facts)
        return Whereabouts(f"{name} is still in {still.file}", remedy, (place(still),))
    fate, commit, last = _fate(held, facts)
    when = f" in {commit[:7]}" if commit else ""
    if (new := fate.successor) is None:
        names = [f"{definitions.symbol(code)} ({code.file})" for code in fate.candidates[:3]]
        guess = f"; it may have become {' or '.join(names)}" if names else ""
        removed = (
            fate.removed
            and _is_certainly_gone(name, held, facts)
            and not _was_replaced(use, last, facts)
        )
        hint = f"{name} was {'removed' if removed or names else f'taken out of {old.file}'}{when}"
        return Whereabouts(hint + guess, None, tuple(map(place, fate.candidates)), removed)
    changes = (
        [f"renamed to {definitions.symbol(new)}"]
        if definitions.symbol(new) != definitions.symbol(old)
        else []
    )
    changes += [f"moved to {new.file}"] if new.file != old.file or not changes else []
    barred = _barred(new, old.module, facts) or _takes_others(
        tool, use, last.targets[0], new, facts
    )
    remedy = None if barred else _remedy(use, old, new, facts)
    hint = f"{name} was {' and '.join(changes)}{when}{barred}"
    return Whereabouts(hint, remedy, (place(new),), altered=not fate.intact)


def _today(old: Code, facts: Facts) -> Code | None:
    module = facts.project.module(old.file)
    found = definitions.definitions(module, definitions.symbol(old)) if module else []
    return next((code for code in found if compare.same_place(code, old)), None)


def _is_certainly_gone(name: str, held: Held, facts: Facts) -> bool:
    old = held.targets[0]
    homes = {code.file for code in held.targets}
    modules = filter(None, map(facts.project.module, homes))
    if (
        not definitions.name_of(old)
        or "@deprecated" in old.comment
        or any(definitions.definitions(m, name) for m in modules)
    ):
        return False
    # While the edit is uncommitted and the app still uses the name, it is only half made.
    users = (m for m in facts.project.modules_with(name) if m.path not in facts.project.tool_files)
    is_pending = not homes.isdisjoint(facts.index.app.tree.uncommitted)
    if (
        is_pending
        and definitions.is_distinctive(name)
        and any(module.names(name) for module in users)
    ):
        return False
    return not removal_checks.may_live_on(
        facts.diff(held.snapshot), name, homes, is_global=held.is_guessed
    )


def _takes_others(tool: Tool | None, use: Use, old: Code, new: Code, facts: Facts) -> str:
    """A change of parameters before the rename would be hidden once the call has its new name."""
    commit = facts.history.written_at(use.call) if use.call else None
    if commit is None or definitions.symbol(old) == definitions.symbol(new):
        return ""
    module = facts.history.module(commit, old.file)
    then = compare.counterparts(old, module) if module else []
    if not then and (held := held_in(facts.history.snapshot(commit), tool, use)):
        then = held.targets
    had = [signatures.parameters_of(code) for code in then if definitions.function_in(code)]
    return (
        ", and its parameters changed" if had and signatures.parameters_of(old) not in had else ""
    )


def _fate(held: Held, facts: Facts) -> tuple[Successor, str | None, Held]:
    """What became of the target, the commit that took it away, and the state just before that."""
    history = facts.history
    old = next((code for code in held.targets if definitions.body_of(code)), held.targets[0])
    snapshot, first, last = held.snapshot, None, None
    for _ in range(_MAX_RENAMES):
        name = definitions.symbol(old)
        commit = history.removal(snapshot, old.file, name) if name else None
        first = first or commit
        module = history.snapshot(f"{commit}^").project.module(old.file) if commit else None
        if module and (
            same := [c for c in compare.counterparts(old, module) if compare.same_place(c, old)]
        ):
            snapshot, old = history.snapshot(f"{commit}^"), same[0]
        last = last or held._replace(snapshot=snapshot, targets=[old, *held.targets])
        # The commit alone is the smaller difference, and so the clearer evidence.
        between = facts.fate(old, snapshot, history.snapshot(commit)) if commit else Successor()
        if commit is None or between.successor is None:
            return facts.fate(old, snapshot), first, last
        if today := _today(between.successor, facts):
            kept = signatures.parameters_of(between.successor) == signatures.parameters_of(today)
            if not kept and name != definitions.symbol(today):
                return Successor(None, (today,)), first, last
            intact = between.intact and compare.is_unchanged(today, between.successor.module)
            return Successor(today, intact=intact), first, last
        snapshot, old = history.snapshot(commit), between.successor
    return Successor(), first, last or held


def _remedy(use: Use, old: Code, new: Code, facts: Facts) -> Remedy | None:
    site, value, name = use.origin, use.value, definitions.symbol(new)
    exported = definitions.exported_as(new)
    if source := bindings.import_source(site):
        env, as_type = facts.project.env, definitions.is_type(new)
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
        home = facts.project.module(value.home) if value.kind == "export" else None
        offered = bindings.exported(home, name, facts.project.env) if home else None
        return Renamed(site, name, None) if getattr(offered, "code", None) is new else None
    if receiver is None and site is use.site and not declarations(site):  # a global, or unbound
        found = bindings.named_at(name, site, use.env)
        return Renamed(site, name, None) if found.code is new else None
    beside = (
        definitions.qualified(old).rpartition(".")[0]
        == definitions.qualified(new).rpartition(".")[0]
    )
    return Renamed(site, name, None) if beside else None


def _was_replaced(use: Use, held: Held, facts: Facts) -> bool:
    """Whether the app moved on to another function some commits before it removed this one."""
    name, homes = use.member.name, {code.file for code in held.targets}
    was_unused = homes.issuperset(held.snapshot.spelling(name))
    commit = facts.history.written_at(use.call) if use.call and was_unused else None
    return commit is not None and bool(
        replacements(name, facts.diff(facts.history.snapshot(commit)))
    )
