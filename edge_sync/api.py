"""What every interface calls. Each function takes the app's folder and raises only EdgeError."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from edge_sync.errors import EdgeError
from edge_sync.garbage import seldom_collected
from edge_sync.report.operations import first_steps
from edge_sync.report.results import CheckResult, Listing
from edge_sync.secrets.mask import Secrets
from edge_sync.workspace.app import open_app

if TYPE_CHECKING:
    from edge_sync.report.accepted import AcceptResult, OpenReviews
    from edge_sync.report.generated import GenerateResult, UndoResult
    from edge_sync.report.operations import SuggestResult
    from edge_sync.rules.run import Analysis
    from edge_sync.sync.agent.own import JudgedEdits


@seldom_collected()
def list_tools(folder: str | Path = ".", *, files: Sequence[str] = ()) -> Listing:
    """The app's tools, with their links to its code and their contracts with it."""
    from edge_sync.tools.contracts.summary import listed
    from edge_sync.tools.index import index_tools

    app = open_app(folder, files=tuple(files))
    index = index_tools(app, app.tree)
    tools = tuple(map(listed, index.tools))
    notices = (*app.settings.notices, *index.notices)
    unread = tuple(dict.fromkeys(call.file for call in index.unread_registrations))
    is_set_up = bool(tools or index.registrars)
    return Secrets(app.settings.env).mask(Listing(tools, notices, unread, is_set_up))


@seldom_collected()
def check(
    folder: str | Path = ".",
    *,
    since: str | None = None,
    files: Sequence[str] = (),
    config_ref: str | None = None,
) -> CheckResult:
    """Find drift. It writes nothing. With `config_ref`, that commit's `edge-mcp.toml` applies."""
    from edge_sync.rules.run import analyse
    from edge_sync.syntax.parsing.versions import kept_versions

    app = open_app(folder, config_ref, files=tuple(files))
    with kept_versions() as versions:
        return _checked(analyse(app, app.tree, since, versions))


def _checked(analysis: Analysis) -> CheckResult:
    from edge_sync.rules.table import RULES

    app = analysis.app
    tools = analysis.index.tools
    if not tools and not analysis.findings and not analysis.index.unread_calls:
        raise EdgeError(
            f"no WebMCP tools found in {app.root}. {first_steps(bool(analysis.index.registrars))}."
            " If the app has tools, run this in its folder (or pass -C DIR), or name their files"
            " under `files` in edge-mcp.toml"
            + "".join(f" ({notice})" for notice in analysis.index.notices)
        )
    broken = {one.tool for one in analysis.diagnoses if one.finding.severity == "error"}
    unlinked = tuple(tool.label for tool in tools if not tool.links and tool not in broken)
    notices = (*app.settings.notices, *analysis.notices)
    findings, unlinked, notices = Secrets(app.settings.env).mask(
        (analysis.findings, unlinked, notices)
    )
    rules = tuple(RULES.values())
    return CheckResult(
        findings, len(tools), unlinked, analysis.baseline, notices, analysis.unread, rules
    )


@seldom_collected()
def suggest(folder: str | Path = ".", *, all: bool = False) -> SuggestResult:
    """What the app's users can do and no tool covers: the best 20, or `all`. It writes nothing."""
    from edge_sync.scaffold import offers

    app = open_app(folder)
    return Secrets(app.settings.env).mask(offers.suggest(app, all))


@seldom_collected()
def generate(
    folder: str | Path = ".",
    *,
    engine: str | None = None,
    model: str | None = None,
    files: Sequence[str] = (),
    since: str | None = None,
    full: bool = False,
    unsafe: bool = False,
    only: Sequence[str] = (),
    dry_run: bool = False,
    show_prompt: bool = False,
    max_cost_usd: float | None = None,
    config_ref: str | None = None,
    progress: Callable[[str], None] | None = None,
) -> GenerateResult:
    """Repair drift, and leave the edits to tool files uncommitted.

    `unsafe` also applies the suggestions. `only` keeps the run to these rules and tools.
    """
    from edge_sync.sync import pipeline

    flags = {"engine": engine, "model": model, "files": tuple(files), "max_cost_usd": max_cost_usd}
    app = open_app(folder, config_ref, **flags)
    return pipeline.generate(
        app,
        since=since,
        full=full,
        unsafe=unsafe,
        only=only,
        dry_run=dry_run,
        show_prompt=show_prompt,
        progress=progress,
    )


@seldom_collected()
def brief(
    folder: str | Path = ".",
    *,
    since: str | None = None,
    full: bool = False,
    only: Sequence[str] = (),
) -> str:
    """What `generate` would tell its agent, for one that edits the working tree itself."""
    from edge_sync.sync.agent import own

    return own.brief(open_app(folder), since, full, only)


@seldom_collected()
def check_edits(folder: str | Path = ".") -> JudgedEdits:
    """Put the uncommitted edits to tool files through the gate. It writes nothing."""
    from edge_sync.sync.agent import own

    return own.judge(open_app(folder))


@seldom_collected()
def accept(
    folder: str | Path = ".",
    tools: Sequence[str] = (),
    *,
    all: bool = False,
    judged: bool = False,
    ask: Callable[[OpenReviews], bool] | None = None,
) -> AcceptResult:
    """End today's reviews of `tools`, of all tools, or of those that an agent said still hold.

    `ask` decides on each of the others. The answers are written to files that are to be committed.
    """
    from edge_sync.sync import accept as accepting

    names = [tools] if isinstance(tools, str) else tools
    return accepting.accept(open_app(folder), names, all, judged, ask)


def undo(folder: str | Path = ".") -> UndoResult:
    """Take back the last run that changed something."""
    from edge_sync.sync import undo as undoing

    return undoing.undo(open_app(folder))
