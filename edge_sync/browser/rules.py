"""What a visit shows, as findings."""

from __future__ import annotations

from collections.abc import Iterator, Set
from dataclasses import dataclass

from edge_sync.browser import outputs
from edge_sync.browser.differences import differences
from edge_sync.browser.visit import Outcome, PageTool, Visit
from edge_sync.report.results import Finding, RuleInfo, safety_level
from edge_sync.rules import elsewhere as rules
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.registrations import registers_in

_MOST_TOOLS = 40  # where Lighthouse starts to warn
_REBUILD = "the page may come from another build; build it again, or restart its server"


@dataclass(frozen=True)
class Source:
    """The tools in the app's files."""

    tools: tuple[Tool, ...]
    everywhere: Set[str]  # those that a tools folder's registrar registers, so on any page

    @classmethod
    def of(cls, index: ToolIndex) -> Source:
        # An index that only gathers the tools may leave registering to each page.
        loops = [r for r in index.registrars if r.folder and registers_in(r.module, index.project)]
        due = (tool for tool in index.tools if any(r.lists_together(tool) for r in loops))
        return cls(index.tools, {tool.name for tool in due if tool.name})

    @property
    def names(self) -> set[str]:
        return {tool.name for tool in self.tools if tool.name}


@dataclass(frozen=True)
class Judge:
    url: str
    source: Source
    visit: Visit
    elsewhere: Set[str]  # the tools that the run's other pages have
    credentials: Set[str]  # of the session

    def findings(self, calls: list[tuple[str, Outcome]], asked: Set[str]) -> Iterator[Finding]:
        yield from self._rejections()
        yield from self._missing(asked)
        for tool in self.visit.seen.values():
            yield from self._unknown(tool)
            yield from self._differences(tool)
            yield from self._lost_confirmation(tool)
        for name, outcome in calls:
            yield from self._failed_call(name, outcome, name in asked)
            if outcome.status == "returned":
                yield from self._bad_result(name, outcome.text, name in asked)
        yield from self._crowding()
        for failure in self.visit.failures:
            rule = rules.PAGE_ERROR
            yield Finding(rule.id, rule.severity, None, self.url, 0, failure)

    def _at(
        self, name: str, rule: RuleInfo, says: str, hint: str = "", *, is_mild: bool = False
    ) -> Finding:
        tool = next((tool for tool in self.source.tools if tool.name == name), None)
        file, line = (tool.file, tool.line) if tool else (self.url, 0)
        severity = "warning" if is_mild else rule.severity
        return Finding(rule.id, severity, name, file, line, f"{name} {says}", hint=hint)

    def _rejections(self) -> Iterator[Finding]:
        for name, error in self.visit.refusals:
            yield self._at(name, rules.REJECTED, f"was rejected: {error}")

    def _missing(self, asked: Set[str]) -> Iterator[Finding]:
        visit = self.visit
        rejected = {name for name, _ in visit.refusals}
        for name in sorted((self.source.names | asked) - visit.seen.keys() - rejected):
            is_everywhere = name in self.source.everywhere
            if name in self.elsewhere and not is_everywhere:
                continue
            is_due = is_everywhere or name in asked or not (visit.seen or self.elsewhere)
            says = "is not registered on this page"
            yield self._at(
                name, rules.NOT_IN_PAGE, says, self._why_missing(is_due), is_mild=not is_due
            )

    def _why_missing(self, is_due: bool) -> str:
        if self.visit.failures and is_due:
            return f"the page failed: {next(iter(self.visit.failures))}"
        if not self.visit.has_api:
            return "the page has no document.modelContext; load the polyfill first"
        if is_due:
            return "check that the page imports it; if it registers late, raise --wait"
        return "fine if it belongs to another page or state, or was left out on purpose"

    def _unknown(self, tool: PageTool) -> Iterator[Finding]:
        names = [each.name for each in self.source.tools]
        # A computed name in the source could be this one.
        if names and None not in names and tool.name not in names:
            hint = "it comes from another script or an older build"
            says = "is on the page but not in the source"
            yield self._at(tool.name, rules.NOT_IN_SOURCE, says, hint)

    def _differences(self, tool: PageTool) -> Iterator[Finding]:
        # Several pages may each have a tool of one name; it is enough that one of them matches.
        candidates = [each for each in self.source.tools if each.name == tool.name]
        compared = (list(differences(each, tool)) for each in candidates)
        for severity, says in min(compared, key=len, default=[]):
            yield self._at(tool.name, rules.DIFFERS, says, _REBUILD, is_mild=severity == "warning")

    def _lost_confirmation(self, tool: PageTool) -> Iterator[Finding]:
        if tool.level == "confirm" and safety_level(tool.annotations) != "confirm":
            says = "asks for confirmation with a hint that this page drops"
            hint = "set both consequentialHint and destructiveHint, or load the edge-mcp runtime"
            yield self._at(tool.name, rules.LOST_CONFIRMATION, says, hint)

    def _failed_call(self, name: str, outcome: Outcome, was_asked: bool) -> Iterator[Finding]:
        if outcome.status == "threw":
            hint = outcome.script and f"thrown in {outcome.script}"
            yield self._at(name, rules.THROWS, f"threw {outcome.text}", hint)
        elif outcome.status == "hung":
            says = f"did not answer within {self.visit.timeout:g} s"
            yield self._at(name, rules.HANGS, says, "if it is only slow, raise --timeout")
        elif outcome.status == "refused":
            # Unasked, "sign in first" is a fair answer to a browser with an empty profile.
            says = f"returned {outcome.text}"
            yield self._at(name, rules.RETURNS_ERROR, says, is_mild=not was_asked)

    def _bad_result(self, name: str, text: str, was_asked: bool) -> Iterator[Finding]:
        if fault := outputs.misfit(text, self.visit.seen[name].output_schema):
            is_mild = not was_asked and outputs.tells_of_an_error(text)
            says = f"returned a result that does not fit its outputSchema: {fault}"
            yield self._at(name, rules.BREAKS_SCHEMA, says, is_mild=is_mild)
        if outputs.holds_a_secret(text, self.credentials):
            hint = "return only the fields that the agent needs"
            yield self._at(name, rules.LEAKS_SECRET, "returned a credential to the agent", hint)
        if (size := len(text.encode())) > outputs.MOST_BYTES:
            says = f"returned {size / 1024:.0f} KB, which crowds an agent's context"
            yield self._at(name, rules.TOO_LARGE, says, "return fewer fields, or a page at a time")

    def _crowding(self) -> Iterator[Finding]:
        if self.visit.most_tools > _MOST_TOOLS:
            rule, says = rules.TOO_MANY, f"the page offers {self.visit.most_tools} tools at once"
            hint = "register a tool only while it is of use; some hosts drop a long list whole"
            yield Finding(rule.id, rule.severity, None, self.url, 0, says, hint=hint)
