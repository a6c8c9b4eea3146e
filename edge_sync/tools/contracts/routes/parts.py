"""Which part of a request an expression is, by the steps that lead to it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from edge_sync.contract.model import Path
from edge_sync.frozen import Frozen
from edge_sync.infer.hooks import Export
from edge_sync.plugins.plugin import Plugin
from edge_sync.routing.serving import BODY, FORM, OTHER, PAGE_QUERY, PATH, QUERY, REST, Answer
from edge_sync.syntax.project import Project

_CHANNELS = {QUERY: QUERY, PAGE_QUERY: QUERY, BODY: BODY, FORM: BODY, PATH: PATH}


class Part(Frozen):
    name: str
    path: Path = ()  # in the contract, if it is data
    is_lost: bool = False  # something was done with it that we do not know
    is_keyed: bool = False  # it is the one value that a method gives for a key


class Spelling:
    """What all plug-ins say, since a framework hands out the platform's objects."""

    def __init__(self, project: Project) -> None:
        self.steps: dict[str, dict[str, str]] = {}
        self.answers: dict[Export, Answer] = {}
        self.assertions: dict[Export, bool] = {}
        self.decoders: dict[str, str] = {}
        self.part = cache(self._part)
        for plugin in project.plugins.active(Plugin):
            self.answers.update(plugin.serving.answers)
            self.decoders.update(plugin.serving.decoders)
            self.assertions.update(dict.fromkeys(plugin.serving.assertions, True))
            for name, steps in plugin.serving.parts.items():
                self.steps.setdefault(name, {}).update(steps)

    def _part(self, start: str, way: Path) -> Part:
        """`way` is a path of `infer.flow`."""
        part = _named(start)
        for step, argument in _steps(way):
            if part.is_lost or part.name == OTHER:
                break
            part = self._listed(part, step, argument) or self._unlisted(part, step, argument)
        return part

    def _steps_from(self, part: Part) -> dict[str, str]:
        return self.steps.get(part.name, {}) if len(part.path) < 2 else {}

    def _listed(self, part: Part, step: str, argument: str | None) -> Part | None:
        steps = self._steps_from(part)
        for ending in ("(key)", "(keys)") if argument else ():
            if name := steps.get(step + ending):
                return Part(name, (_CHANNELS[name], str(argument)), is_keyed=ending == "(key)")
        for spelled in (step, f"{step}()"):
            if spelled in steps and (spelled == step or argument is not None):
                return _named(steps[spelled]).replace(is_lost=spelled == step and bool(argument))
        # A method that is not called yet, or with what we cannot tell.
        return (
            None
            if steps.keys().isdisjoint([f"{step}()", f"{step}(key)", f"{step}(keys)"])
            else part
        )

    def _unlisted(self, part: Part, step: str, argument: str | None) -> Part:
        if part.path and argument is None:
            return Part(part.name, (*part.path, step))
        if not part.path and step != "*" and REST in self.steps.get(part.name, {}):
            return _named(self.steps[part.name][REST])
        return part.replace(is_lost=True)

    def held_by(self, part: Part) -> set[Path]:
        """The data that can be reached from a part."""
        if part.path:
            return {part.path}
        seen, pending = set(), [part.name]
        while pending:
            if (name := pending.pop()) not in seen:
                seen.add(name)
                pending += self.steps.get(name, {}).values()
        return {(_CHANNELS[name],) for name in seen & _CHANNELS.keys()}


def _named(name: str) -> Part:
    return Part(name, (_CHANNELS[name],) if name in _CHANNELS else ())


def _steps(way: Path) -> Iterator[tuple[str, str | None]]:
    """Each member, with the text that it is called with, if it is called."""
    for index, step in enumerate(way):
        following = way[index + 1] if index + 1 < len(way) else ""
        if not step.startswith("("):
            yield step, following[1:-1] if following.startswith("(") else None
