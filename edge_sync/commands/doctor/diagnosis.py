"""What `doctor` finds out. Each part is examined alone, so that one problem hides no other."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from edge_sync import engines
from edge_sync.config import KEYS, Settings, load_settings
from edge_sync.errors import EdgeError
from edge_sync.git import Repo
from edge_sync.hook.state import hook_state
from edge_sync.report.operations import first_steps
from edge_sync.report.text import count, some, table
from edge_sync.rules.run import analyse
from edge_sync.secrets.mask import Secrets
from edge_sync.skills.methodology import outlook
from edge_sync.sync.pipeline import require_one_package
from edge_sync.workspace.app import App

_WORTH_SHOWING = re.compile(r"(?:KEY|KEY_ID|TOKEN|URL)$|^CLAUDE_CODE_USE_|^EDGE_MCP_COPILOT_")
_LOGIN_IN_URL = re.compile(r"(?<=://)[^/\s]+@")


@dataclass(frozen=True)
class Check:
    name: str
    status: Literal["ok", "note", "problem"]  # a note does not stop a run
    message: str


@dataclass(frozen=True)
class Setting:
    name: str
    value: object
    origin: str

    def __str__(self) -> str:
        shown = ", ".join(self.value) if isinstance(self.value, tuple) else self.value
        return str(shown).lower() if isinstance(shown, bool) else str(shown or "-")


@dataclass(frozen=True)
class Diagnosis:
    engine: str | None  # what a run would use; None where it could not start
    checks: tuple[Check, ...]
    settings: tuple[Setting, ...]

    @property
    def problems(self) -> int:
        return sum(check.status == "problem" for check in self.checks)

    def to_json(self) -> dict[str, Any]:
        return {"ok": not self.problems, **asdict(self)}

    def to_text(self) -> str:
        checks = table([(check.status, check.name, check.message) for check in self.checks])
        rows = [(setting.name, setting.origin, str(setting)) for setting in self.settings]
        settings = table([("SETTING", "FROM", "VALUE"), *rows]) if rows else ""
        verdict = f"{count(self.problems, 'problem')}." if self.problems else "No problems."
        return "\n\n".join(filter(None, (checks, settings, verdict)))


def diagnose(folder: Path, **flags: object) -> Diagnosis:
    root = folder.resolve()
    repo = Repo.around(root)
    checks = [_place(root, repo)]
    try:
        settings, valid = load_settings(root, repo, flags), True
    except EdgeError as error:
        settings, valid = Settings(env=dict(os.environ)), False
        checks += [Check("settings", "problem", line) for line in str(error).splitlines()]
    checks += [Check("settings", "note", notice) for notice in settings.notices]
    checks += [*_tools(App(root, repo, settings)), _hook(root)]
    if not valid:  # the rest would describe settings that no run will have
        return _without_secrets(Diagnosis(None, tuple(checks), ()), settings)
    skills = outlook(settings, root)
    checks.append(Check("skills", "ok" if skills.ok else "note", skills.summary))
    engine, choice = _choice(settings)
    checks += [choice, *(_engine(name, settings, engine) for name in engines.ENGINES)]
    return _without_secrets(Diagnosis(engine, tuple(checks), _settings(settings, engine)), settings)


def _place(root: Path, repo: Repo | None) -> Check:
    if not repo:
        return Check("app", "note", f"{root} is not in a git repository, so it has no history")
    return Check("app", "ok", f"{root}, in the repository {repo.top}" if repo.prefix else str(root))


def _tools(app: App) -> Iterator[Check]:
    try:
        analysis = analyse(app, app.tree)
        require_one_package(analysis)
    except EdgeError as error:
        yield Check("tools", "problem", str(error))
        return
    tools, layout = analysis.index.tools, analysis.index.layout
    if tools:
        places = layout.folders or sorted(layout.files | {tool.file for tool in tools})
        registrars = f"; registered in {some(layout.registrars)}" if layout.registrars else ""
        yield Check("tools", "ok", f"{count(len(tools), 'tool')} in {some(places)}{registrars}")
    else:
        yield Check("tools", "note", f"none yet; {first_steps(bool(analysis.index.registrars))}")
    for notice in analysis.notices:
        if notice not in app.settings.notices:
            yield Check("tools", "note", notice)
    if analysis.baseline and app.repo:
        commit = app.repo.text("log", "-1", "--format=%h %s", analysis.baseline, "--")
        yield Check("baseline", "ok", commit)
    else:
        yield Check("baseline", "note", "none yet, so no change can be flagged for review")


def _hook(root: Path) -> Check:
    hook = hook_state(root)
    if hook.is_problem:
        return Check("hook", "problem", hook.message)
    return Check("hook", "ok" if hook.status == "installed" else "note", hook.message)


def _choice(settings: Settings) -> tuple[str | None, Check]:
    try:
        name = engines.choose(settings)
    except EdgeError as error:
        return None, Check("engine", "problem", str(error))
    if name == engines.BUILTIN:
        status: Literal["ok", "note"] = "ok" if settings.engine else "note"
        return name, Check("engine", status, f"{name}: a run makes the repairs that need no model")
    return name, Check("engine", "ok", name)


def _engine(name: str, settings: Settings, chosen: str | None) -> Check:
    engine = engines.load(name)
    try:
        if not engine.credentials(settings.env):
            return Check(name, "note", f"no credentials; {engine.SETUP}")
        found = engine.examine(settings.env, settings.model if name == chosen else None)
    except EdgeError as error:
        return Check(name, "problem" if name == chosen else "note", str(error))
    return Check(name, "ok", found)


def _settings(settings: Settings, engine: str | None) -> tuple[Setting, ...]:
    model = engines.load(engine).DEFAULT_MODEL if engine in engines.ENGINES else None
    values = {key: getattr(settings, key) for key in KEYS}
    values |= {"engine": settings.engine or engine, "model": settings.model or model}
    rows = [Setting(key, values[key], settings.origins.get(key, "default")) for key in KEYS]
    # Variables go by name alone: an address or a flag can hold a key too.
    variables = (name for name in settings.origins if _WORTH_SHOWING.search(name))
    return (*rows, *(Setting(name, "(set)", settings.origins[name]) for name in variables))


def _without_secrets(diagnosis: Diagnosis, settings: Settings) -> Diagnosis:
    rows = tuple(
        Setting(s.name, _LOGIN_IN_URL.sub("", s.value), s.origin) if isinstance(s.value, str) else s
        for s in diagnosis.settings
    )
    return Secrets(settings.env).mask(Diagnosis(diagnosis.engine, diagnosis.checks, rows))
