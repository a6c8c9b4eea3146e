"""The texts that a tool spells, and that the app had and has no more."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import urlsplit

from edge_sync.history.lost_texts import (
    Copies,
    LostText,
    has_only_moved,
    lost_option,
    lost_text,
    lost_value,
)
from edge_sync.history.snapshot import Snapshot
from edge_sync.infer.values import HOLE
from edge_sync.routing.table import Address
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.copied_lists import untyped_enums
from edge_sync.syntax.code import Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import usage
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.spelled import Spelled, is_only_for_the_agent, spelled_by

_NAME = re.compile(r"[A-Z][\w.&-]*+(?: [\w.&-]++){0,3}+")
_STANDARD = re.compile(
    r"(?i)(?:application|text|image|multipart)/[\w.+-]++|Content-Type|Accept|Authorization|utf-?8"
    r"|(?-i:[a-z]{2}-[A-Z]{2}|(?:Abort|Timeout|NotAllowed|Type)Error)"
    r"|https?://(?:schema\.org|www\.w3\.org)\S*+"
)
_PLACEHOLDER = re.compile(r"(?i)placeholder\W{1,6}+(?:e\.g\.,? )?$")
_LEAD = 30  # characters
_FEWEST_SHARED = 3  # values, from which on two lists are about one thing


class LostCopy(NamedTuple):
    tool: Tool
    spelled: Spelled
    lost: LostText


class LostValues(NamedTuple):
    tool: Tool
    input: tuple[str, ...]
    enum: Code
    lost: dict[Code, LostText]  # by the enum's item


def lost_copies(facts: Facts) -> Iterator[LostCopy]:
    spelled = {tool: list(spelled_by(tool)) for tool, _ in facts.tools_with_news}
    _search_for({one.text for texts in spelled.values() for one in texts}, facts)
    for tool, snapshot in facts.tools_with_news:
        yield from _lost_among(spelled[tool], tool, snapshot, facts)


def _search_for(texts: set[str], facts: Facts) -> None:
    """In one pass over today's files, and one over their old versions."""
    facts.project.search.prepare(texts)
    facts.history.old_files.expect(texts)


def _lost_among(
    spelled: list[Spelled], tool: Tool, snapshot: Snapshot, facts: Facts
) -> Iterator[LostCopy]:
    # Messages and enum values are followed to their other ends.
    tried = {message.text for message in messages_of(tool)} | _offered(tool)
    found: list[str] = []
    for one in spelled:
        if one.text not in tried and not any(_overlap(one.text, text) for text in found):
            tried.add(one.text)
            if (lost := _loss(one, tool, snapshot, facts)) and _is_news(one, lost, snapshot):
                found.append(one.text)
                yield LostCopy(tool, one, lost)


def _overlap(one: str, other: str) -> bool:
    return one in other or other in one


def _offered(tool: Tool) -> set[str]:
    enums = (field.enum for field in tool.schema.fields.values())
    return {item.key for enum in enums if enum for item in enum.children}


def _is_news(one: Spelled, lost: LostText, snapshot: Snapshot) -> bool:
    """Not a standard's word that the app merely does without, nor a field's own example."""
    line = b"".join(lost.revision.removed.values()).decode(errors="replace")
    if one.kind != "text" and _PLACEHOLDER.search(line.partition(one.text)[0][-_LEAD:]):
        return False
    if not lost.successor and _STANDARD.fullmatch(one.text):
        return False
    is_exact = one.kind == "text" or " " not in one.text
    return not has_only_moved(one.text, snapshot, is_exact)


def _loss(one: Spelled, tool: Tool, snapshot: Snapshot, facts: Facts) -> LostText | None:
    if one.kind == "name":
        lost = lost_text(one.text, False, snapshot, Copies(facts.index))
        # Words in a sentence may match the app's by chance. A name gives way to another name.
        new = lost.successor if lost else ""
        return lost if _NAME.fullmatch(new) and new.lower() != one.text.lower() else None
    if one.kind not in ("origin", "URL", "address"):
        lost = lost_text(one.text, True, snapshot, Copies(facts.index))
        return None if lost and is_only_for_the_agent(one, facts.project) else lost
    # The code that builds the tool's result may have been left behind with it.
    copies = Copies(facts.index, [link.code for link in tool.links if link.code])
    lost = lost_text(one.text, False, snapshot, copies)
    if lost is None or lost.successor:
        return lost
    if one.kind == "origin":  # else the app only linked to some other page of that site
        return lost_text(one.text, True, snapshot, copies)
    path = urlsplit(one.text).path if one.kind == "URL" else ""
    is_kept = path and (_is_served(path, facts) or any(copies.mentions_by_the_app(path, snapshot)))
    return None if is_kept else lost


def _is_served(path: str, facts: Facts) -> bool:
    """Whether the app has a page there, or just below. A computed end is no part of `path`."""
    found = (
        facts.index.linker.routes.find(Address("page", path + end)) for end in ("", f"/{HOLE}")
    )
    return any(match.shares_word for matches in found for match in matches)


def lost_values(facts: Facts) -> Iterator[LostValues]:
    """Enum values that were copied from markup or data."""
    _search_for({text for tool, _ in facts.tools_with_news for text in _offered(tool)}, facts)
    copied = {one.enum for one in untyped_enums(facts) if one.source is None}
    for tool, snapshot in facts.tools_with_news:
        for path, field in tool.schema.fields.items():
            enum = field.enum
            if enum is None or (enum not in copied and facts.index.is_own(enum)):
                continue
            if lost := dict(_lost_items(enum, snapshot, facts)):
                yield LostValues(tool, path, enum, lost)


def _lost_items(enum: Code, snapshot: Snapshot, facts: Facts) -> Iterator[tuple[Code, LostText]]:
    values = {item: item.string for item in enum.children if item.string}
    is_own = facts.index.is_own(enum)
    for item, text in values.items():
        lost = lost_value(text, snapshot, Copies(facts.index, [enum]))
        if not lost and is_own and len(values) >= _FEWEST_SHARED:
            lost = lost_option(text, list(values.values()), snapshot)
        if lost and (is_own or _left_a_list(lost, enum, snapshot)):
            yield item, lost


def _left_a_list(lost: LostText, enum: Code, snapshot: Snapshot) -> bool:
    """For a constant of the app's, which may simply have taken the place of other spellings."""
    old, new = (one.module(lost.place.file) for one in (snapshot.project, snapshot.now.project))
    offered = {item.key for item in enum.children}
    for holder, _ in usage.literal_lists(old, lost.place.symbol) if old else ():
        today = usage.same_list(holder, new) if new else None
        if today and len(offered.intersection(usage.listed_values(today))) >= _FEWEST_SHARED:
            return True
    return False
