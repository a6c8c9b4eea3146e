"""Following a descriptor to the call that registers it, and that call to what runs it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.infer.calls import arguments_of, callee_of, parameter_list, return_expressions
from edge_sync.sync.gate.flow.execution import Execution, users_of
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, Code
from edge_sync.syntax.globals import PURE
from edge_sync.syntax.scopes import binding, declared_names, references
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.guards.conditions import Condition, Term, conditions_on, split
from edge_sync.tools.guards.questions import Reader
from edge_sync.tools.registrations import may_register

# To read one of these from a tool or from a list is not to hand it on.
_DATA = frozenset(
    "name title description inputSchema annotations length size has includes some every indexOf"
    " push unshift add set".split()
)
_ADDS = ("push", "unshift", "add", "set")
_LOOPS = ("forEach", "map", "flatMap")
_CUTS = ("slice", "splice", "find", "at", "pop", "shift")
_ENDS = frozenset(("expression_statement", "if_statement", "template_substitution", "type_query"))
_SWITCHES = {"enabled": True, "disabled": False}
_MAX_PATHS = 12
_MAX_HOPS = 30


class Path(NamedTuple):
    conditions: tuple[Condition, ...]
    receiver: str  # the code that it is handed to, in the end
    registers: bool  # False where that code cannot be read, and may or may not register it
    is_export: bool = False  # it is only offered, to code that is not seen


class Paths:
    def __init__(self, reader: Reader, execution: Execution) -> None:
        self._reader, self._execution = reader, execution
        self._project = reader.index.project
        self._known: dict[Code, list[Path]] = {}
        self._hops = 0

    def of(self, tool: Tool) -> list[Path]:
        found = self._from(tool.site)
        if tool.site is not tool.code and tool.site.kind in CALLS:  # its factory may register it
            inside = [path for path in self._from(tool.code) if path.registers]
            found = found or self._under(self._execution.conditions(tool.site), inside)
        registrar = self._reader.index.registrar_of(tool)
        for glob in registrar.globs if registrar else ():
            found = found + self._from(glob)
        return found

    def _from(self, code: Code) -> list[Path]:
        """Where the value of an expression goes."""
        if self._hops > _MAX_HOPS:
            return [Path((), "", False)]
        if code not in self._known:
            self._known[code] = []  # for values that go round in a circle
            self._hops += 1
            found = self._under(self._execution.conditions(code), list(self._outward(code)))
            self._known[code] = sorted(dict.fromkeys(found), key=_rank)[:_MAX_PATHS]
            self._hops -= 1
        return self._known[code]

    def _under(self, conditions: list[Condition] | None, paths: list[Path]) -> list[Path]:
        if conditions is None:  # it never runs
            return []
        merged = (tuple(dict.fromkeys((*conditions, *path.conditions))) for path in paths)
        return [path._replace(conditions=one) for path, one in zip(paths, merged, strict=True)]

    def _outward(self, code: Code) -> Iterator[Path]:
        narrowed: list[Condition] = []
        while not _stops(code):
            found, goes_on = self._step(code, code.parent)
            yield from self._under(narrowed, found)
            if not goes_on:
                return
            narrowed += self._narrowing(code.parent)
            code = code.parent

    def _step(self, code: Code, parent: Code) -> tuple[list[Path], bool]:
        """Where `parent` sends the value, and whether it also has that value itself."""
        if code.kind in CLASSES:
            return self._named(declared_names(code), code), code.kind == "class"
        if parent.kind in ("variable_declarator", "export_statement", "export_specifier"):
            return self._named(declared_names(parent), parent), False
        if parent.kind == "for_in_statement":
            return self._named(declared_names(parent.field("left")), parent), False
        if parent.kind in ("assignment_expression", "public_field_definition"):
            return self._stored(parent.field("name") or parent.children[0]), False
        if parent.kind in ("return_statement", "yield_expression") or parent.kind in FUNCTIONS:
            return self._returned(code.enclosing(FUNCTIONS)), False
        if parent.kind == "arguments":
            return self._passed(code, parent.parent), True
        if parent.kind in ("jsx_expression", "jsx_element", "decorator"):
            return [Path((), parent.kind, False)], False
        return self._looped(parent), True

    def _named(self, names: list[Code], holder: Code) -> list[Path]:
        uses, is_open = users_of(self._project, names, holder)
        found = [path for use in uses for path in self._from(use)]
        return found + [Path((), "", False, True)] * is_open

    def _stored(self, target: Code) -> list[Path]:
        """In a variable, in a part of one, or in a field."""
        while target.kind in ("member_expression", "subscript_expression"):
            owner = target.children[0].unwrapped()
            target = target.children[-1] if owner.kind == "this" else owner
        if "property_identifier" in target.kind:
            return self._in_field(target)
        name = binding(target) if target.is_name else None
        return self._named([name], name.parent) if name else [Path((), target.text, False)]

    def _in_field(self, name: Code) -> list[Path]:
        reads = (one.parent for one in name.module.names(name.text) if one is not name)
        found = [path for read in reads if read.child("this") for path in self._from(read)]
        return found or [Path((), name.text, False)]

    def _returned(self, function: Code | None) -> list[Path]:
        if function is None:
            return []
        if function.kind == "method_definition":
            return self._stored(function.field("name") or function)
        if names := declared_names(function):
            return self._named(names, function)
        return self._from(function)

    def _passed(self, argument: Code, call: Code) -> list[Path]:
        callee = callee_of(call).unwrapped()
        verb = callee.children[-1].text if callee.kind == "member_expression" else callee.text
        if verb in _ADDS and callee.kind == "member_expression":
            return self._stored(callee.children[0].unwrapped())
        if function := self._reader.function_of(callee):
            found = self._entered(function, arguments_of(call).index(argument))
            given = [self._given(path, function, call) for path in found]
            return self._under(switches(arguments_of(call)), given)
        if callee.text.partition(".")[0] in PURE or verb.lower().startswith("unregister"):
            return []
        registers = may_register(callee, self._project)
        return [Path(tuple(switches(arguments_of(call))), verb, registers)]

    def _entered(self, function: Code, position: int) -> list[Path]:
        slots = parameter_list(function)
        names = [
            name
            for slot in slots[position : position + 1] or slots[-1:]
            for name in declared_names(slot)
        ]
        return [path for name in names for use in references(name) for path in self._from(use)]

    def _given(self, path: Path, function: Code, call: Code) -> Path:
        """With the argument for each parameter that a condition in `function` tests."""
        given = dict(zip(parameter_list(function), arguments_of(call), strict=False))
        added: list[Condition] = []
        for condition in path.conditions:
            term = condition[0]
            name = binding(term.code) if len(condition) == 1 and term.code.is_name else None
            if name and name.parent in given:
                added += split(given[name.parent], term.truth)
        return path._replace(conditions=(*path.conditions, *added))

    def _looped(self, call: Code) -> list[Path]:
        """Into the callback of `tools.forEach(…)`."""
        if _method(call) not in _LOOPS or not arguments_of(call):
            return []
        callback = arguments_of(call)[0]
        if function := self._reader.function_of(callback):
            return self._entered(function, 0)
        return [Path((), callback.text, False)]

    def _narrowing(self, call: Code) -> list[Condition]:
        """What an item must meet to be left in a list after `.filter(…)` and the like."""
        if _method(call) in _CUTS and arguments_of(call):
            return [(Term(call.field("arguments") or call, True),)]
        if _method(call) != "filter" or not arguments_of(call):
            return []
        test = arguments_of(call)[0]
        function = self._reader.function_of(test)
        results = return_expressions(function) if function else []
        if len(results) == 1:
            return split(results[0], True) + conditions_on(results[0])
        return [] if test.text == "Boolean" else [(Term(function or test, True),)]


def _rank(path: Path) -> tuple[bool, int]:
    return not path.registers, len(path.conditions)


def _method(call: Code) -> str:
    callee = callee_of(call) if call.kind == "call_expression" else call
    return callee.children[-1].text if callee is not call and callee.children else ""


def _stops(code: Code) -> bool:
    """Whether the value of `code` is only looked at, or thrown away."""
    parent = code.parent
    if parent is code or parent.kind in _ENDS or parent.field("condition") is code:
        return code.kind not in CLASSES
    if parent.kind == "member_expression":
        return parent.children[-1].text in _DATA
    if parent.kind == "assignment_expression":
        return parent.children[0] is code
    return parent.kind in ("statement_block", "unary_expression") and not parent.has("void")


def switches(objects: list[Code]) -> list[Condition]:
    """The conditions that options such as `enabled: isAdmin` state."""
    found: list[Condition] = []
    for entry in (entry for one in objects for entry in one.unwrapped().children):
        key = entry.children[0].key if entry.children else entry.text
        is_option = entry.kind in ("pair", "shorthand_property_identifier", "jsx_attribute")
        if is_option and key in _SWITCHES:
            value = entry.children[-1] if entry.children else entry
            value = (
                value.children[0] if value.kind == "jsx_expression" and value.children else value
            )
            found += split(value, _SWITCHES[key])
    return found
