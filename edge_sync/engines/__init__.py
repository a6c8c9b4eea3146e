"""The agents that judge what analysis cannot prove. An engine is one module and one line below."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Protocol

from edge_sync.config import Settings, nearest
from edge_sync.engines.task import (
    EngineError,
    LimitReached,
    Limits,
    Outcome,
    Summary,
    Task,
    Usage,
)
from edge_sync.errors import EdgeError

__all__ = [
    "BUILTIN",
    "DEFAULT",
    "ENGINES",
    "Engine",
    "EngineError",
    "LimitReached",
    "Limits",
    "Outcome",
    "Summary",
    "Task",
    "Usage",
    "choose",
    "load",
]

ENGINES = {
    "anthropic": "edge_sync.engines.claude",
    "copilot": "edge_sync.engines.copilot",
}
DEFAULT = "anthropic"
BUILTIN = "builtin"  # repairs only: no agent, so no module


class Engine(Protocol):
    """Importing an engine's module is cheap; its heavy imports wait until it runs."""

    DEFAULT_MODEL: str | None
    SETUP: str  # how to give it credentials, as the end of a sentence

    def credentials(self, env: Mapping[str, str]) -> str | None:
        """Where its credentials come from (never their value), or None. It asks no server.

        Credentials that are known not to work raise EngineError.
        """

    def examine(self, env: Mapping[str, str], model: str | None) -> str:
        """What can be learnt without spending tokens. A problem raises EngineError."""

    def run(self, task: Task) -> Outcome:
        """Let the agent edit the stage. However this ends, no process is left behind."""


def load(name: str) -> Engine:
    if name not in ENGINES:
        raise EdgeError(f"there is no engine `{name}`; {nearest(name, [*ENGINES, BUILTIN])}")
    engine: Engine = import_module(ENGINES[name])
    return engine


def choose(settings: Settings) -> str:
    """The engine that a run uses. Only one that nobody named gives way to `builtin`."""
    name = settings.engine or DEFAULT
    if name == BUILTIN or load(name).credentials(settings.env):
        return name
    if settings.engine is None:
        return BUILTIN
    raise EdgeError(f"the {name} engine has no credentials; {load(name).SETUP}")
