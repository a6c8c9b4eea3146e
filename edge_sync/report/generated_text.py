"""What `generate` and `undo` did, as plain text for a terminal or a log."""

from __future__ import annotations

import re
from collections.abc import Iterable
from textwrap import indent

from edge_sync.report.findings_text import findings_text
from edge_sync.report.generated import (
    FileChange,
    GenerateResult,
    Suggestion,
    ToolChange,
    UndoResult,
    Verdict,
)
from edge_sync.report.text import count, one_line, some, tally

MARKS = {"added": "+", "changed": "~", "removed": "-"}


def change_lines(result: GenerateResult) -> list[str]:
    """A line for each tool that changed, then one for each other file that did."""
    named = {change.file for change in result.changes}
    others = (each for each in result.files if each.file not in named)
    return [*map(_tool_line, result.changes), *map(_file_line, others)]


def usage_line(result: GenerateResult) -> str:
    usage = result.usage
    if not usage:
        return f"no model ran, {result.seconds:.1f} s"
    cost = "" if usage.cost_usd is None else f"${usage.cost_usd:.2f}, "
    tokens = f"{usage.input_tokens:,} tokens in, {usage.output_tokens:,} out"
    return f"{result.engine}: {tokens}, {cost}{result.seconds:.1f} s"


def generate_text(result: GenerateResult) -> str:
    if result.prompt is not None:
        return _inert(result.prompt)
    title = "Would change:" if result.dry_run else "Changed, and left uncommitted:"
    kept = [f"The engine's work is saved in {result.patch}"] if result.patch else []
    parts = [
        f"{_inert(result.diff)}\n\n" if result.dry_run and result.diff else "",
        _section(title, change_lines(result)),
        _section("The agent's verdicts:", map(_verdict_line, result.verdicts)),
        _section("Dropped, because these are not tool files:", result.dropped),
        _section("Refused by the gate:", [*result.refusals, *kept]),
        _section("Flagged by the agent for you:", result.flags),
        _section("Left for you to do:", filter(None, [result.next_step])),
        findings_text(one for one in result.findings if one not in result.old_warnings),
        *map(_suggestion, result.suggestions),
    ]
    return "".join(parts) + _summary(result)


def undo_text(result: UndoResult) -> str:
    return _section("Took the last run back:", map(_file_line, result.files)).rstrip()


def _summary(result: GenerateResult) -> str:
    files = count(len(result.files), "file")
    done = f"{files} {'would change' if result.dry_run else 'changed'}"
    line = f"{done if result.files else 'Nothing changed'}; {tally(result.findings)} left"
    if result.suggestions:
        line += f"; {count(len(result.suggestions), 'suggestion')} not applied"
    line += f" ({usage_line(result)})"
    if result.old_warnings:
        warnings = count(len(result.old_warnings), "warning")
        line += f"\n`edge-mcp check` shows the {warnings} that this run did not bring about."
    if result.files and not result.dry_run:
        line += "\nReview and commit when ready; `edge-mcp undo` takes it back."
    return line


def _tool_line(change: ToolChange) -> str:
    line = f"{MARKS[change.action]} {change.file} → {change.tool} ({change.level}): {change.reason}"
    if change.new_inputs:
        line += f"; new input: {', '.join(change.new_inputs)}"
    places = list(dict.fromkeys(f"{p.file}:{p.symbol or p.line}" for p in change.evidence))
    if places:
        line += f" — {some(places, 3)}"
    return f"{line} (the agent says: {change.agent_says})" if change.agent_says else line


def _verdict_line(verdict: Verdict) -> str:
    return f"{verdict.verdict}: {verdict.tool or 'no tool'}: {verdict.reason}"


def _suggestion(one: Suggestion) -> str:
    title = one_line(f"suggestion[{one.rule}] {one.tool or one.file}: {one.reason}")
    # Indented, so that `git apply` takes only the run's own diff from a dry run's output.
    diff = indent(_inert(one.diff), "    ")
    return f"{title}\n{diff}\n  To apply it: {one_line(one.command)}\n\n"


def _file_line(change: FileChange) -> str:
    return f"{MARKS[change.action]} {change.file}{' (registrar)' if change.is_registrar else ''}"


def _section(title: str, lines: Iterable[str]) -> str:
    body = "".join(f"  {one_line(line)}\n" for line in lines)
    return f"{title}\n{body}\n" if body else ""


def _inert(text: str) -> str:
    """Line ends stay, so that the diff of a CRLF file still applies."""
    return re.sub(r"(?:[^\r\n]|\r(?!\n))+", lambda line: one_line(line[0]), text).removesuffix("\n")
