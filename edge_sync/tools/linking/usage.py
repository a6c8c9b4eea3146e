"""How code calls a function, and the literal lists that an enum can mirror."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from edge_sync.frozen import Frozen
from edge_sync.infer.calls import arguments_of, call_of, callee_of
from edge_sync.infer.values import HOLE
from edge_sync.routing import patterns
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.compare import counterparts, same_place
from edge_sync.syntax.definitions import body_of, has_markup, name_of, named
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.ownership import is_imported
from edge_sync.syntax.scopes import binding
from edge_sync.syntax.signatures import parameters_of
from edge_sync.syntax.tokens import fingerprint, markup
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.handlers import sending_call
from edge_sync.tools.linking.messages import Message

_LONGEST_CALL = 2000
_LEAD = 60  # bytes before a path, where its call's type arguments stand
_CALLED_IN_MARKUP = re.compile(rb"""(?<![\w$])[\w$]+(?=\()|(?:@|on:?)[\w.]{1,80}+=["{][\w$.]+""")
_BRACKET = re.compile(rb"[()]")
_CALLEE = re.compile(rb"(?:[\s({](?=[\w$]++\()|<(?=[A-Z]))([\w$]++)")  # or a component
_TESTS = re.compile(rb"i(?<!\wi)f ?\(|&&|\|\|| \? |disabled=|onfirm|AlertDialog")
_ENDS_KEY = re.compile(rb"\s*+[:(,}<]")
_LISTS = frozenset(("array", "union_type", "enum_body", "object"))


def calls_named(module: Module, name: str) -> list[Code]:
    return [call for code in module.names(name) if (call := call_of(code))]


class Shape(Frozen):
    """What a call passes, less the values."""

    arity: int
    keys: frozenset[str]
    generics: bytes | None


def call_shape(call: Code) -> Shape:
    arguments = arguments_of(call)
    inside = (
        code
        for argument in arguments
        if argument.kind not in FUNCTIONS
        for code in argument.walk(skip=FUNCTIONS)
    )
    keys = {name.key for code in inside if code.parent.kind == "object" and (name := name_of(code))}
    generics = call.field("type_arguments")
    return Shape(len(arguments), frozenset(keys), fingerprint(generics) if generics else None)


def called_names(code: Code) -> set[str]:
    callees = (callee_of(call).unwrapped() for call in code.walk() if call.kind in CALLS)
    names = (code.children[-1] if code.kind == "member_expression" else code for code in callees)
    return {name.text for name in names if name.is_name}


def steps_beside(call: Code) -> dict[str, Code]:
    """The imported functions that the handler around `call` awaits or runs for their effect."""
    handler = call.enclosing(FUNCTIONS)
    if handler is None or has_markup(handler):
        return {}
    found = {}
    for other in handler.walk(skip=FUNCTIONS):
        if other.kind == "call_expression" and other.parent.kind in (
            "await_expression",
            "expression_statement",
        ):
            callee = callee_of(other)
            name = binding(callee) if callee.kind == "identifier" else None
            if name and is_imported(name):
                found[callee.text] = callee
    return found


def literal_lists(module: Module, value: str) -> Iterator[tuple[Code, list[str]]]:
    """The unions, arrays, enums and tables in `module` that list `value`."""
    for offset in module.offsets(value):
        holder = module.at(offset).enclosing(_LISTS)
        while holder and holder.kind == holder.parent.kind == "union_type":
            holder = holder.parent
        if holder and value in (values := listed_values(holder)):
            yield holder, values


def may_list(data: bytes, value: str) -> bool:
    """By the bytes alone: `value` stands as a string of its own or as a key."""
    size = len(value.encode(errors="replace"))
    for offset in whole_offsets(data, value):
        before = data[max(offset - 80, 0) : offset]
        is_string = before.endswith((b"'", b'"')) and data.startswith(before[-1:], offset + size)
        if is_string or (_ENDS_KEY.match(data, offset + size) and not before.endswith(b".")):
            return True
    return False


def listed_values(holder: Code) -> list[str]:
    """Nothing, unless every entry is written out."""
    if holder.kind == "object":
        entries = [name_of(entry) for entry in holder.children]
    else:
        entries = list(_strings_listed(holder))
    return [code.key for code in entries if code] if all(entries) else []


def _strings_listed(holder: Code) -> Iterator[Code | None]:
    """None for an entry that is no string."""
    wrappers = ("union_type", "literal_type", "enum_assignment")
    for code in holder.walk(skip=_Except(wrappers)):
        if code is not holder and code.kind not in wrappers and name_of(code.parent) is not code:
            yield code if code.kind == "string" else None


class _Except(tuple[str, ...]):
    def __contains__(self, kind: object) -> bool:
        return not super().__contains__(kind)


def same_list(holder: Code, module: Module) -> Code | None:
    """The list that stands where `holder` did, in another version of its file."""
    owner = named(holder)
    place = [code for code in owner.walk() if code.kind == holder.kind].index(holder)
    for other in counterparts(owner, module) if name_of(owner) and not body_of(owner) else ():
        if same_place(other, owner):
            return next(
                islice((c for c in other.walk() if c.kind == holder.kind), place, None), None
            )
    return None


def calls_sending(module: Module, message: Message) -> list[Code]:
    """The calls that are given the message's path or action type."""
    is_path = message.kind == "request"
    found: list[Code] = []
    for word in patterns.words(message.text)[-1:] if is_path else [message.text]:
        for offset in filter(module.is_script, module.offsets(word)):
            code = module.at(offset)
            if code.kind == "string_fragment" and _spells(code.parent, message):
                found += filter(None, [sending_call(code)])
    return found


def _spells(string: Code, message: Message) -> bool:
    text = re.sub(r"\$\{[^}]*\}?", HOLE, string.text[1:-1])
    if message.kind != "request":
        return text == message.text
    path = as_path(text)
    return path == message.text or bool(path and message.base and message.text.endswith(path))


def takes_name(module: Module, name: str) -> bool:
    """Whether `module` could be using another file's `name`, and not one of its own."""
    is_lazy = any(one.statement.kind in CALLS for one in module.imports)
    if any(is_lazy or _comes_from_elsewhere(one) for one in module.names(name)):
        return True
    return module.has_in_markup(name)


def _comes_from_elsewhere(name: Code) -> bool:
    if name.parent.kind in ("import_specifier", "export_specifier"):
        return True
    if name.kind == "identifier":
        declared = binding(name)
        return declared is None or is_imported(declared)
    owner = binding(name.parent.children[0]) if owner_text(name) else None
    return owner is not None and is_imported(owner)


def owner_text(name: Code) -> str:
    """`a.b` for the `c` of `a.b.c`."""
    access = name.parent
    is_key = access.kind == "member_expression" and access.children[-1] is name
    return access.children[0].text if is_key else ""


def is_in_a_row(holder: Code) -> bool:
    """Whether a list belongs to one record of a table, and so is data, not a vocabulary."""
    return holder.enclosing(("array",)) is not None


def forwards_to(definition: Code) -> str:
    """The name of the function that this one is an alias of, or merely hands its parameters to."""
    body = body_of(definition)
    if body is None:
        alias = definition.field("value")
        return alias.text if alias and alias.is_name else ""
    call = _only_call(body)
    names = [name for names in parameters_of(definition) or () for name in names]
    if call is None or [argument.text for argument in arguments_of(call)] != names:
        return ""
    return callee_of(call).text.removeprefix("this.")


def _only_call(body: Code) -> Code | None:
    if body.kind == "statement_block" and len(body.children) != 1:
        return None
    inner = [code for code in body.walk() if code.kind == "call_expression"]
    return inner[0] if len(inner) == 1 else None


def may_call_differently(name: str, old: Module, new: Module) -> bool:
    """By the bytes alone: a call of `name` changed, or what may go with it."""
    return _may_differ(name, 0, old, new)


def may_send_differently(word: str, old: Module, new: Module) -> bool:
    """The same for a call that is given `word`."""
    return _may_differ(word, 1, old, new)


def _may_differ(word: str, depth: int, old: Module, new: Module) -> bool:
    after = _call_texts(new.data, word, depth)
    if not any(after):
        return False
    if _call_texts(old.data, word, depth) != after:
        return True
    lost, gained = old.lines_unlike(new)
    if len(_TESTS.findall(gained)) > len(_TESTS.findall(lost)):
        return True
    callees = set(_CALLEE.findall(b"\n" + gained)).difference(_CALLEE.findall(b"\n" + lost))
    return bool(callees) and not callees <= old.once(_callees)


def _call_texts(data: bytes, word: str, depth: int) -> list[bytes]:
    return [_rest_of_call(data, at + len(word), depth) for at in whole_offsets(data, word)]


def _callees(module: Module) -> frozenset[bytes]:
    return frozenset(_CALLEE.findall(module.data))


def _rest_of_call(data: bytes, start: int, depth: int) -> bytes:
    if depth == 0 and data[start : start + 1] not in (b"(", b"<", b"?"):
        return b""
    for bracket in _BRACKET.finditer(data, start, start + _LONGEST_CALL):
        depth += 1 if bracket[0] == b"(" else -1
        if depth == 0:
            return data[max(start - _LEAD, 0) : bracket.end()]
    return data[start : start + _LONGEST_CALL]


def markup_calls(module: Module) -> set[bytes]:
    """The names in a template that are called, or given as a handler."""
    return set(_CALLED_IN_MARKUP.findall(markup(module)))
