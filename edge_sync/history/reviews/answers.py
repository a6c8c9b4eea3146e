"""Which reviews have been answered.

An answer is about one version of a tool and the changed code that was judged, and lapses when
either changes. Comments, formatting and line numbers are no part of it.
"""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from edge_sync.frozen import Frozen
from edge_sync.history.reviews.records import DIGEST_LENGTH, Record, read_records
from edge_sync.history.reviews.review_log import Answer, ReviewLog, read_log, standing_runs
from edge_sync.report.results import Finding, Place
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import title
from edge_sync.syntax.module import Module
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.app import App
from edge_sync.workspace.state import digest

_TO_ANSWER = "if nothing needs to change, run `edge-mcp accept "


class Question(Frozen):
    """What a review asks, in the terms that an answer is stored in."""

    tool: str
    definition: str
    code: frozenset[str]

    @classmethod
    def of(cls, finding: Finding, tool: Tool | None, index: ToolIndex) -> Question:
        return cls(key_of(tool), definition_of(tool, index), frozenset(_judged(finding, index)))

    @property
    def id(self) -> str:
        return digest(self.tool, self.definition, *sorted(self.code))[:6]

    def answer_in(self, answers: Iterable[Answer]) -> Answer | None:
        """The first that covers it. A review names less code once the baseline has moved on."""
        for answer in answers:
            is_same_tool = (answer.tool, answer.definition) == (self.tool, self.definition)
            if is_same_tool and self.code.issubset(answer.code):
                return answer
        return None


class Topic(NamedTuple):
    """What `accept` answers at once: a tool, a proposal, or the other reviews of a file."""

    name: str
    file: str

    def goes_by(self, name: str) -> bool:
        return name in (self.name, f"{self.file}:{self.name}")


class Answers:
    def __init__(
        self,
        app: App,
        since: str | None = None,
        log: ReviewLog | None = None,
        records: dict[str, Record] | None = None,
    ) -> None:
        """`since` is a baseline that the user named, before which nothing is compared."""
        self.log = log or read_log(app)
        self.records = read_records(app.tree) if records is None else records
        self._paths: dict[str, list[str]] = {}
        for path, record in self.records.items():
            self._paths.setdefault(record.name, []).append(path)
        self._app, self.since = app, since
        self._answered = {answer.tool for answer in self.log.answers}
        self._bases: dict[tuple[str, str], str | None] = {}

    def to(self, finding: Finding, tool: Tool | None, index: ToolIndex) -> Answer | None:
        if finding.severity != "review" or key_of(tool) not in self._answered:
            return None
        return Question.of(finding, tool, index).answer_in(self.log.answers)

    def close(self, finding: Finding, tool: Tool | None, index: ToolIndex) -> bool:
        answer = self.to(finding, tool, index)
        if answer and answer.verdict != "stale":
            return True
        if finding.severity != "review":
            return False
        record = self.record(topic_of(finding, tool), index)
        return record is not None and record.covers(digests_of(finding, index))

    def record(self, topic: Topic, index: ToolIndex) -> Record | None:
        path = self.record_path(topic, index)
        return self.records[path] if path else None

    def record_path(self, topic: Topic, index: ToolIndex) -> str | None:
        """A record follows its tool to another file, unless that could be a namesake's."""
        paths = self._paths.get(topic.name, [])
        for path in paths:
            if self.records[path].file == topic.file:
                return path
        if len(paths) == 1 and sum(tool.name == topic.name for tool in index.tools) == 1:
            return paths[0]
        return None

    @cached_property
    def all_judged_at(self) -> str | None:
        """The commit of the last run of 0.1.0, which answered all its reviews by finishing."""
        if all(run.has_verdicts for run in self.log.runs):
            return None
        commits = (run.commit for run in standing_runs(self._app) if not run.has_verdicts)
        bases = (self.merge_base(commit, "HEAD") for commit in commits if commit)
        return next(filter(None, bases), None)

    def merge_base(self, one: str, other: str) -> str | None:
        if (one, other) not in self._bases and self._app.repo:
            self._bases[one, other] = self._app.repo.merge_base(one, other)
        return self._bases.get((one, other))


def key_of(tool: Tool | None) -> str:
    """A name that is computed at run time gives way to the file."""
    return (tool.name or tool.file) if tool else ""


def topic_of(finding: Finding, tool: Tool | None) -> Topic:
    if tool:
        return Topic(key_of(tool), tool.file)
    if finding.rule == "new-operation":
        place = finding.evidence[0]
        return Topic(f"{place.file}:{place.symbol}", place.file)
    return Topic(finding.file, finding.file)


def with_answer(finding: Finding, tool: Tool | None) -> Finding:
    """A review's hint ends with the command that answers it."""
    if finding.severity != "review" or "edge-mcp accept" in finding.hint:
        return finding
    name = topic_of(finding, tool).name
    argument = ("-- " if name.startswith("-") else "") + shlex.quote(name)
    lead = f"{finding.hint}; " if finding.hint else ""
    return replace(finding, hint=f"{lead}{_TO_ANSWER}{argument}`")


def without_answer(finding: Finding) -> Finding:
    """For an agent, which answers with a verdict."""
    return replace(finding, hint=finding.hint.partition(_TO_ANSWER)[0].removesuffix("; "))


def digests_of(finding: Finding, index: ToolIndex) -> set[str]:
    """What an accepted review is known by. It opens again when one of these is new."""
    found: Iterable[str]
    if finding.rule == "new-operation":  # declined for good, however it changes
        found = [digest(finding.rule)]
    elif finding.rule == "lost-string" and (at := finding.excerpt):
        # With and without history it is worded differently, but points at the same string.
        found = [digest(finding.rule, at.text[at.column : at.column + at.width].strip("'\"`"))]
    else:
        found = _judged(finding, index)
    return {one[:DIGEST_LENGTH] for one in found}


def definition_of(tool: Tool | None, index: ToolIndex) -> str:
    """A digest of the descriptor, and of the helpers and constants in tool files that it uses."""
    if tool is None:
        return ""
    pieces = {tool.site, *filter(index.is_own, (*tool.trace.pieces, *tool.described.pieces))}
    return digest(*sorted({fingerprint(piece) for piece in pieces}))


def _judged(finding: Finding, index: ToolIndex) -> Iterator[str]:
    """A place that is no piece of today's code, as for a lost string, counts as its whole file."""
    for place in finding.evidence:
        module = index.project.module(place.file)
        pieces = code_at(module, place) if module else []
        if pieces:
            yield digest(finding.rule, place.file, place.symbol, *map(fingerprint, pieces))
        else:
            whole = fingerprint(module.root) if module else index.project.files.read(place.file)
            yield digest(finding.rule, finding.message, whole)
    if not finding.evidence:
        yield digest(finding.rule, finding.message)


def code_at(module: Module, place: Place) -> list[Code]:
    """The outermost pieces that start on the place's line and go by its name."""
    if not place.symbol and place.line <= module.root.line:
        return [module.root]
    found: list[Code] = []
    pending = [module.root]
    while pending:
        before = [child for child in pending.pop().children if child.line <= place.line]
        on_line = [child for child in before if child.line == place.line]
        # Of those that start higher up, only the last can reach down to the line.
        pending += before[: len(before) - len(on_line)][-1:]
        for child in on_line:
            (found if title(child) == place.symbol else pending).append(child)
    return found
