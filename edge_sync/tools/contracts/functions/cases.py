"""The values that a `switch` has a case for."""

from __future__ import annotations

from edge_sync.contract.model import Path
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow.events import Event, Flow
from edge_sync.infer.values import HOLE, Const
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.exchange import Cases
from edge_sync.tools.contracts.passing import condition_around


def cases_in(flow: Flow) -> dict[Path, Cases]:
    """For each part of the value that one `switch` alone decides on."""
    tests: dict[Path, dict[Code, Event]] = {}
    for event in flow.events:
        if event.kind == "test" or (event.kind == "escape" and condition_around(event.code)):
            tests.setdefault(event.path, {})[event.code] = event
    found = {}
    for path, by_code in tests.items():
        first, *others = by_code.values()
        is_switch = first.code.parent.kind == "switch_statement"
        if is_switch and first.is_certain and not others and (cases := _cases(first)):
            found[path] = cases
    return found


def _cases(test: Event) -> Cases | None:
    switch = test.code.parent
    clauses = switch.children[-1].children
    values = []
    for clause in clauses:
        label = evaluate(clause.field("value"), test.env)
        if isinstance(label, Const) and HOLE not in str(label.value):
            values.append(label.value)
        elif clause.kind != "switch_default":
            return None
    otherwise = _otherwise(switch, clauses)
    refuses = bool(otherwise) and otherwise[-1].kind == "throw_statement"
    if otherwise and (not refuses or any(one.kind == "if_statement" for one in otherwise)):
        return None
    return Cases(tuple(values), switch, refuses)


def _otherwise(switch: Code, clauses: list[Code]) -> list[Code]:
    """The statements that run only for a value with no case."""
    if own := _default(clauses):
        return own
    endings = [_statements(one)[-1] for one in clauses if _statements(one)]
    if any(one.kind == "break_statement" for one in endings):
        return []
    siblings = switch.parent.children
    return siblings[siblings.index(switch) + 1 :]


def _default(clauses: list[Code]) -> list[Code]:
    """An empty one falls through to the next clause."""
    for index, clause in enumerate(clauses):
        if clause.kind == "switch_default":
            body: list[Code] = next(filter(None, map(_statements, clauses[index:])), [])
            return [one for one in body if one.kind != "break_statement"]
    return []


def _statements(clause: Code) -> list[Code]:
    found = clause.children[1:] if clause.kind == "switch_case" else clause.children
    return found[0].children if len(found) == 1 and found[0].kind == "statement_block" else found
