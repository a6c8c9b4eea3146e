"""What a definition does, as tokens that only a change which can matter will alter."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import NamedTuple

from edge_sync.history.behaviour import spellings
from edge_sync.history.behaviour.plainer import loop_of, plainer
from edge_sync.history.behaviour.relevance import CASES, Relevance, View
from edge_sync.history.behaviour.variables import (
    CLOSE,
    LOCAL,
    OPEN,
    Words,
    count_returns,
    is_one_variable,
    joined,
    numbered,
    returns_early,
    with_choices,
    without_last_return,
)
from edge_sync.infer.bindings import imported_name
from edge_sync.infer.calls import arguments_of, callee_of, has_spread, parameter_list
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, WRAPPERS, Code
from edge_sync.syntax.compare import OUTSIDE, PARAMETER, NormalForm
from edge_sync.syntax.ownership import is_imported
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding
from edge_sync.syntax.tokens import tokens

_MAX_INLINED = 40
_MAX_DEPTH = 4  # of helpers inside one another
_GROUPS = frozenset(("statement_block", "else_clause", "program", "switch_body"))
_DECLARATIONS = frozenset(("lexical_declaration", "variable_declaration"))
_LISTS = frozenset(("object", "array", "arguments"))
_EMPTY = (b'"', b"[]", b"{}")  # as tokens
_CASTS = WRAPPERS - {"await_expression"}

# Given a name and what it leads to: whether that is read in the name's place.
Inlines = Callable[[Code, Code], bool]


def behaviour_of(
    code: Code, project: Project, view: View | None = None, inlines: Inlines | None = None
) -> Words:
    reading = _Reading(project, inlines, count(), [])
    code = spellings.without_memo(code, project)
    return numbered(_Behaviour(code, view or View(), reading).tokens)


class _Reading(NamedTuple):
    """What a definition shares with the helpers that are read into it."""

    project: Project
    inlines: Inlines | None
    numbers: Iterator[int]
    inlined: list[Code]
    around: tuple[Code, ...] = ()


class _Behaviour(NormalForm):
    def __init__(
        self, code: Code, view: View, reading: _Reading, given: Mapping[Code, Words] | None = None
    ) -> None:
        """`given` has what stands for each parameter, where the code is read in a call's place."""
        self._reading = reading._replace(around=(*reading.around, code))
        self._relevance = Relevance(code, view, reading.project)
        self._words = dict(given or {})
        self._first: list[Words] = []  # statements that run before the one being read
        self.body: list[Words] = []
        super().__init__(code)

    def _of_function(self, function: Code, body: Code) -> Words:
        self.body = self._body(body)
        named = self._bound.values()
        patterns = [shape for slot, shape in self.defaults.items() if slot not in named]
        return [*self._marks(function), *patterns, OPEN, *joined(self.body), CLOSE]

    def _of_value(self, parts: list[Code]) -> Words:
        if self._definition.kind in CASES or self._definition.kind == "program":
            return joined(self._statements(parts))
        words = super()._of_value([one for one in parts if not self._relevance.is_left_out(one)])
        return joined([*self._first, words])

    def _replacement(self, code: Code) -> Words | None:
        if code.kind in _CASTS:
            return self._read(code.children[-1 if code.kind == "type_assertion" else 0])
        if code.parent.kind in _LISTS and self._relevance.is_left_out(code):
            return []
        if code.kind == "member_expression" and (constant := self._constant(code)):
            return constant
        if code.kind == "member_expression" and code.children[0].kind == "this":
            return self._as_defined(code)
        if (parts := plainer(code, self._reading.project)) is not None:
            return [w for p in parts for w in (self._read(p) if isinstance(p, Code) else [p])]
        read = self._READERS.get(code.kind)
        return read(self, code) if read else super()._replacement(code)

    def _choice(self, code: Code) -> Words | None:
        """An empty fallback, like `?.`, only guards against a missing value."""
        if code.has("??") and b"".join(tokens(code.children[-1])) in _EMPTY:
            return self._read(code.children[0])
        taken = self._relevance.decided(code)
        return self._read(taken[0]) if taken else self._text(code)

    def _text(self, code: Code) -> Words | None:
        """A template and a sum of strings read alike."""
        parts = spellings.parts_of_text(code)
        if parts is None:
            return None
        words: Words = []
        for part in parts:
            if not isinstance(part, bytes):
                words += [b"${", *self._read(part), b"}"]
            else:
                words.append((words.pop() if words and words[-1] != b"}" else b'"') + part)
        return words if len(words) == 1 else [b"`", *words, b"`"]

    def _object(self, literal: Code) -> Words | None:
        """The order of its keys is nothing, unless one may overwrite or affect another."""
        is_spread = literal.child("spread_element") is not None
        if is_spread or not self._relevance.harmless.is_harmless(literal):
            return None
        entries = sorted(literal.children, key=definitions.symbol)
        return [b"{", *(word for entry in entries for word in self._read(entry)), b"}"]

    def _loop(self, code: Code) -> Words | None:
        if (loop := loop_of(code)) is None:
            return None
        return [b"for", *self._read(loop[0]), b"of", *self._read(loop[1]), *self._block(loop[2])]

    def _constant(self, code: Code) -> Words | None:
        value = self._relevance.constants.value(code) if self._relevance.constants else None
        return [value] if isinstance(value, bytes) else None

    def _name(self, code: Code) -> Words:
        name = binding(code)
        if name in self._words:
            return self._words[name]
        if name is None or not self._definition.contains(name) or is_imported(name):
            return self._outside(code)
        if constant := self._constant(code):
            return constant
        if name in self._bound:
            position, key = slot = self._bound[name]
            return [PARAMETER + b"%d.%s=%s" % (position, key.encode(), self.defaults[slot])]
        return self._words.setdefault(name, self._new_local())

    def _new_local(self) -> Words:
        return [LOCAL + b"%d" % next(self._reading.numbers)]

    def _outside(self, name: Code) -> Words:
        declared = binding(name) or name
        if place := spellings.place_of_parameter(declared):
            return [OUTSIDE + b"%d.%d" % place]
        return self._as_defined(name) or [OUTSIDE + imported_name(declared).raw]

    def _as_defined(self, name: Code) -> Words | None:
        helper = self._helper(name)
        if helper is None:
            return None
        self._reading.inlined.append(helper)
        mark = [b"variable"] if spellings.may_be_assigned(helper) else []
        return mark + _Behaviour(helper, View(), self._reading).tokens

    def _helper(self, name: Code) -> Code | None:
        """What a name leads to, if that is to be read in its place."""
        project, inlines, _, inlined, around = self._reading
        if inlines is None or len(inlined) > _MAX_INLINED or len(around) > _MAX_DEPTH:
            return None
        target = resolve(name, root_env(project)).code
        if target is None or target in around or not definitions.name_of(target):
            return None
        return target if inlines(name, target) else None

    def _method(self, method: Code) -> Words | None:
        """One that is read where its class calls it is not read again."""
        name, inlines = definitions.name_of(method), self._reading.inlines
        if name and inlines and inlines(name, method) and spellings.is_called_by_its_class(method):
            return []
        return self._function(method)

    def _call(self, call: Code) -> Words | None:
        """What a helper returns. Its other statements go before the one that calls it."""
        if spellings.makes_an_id(call, self._reading.project):
            return [b"<id>"]
        if remembered := spellings.memoised(call, self._reading.project):
            return self._read(remembered)
        body = self._inlined(call, lambda body: not returns_early(body))
        if body is None:
            return self._loop(call)
        if count_returns(body) == 0:
            self._first += body
            return []
        self._first += body[:-1]
        return body[-1][1:]

    def _inlined(self, call: Code, fits: Callable[[list[Words]], bool]) -> list[Words] | None:
        """A helper's statements, with the call's arguments for its parameters."""
        helper = self._helper(callee_of(call)) if call.kind == "call_expression" else None
        names = spellings.plain_parameters(helper) if helper else None
        if not helper or names is None or len(names) != len(arguments_of(call)) or has_spread(call):
            return None
        self._reading.inlined.append(helper)
        view = self._relevance.view_of(call)
        if not fits(_Behaviour(helper, view, self._reading).body):
            return None
        given = dict(zip(names, map(self._argument, arguments_of(call)), strict=True))
        return _Behaviour(helper, view, self._reading, given).body

    def _argument(self, code: Code) -> Words:
        words = self._read(code)
        if self._relevance.harmless.is_harmless(code):
            return words
        local = self._new_local()
        self._first.append([b"const", *local, b"=", *words])
        return local

    def _function(self, function: Code) -> Words | None:
        body = function.field("body")
        if body is None:
            return None
        parts = [function.field("name") if function.kind != "function_expression" else None]
        for parameter in parameter_list(function):
            parts += [parameter.field("pattern") or parameter, parameter.field("value")]
        header = [word for part in filter(None, parts) for word in self._read(part)]
        # Its `return` does not leave the function around it.
        words = [b"gives" if word == b"return" else word for word in joined(self._body(body))]
        return [*self._marks(function), b"=>", *header, OPEN, *words, CLOSE]

    def _body(self, body: Code) -> list[Words]:
        if body.kind == "statement_block":
            return without_last_return(self._statements([body]))
        if self._relevance.harmless.is_log(body):
            return []
        outer, self._first = self._first, []
        last = self._return(body)
        found, self._first = [*self._first, *last], outer
        return without_last_return(found)

    def _return(self, value: Code) -> list[Words]:
        whole = self._inlined(value.unwrapped(), returns_early)
        if whole is None:
            return [[b"return", *self._read(value)]]
        return whole if whole[-1][0] == b"return" else [*whole, [b"return"]]

    def _block(self, code: Code | None) -> Words:
        return [OPEN, *joined(self._statements([code] if code else [])), CLOSE]

    def _if(self, code: Code) -> Words:
        test, then, otherwise = spellings.branches_of(code)
        return [b"if", *self._read(test), *self._block(then), *self._block(otherwise)]

    def _template(self, template: Code) -> Words | None:
        """Of styled markup, only what is put into it. As in JSX, the rest is how the page looks."""
        if b"</" not in template.raw or b" class=" not in template.raw:
            return self._text(template)
        inserted = (one for one in template.children if one.kind == "template_substitution")
        return [b"<>", *(word for one in inserted for word in self._read(one))]

    def _case(self, case: Code) -> Words:
        return [b"case", OPEN, *joined(self._statements(case.children)), CLOSE]

    def _catch(self, clause: Code) -> Words:
        """Its variable needs no token, since each use has one."""
        return [b"catch", *self._block(clause.field("body"))]

    def _statements(self, codes: list[Code]) -> list[Words]:
        outer, found = self._first, []
        for code in codes:
            self._first = []
            own = [] if self._relevance.is_left_out(code) else self._statement(code)
            found += [*self._first, *own]
        self._first = outer
        return with_choices(found)

    def _statement(self, code: Code) -> list[Words]:
        if (taken := self._relevance.decided(code)) is not None:
            return self._statements(taken)
        if code.kind in _GROUPS or code.kind in _DECLARATIONS:
            return self._statements(code.children)
        if body := self._only_protected(code):
            return self._statements([body])
        if code.kind == "variable_declarator":
            return self._declaration(code)
        if code.kind == "return_statement" and code.children:
            return self._return(code.children[0])
        if code.kind == "if_statement" and self._relevance.always_leaves(code.children[1]):
            leaves = [b"if", *self._read(code.children[0]), *self._block(code.children[1])]
            return [[*leaves, OPEN, CLOSE], *self._statements(code.children[2:])]
        words = self._read(code)
        return [] if words in ([], [b"await"]) else [words]

    def _only_protected(self, code: Code) -> Code | None:
        """The body of a statement that adds nothing to what that does."""
        if code.kind == "try_statement" and all(map(self._adds_nothing, code.children[1:])):
            return code.children[0]
        return code.children[1] if spellings.guards_a_missing_value(code) else None

    def _adds_nothing(self, clause: Code) -> bool:
        """A `catch` that only throws again, or a `finally` in which nothing matters."""
        left = [s for s in clause.children[-1].children if not self._relevance.is_left_out(s)]
        if clause.kind == "finally_clause":
            return not left
        caught = clause.field("parameter")
        return caught is not None and [tokens(one) for one in left] == [[b"throw", caught.raw]]

    def _declaration(self, declarator: Code) -> list[Words]:
        name, value = declarator.children[0], declarator.field("value")
        if name.is_name and self._constant(name):
            return []
        words = self._read(value) if value else []
        if members := spellings.members_taken(declarator):
            owner = words if value and value.is_name else self._new_local()
            self._words |= {one: [*owner, b".", OUTSIDE + key] for one, key in members.items()}
            return [] if owner is words else [[b"const", *owner, b"=", *words]]
        is_call = value is not None and value.unwrapped().kind == "call_expression"
        if is_call and name.is_name and is_one_variable(words):
            self._words[name] = words[-1:]  # the helper's variable, under another name
            return []
        return [[b"const", *self._read(name), b"=", *words]]

    _READERS: Mapping[str, Callable[[_Behaviour, Code], Words | None]] = {
        **dict.fromkeys(FUNCTIONS, _function),
        **dict.fromkeys(CASES, _case),
        **dict.fromkeys(("statement_block", "switch_body"), _block),
        **dict.fromkeys(("ternary_expression", "binary_expression"), _choice),
        "method_definition": _method,
        "object": _object,
        "for_in_statement": _loop,
        "call_expression": _call,
        "catch_clause": _catch,
        "if_statement": _if,
        "template_string": _template,
        **dict.fromkeys(
            ("string_fragment", "regex_pattern"),
            lambda _, text: [b'"' + text.raw.replace(b"\r", b"")],
        ),
    }
