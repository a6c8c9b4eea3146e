"""Where a missing module or symbol went, and the repair if there is just one."""

from __future__ import annotations

import re

from edge_sync.frozen import Frozen
from edge_sync.history.diff import AppDiff
from edge_sync.history.remedies import Remedy, Renamed, Respelled
from edge_sync.history.same_behaviour import does_the_same, moves_between
from edge_sync.history.successors import removal_checks
from edge_sync.history.successors.former_targets import Held, held_in
from edge_sync.history.successors.moved_files import CHANGED_TOO, MAX_MOVES, is_pure_move
from edge_sync.history.successors.renamed_symbols import (
    Successor,
    has_rival,
    replacements,
    successor_of,
)
from edge_sync.history.timeline import History
from edge_sync.infer import bindings, objects
from edge_sync.infer.values import Missing, Struct, as_function, root_env
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.syntax import compare, definitions, signatures
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import place_of, symbol
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import declarations
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use

_SERVER_PATH = re.compile(r"[./]server[./]")
_SWAPPED = "another function now has the code that the tool called"


class Destination(Frozen):
    hint: str = ""
    remedy: Remedy | None = None
    places: tuple[Place, ...] = ()
    removed: bool = False  # provably, and with nothing in its place
    doubt: str = ""  # why the remedy is only a suggestion


class _Trail(Frozen):
    """A definition, followed through the commits that renamed or moved it."""

    successor: Successor
    first_commit: str | None
    start: Held  # the state just before that commit
    is_pure: bool = True  # none of those commits changed what it does


def destination_of(tool: Tool | None, use: Use, held: Held | None, history: History) -> Destination:
    value = use.value
    if isinstance(value, Missing) and value.kind == "module":
        moved = moved_module(value.site, history, held.targets[0] if held else None)
        if moved.hint:
            return _unless_swapped(moved, tool, use, held, history)
    if held:
        return _of_symbol(tool, use, held, history)
    elsewhere = history.now.linker.definitions(use.member.name) or ()
    files = [code.file for code in elsewhere if definitions.is_exported(code)]
    return Destination(f"{some(files)} exports that name" if files else "")


def _unless_swapped(
    moved: Destination, tool: Tool | None, use: Use, held: Held | None, history: History
) -> Destination:
    home = history.now.project.module(moved.places[0].file)
    if held is None or (new := compare.counterpart(held.targets[0], home)) is None:
        return moved
    called = _as_first_called(tool, use, held.targets[0], history)
    return moved.replace(doubt=_SWAPPED) if _has_swapped(called, new, history) else moved


def moved_module(source: Code, history: History, wanted: Code | None = None) -> Destination:
    """For an import whose file has moved as a whole."""
    if (former := history.former_file(source)) is None:
        return Destination()
    (snapshot, old), project = former, history.now.project
    module = project.module(history.diff(snapshot).moved(old) or "")
    if module is None:
        return Destination()
    found = compare.counterparts(wanted, module) if wanted else []
    target = found[0] if found else module.root
    hint, places = f"{old} moved to {module.path}", (place_of(target),)
    if barred := _barred(target, snapshot.project.module(old), history):
        return Destination(hint + barred, None, places)
    written = source.key.partition("?")[0]
    specifier = project.resolver.specifier(source.file, module.path, written)
    doubt = "" if is_pure_move(old, snapshot, history, wanted) else CHANGED_TOO
    return Destination(hint, Respelled(source, ((written, specifier),)), places, doubt=doubt)


def _barred(new: Code, old_home: Module | None, history: History) -> str:
    """Why a tool may not follow, as the end of a hint."""
    if history.withheld.holds_code(new):
        return ", which is withheld"
    if _is_for_servers(new.module) and not (old_home and _is_for_servers(old_home)):
        return ", which is for the server only"
    return ""


def _is_for_servers(module: Module) -> bool:
    named = _SERVER_PATH.search(f"/{module.path}") and b"use server" not in module.data
    return bool(named) or any(one.specifier == "server-only" for one in module.imports)


def _of_symbol(tool: Tool | None, use: Use, held: Held, history: History) -> Destination:
    name, old = use.member.name, held.targets[0]
    if not definitions.is_member(old) and (still := _today(old, history)):
        remedy = None if _barred(still, old.module, history) else _remedy(use, old, still)
        return Destination(f"{symbol(old)} is still in {still.file}", remedy, (place_of(still),))
    if rekeyed := _under_another_key(use, held, history):
        return rekeyed
    trail = _follow(held, history)
    when = f" in {trail.first_commit[:7]}" if trail.first_commit else ""
    if (new := trail.successor.code) is None:
        return _without_successor(use, held, trail, when, history)
    barred = _barred(new, old.module, history)
    barred = barred or _is_another(tool, use, trail.start.targets[0], new, history)
    return Destination(
        f"{name} was {_how_moved(old, new)}{when}{barred}",
        None if barred else _remedy(use, old, new),
        (place_of(new),),
        doubt="" if trail.is_pure else CHANGED_TOO,
    )


def _under_another_key(use: Use, held: Held, history: History) -> Destination | None:
    """An editor renames the member of `{ add }` as `{ put: add }`, and in the type around it."""
    declared, function = held.targets[0], _today(_running(held), history)
    if function is None or not definitions.is_type(declared) or _today(declared, history):
        return None
    new = _follow(held.replace(targets=[declared]), history).successor.code
    keys = definitions.definitions(function.module, symbol(new)) if new else []
    if new is None or not any(key.children[-1].text == symbol(function) for key in keys):
        return None
    hint = f"{use.member.name} was {_how_moved(declared, new)}"
    return Destination(hint, _remedy(use, declared, new), (place_of(new),))


def _how_moved(old: Code, new: Code) -> str:
    if symbol(new) == symbol(old):
        return f"moved to {new.file}"
    return f"renamed to {symbol(new)}" + (
        f" and moved to {new.file}" if new.file != old.file else ""
    )


def _without_successor(
    use: Use, held: Held, trail: _Trail, when: str, history: History
) -> Destination:
    name, candidates = use.member.name, trail.successor.candidates
    if candidates:
        names = " or ".join(f"{symbol(code)} ({code.file})" for code in candidates[:3])
        hint = f"{name} was removed{when}; it may have become {names}"
        return Destination(hint, None, tuple(map(place_of, candidates)))
    is_gone = trail.successor.removed and removal_checks.is_gone(name, held, history)
    if is_gone and not _was_replaced(use, trail.start, history):
        return Destination(f"{name} was removed{when}", removed=True)
    return Destination(f"{name} was taken out of {held.targets[0].file}{when}")


def _today(old: Code, history: History) -> Code | None:
    module = history.now.project.module(old.file)
    found = definitions.definitions(module, symbol(old)) if module else []
    return next((code for code in found if compare.same_place(code, old)), None)


def _has_swapped(called: list[Code], new: Code, history: History) -> bool:
    """The name may have passed to another function, before or between the renames."""
    for one in called:
        modules = filter(None, map(history.now.project.module, {one.file, new.file}))
        if has_rival(one, new, modules):
            return True
    return False


def _is_another(tool: Tool | None, use: Use, old: Code, new: Code, history: History) -> str:
    """A change of parameters before the rename would be hidden once the call has its new name."""
    called = _as_first_called(tool, use, old, history)
    if _has_swapped(called, new, history):
        return f", and {_SWAPPED}"
    had = [signatures.parameters_of(code) for code in called if symbol(old) != symbol(new)]
    now = signatures.parameters_of(old)
    is_other = had and not any(one == now or _are_relabelled(one or [], now or []) for one in had)
    return ", and its parameters changed" if is_other else ""


def _are_relabelled(old: list[list[str]], new: list[list[str]]) -> bool:
    """Whether some have other names, and none of the old names has changed its place."""
    if len(old) != len(new):
        return False
    changed = [(one, other) for one, other in zip(old, new, strict=True) if one != other]
    return all(len(a) == len(b) == 1 and a not in new and b not in old for a, b in changed)


def _as_first_called(tool: Tool | None, use: Use, old: Code, history: History) -> list[Code]:
    """The function as it was when the tool's call was written."""
    commit = history.written_at(use.call) if use.call else None
    if commit is None:
        return []
    module = history.module(commit, old.file)
    then = compare.counterparts(old, module) if module else []
    if not then and (held := held_in(history.snapshot(commit), tool, use)):
        then = held.targets
    return list(filter(definitions.function_in, then))


def _running(held: Held) -> Code:
    return next(filter(definitions.body_of, held.targets), held.targets[0])


def _follow(held: Held, history: History) -> _Trail:
    state, commit = _before_removal(held.replace(targets=[_running(held)]), history)
    trail = _Trail(Successor(), commit, state.replace(targets=[*state.targets, *held.targets]))
    for _ in range(MAX_MOVES):
        old = state.targets[0]
        # The commit alone is the smaller difference, and so the clearer evidence.
        diff = history.diff(state.snapshot, history.snapshot(commit) if commit else None)
        found = successor_of(old, diff)
        if commit and found.code is None:
            commit, diff = None, history.diff(state.snapshot)
            found = successor_of(old, diff)
        if found.code and not _is_same(old, found.code, diff):
            trail = trail.replace(is_pure=False)
        if commit is None or found.code is None:
            return trail.replace(successor=found)
        if today := _today(found.code, history):
            return trail.replace(successor=_as_of_today(old, found.code, today))
        moved = state.replace(snapshot=history.snapshot(commit), targets=[found.code])
        state, commit = _before_removal(moved, history)
        if signatures.parameters_of(state.targets[0]) != signatures.parameters_of(found.code):
            trail = trail.replace(is_pure=False)  # the next name would hide this from the call
    return trail


def _before_removal(state: Held, history: History) -> tuple[Held, str | None]:
    """The last state that has the target, and the commit that took it away."""
    old = state.targets[0]
    commit = history.removal(state.snapshot, old.file, symbol(old)) if symbol(old) else None
    if commit is None:
        return state, None
    parent = history.snapshot(f"{commit}^")
    module = parent.project.module(old.file)
    for code in compare.counterparts(old, module) if module else ():
        if compare.same_place(code, old):
            return state.replace(snapshot=parent, targets=[code]), commit
    return state, commit


def _is_same(old: Code, new: Code, diff: AppDiff) -> bool:
    """A function that keeps its name may change its parameters: the rule for calls sees to that."""
    if symbol(old) == symbol(new):
        return moves_between(old, new, diff) is not None
    if old.parent.kind == "object" and definitions.is_data_member(old):
        makers = old.enclosing(FUNCTIONS), new.enclosing(FUNCTIONS)
        words = {symbol(new): symbol(old)}  # a result's key is the same if all that makes it is
        if makers[0] and makers[1] and not does_the_same(makers[0], makers[1], diff, words):
            return False
    return does_the_same(old, new, diff)


def _as_of_today(old: Code, successor: Code, today: Code) -> Successor:
    is_kept = signatures.parameters_of(successor) == signatures.parameters_of(today)
    return (
        Successor(today) if is_kept or symbol(old) == symbol(today) else Successor(None, (today,))
    )


def _remedy(use: Use, old: Code, new: Code) -> Remedy | None:
    site, name, env = use.origin, symbol(new), use.env.root
    if source := bindings.import_source(site):
        exported = definitions.exported_as(new)
        # The module that the tool imports from may offer it, as a barrel or a slice's actions do.
        offered = bindings.from_module(
            source, exported or name, site, env, definitions.is_type(new)
        )
        if offered.code is new:
            return Renamed(site, exported or name, None)
        return Renamed(site, exported, new.file) if exported else None
    if symbol(old) != use.member.name:
        key = _key_for(new, use)
        return Renamed(site, key, None) if key else None
    if name != use.member.name and _leads_to(use, old, new):
        return Renamed(site, name, None)
    return None


def _key_for(function: Code, use: Use) -> str | None:
    """The one key under which the tool's receiver holds a function that has another name."""
    members = use.receiver.members if isinstance(use.receiver, Struct) else {}
    keys = []
    for key, member in members.items():
        value = as_function(member.load())
        if value and value.code and definitions.named(value.code) is function:
            keys.append(key)
    return keys[0] if len(keys) == 1 else None


def _leads_to(use: Use, old: Code, new: Code) -> bool:
    """Whether the new name, where the old one is written, means the successor."""
    site, value, name = use.origin, use.value, symbol(new)
    missing = value if isinstance(value, Missing) else None
    receiver = use.receiver or (missing and missing.owner)
    if receiver and objects.member(receiver, name, site, use.env).code:
        return True
    if missing and missing.certain:
        return _exported(missing, name, use) is new
    if receiver is None and site is use.site and not declarations(site):  # a global, or unbound
        return bindings.named_at(name, site, use.env).code is new
    owners = (definitions.qualified(code).rpartition(".")[0] for code in (old, new))
    return len(set(owners)) == 1


def _exported(missing: Missing, name: str, use: Use) -> Code | None:
    project = use.env.project
    home = project.module(missing.home) if missing.kind == "export" else None
    return getattr(home and bindings.exported(home, name, root_env(project)), "code", None)


def _was_replaced(use: Use, held: Held, history: History) -> bool:
    """Whether the app moved on to another function some commits before it removed this one."""
    name = use.member.name
    was_unused = held.homes.issuperset(held.snapshot.spelling(name))
    commit = history.written_at(use.call) if use.call and was_unused else None
    return commit is not None and bool(replacements(name, history.diff(history.snapshot(commit))))
