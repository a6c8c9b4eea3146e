"""A tools folder and its registrar disagree."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.registrations import moved_tool_file, names_then, was_taken_out
from edge_sync.history.remedies import Renamed, Respelled, Unlisted, Unregistered
from edge_sync.infer import bindings
from edge_sync.infer.values import Missing, root_env
from edge_sync.report.results import Place
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.missing_files import is_absent, is_registrar_entry
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import exports
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Import
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.registrar import Registrar

_NEW_TOOL = "it gives agents a new tool"


def check(facts: Facts) -> Iterator[Diagnosis]:
    stale = list(_stale_entries(facts))
    yield from stale
    # A file or an export that the registrar knows by its old name needs no second entry.
    known = {one.finding.evidence[0].file for one in stale}
    for tool in facts.index.tools:
        owner = facts.index.registrar_of(tool)
        if owner is None or tool.file in known or owner.takes(tool):
            continue
        if not owner.cannot_call(tool) and not was_taken_out(tool, owner, facts.history):
            yield _unregistered(tool, owner, facts)


def _stale_entries(facts: Facts) -> Iterator[Diagnosis]:
    for registrar in facts.index.registrars:
        for entry in registrar.module.imports:
            if not is_registrar_entry(entry.source, facts):
                continue
            target = facts.project.resolve(registrar.path, entry.specifier)
            missing = Missing("module", entry.source, target.path, target.kind == "absent")
            if target.kind == "file":
                yield from _stale_names(entry, target.path, facts)
            elif is_absent(missing, facts):
                yield _stale_file(entry, target.path, facts)


def _stale_file(entry: Import, path: str, facts: Facts) -> Diagnosis:
    source, old = entry.source, entry.specifier
    message = f"the registrar imports {old}, which does not exist"
    new = moved_tool_file(entry, facts.history)
    if new is None:
        evidence, hint = [Place(path, 1, "")], f"{old} was deleted"
        return RULE.diagnose(None, source, message, evidence, hint, Unlisted(entry.statement))
    remedy = Respelled(source, ((old, facts.project.resolver.specifier(source.file, new, old)),))
    evidence, hint = [Place(new, 1, "")], f"{old} moved to {new}"
    return RULE.diagnose(None, source, message, evidence, hint, remedy, _doubt(entry, new, facts))


def _stale_names(entry: Import, path: str, facts: Facts) -> Iterator[Diagnosis]:
    for name in entry.names:
        value = bindings.declared([name], root_env(facts.project)).load()
        if isinstance(value, Missing) and value.kind == "export":
            remedy = _renamed_export(value.site, path, facts)
            message = f"the registrar imports {value.site.text}, which {path} does not export"
            hint = f"{path} now exports its tool as {remedy.name}" if remedy else ""
            doubt = _doubt(entry, path, facts)
            yield RULE.diagnose(None, name, message, [Place(path, 1, "")], hint, remedy, doubt)


def _renamed_export(site: Code, path: str, facts: Facts) -> Renamed | None:
    tools = facts.index.tools_in.get(path, [])
    if len(tools) != 1 or exports.is_taken(facts.project, tools[0].site):
        return None
    key = exports.export_key(tools[0].site)
    return Renamed(site, key, None) if key else None


def _doubt(entry: Import, path: str, facts: Facts) -> str:
    """Pointing an entry at `path` is safe if that holds only tools that it used to bring."""
    names = {tool.name for tool in facts.index.tools_in.get(path, ())}
    return "" if names <= names_then(entry, facts.history) else _NEW_TOOL


def _unregistered(tool: Tool, registrar: Registrar, facts: Facts) -> Diagnosis:
    message = f"{tool.label} is not registered: {registrar.path} does not import it"
    at, evidence = tool.member("name"), [Place(registrar.path, 1, "")]
    if obstacle := _obstacle(tool, registrar, facts):
        return RULE.diagnose(tool, at, message, evidence, obstacle)
    hint = f"{tool.label} is new to the registrar"
    return RULE.diagnose(tool, at, message, evidence, hint, Unregistered(tool.file), _NEW_TOOL)


def _obstacle(tool: Tool, registrar: Registrar, facts: Facts) -> str:
    for other in facts.index.tools:
        is_twin = tool.name and other.name == tool.name and other is not tool
        if is_twin and facts.index.registrar_of(other) is registrar:
            return f"{other.file} has a tool of the same name; rename or delete one"
    if any(facts.history.withheld.holds(place.file, place.symbol) for place in tool.reach):
        return "it reaches an operation that is withheld, so register it yourself or delete it"
    if registrar.has_several_lists:
        return "the registrar has several lists; add it to the right one"
    return ""


RULE = Rule("registrar-mismatch", "error", __doc__, check)
