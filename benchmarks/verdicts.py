"""How a run of `generate` compares with what the compiler says the tool files should be."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

REPAIRED, RIGHTLY_LEFT = "repaired", "rightly left"
LEFT, SILENT, WRONG = "left as a finding", "missed silently", "wrong"
VERDICTS = (REPAIRED, RIGHTLY_LEFT, LEFT, SILENT, WRONG)

Json = dict[str, Any]


@dataclass(frozen=True)
class Attempt:
    """The compiler's reading of the tool files at each point, and the findings that are new."""

    original: Json
    stale: Json  # after the app changed
    actual: Json  # after `generate`
    findings: list[Json]

    @property
    def has_error(self) -> bool:
        return any(finding["severity"] == "error" for finding in self.findings)

    def unrepaired(self, reason: str) -> tuple[str, str]:
        return LEFT if self.findings else SILENT, reason


def _is_made_of(token: str, allowed: list[str]) -> bool:
    """An imported name reads `name from file`, and half a repair renews one of the two."""
    return set(token.split(" from ")) <= {part for one in allowed for part in one.split(" from ")}


def of_refactor(attempt: Attempt, ideal: Json) -> tuple[str, str]:
    """Right if every token is the refactor's; wrong if one is neither that nor the old one."""
    behind = []
    for path, wanted in ideal["forms"].items():
        stale, actual = attempt.stale["forms"][path], attempt.actual["forms"][path]
        if len(actual["tokens"]) != len(wanted["tokens"]):
            return WRONG, f"code was added to or cut from {path}"
        for got, *allowed in zip(actual["tokens"], wanted["tokens"], stale["tokens"], strict=False):
            if not _is_made_of(got, allowed):
                return WRONG, f"{path} has {got} for {allowed[0]}"
        for got in actual["imports"]:
            if not _is_made_of(got, [*wanted["imports"], *stale["imports"]]):
                return WRONG, f"{path} imports {got}"
        if actual["tokens"] != wanted["tokens"] or {*actual["imports"]} != {*wanted["imports"]}:
            behind.append(path)
    if behind:
        extent = "nothing" if attempt.actual["forms"] == attempt.stale["forms"] else "only part"
        return attempt.unrepaired(f"{extent} was repaired in {behind[0]}")
    return (LEFT, "the edit is right, but an error stays") if attempt.has_error else (REPAIRED, "")


def of_removal(attempt: Attempt, tools: list[Json]) -> tuple[str, str]:
    """Tools with nothing left must go, the others must not change, and users need a finding."""
    texts = Counter(tool["text"] for tool in attempt.actual["tools"])
    if texts - Counter(tool["text"] for tool in tools):
        return WRONG, "a tool was edited"
    removed = [tool for tool in tools if tool["text"] not in texts]
    if lost := [tool["name"] for tool in removed if not tool["isGone"]]:
        return WRONG, f"{lost} had other work, and was removed"
    users = [tool for tool in tools if tool["uses"] and tool not in removed]
    errors = attempt.actual["errors"]
    if not users and errors > attempt.original["errors"]:
        verdict = WRONG if errors > attempt.stale["errors"] else attempt.unrepaired("")[0]
        return verdict, "the tools went, and left code that does not compile"
    named = {finding["tool"] for finding in attempt.findings}
    if silent := [t["name"] for t in users if not named or (t["name"] and t["name"] not in named)]:
        return SILENT, f"no finding names {silent}"
    if kept := [tool["name"] for tool in users if tool["isGone"]]:
        return LEFT, f"{kept} has nothing left to do, and stays"
    return REPAIRED if removed else RIGHTLY_LEFT, ""
