"""What a condition asks, in a form that can be compared across an edit."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import reduce

import msgspec

from edge_sync.infer import bindings
from edge_sync.infer.calls import arguments_of, call_of, callee_of, return_expressions
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import Const, Function, Input, Items, Member, options, root_env
from edge_sync.syntax.code import FUNCTIONS, STRINGS, Code
from edge_sync.syntax.definitions import is_exported
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.globals import PURE, WINDOWS
from edge_sync.syntax.ownership import is_imported, is_injected
from edge_sync.syntax.scopes import assignments, binding, declaration_of, is_top_level, references
from edge_sync.tools.guards.conditions import (
    Condition,
    Term,
    conditions_on,
    either,
    is_equality,
    is_inequality,
    is_never,
    never,
    split,
)
from edge_sync.tools.index import ToolIndex

_NAMES = ("identifier", "shorthand_property_identifier", "this")
_KEYS = ("property_identifier", "private_property_identifier")
# A role or a flag, as opposed to words for a person, which may be reworded.
_CODE_WORD = re.compile(r"[a-z][\w:./-]*|[A-Z\d_]{2,}")
_ORDERS = {"<": ("<", True), ">=": ("<", False), ">": (">", True), "<=": (">", False)}
_HARMLESS = PURE | WINDOWS | {"RegExp", "Map", "URL", "NaN", "Infinity", "isFinite"}
_MAX_DEPTH = 6


class Question(msgspec.Struct):
    """One term of a condition."""

    code: Code
    truth: bool
    words: set[str] = set()  # the names, keys and values that it turns on
    sources: set[Code] = set()  # where it reads the app, the page or the user
    inputs: set[tuple[str, ...]] = set()  # what it reads of the tool's input
    is_never: bool = False

    def is_kept_by(self, other: Question) -> bool:
        if self.is_never or other.is_never:
            return other.is_never
        return self.truth == other.truth and self.words <= other.words


Inputs = dict[Code, Input]
Check = tuple[Question, ...]  # a condition, as questions of which one must come out right


class Reader:
    """Reads conditions through the variables and the helpers of the tools."""

    def __init__(self, index: ToolIndex) -> None:
        self.index, self.env = index, root_env(index.project)
        self._known: dict[Term, Question] = {}

    def checks(self, conditions: Iterable[Condition], inputs: Inputs | None = None) -> list[Check]:
        """`inputs` has the names that hold a part of the agent's input."""
        found = []
        for condition in conditions:
            for inlined in self._inlined(condition, 0):
                found.append(tuple(self._question(term, inputs or {}) for term in inlined))
        return found

    def function_of(self, code: Code) -> Code | None:
        """The function that an expression is, or names."""
        code = code.unwrapped()
        if code.kind in FUNCTIONS:
            return code
        values = options(resolve(code, self.env).load())
        bodies = (v.code for v in values if isinstance(v, Function) and v.code)
        return next((one for one in bodies if one.field("body")), None)

    def helper_of(self, code: Code) -> Code | None:
        """The same, if it is the tools' own."""
        function = self.function_of(code)
        return function if function and self.index.is_own(function) else None

    def _inlined(self, condition: Condition, depth: int) -> list[Condition]:
        """With what a helper tests put in place of its call."""
        found: list[Condition] = [()]
        for term in condition:
            parts: list[Condition] = [(term,)]
            if depth < _MAX_DEPTH and (inner := self._to_answer(term)) is not None:
                parts = [one for each in inner for one in self._inlined(each, depth + 1)]
            found = either(found, parts) if found != [()] else parts
        return found

    def _to_answer(self, term: Term) -> list[Condition] | None:
        """What must hold for a call with no arguments to give its answer."""
        call = term.code
        if call.kind != "call_expression" or arguments_of(call):
            return None
        helper = self.function_of(callee_of(call))
        if not helper or not self._is_with_tools(helper):
            return None
        ways = [conditions_on(one) + split(one, term.truth) for one in return_expressions(helper)]
        possible = [way for way in ways if not any(map(is_never, way))]
        if not ways:
            return None
        return reduce(either, possible) if possible else [never(call)]

    def _is_with_tools(self, helper: Code) -> bool:
        return helper.file in self.index.layout.files or self.index.is_own(helper)

    def _question(self, term: Term, inputs: Inputs) -> Question:
        if not inputs and term in self._known:
            return self._known[term]
        question = Question(term.code, term.truth != is_inequality(term.code))
        for mark, (word, truth) in _ORDERS.items():
            if term.code.kind == "binary_expression" and term.code.has(mark):
                question = Question(term.code, term.truth == truth, {word})
        question.is_never = term.constant is False
        if not question.is_never:
            _Reading(self, question, inputs).read(term.code, 0)
        if not inputs:  # many tools share a registrar's conditions
            self._known[term] = question
        return question


class _Reading:
    def __init__(self, reader: Reader, question: Question, inputs: Inputs) -> None:
        self._reader, self._question, self._inputs = reader, question, inputs
        self._seen: set[Code] = set()

    def read(self, piece: Code, depth: int) -> None:
        if piece in self._seen or depth > _MAX_DEPTH:
            return
        self._seen.add(piece)
        for code in piece.walk(skip=(*STRINGS, "type_annotation", "type_arguments")):
            if code.kind in _NAMES and not _is_wording(code, piece):
                self._name(code, depth)
            elif _is_word(code) and not _is_wording(code, piece):
                self._question.words.add(code.key)

    def _name(self, code: Code, depth: int) -> None:
        if code in self._inputs:
            self._question.inputs.add(self._inputs[code].path)
            return
        name = binding(code)
        if name is None:
            if code.text not in _HARMLESS:
                self._asks(code, code.text)
            elif code.text in WINDOWS:
                self._question.sources.add(code)
        elif call_of(code) and (helper := self._reader.helper_of(code)):
            self.read(helper, depth + 1)
        elif is_imported(name):
            self._import(code, name, depth)
        elif name is not code:
            self._variable(code, name, depth)

    def _import(self, code: Code, name: Code, depth: int) -> None:
        member = bindings.declared([name], self._reader.env)
        if member.code and self._reader.index.is_own(member.code):
            self.read(member.code.field("value") or member.code, depth + 1)
            return
        key = imported_as(name)
        word = code.text if key in ("default", "*") else key
        value = member.load()
        is_table = isinstance(value, Items) and word.isupper()
        if is_table or (isinstance(value, Const) and not isinstance(value.value, bool)):
            self._question.words.add(word)  # a limit or a list of choices
        else:
            self._asks(code, word)

    def _variable(self, code: Code, name: Code, depth: int) -> None:
        if is_injected(name) and _is_handed_values(declaration_of(name), self._seen):
            return
        self._question.words |= _pattern_key(name)
        values = _values_of(name, code)
        if not values:
            self._asks(code, code.text)
        for value in values:
            self.read(value, depth + 1)

    def _asks(self, code: Code, word: str) -> None:
        self._question.words.add(word)
        self._question.sources.add(code)


def _is_handed_values(parameter: Code, read: set[Code]) -> bool:
    """Whether its values come from code that is read anyway: a helper's call, or a list."""
    function = parameter if parameter.kind in FUNCTIONS else parameter.enclosing(FUNCTIONS)
    if function is None:
        return False
    call = function.parent.parent
    is_item = function.parent.kind == "arguments" and callee_of(call).raw.endswith(b".filter")
    return is_item or any(piece.contains(function) for piece in read)


def _is_word(code: Code) -> bool:
    """A key, a number, or a string that is for the code and not for a person."""
    if code.kind in _KEYS:
        return code.parent.kind == "member_expression"
    if code.string is None:
        return code.kind == "number"
    return bool(_CODE_WORD.fullmatch(code.string)) or is_equality(code.parent)


def _pattern_key(name: Code) -> set[str]:
    """Which part of a value a name takes."""
    if name.parent.kind in ("object_pattern", "array_pattern"):
        return {name.text}
    if name.parent.kind in ("pair_pattern", "object_assignment_pattern"):
        return {name.parent.children[0].key}
    return set()


def _is_shared_object(name: Code, value: Code | None) -> bool:
    """An object that the file exports or writes to, such as a session."""
    if value is None or value.kind != "object" or not is_top_level(name):
        return False
    is_written = any(use.parent.parent.field("left") is use.parent for use in references(name))
    return is_written or is_exported(name.parent)


def _values_of(name: Code, use: Code) -> list[Code]:
    """What a variable is given; nothing for one that is state, which other code sets."""
    declaration, writes = declaration_of(name), assignments(name)
    first = declaration.field("value") or declaration.field("right")
    is_set_elsewhere = writes and name.enclosing(FUNCTIONS) is not use.enclosing(FUNCTIONS)
    if is_injected(name) or is_set_elsewhere or _is_shared_object(name, first):
        return []
    return [*filter(None, [first]), *(write.children[-1] for write in writes)]


def _is_wording(code: Code, within: Code) -> bool:
    """Whether `code` only goes into a text, such as the one that a dialog shows."""
    for around in code.ancestors():
        if not within.contains(around) or around.kind in FUNCTIONS:
            return False
        if around.kind == "binary_expression" and around.has("+") and around.child(*STRINGS):
            return True
    return False


def members(question: Question, reader: Reader) -> list[Member]:
    """What its sources stand for: `auth`, and `auth.isAdmin`."""
    found = []
    for code in question.sources:
        found.append(resolve(code, reader.env))
        while code.parent.kind == "member_expression" and code.parent.children[0] is code:
            code = code.parent
            found.append(resolve(code, reader.env))
    return found


def shown(check: Check) -> str:
    """The condition, short enough for one line."""
    text = " ".join(check[0].code.text.split())
    return f"`{text[:57]}…`" if len(text) > 60 else f"`{text}`"
