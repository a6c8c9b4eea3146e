"""Which parts of one definition can matter to the code that uses it."""

from __future__ import annotations

import re

from edge_sync.frozen import Frozen
from edge_sync.history.behaviour.arguments import Constants, Record
from edge_sync.history.behaviour.flags import sets_a_passing_flag
from edge_sync.history.behaviour.harmless import Harmless
from edge_sync.history.behaviour.migrations import is_migration
from edge_sync.history.behaviour.plainer import freezes
from edge_sync.infer.calls import call_of
from edge_sync.infer.flow.events import Flow, Path
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.globals import INHERITED
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references

EXITS = frozenset(("return_statement", "throw_statement", "break_statement", "continue_statement"))
CASES = frozenset(("switch_case", "switch_default"))
_HANDLER = re.compile(r"on[a-z]+")  # as the browser spells them
_BLOCKS = CASES | {"program", "statement_block"}
_MAY_BE_IDLE = frozenset(
    ("expression_statement", "if_statement", "for_in_statement", "try_statement", "statement_block")
)
_COMPILED_AWAY = frozenset(
    ("import_statement", "interface_declaration", "type_alias_declaration", "function_signature",
     "ambient_declaration", "debugger_statement", "empty_statement")
)  # fmt: skip


class View(Frozen):
    """How a definition is used. By default it may be given anything, and all of it is read."""

    arguments: Record = Record()
    read: frozenset[Path] = frozenset()  # the members of its result that are taken
    whole: frozenset[Path] = frozenset({()})  # those of which any part may be read
    is_request: bool = False  # then whatever wraps a handler hands the arguments on to it

    @classmethod
    def of(cls, arguments: Record, result: Flow) -> View:
        kinds = ("escape", "return", "use")
        whole = frozenset(event.path for event in result.events if event.kind in kinds)
        if () in whole:
            return cls(arguments)
        return cls(arguments, frozenset(event.path for event in result.of("read")), whole)


class Relevance:
    def __init__(self, definition: Code, view: View, project: Project) -> None:
        self._definition, self._view = definition, view
        self._function = definitions.function_in(definition)
        self.harmless = project.once(Harmless)
        self.constants = Constants(self._function or _wrapped(definition, view), view.arguments)
        self._left_out: dict[Code, bool] = {}
        self._decided: dict[Code, list[Code] | None] = {}

    def matters(self, code: Code) -> bool:
        """Whether neither it nor anything around it is left out."""
        while code is not self._definition and self._definition.contains(code):
            if self.is_left_out(code):
                return False
            code = code.parent
        return True

    def is_left_out(self, code: Code) -> bool:
        if code not in self._left_out:
            self._left_out[code] = False  # for variables that refer to each other
            self._left_out[code] = self._is_not_reached(code) or self._is_in_vain(code)
        return self._left_out[code]

    def view_of(self, call: Code) -> View:
        """How a helper is used that is read in the place of `call`."""
        passed = self.constants.passed_by(call)
        is_handed_on = self._function is not None and self._is_returned(call.wrapped())
        return self._view.replace(arguments=passed) if is_handed_on else View(passed)

    def view_handed_on(self, site: Code) -> View | None:
        """Of a handler that is only wrapped, and a table that is returned or asked for one key."""
        around = site.wrapped().parent
        if self._view.is_request and not call_of(site) and not site.enclosing(FUNCTIONS):
            return self._view
        if self._function and self._is_returned(site.wrapped()):
            return self._view.replace(arguments=Record(), is_request=False)
        is_asked = around.kind == "subscript_expression" and around.children[0].contains(site)
        key = self.constants.value(around.children[-1]) if is_asked else None
        if not isinstance(key, bytes) or not key.startswith(b'"'):
            return None
        return View(whole=frozenset({(key[1:].decode(errors="replace"),)}))

    def decided(self, code: Code) -> list[Code] | None:
        """For a branching whose way the arguments decide, the parts that it comes to."""
        if self.constants and code not in self._decided:
            self._decided[code] = self._decide(code)
        return self._decided.get(code)

    def _decide(self, code: Code) -> list[Code] | None:
        if code.kind in ("if_statement", "ternary_expression"):
            truth = self.constants.truth(code.children[0])
            taken = code.field("consequence" if truth else "alternative")
            return None if truth is None else list(filter(None, [taken]))
        if code.kind == "binary_expression" and (code.has("&&") or code.has("||")):
            truth = self.constants.truth(code.children[0])
            return None if truth is None else [code.children[truth == code.has("&&")]]
        return self._cases_taken(code) if code.kind == "switch_body" else None

    def _cases_taken(self, body: Code) -> list[Code] | None:
        value = self.constants.value(body.parent.children[0])
        labels = [c.field("value") for c in body.children]
        known = [self.constants.value(label) if label else b"" for label in labels]
        if not isinstance(value, bytes) or None in known:
            return None
        entry = value if value in known else b""
        taken = []
        for case in body.children[known.index(entry) :] if entry in known else ():
            taken.append(case)
            if self.always_leaves(case):
                break
        return taken

    def _is_not_reached(self, code: Code) -> bool:
        if not self.constants:
            return False
        around = code.parent
        if (taken := self.decided(around)) is not None:
            return code not in taken
        earlier = around.children[: around.children.index(code)] if around.kind in _BLOCKS else []
        return code.kind != "function_declaration" and any(map(self.always_leaves, earlier))

    def always_leaves(self, statement: Code) -> bool:
        if statement.kind in _BLOCKS or statement.kind == "else_clause":
            return any(map(self.always_leaves, statement.children))
        taken = self.decided(statement) if statement.kind == "if_statement" else None
        return statement.kind in EXITS or any(map(self.always_leaves, taken or ()))

    def _is_in_vain(self, code: Code) -> bool:
        if is_migration(code) or self._runs_later(code) or self._is_another_branch(code):
            return True
        if code.kind in _MAY_BE_IDLE:
            return self._does_nothing(code)
        if code.kind == "variable_declarator":
            return self._is_unused(code)
        if code.parent.kind == "object":
            return self._is_unread(code) and self.harmless.is_harmless(code)
        return code.kind in _COMPILED_AWAY

    def _is_another_branch(self, code: Code) -> bool:
        """The `if` that handles one action holds those for the others, as its `else if`."""
        is_else = code.kind == "else_clause" and code.parent is self._definition
        return is_else and code.child("if_statement") is not None

    def _runs_later(self, code: Code) -> bool:
        is_body = code.parent.kind in FUNCTIONS and code is code.parent.children[-1]
        return (
            is_body and _is_listener(code.parent) and not runs_in_the_call(code, self._definition)
        )

    def _does_nothing(self, statement: Code) -> bool:
        if statement.kind == "expression_statement":
            value = statement.children[0]
            if self.harmless.is_log(value) or sets_a_passing_flag(statement, self._definition):
                return True
            # A directive does something. So does a call whose result is dropped, whatever its name.
            if not any(code.kind in FUNCTIONS for code in value.walk()):
                return False
        if not self.harmless.is_harmless(statement):
            return False
        return not any(code.kind in EXITS for code in statement.walk(skip=FUNCTIONS))

    def _is_unused(self, declarator: Code) -> bool:
        name = declarator.children[0]
        if name.kind != "identifier" or not declarator.enclosing(FUNCTIONS):
            return False
        is_inert = definitions.function_in(declarator) or self.harmless.is_harmless(declarator)
        if declarator.parent.has("var") or not is_inert:
            return False
        return not any(map(self.matters, references(name)))

    def _is_unread(self, entry: Code) -> bool:
        path = None if () in self._view.whole else self._path_of(entry)
        if path is None or path in self._view.read:
            return False
        if any(path[: len(one)] == one for one in self._view.whole):
            return False
        # What it lacks may be inherited, and then reads all of it. So may one of its own methods.
        keys = {definitions.symbol(one) for one in entry.parent.children}
        asked = {one[-1] for one in self._view.read if one[:-1] == path[:-1]}
        return INHERITED.isdisjoint(asked - keys) and not self._looks_at_itself(entry.parent)

    def _looks_at_itself(self, table: Code) -> bool:
        return b"this" in table.raw and any(code.kind == "this" for code in table.walk())

    def _path_of(self, entry: Code) -> Path | None:
        """From the definition's value, or from what it returns."""
        name = definitions.name_of(entry)
        if name is None or name.kind == "computed_property_name":
            return None
        holder = entry.parent.wrapped()
        if freezes(holder.parent.parent):
            holder = holder.parent.parent.wrapped()
        if holder.parent is self._definition and not self._function:
            return (name.key,)
        if holder.parent.kind == "pair":
            outer = self._path_of(holder.parent)
            return outer and (*outer, name.key)
        return (name.key,) if self._is_returned(holder) else None

    def _is_returned(self, value: Code) -> bool:
        around = value.parent
        if around.kind == "variable_declarator" and around.children[0].kind == "identifier":
            uses = references(around.children[0])
            if len(uses) != 1:
                return False
            value, around = uses[0], uses[0].parent
        is_result = around.kind in ("return_statement", "arrow_function")
        return is_result and value.enclosing(FUNCTIONS) is self._function


def _wrapped(definition: Code, view: View) -> Code | None:
    inside = definition.walk(skip=FUNCTIONS) if view.is_request else ()
    functions = [one for one in inside if one.kind in FUNCTIONS]
    return functions[0] if len(functions) == 1 else None


def runs_in_the_call(code: Code, definition: Code) -> bool:
    """Not beside the function, nor in a listener for some later event that nothing waits for."""
    function = definitions.function_in(definition)
    if function is None:
        return True
    is_later = False
    for around in code.ancestors():
        if around is function:
            return not is_later
        if around.kind in FUNCTIONS and _is_listener(around):
            is_later = True
        elif around.kind == "new_expression" and around.children[0].raw == b"Promise":
            is_later = False
    return False


def _is_listener(function: Code) -> bool:
    around = function.parent
    if around.kind == "assignment_expression":
        return bool(_HANDLER.fullmatch(definitions.symbol(around)))
    callee = around.parent.children[0]
    return around.kind == "arguments" and callee.raw.endswith((b"addEventListener", b"addListener"))
