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
from edge_sync.sync.agent.brief import brief
from edge_sync.sync.agent.review import Errand
from edge_sync.sync.agent.scope import Scope

_WHOLE_BRIEF = ".edge-mcp/brief.md"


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
    analysis: Analysis = repaired.analysis
    app = analysis.app
    method = load_methodology(app.settings, app.root)
    references = {f".edge-mcp/{skill.name}.md": skill.text for skill in method.references}
    system = _fill(
        "system",
        name=method.task.name,
        skill=method.task.text.strip(),
        references=" and ".join(references),
        mask=MASK,
    )
    inlined = () if errand == "drift" else method.references
    secrets = Secrets(app.settings.env)
    short, whole = brief(repaired, scope, secrets)
    user = _fill(
        "brief",
        skills="".join(f'<skill name="{s.name}">\n{s.text.strip()}\n</skill>\n\n' for s in inlined),
        task=_fill(errand),
        only=_fill("only") if scope.names else "",
        whole=_WHOLE_BRIEF,
        data=_as_data(short),
    )
    attachments = references | {_WHOLE_BRIEF: whole}
    return Prompt(secrets.mask(system), secrets.mask(user), attachments, method.notices)


def _fill(template: str, **values: str) -> str:
    path = Path(__file__).parent / "prompts" / f"{template}.md"
    return Template(path.read_text("utf-8")).substitute(values)


def _as_data(text: str) -> str:
    """Text that cannot close the block that marks it as data."""
    valid = text.encode(errors="replace").decode()
    return re.sub(r"<(?=\s*+/?\s*app-data)", "&lt;", valid, flags=re.IGNORECASE)
