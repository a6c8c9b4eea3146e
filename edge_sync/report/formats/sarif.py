"""For code scanning: a SARIF 2.1.0 log, with a result for each finding."""

from __future__ import annotations

import json
import posixpath
from collections import Counter
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

from edge_sync.git import Repo
from edge_sync.report.causes import Entry
from edge_sync.report.results import CheckResult, Finding, Place, RuleInfo
from edge_sync.report.text import one_line
from edge_sync.workspace.state import digest

_Json = dict[str, Any]
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"error": "error", "review": "warning", "warning": "note"}


def render(result: CheckResult, folder: Path) -> str:
    repo = Repo.around(folder)
    prefix = repo.prefix if repo else ""
    rules = [_rule(rule) for rule in result.rules]
    notices = [{"level": "note", "message": _message(notice)} for notice in result.notices]
    run = {
        "tool": {"driver": {"name": "edge-mcp", "version": version("edge-sync"), "rules": rules}},
        # With an id for each app, the upload of one does not close the alerts of another.
        "automationDetails": {"id": f"edge-mcp/{prefix}"},
        "columnKind": "utf16CodeUnits",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": list(_results(result.findings, prefix)),
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _rule(rule: RuleInfo) -> _Json:
    summary = {"text": " ".join(rule.summary.partition("\n\n")[0].split())}
    return {
        "id": rule.id,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": summary,
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _results(findings: tuple[Finding, ...], prefix: str) -> Iterator[_Json]:
    seen: Counter[str] = Counter()
    for one in findings:
        identity = _identity(one)
        seen[identity] += 1
        related = enumerate(one.evidence, 1)
        yield {
            "ruleId": one.rule,
            "level": _LEVELS[one.severity],
            "message": _explanation(one),
            "locations": [_location(prefix, one.file, _region(one))],
            "relatedLocations": [_related(number, place, prefix) for number, place in related],
            "partialFingerprints": {"edgeMcp/v1": f"{identity}:{seen[identity]}"},
            "properties": {"tool": one.tool, "cause": one.cause, "repair": one.repair},
        }


def _identity(finding: Finding) -> str:
    """What it is about, with nothing that changes when lines move or a change is committed."""
    places = sorted(f"{place.file}:{place.symbol}" for place in finding.evidence)
    fields = [".".join((*one.path, one.keyword)) for one in finding.differences]
    return digest(finding.rule, finding.file, finding.tool or "", *places, *fields)[:16]


def _explanation(finding: Finding) -> _Json:
    entry = Entry((finding,))
    parts = finding.message, *entry.notes, entry.commit, finding.hint
    text = "\n".join(_message(part)["text"] for part in parts if part)
    # GitHub shows a related location only where the message links to it.
    links = [f"[{number}]({number})" for number in range(1, len(finding.evidence) + 1)]
    return {"text": f"{text}\nsee the app's code: {', '.join(links)}" if links else text}


def _message(words: str) -> _Json:
    """In SARIF, braces mark a placeholder and `[a](b)` is a link."""
    return {"text": one_line(words).replace("{", "{{").replace("}", "}}").replace("](", "] (")}


def _region(finding: Finding) -> _Json:
    region = {"startLine": max(finding.line, 1)}
    if finding.excerpt and finding.excerpt.span:
        region["startColumn"], region["endColumn"] = finding.excerpt.span
    return region


def _related(number: int, place: Place, prefix: str) -> _Json:
    location = _location(prefix, place.file, {"startLine": max(place.line, 1)})
    return {"id": number, **location, "message": _message(place.symbol or place.file)}


def _location(prefix: str, file: str, region: _Json) -> _Json:
    """Code scanning's paths start at the repository's top."""
    uri = quote(posixpath.normpath(prefix + file), errors="surrogateescape")
    artifact = {"uri": uri, "uriBaseId": "%SRCROOT%"}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
