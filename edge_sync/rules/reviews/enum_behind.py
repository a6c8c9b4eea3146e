"""An enum, or a list of pages, was a copy of the app's, and the app's has changed."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.remedies import Relisted
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.report.wording import gained_and_lost
from edge_sync.routing import patterns
from edge_sync.routing.table import RouteTable
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.copied_lists import UntypedEnum, new_values, untyped_enums
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import paths, usage
from edge_sync.tools.linking.linker import messages_of

_FEWEST_PAGES = 3
_SHARE_OF_PAGES = 0.7


def check(facts: Facts) -> Iterator[Diagnosis]:
    yield from RULE.diagnose_faults(facts)
    for one in untyped_enums(facts):
        if one.source:
            yield _behind_list(one, one.source)
        elif gained := new_values(one, facts):
            yield _behind_rows(one, gained)
    for tool, snapshot in facts.tools_with_news:
        yield from _behind_pages(tool, snapshot, facts)


def _behind_list(one: UntypedEnum, source: Code) -> Diagnosis:
    now, name = usage.listed_values(source), definitions.symbol(source)
    gained = [value for value in now if value not in one.offered]
    lost = [value for value in one.offered if value not in now]
    remedy = None
    if _runs_into(one.tool, source):
        kept = [value for value in one.offered if value in now]
        remedy = Relisted(one.enum, tuple(one.offered), (*kept, *gained))
    message = f"an enum of {one.tool.label} was a copy of {name}, which has changed"
    hint = f"{name} {gained_and_lost(gained, lost)}"
    return RULE.diagnose(one.tool, one.enum, message, [place_of(source)], hint, remedy)


def _behind_rows(one: UntypedEnum, gained: list[Place]) -> Diagnosis:
    message = f"an enum of {one.tool.label} was a copy of a list that has grown"
    hint = f"the list in {gained[0].file} {gained_and_lost([place.symbol for place in gained], [])}"
    return RULE.diagnose(one.tool, one.enum, message, gained, hint)


def _runs_into(tool: Tool, source: Code) -> bool:
    """Two lists can be equal by chance, so only one that the tool's code uses is followed."""
    is_schema = definitions.named(source).children[-1].text.startswith("z.enum")
    for code in tool.reached:
        if code.contains(source) or code.module.names(definitions.symbol(source), code):
            return True
        if is_schema and code.module is source.module:
            return True
    return False


def _behind_pages(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Diagnosis]:
    listed = {patterns.segments(m.text): m for m in messages_of(tool) if m.kind == "page"}
    if len(listed) < _FEWEST_PAGES:
        return
    depths = set(map(len, listed))
    before = _fixed_pages(paths.route_table(snapshot.project), depths)
    if not before or len(before.keys() & listed.keys()) < _SHARE_OF_PAGES * len(before):
        return
    now = _fixed_pages(facts.index.linker.routes, depths)
    if new := [page for route, page in now.items() if route not in {*before, *listed}]:
        message = f"{tool.label} lists the app's pages, but not {some([p.symbol for p in new])}"
        yield RULE.diagnose(tool, next(iter(listed.values())).code, message, new)


def _fixed_pages(table: RouteTable, depths: set[int]) -> dict[tuple[str, ...], Place]:
    found = {}
    for page in table.pages:
        needed = [segment for segment in page.pattern if not segment.optional]
        if needed and len(needed) in depths and all(segment.is_fixed for segment in needed):
            words = tuple(segment.text for segment in needed)
            found[words] = Place(page.file, page.line, "/" + "/".join(words))
    return found


RULE = Rule("enum-behind", "review", __doc__, check)
