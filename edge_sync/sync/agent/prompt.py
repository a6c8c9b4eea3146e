"""What is sent to the agent. The parts that never change come first, so that they are cached."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template

from edge_sync.repair.run import Repaired
from edge_sync.rules.run import Analysis
from edge_sync.secrets.mask import MASK, Secrets
from edge_sync.skills.methodology import load_methodology
from edge_sync.sync import suggestions
from edge_sync.sync.agent.brief import Brief
from edge_sync.sync.agent.review import Errand
from edge_sync.sync.agent.scope import Scope

_WHOLE_BRIEF = ".edge-mcp/brief.md"
_WHOLE_SCALE = 8
# It tells an agent when to load the skill, which is decided here.
_FRONT_MATTER = re.compile(r"\A---\r?\n.*?\n---", re.DOTALL)


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    attachments: Mapping[str, str]  # files for the stage, which the agent may open
    notices: tuple[str, ...]

    @property
    def text(self) -> str:
        return f"{self.system}\n{self.user}"

    def after_refusal(self, reasons: Iterable[str]) -> str:
        listed = "\n".join(f"- {reason}" for reason in reasons)
        return _fill("refused", data=_as_data(listed))


def compose(repaired: Repaired, errand: Errand, scope: Scope) -> Prompt:
    app = repaired.analysis.app
    method = load_methodology(app.settings, app.root)
    references = {f".edge-mcp/{skill.name}.md": skill.text for skill in method.references}
    system = _fill(
        "system",
        name=method.task.name,
        skill=_FRONT_MATTER.sub("", method.task.text).strip(),
        references=", ".join(references),
        rules=_fill("rules", mask=MASK).rstrip(),
    )
    brief = Brief(repaired.analysis, errand, scope, suggestions.shown(repaired), repaired.repairs)
    user = _fill(
        "brief",
        task=_fill(errand),
        only=_fill("only") if scope.names else "",
        whole=_WHOLE_BRIEF,
        data=_as_data(brief.text()),
    )
    attachments = references | {_WHOLE_BRIEF: brief.text(_WHOLE_SCALE)}
    return Prompt(Secrets(app.settings.env).mask(system), user, attachments, method.notices)


def for_own_agent(found: Analysis, repaired: Repaired, errand: Errand, scope: Scope) -> str:
    """For the user's coding agent, which edits the working tree, where no repair has been made."""
    brief = Brief(found, errand, scope, suggestions.shown(repaired))
    rest = f"The brief is cut to a budget; `git diff {found.baseline}` has every change.\n"
    return _fill(
        "own_agent",
        task=_fill(errand) + (_fill("only") if scope.names else ""),
        rest=rest if found.baseline else "",
        rules=_fill("rules", mask=MASK),
        data=_as_data(brief.text(with_ids=False)),
    )


def _fill(template: str, **values: str) -> str:
    path = Path(__file__).parent / "prompts" / f"{template}.md"
    return Template(path.read_text("utf-8")).substitute(values)


def _as_data(text: str) -> str:
    """Text that cannot close the block that marks it as data."""
    valid = text.encode(errors="replace").decode()
    return re.sub(r"<(?=\s*+/?\s*app-data)", "&lt;", valid, flags=re.IGNORECASE)
