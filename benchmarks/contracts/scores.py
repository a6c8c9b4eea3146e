"""What `check` should say of a change, and how the results add up."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from benchmarks.corpus import print_table
from benchmarks.verdicts import Json

ERROR, REVIEW, WARNING, SILENT = OUTCOMES = ("error", "review", "warning", "silent")
ERROR_TARGET, FINDING_TARGET = 0.9, 0.97


@dataclass(frozen=True)
class Result:
    app: str
    change: Json

    @property
    def findings(self) -> list[Json]:
        """Those that the app did not have before the change."""
        return self.change["findings"]

    @property
    def outcome(self) -> str:
        """The gravest new finding: on a tool that the change breaks, or on any if harmless."""
        counted = self.findings
        if self.change["breaks"]:
            counted = [finding for finding in counted if finding["tool"] in self.change["tools"]]
        severities = {finding["severity"] for finding in counted}
        return next((outcome for outcome in OUTCOMES if outcome in severities), SILENT)

    @property
    def is_expected(self) -> bool:
        return (self.outcome == ERROR) == self.change["breaks"]

    def describe(self) -> str:
        change = self.change
        tools = ", ".join(change["tools"][:3])
        lines = [f"{self.app}: {change['kind']}: {change['site']} ({tools}): {self.outcome}"]
        lines += [f"    tsc: {error[:200]}" for error in (change["compiler"] or [])[:1]]
        lines += [f"    {f['severity']}[{f['rule']}] {f['message']}" for f in self.findings[:2]]
        return "\n".join(lines)


def _table(title: str, results: list[Result], by_app: bool = False) -> Counter[str]:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for result in results:
        rows[result.app if by_app else result.change["kind"]][result.outcome] += 1
    total = sum(rows.values(), Counter())
    print_table(title, OUTCOMES, dict(sorted(rows.items())) | {"all": total})
    return total


def _share(count: int, of: int) -> str:
    return f"{count} of {of} ({count / max(of, 1):.1%})"


def report(results: list[Result]) -> bool:
    """Print the misses and the tables, and say whether the targets are met."""
    for result in results:
        if not result.is_expected:
            print(result.describe())
    breaking = [result for result in results if result.change["breaks"]]
    _table("App", breaking, by_app=True)
    broken = _table("Breaking change", breaking)
    harmless = _table("Harmless change", [r for r in results if not r.change["breaks"]])
    proved = _table("Error for the compiler", [r for r in results if r.change["compiler"]])
    found = len(breaking) - broken[SILENT]
    print(f"\nErrors: {_share(broken[ERROR], len(breaking))}.")
    print(f"Findings: {_share(found, len(breaking))}.")
    print(f"False errors: {_share(harmless[ERROR], harmless.total())}.")
    print(f"Errors where the compiler has one: {_share(proved[ERROR], proved.total())}.")
    return (
        broken[ERROR] >= ERROR_TARGET * len(breaking)
        and found >= FINDING_TARGET * len(breaking)
        and not harmless[ERROR]
    )
