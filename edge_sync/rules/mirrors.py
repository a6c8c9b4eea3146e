"""An enum or a list of pages that was a copy of the app's has fallen behind."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.history.snapshots import Snapshot
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Relisted, diagnose, place
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import routes, usage
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.routes import Routes

_FEWEST_PAGES = 3
_SHARE_OF_PAGES = 0.7


def stale_mirrors(facts: Facts) -> Iterator[Diagnosis]:
    for tool, snapshot in facts.tools_with_news:
        for enum in facts.untyped_enums(tool):
            yield from _enum(tool, enum, snapshot, facts)
        yield from _pages(tool, snapshot, facts)


def _enum(tool: Tool, enum: Code, snapshot: Snapshot, facts: Facts) -> Iterator[Diagnosis]:
    """For an enum that no type of a parameter speaks for: a list that held just its values."""
    offered = [item.string for item in enum.children if item.string]
    if len(offered) < 2 or len(offered) != len(enum.children):
        return
    for path in snapshot.spelling(offered[0]):
        old, new = snapshot.project.module(path), facts.project.module(path)
        if not old or not new:
            continue
        for holder, values in usage.literal_lists(old, offered[0]):
            is_copy = sorted(values) == sorted(offered) and not usage.is_in_a_row(holder)
            today = usage.same_list(holder, new) if is_copy else None
            now = usage.listed_values(today) if today else []
            if today and now and set(now) != set(offered) and not facts.index.is_own(today):
                yield _behind(tool, enum, offered, today, now, facts)
                return


def _behind(
    tool: Tool, enum: Code, offered: list[str], source: Code, now: list[str], facts: Facts
) -> Diagnosis:
    facts.typed_enums.add(enum)
    gained, lost = [v for v in now if v not in offered], [v for v in offered if v not in now]
    changes = [f"{verb} {', '.join(v)}" for verb, v in (("gained", gained), ("lost", lost)) if v]
    name = definitions.symbol(source)
    message = f"an enum of {tool.label} was a copy of {name}, which has changed"
    # Two lists can be equal by chance, so only one that the tool's code runs into is followed.
    is_schema = definitions.named(source).children[-1].text.startswith("z.enum")
    used = any(
        code.contains(source)
        or code.module.names(name, code)
        or (code.module is source.module and is_schema)
        for code in tool.reached
    )
    remedy = Relisted(enum, tuple(offered), (*(v for v in offered if v in now), *gained))
    hint = f"{name} {' and '.join(changes)}"
    return diagnose(
        "enum-behind", tool, enum, message, [place(source)], hint, remedy if used else None
    )


def _fixed_pages(table: Routes) -> dict[tuple[str, ...], Place]:
    found = {}
    for page in table.pages:
        if list(route := routes.segments(page.text)) == routes.words(page.text) and route:
            found[route] = Place(page.file, page.line(table.project), "/" + "/".join(route))
    return found


def _pages(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Diagnosis]:
    listed = {routes.segments(s.text): s for s in messages_of(tool) if s.kind == "page"}
    if len(listed) < _FEWEST_PAGES:
        return
    before, now = (
        _fixed_pages(snapshot.index().linker.routes),
        _fixed_pages(facts.index.linker.routes),
    )
    depths = {len(route) for route in listed}
    peers = [route for route in before if len(route) in depths]
    new = (
        [
            page
            for route, page in now.items()
            if route not in {*before, *listed} and len(route) in depths
        ]
        if peers
        else []
    )
    if new and sum(route in listed for route in peers) >= _SHARE_OF_PAGES * len(peers):
        message = (
            f"{tool.label} lists the app's pages, but not {some([page.symbol for page in new])}"
        )
        yield diagnose("enum-behind", tool, next(iter(listed.values())).code, message, new)
