"""What keeps an app from being moved to today's API by edits alone."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.calls import arguments_of, has_spread
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import declarations
from edge_sync.tools.browser_api import context
from edge_sync.tools.browser_api.uses import INTERACTION, REPLACED, Uses
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.hints import place_for_hint
from edge_sync.tools.index import ToolIndex

# What the migration declares.
NAMES = (
    "mcpHost", "isOnDocument", "toolControllers", "withSignal", "abortTool", "abortAllTools",
    "reregisterTools", "toolController", "ProvidedTools",
)  # fmt: skip
# A polyfill that is loaded only where WebMCP is missing would no longer supply these.
_OF_POLYFILLS = ("listTools", "callTool", "registerResource", "registerPrompt")
_CONDITIONS = ("if_statement", "ternary_expression")
_TAKES_A_RESULT = ("member_expression", "variable_declarator", "assignment_expression")
_QUESTIONS = ("!", "typeof")


def obstacles(files: list[Uses], index: ToolIndex) -> Iterator[tuple[Code, str]]:
    """Each is a place, and what it does."""
    changes_host = any(uses.on_navigator for uses in files)
    for uses in files:
        if changes_host:
            yield from _of_polyfills(uses)
        yield from _in_the_file(uses)
        yield from _in_lookups(uses)
        yield from _in_calls(uses)
        for call in uses.calls(INTERACTION):
            if not tools_that_run(call, index) or len(arguments_of(call)) != 1:
                yield call, "asks the user for a tool that cannot be given a hint"


def tools_that_run(call: Code, index: ToolIndex) -> list[Tool]:
    """None, if one of them has no place for a hint."""
    found = []
    for tool in index.script_tools:
        if any(piece.contains(call) for piece in (tool.code, *tool.trace.pieces)):
            found.append(tool)
    lacking = (tool for tool in found if not tool.annotations.get("consequentialHint"))
    return found if all(place_for_hint(tool, index) for tool in lacking) else []


def _of_polyfills(uses: Uses) -> Iterator[tuple[Code, str]]:
    found = [name.parent for name in uses.module.names("modelContextTesting")]
    found += [access for method in _OF_POLYFILLS for access in uses.accesses(method)]
    for access in found:
        if name := context.member_name(access):
            yield access, f"uses {name}, which today's API lacks"


def _in_lookups(uses: Uses) -> Iterator[tuple[Code, str]]:
    for site in uses.on_navigator:
        if declarations(site, False, "document"):
            yield site, "has a `document` of its own"
        for use in context.uses_of(site):
            is_shared = use.parent.kind == "variable_declarator" and _takes_more(use.parent)
            if is_shared or not (context.asks_for_context(use) or _is_tested(use)):
                yield use, "takes more than modelContext from one variable"


def _in_the_file(uses: Uses) -> Iterator[tuple[Code, str]]:
    if uses.on_navigator or any(map(uses.dropped_calls, REPLACED)):
        if uses.module.syntax_errors:
            yield uses.module.root, "does not parse"
        for text in NAMES:
            for name in uses.module.names(text):
                yield name, f"already has the name {text}"


def _takes_more(declarator: Code) -> bool:
    return len(declarator.children[0].children) > 1


def _in_calls(uses: Uses) -> Iterator[tuple[Code, str]]:
    found: list[Code] = []
    for method in filter(uses.dropped_calls, REPLACED):
        found += uses.calls(method)
        for call in uses.dropped_calls(method):
            if call.wrapped().parent.kind in _TAKES_A_RESULT:
                yield call, f"uses what {method} gives back"
        for test in uses.tests(method):
            if not _is_tested(test) and not test.has("in"):
                yield test, f"hands {method} on"
    if not found:
        return
    for call in (*found, *uses.calls("registerTool")):
        if has_spread(call):
            yield call, "spreads its arguments"
        if script_of(call) != script_of(found[0]):
            yield call, "is one of several scripts in the file that use the API"


def script_of(code: Code) -> tuple[int, int]:
    """The span of the `<script>` that holds it, or of the file."""
    return next(span for span in code.module.spans if code.start < span[1])


def _is_tested(code: Code) -> bool:
    """Whether only its presence matters."""
    outer = code.wrapped()
    around = outer.parent
    if around.kind == "binary_expression" and (around.has("&&") or around.has("||")):
        return _is_tested(around) or (around.has("&&") and around.children[0] is outer)
    if around.kind == "unary_expression":
        return any(map(around.has, _QUESTIONS))
    return around.kind in _CONDITIONS and around.field("condition") is outer
