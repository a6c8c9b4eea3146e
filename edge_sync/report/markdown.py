"""Results as GitHub Markdown, in which the app's and the model's words stay text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from textwrap import indent

from edge_sync.report.causes import Entry, by_cause, place_text
from edge_sync.report.generated import FileChange, GenerateResult, Suggestion, ToolChange, Verdict
from edge_sync.report.results import Finding
from edge_sync.report.text import one_line, some

# In bytes, which is never fewer than GitHub's count of characters.
COMMENT_LIMIT = 65_536
SUMMARY_LIMIT = 1024 * 1024

_CUT = "\n\n*Cut to fit GitHub's limit. The JSON report holds all of it.*\n"
# GitHub finds mentions, references, addresses and emoji after it has undone any escapes.
_LINKED = re.compile(r"(?<=[@#])|(?<=:)(?=\S)|(?<=www)(?=\.)|(?<=GH)(?=-\d)", re.I)
_MARKUP = re.compile(r"[\\`*_\[\]|~$#]|^[-+=]|(?<=\d)[.)](?= |$)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_FENCE = re.compile(r"^`{3,}(?=\w*$)", re.M)


def text(words: str) -> str:
    """Prose. What it quotes in backticks becomes code, and nothing else in it is markup."""
    parts = re.split(r"(?<!`)`([^`]+)`(?!`)", one_line(words).strip())
    return "".join(code(part) if index % 2 else _plain(part) for index, part in enumerate(parts))


def code(words: str) -> str:
    words = one_line(words)
    ticks = _longer_than_any_run(words, 1)
    return f"{ticks} {words} {ticks}" if "`" in words or not words else f"`{words}`"


def page(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks)) + "\n"


def bullets(title: str, lines: Iterable[str]) -> str:
    return _section(title, map(text, lines))


def changes(result: GenerateResult) -> str:
    named = {change.file for change in result.changes}
    others = [each for each in result.files if each.file not in named]
    return _section("Changes", [*map(_tool_change, result.changes), *map(_file_change, others)])


def remarks(result: GenerateResult, left: Sequence[Finding]) -> str:
    """What a reviewer should know beside the changes; `left` are findings that outlast them."""
    sections = (
        bullets("Refused by the gate", result.refusals),
        _section("Dropped, because these are not tool files", map(code, result.dropped)),
        bullets("Flagged by the agent", result.flags),
        bullets("Left for you to do", filter(None, [result.next_step])),
        findings(left, "Findings that remain with these changes"),
        *map(_suggestion, result.suggestions),
    )
    return page(*sections).strip()


def verdicts(result: GenerateResult) -> str:
    return _section("The agent's verdicts", map(_verdict, result.verdicts))


def findings(found: Iterable[Finding], title: str = "Findings") -> str:
    return _section(title, map(_entry, by_cause(found)))


def patch(diff: str) -> str:
    if not diff:
        return ""
    title = "### Patch\n\nApply it with `git apply`, from the repository's top."
    return f"{title}\n\n{_diff_block(diff)}"


def fit(markdown: str, limit: int) -> str:
    """Cut at a line's end, since half a line could leave code outside its backticks."""
    content = markdown.encode(errors="replace")
    if len(content) <= limit:
        return content.decode()
    longest = max(map(len, _FENCE.findall(markdown)), default=0)
    room = max(limit - len(_CUT) - longest - 1, 0)
    kept = content[:room].rpartition(b"\n")[0].decode()
    fences = _FENCE.findall(kept)
    return kept + (f"\n{fences[-1]}" if len(fences) % 2 else "") + _CUT


def _diff_block(diff: str) -> str:
    fence = _longer_than_any_run(diff, 3)
    ending = "" if diff.endswith("\n") else "\n"
    return f"{fence}diff\n{diff}{ending}{fence}"


def _verdict(verdict: Verdict) -> str:
    subject = code(verdict.tool) if verdict.tool else "no tool"
    return f"**{verdict.verdict}** {subject}: {text(verdict.reason)}"


def _suggestion(one: Suggestion) -> str:
    blocks = (
        f"### Suggestion for {code(one.tool or one.file)}",
        f"{code(one.rule)}: {text(one.reason)}",
        _diff_block(one.diff),
        f"To apply it, run this in the app's folder: {code(one.command)}",
    )
    return page(*blocks).strip()


def _plain(words: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _LINKED.sub("\u200b", words)).translate(_ENTITIES)


def _longer_than_any_run(words: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", words))])


def _section(title: str, items: Iterable[str]) -> str:
    body = "\n".join(f"- {item}" for item in items)
    return f"### {title}\n\n{body}" if body else ""


def _tool_change(change: ToolChange) -> str:
    line = (
        f"**{change.action.capitalize()}** {code(change.tool)} ({change.level})"
        f" in {code(change.file)}: {text(change.reason)}"
    )
    if change.new_inputs:
        line += f"\n  - New input: {', '.join(map(code, change.new_inputs))}"
    if change.evidence:
        places = dict.fromkeys(code(f"{p.file}:{p.symbol or p.line}") for p in change.evidence)
        line += f"\n  - See {some(list(places), 3)}"
    return f"{line}\n  - The agent says: {text(change.agent_says)}" if change.agent_says else line


def _file_change(change: FileChange) -> str:
    role = " (registrar)" if change.is_registrar else ""
    return f"**{change.action.capitalize()}** {code(change.file)}{role}"


def _entry(entry: Entry) -> str:
    lead = entry.lead
    place = code(f"{lead.file}:{lead.line}")
    lines = [f"**{lead.severity}** {code(lead.rule)} at {place}: {text(lead.message)}"]
    lines += [f"  - also at {code(place_text(one))}" for one in entry.other_places]
    lines += [f"  - {text(note)}" for note in (*entry.notes, entry.commit) if note]
    if entry.lines:
        lines.append(indent(_diff_block("\n".join(map(one_line, entry.lines))), "    "))
    if entry.hint:
        lines.append(f"  - {text(entry.hint)}")
    return "\n".join(lines)
