"""What is put into an object after it is made."""

from __future__ import annotations

from edge_sync.frozen import Frozen
from edge_sync.infer.calls import callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow.events import Event, Flow
from edge_sync.infer.values import UNKNOWN, Env, Value
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import WRITES

_FILL = ("Object.assign", "Object.defineProperty", "_.assign", "_.merge", "_.defaults", "_.set")


class Assignment(Frozen):
    key: Code
    env: Env

    @property
    def code(self) -> Code:
        return self.key.parent.parent

    @property
    def name(self) -> str | None:
        is_spelled = self.key.kind == "property_identifier" or self.key.string is not None
        return self.key.key if is_spelled else None

    def load(self) -> Value:
        is_plain = self.code.kind == "assignment_expression"
        return evaluate(self.code, self.env) if is_plain else UNKNOWN


def assigned_members(flow: Flow) -> list[Assignment]:
    found = {event.code: event.env for event in flow.of("write") if len(event.path) == 1}
    return [Assignment(key, found[key]) for key in sorted(found, key=lambda key: key.start)]


def may_change(event: Event) -> bool:
    """As `body[name] = value`, `delete body.name` and `Object.assign(body, more);` do."""
    around = event.code.parent
    if event.kind != "escape":
        return around.has("delete") or (event.kind == "write" and len(event.path) > 1)
    if around.kind != "arguments":
        return around.kind in ("subscript_expression", "assignment_expression")
    call = around.parent
    is_for_its_effect = call.parent.kind == "expression_statement"
    return is_for_its_effect and not callee_of(call).text.startswith("console.")


def adds_members(event: Event) -> bool:
    """As an assignment, `list.push(item)` and `Object.assign(body, more)` do."""
    around = event.code.parent
    if event.kind != "escape":
        return event.kind == "write" or event.path[-1:] in (("push",), ("unshift",), ("add",))
    if around.kind == "arguments":
        return callee_of(around.parent).text.endswith(_FILL) and around.children[0] is event.code
    is_written = around.parent.kind in WRITES and around.parent.children[0] is around
    return around.kind == "subscript_expression" and is_written
