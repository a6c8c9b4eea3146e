"""The modules, exports and members that tools use and that lead nowhere."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from edge_sync.frozen import Frozen
from edge_sync.history.successors.former_targets import Held, last_held
from edge_sync.infer import bindings, foreign
from edge_sync.infer.values import Foreign, Missing, Unknown, root_env
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts, fact
from edge_sync.rules.facts.missing_files import is_absent, is_registrar_entry
from edge_sync.syntax import definitions
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.exports import unread_file
from edge_sync.syntax.globals import BUILT_IN_METHODS, INHERITED, WINDOWS
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import declarations, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import handlers
from edge_sync.tools.linking.trace import Use, import_uses

if TYPE_CHECKING:
    from edge_sync.history.successors.moved_symbols import Destination

# Proved gone; perhaps supplied from out of sight; in a generated file; in one that does not parse.
State = Literal["gone", "doubtful", "generated", "unparsed"]


class LostName(Frozen):
    tool: Tool | None
    use: Use
    state: State
    held: Held | None = None
    unparsed: tuple[str, ...] = ()  # the files that may hold it
    is_for_tools: bool = True  # False for an import that only the app code in a tool's file uses

    @property
    def name(self) -> str:
        return self.use.member.name or self.use.site.text

    @property
    def user(self) -> str:
        return self.tool.label if self.tool else self.use.site.file

    @property
    def missing(self) -> Missing | None:
        value = self.use.value
        return value if isinstance(value, Missing) else None

    @property
    def kind(self) -> Literal["module", "export", "member"]:
        return self.missing.kind if self.missing else "member"


class GoneName(NamedTuple):
    lost: LostName
    destination: Destination

    @property
    def evidence(self) -> list[Place]:
        lost = self.lost
        if lost.held:
            return [*self.destination.places, *(place_of(code) for code in lost.held.targets)]
        home = lost.missing.home if lost.missing else ""
        return [*self.destination.places, Place(home, 1, lost.name)]


@fact
def gone_names(facts: Facts) -> Iterator[GoneName]:
    """Those that are proved gone, with where each went."""
    for lost in lost_names(facts):
        if lost.state == "gone":
            from edge_sync.history.successors.moved_symbols import (
                destination_of,  # only drift needs it
            )

            found = destination_of(lost.tool, lost.use, lost.held, facts.history)
            if lost.use.is_written and not found.remedy:
                continue  # a write adds the member, so only a rename is proof of anything
            yield GoneName(lost, found if lost.is_for_tools else found.replace(remedy=None))


@fact
def lost_names(facts: Facts) -> Iterator[LostName]:
    seen = set()
    for tool in facts.index.tools:
        for use in _dead_ends(tool, facts):
            seen.add(use.origin)
            yield from _judge(tool, _as_imported(use), facts)
    # Any dead import keeps its whole file from loading.
    for module in facts.own_modules():
        for use in import_uses(module, root_env(facts.project)):
            if _leads_nowhere(use, facts) and use.origin not in seen:
                yield from _judge_import(use, facts)


def _dead_ends(tool: Tool, facts: Facts) -> list[Use]:
    """One use for each place that spells a lost name: a call, if there is one."""
    lost = [use for use in (*tool.trace.uses, *tool.described.uses) if _leads_nowhere(use, facts)]
    lost.sort(key=lambda use: use.call is None)
    return list({use.origin: use for use in reversed(lost)}.values())


def _judge_import(use: Use, facts: Facts) -> Iterator[LostName]:
    tools = facts.index.tools_in.get(use.site.file, [])
    tool = _first_to_reach(use, tools)
    is_for_tools = tool is not None or facts.index.feeds_tools(use.site)
    if tool is None and is_for_tools and len(tools) == 1:
        tool = tools[0]
    if is_for_tools or tools:
        for lost in _judge(tool, use, facts):
            yield lost.replace(is_for_tools=is_for_tools)


def _first_to_reach(use: Use, tools: list[Tool]) -> Tool | None:
    sites = references(use.site) if use.site.is_name else []
    for tool in tools:
        if any(code.contains(site) for site in sites for code in tool.reached):
            return tool
    return None


def _leads_nowhere(use: Use, facts: Facts) -> bool:
    value = use.value
    if isinstance(value, Missing) and value.kind != "member":
        return value.origin.text not in ("then", "catch", "finally")  # of `import(…)`
    if isinstance(value, bindings.Unreadable):
        return True
    if use.member.code or _is_inherited(use):
        return False
    if use.is_written:
        return isinstance(value, Missing) or foreign.is_offered_by_app(value)
    return isinstance(value, Missing) or _is_out_of_sight(use, facts)


def _is_inherited(use: Use) -> bool:
    if use.member.name == "name" and isinstance(use.value, Missing):
        return False  # a function has one, and plain data does not
    return use.member.name in INHERITED and use.receiver is not None


def _is_out_of_sight(use: Use, facts: Facts) -> bool:
    if foreign.is_offered_by_app(use.value) or _is_passed_on(use, facts):
        return True
    return _is_nowhere_defined(use, facts)


def _is_passed_on(use: Use, facts: Facts) -> bool:
    """Whether the tool imports it from a file of the app, which has it from a package."""
    if not isinstance(use.value, Foreign):
        return False
    if source := bindings.import_source(use.origin):
        return facts.project.resolve(source.file, source.key).kind == "file"
    return isinstance(use.receiver, bindings.Namespace)


def _is_nowhere_defined(use: Use, facts: Facts) -> bool:
    # In a type, a name may be a mere label: `[key: string]`, `[first: Line]`.
    if not isinstance(use.value, Unknown) or use.is_type or definitions.is_type(use.site):
        return False
    # A field that is read off an unknown object may be anyone's, so only a call can prove anything.
    if use.call is None:
        if isinstance(use.receiver, Foreign) and use.receiver.name in WINDOWS:
            return use.leads_on
        return use.site.is_name and not use.receiver and not declarations(use.site)
    linker = facts.index.linker
    return linker.needs_name(use) and not linker.named(use)


def _as_imported(use: Use) -> Use:
    """For what is reached through a dead import, such as a service's method, the import's name."""
    origin = use.origin
    if bindings.import_source(origin) is None or bindings.spelled_at(use.site) is origin:
        return use
    imports = import_uses(origin.module, use.env.root)
    return next((one for one in imports if one.origin is origin), use)


def _judge(tool: Tool | None, use: Use, facts: Facts) -> Iterator[LostName]:
    value = use.value
    if isinstance(value, bindings.Unreadable):
        yield _of_unreadable(tool, use, value.path, facts)
    elif isinstance(value, Missing) and value.kind != "member":
        yield from _of_import(tool, use, value, facts)
    else:
        yield from _of_member(tool, use, isinstance(value, Missing) and value.certain, facts)


def _of_unreadable(tool: Tool | None, use: Use, path: str, facts: Facts) -> LostName:
    """A barrel that passes on all of a package may have any name, or may have lost this one."""
    module = facts.project.module(path)
    is_export = isinstance(use.receiver, bindings.Namespace) or bindings.import_source(use.origin)
    if is_export and module and module.star_exports and not module.syntax_errors:
        held = last_held(tool, use, facts.history, is_proved=False)
        if held and unread_file(facts.project, path, use.member.name) is None:
            return LostName(tool, use, "doubtful", held)
    return LostName(tool, use, "unparsed", unparsed=(path,))


def _of_import(tool: Tool | None, use: Use, missing: Missing, facts: Facts) -> Iterator[LostName]:
    is_entry = is_registrar_entry(bindings.import_source(use.origin) or missing.site, facts)
    held = None if is_entry else last_held(tool, use, facts.history, is_proved=True)
    if missing.kind == "module" and not is_absent(missing, facts, held is not None):
        yield LostName(tool, use, "generated")
    elif not is_entry:  # those have a rule of their own
        yield LostName(tool, use, "gone", held)


def _of_member(tool: Tool | None, use: Use, closed: bool, facts: Facts) -> Iterator[LostName]:
    """`closed` says that all of its owner's members are known."""
    is_proved = closed and use.call is not None
    if held := last_held(tool, use, facts.history, is_proved=is_proved):
        yield from _once_held(LostName(tool, use, "gone", held), held, closed, facts)
    elif is_proved and not use.is_guarded and _is_unheard_of(use.member.name, facts):
        yield LostName(tool, use, "gone")


def _is_unheard_of(name: str, facts: Facts) -> bool:
    """Plugins and mixins add members, so no other file may so much as spell it."""
    is_defined = name in BUILT_IN_METHODS or facts.index.linker.definitions(name)
    return _only_tools_spell(name, facts) and not is_defined


def _only_tools_spell(name: str, facts: Facts) -> bool:
    places = handlers.spelled(facts.project, name)
    return all(path in facts.project.tool_files for path, _, _ in places)


def _once_held(lost: LostName, held: Held, closed: bool, facts: Facts) -> Iterator[LostName]:
    modules = list(filter(None, map(facts.project.module, sorted(held.homes))))
    if unparsed := tuple(module.path for module in modules if module.could_hide(lost.name)):
        yield lost.replace(state="unparsed", unparsed=unparsed)
        return
    if any(_still_defines(module, lost.name, closed) for module in modules):
        return
    if closed or not _may_live_on(lost, held, facts):
        yield lost
    elif not lost.use.is_written:
        yield lost.replace(state="doubtful")


def _still_defines(module: Module, name: str, closed: bool) -> bool:
    found = definitions.definitions(module, name)
    return any(definitions.is_assigned(code) or not closed for code in found)


def _may_live_on(lost: LostName, held: Held, facts: Facts) -> bool:
    from edge_sync.history.successors.removal_checks import may_live_on  # only drift needs these
    from edge_sync.history.successors.renamed_symbols import has_moved_on

    if (lost.missing and held.was_closed) or _is_passed_on(lost.use, facts):
        return True
    diff = facts.history.diff(held.snapshot)
    if not may_live_on(diff, lost.name, held.homes, is_global=held.is_guessed):
        return False
    return not (_only_tools_spell(lost.name, facts) and has_moved_on(held.targets[0], diff))
