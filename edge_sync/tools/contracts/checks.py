"""What a tool finds out about an input before it sends it, so that its schema is not all."""

from __future__ import annotations

from collections.abc import Sequence

from edge_sync.contract.model import Path
from edge_sync.infer import calls
from edge_sync.infer.flow import follow_parameter
from edge_sync.infer.flow.events import Event, Flow
from edge_sync.infer.values import Input, as_function, ready
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import assignments, binding, references
from edge_sync.tools.contracts.reachable import ends_early
from edge_sync.tools.contracts.routes.validation import parser_called
from edge_sync.tools.descriptor import HANDLER_KEYS, Tool, first_of

_BRANCHES = frozenset(("if_statement", "ternary_expression", "switch_statement"))
_ASK = ("Boolean", "includes", "has", "test", "indexOf")
_NO_VALUE = ("undefined", "null", '""', "''", '"undefined"', "'undefined'")


def input_flow(tool: Tool) -> Flow | None:
    """All that happens to the tool's input. None if the handler is not a plain function."""
    known = tool.made.env.project.once(_flows)
    if tool not in known:
        known[tool] = _follow_input(tool)
    return known[tool]


def _flows(project: Project) -> dict[Tool, Flow | None]:
    return {}


def _follow_input(tool: Tool) -> Flow | None:
    member = first_of(tool.made.struct, HANDLER_KEYS)
    handler = as_function(member.load()) if member else None
    if not handler or not handler.code or not handler.code.field("body"):
        return None
    parameters = calls.parameter_list(handler.code)
    if not parameters:
        return Flow()
    return follow_parameter(parameters[0], calls.entered(handler, [ready(Input())]))


class Checks:
    """Those in the tool's own code and in the functions around `way`, the calls that send."""

    def __init__(self, tool: Tool, way: Sequence[Code]) -> None:
        self._tool, self._flow, self._way = tool, input_flow(tool), way
        self._pieces = [*tool.trace.pieces, *(call.enclosing(FUNCTIONS) or call for call in way)]

    def limit(self, path: Path, site: Code | None) -> bool:
        """Whether some values that the schema allows may never get as far as `site`."""
        if self._is_out_of_sight(path):
            return True
        return any(_sorts_values(event, path) for event in self._events(site))

    def keep_type(self, path: Path, kind: object, site: Code | None) -> bool:
        """Whether only a value of the schema's one type gets to `site`, whichever values do."""
        if not isinstance(kind, str) or self._is_out_of_sight(path):
            return False
        asked = [one.code.parent for one in self._events(site) if one.path == path]
        return all(_refuses_other_types(code, kind, site) for code in asked if code.has("typeof"))

    def _is_out_of_sight(self, path: Path) -> bool:
        above = [path[:length] for length in range(len(path) + 1)]
        if self._flow is None or not self._tool.trace.guarded.isdisjoint(above):
            return True
        return self.may_be_vetted(path)

    def may_be_vetted(self, path: Path) -> bool:
        """Whether it is looked up, or given to code that we cannot read and that may throw."""
        for event in self._flow.events if self._flow else ():
            is_it = bool(event.path) and path[: len(event.path)] == event.path
            is_before = not any(call.contains(event.code) for call in self._way)
            if is_it and is_before and _is_vetting(event) and self._tool.owns(event.code):
                return True
        return False

    def ensure(self, path: Path, site: Code | None) -> bool:
        """Whether the tool may stop, or fill it in, when the input is left out."""
        if self.may_be_vetted(path):
            return True
        for event in self._events(site):
            if event.kind == "test" and _picks_a_case(event):  # which may say what else is needed
                return True
            if event.kind == "test" and _is_about(event, path):
                branch = condition_around(event.code)
                if not (branch and site and self._only_leaves_out(branch, site)):
                    return True
        return False

    def _only_leaves_out(self, branch: Code, site: Code) -> bool:
        """Whether the condition decides on one member, and not on sending at all."""
        return branch.contains(site) and not any(map(branch.contains, self._way))

    def changes(self, path: Path) -> bool:
        """Whether the input, or a member of it, is assigned or deleted."""
        for event in self._flow.events if self._flow else ():
            is_changed = event.kind == "write" or event.code.parent.has("delete")
            if is_changed and path in (event.path, event.path[:-1]):
                return True
        return False

    def _events(self, site: Code | None) -> list[Event]:
        pieces = [*self._pieces, *filter(None, [site and site.enclosing(FUNCTIONS)])]
        events = self._flow.events if self._flow else []
        tests = [event for event in events if event.kind in ("test", "escape")]
        return [event for event in tests if any(piece.contains(event.code) for piece in pieces)]


def _is_vetting(event: Event) -> bool:
    around = event.code.parent
    if event.kind == "use":  # `table[key]` and `key in table`
        return around.kind == "subscript_expression" or around.has("in")
    if event.kind == "escape" and _is_asked_of_a_validator(event):
        return True
    if event.kind != "escape" or around.kind != "arguments":
        return False
    callee = calls.callee_of(around.parent)
    is_assertion = callee.is_name and around.parent.wrapped().parent.kind == "expression_statement"
    return is_assertion or callee.text.rpartition(".")[2] in _ASK


def _is_asked_of_a_validator(event: Event) -> bool:
    call = event.code.enclosing(("call_expression",))
    parser = parser_called(call, event.env) if call else None
    return parser is not None and not parser.throws


def _refuses_other_types(question: Code, kind: str, site: Code | None) -> bool:
    """As `if (typeof id !== "string") return` does, unlike code that also serves other types."""
    comparison, branch = question.parent, condition_around(question)
    wanted = "number" if kind == "integer" else kind
    if not comparison.has("!==") or comparison.children[-1].string != wanted or branch is None:
        return False
    return ends_early(branch.children[1]) and not (site and branch.contains(site))


def checked_type(use: Code) -> str | None:
    """Of a variable that is given several values, and then let through only with one type."""
    name = binding(use) if use.kind == "identifier" else None
    if name is None or not assignments(name):
        return None
    for question in (one.parent for one in references(name) if one.parent.has("typeof")):
        kind = question.parent.children[-1].string
        if (
            kind
            and _stands_between(question, assignments(name)[-1], use)
            and _refuses_other_types(question, kind, use)
        ):
            return kind
    return None


def _stands_between(question: Code, write: Code, use: Code) -> bool:
    branch = condition_around(question)
    if branch is None or not branch.parent.contains(use) or "&&" in branch.children[0].text:
        return False
    return write.end < branch.start and branch.end < use.start


def _sorts_values(event: Event, path: Path) -> bool:
    if event.kind == "escape":
        return path[: len(event.path)] == event.path and bool(condition_around(event.code))
    return _is_about(event, path) and not _asks_presence(event, path)


def _is_about(event: Event, path: Path) -> bool:
    """The input itself, or what is worked out from it, as its length is."""
    return event.path[: len(path)] == path


def _asks_presence(event: Event, path: Path) -> bool:
    if event.path != path:
        return False
    around = event.code.parent
    if around.kind == "unary_expression":
        return around.has("!")
    if around.kind != "binary_expression" or around.has("&&"):
        return around.kind != "switch_statement"
    return any(side.text in _NO_VALUE for side in around.children)


def _picks_a_case(event: Event) -> bool:
    around = event.code.parent
    is_compared = around.kind == "binary_expression" and any(c.string for c in around.children)
    return is_compared or around.kind == "switch_statement"


def condition_around(code: Code) -> Code | None:
    """The `if`, `switch`, `?:` or `&&` whose outcome `code` helps to decide."""
    found = None
    for around in code.ancestors():
        is_and = around.kind == "binary_expression" and around.has("&&")
        if (is_and or around.kind in _BRANCHES) and around.children[0].contains(code):
            found = around
        if around.kind.endswith("statement"):
            break
    return found
