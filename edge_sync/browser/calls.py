"""Which tools `verify` may call, and calling them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from edge_sync.browser.result import Skip
from edge_sync.browser.visit import Outcome, PageTool, Visit
from edge_sync.config import nearest
from edge_sync.errors import EdgeError

Request = tuple[str, Mapping[str, Any]]


def parse(text: str) -> Request:
    """`NAME=JSON`, or a bare name for no input."""
    name, _, source = text.partition("=")
    try:
        arguments = json.loads(source or "{}")
    except (ValueError, RecursionError):
        arguments = None
    if not name or not isinstance(arguments, dict):
        raise EdgeError(
            f"--call {name} needs a tool's name and a JSON object,"
            """ as in --call 'cart.add={"productId": "tea"}'"""
        )
    return name, arguments


def require_valid(requests: Sequence[Request], visit: Visit, in_source: Set[str]) -> None:
    """Before any call, so that a slip in the last one does not leave the others half done."""
    known = sorted(visit.tools.keys() | in_source | {name for name, _ in visit.refusals})
    for position, (name, arguments) in enumerate(requests):
        may_appear = position > 0 and not in_source  # an earlier call may register it
        if visit.tools and name not in known and not may_appear:
            raise EdgeError(f"--call {name}: there is no such tool; {nearest(name, known)}")
        if name in visit.tools and (problem := _problem(visit.tools[name], arguments)):
            raise EdgeError(f"--call {name}: {problem}")


def share(requests: Sequence[Request], visits: Sequence[Visit]) -> dict[Visit, list[Request]]:
    """Each call is made once: on the page of the one before if it can be, else on the first."""
    shares: dict[Visit, list[Request]] = {visit: [] for visit in visits}
    current = visits[0]
    for request in requests:
        current = next((one for one in (current, *visits) if request[0] in one.tools), current)
        shares[current].append(request)
    return shares


async def run(
    visit: Visit, requests: Sequence[Request], patience: float, asked: Set[str]
) -> list[tuple[str, Outcome]]:
    """The user's calls come first, as they may set the page up, or add tools to it."""
    done: list[tuple[str, Outcome]] = []

    async def call(name: str, arguments: Mapping[str, Any]) -> bool:
        outcome = await visit.call(name, arguments)
        done.append((name, outcome))
        if outcome.status == "navigated":
            await visit.settle(set(), patience)
        elif outcome.status != "hung":
            await visit.settle(set(), 0)
        return outcome.status != "hung"  # it may still be running, or have frozen the page

    for name, arguments in requests:
        if name not in visit.tools and visit.tools:
            await visit.settle({name}, patience)
        if name in visit.tools and not await call(name, arguments):
            return done
    if requests:
        await visit.settle(set(), patience)
    for name in _free_to_call(visit, asked):
        if not await call(name, {}):
            break
    return done


def _free_to_call(visit: Visit, asked: Set[str]) -> Iterator[str]:
    """Each is looked at in its turn, since a call may change the page's tools."""
    for name in sorted(visit.tools.keys() - asked):
        if name in visit.tools and not _why_not(visit.tools[name]):
            yield name


def skipped(visit: Visit, called: Set[str]) -> Iterator[Skip]:
    for name, tool in sorted(visit.seen.items()):
        if name not in called:
            cut_short = "another tool hung" if name in visit.tools else "it left the page"
            yield Skip(name, _why_not(tool) or cut_short)


def _why_not(tool: PageTool) -> str | None:
    if tool.level != "read":
        return f"not read-only ({tool.level})"
    try:
        return "needs input" if _first_error(tool.schema, {}) else None
    except ValueError:
        return "its schema cannot be read"


def _problem(tool: PageTool, arguments: Mapping[str, Any]) -> str | None:
    if tool.needs_a_person:
        return "its form has no toolautosubmit, so it would wait for a person"
    try:
        error = _first_error(tool.schema, arguments)
    except ValueError:
        return None  # the user knows what the tool takes
    return error and f"the input does not fit the tool's schema: {error}"


def _first_error(schema: dict[str, Any], arguments: Mapping[str, Any]) -> str | None:
    import jsonschema_rs

    # Offline, or a `$ref` would make us fetch any address that the page names.
    validator = jsonschema_rs.validator_for(schema, offline=True)
    return next((error.message for error in validator.iter_errors(dict(arguments))), None)
