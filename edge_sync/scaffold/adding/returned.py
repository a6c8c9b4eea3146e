"""What a function gives back, as far as a tool that passes it on must know."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from edge_sync.infer import calls, types
from edge_sync.infer.values import (
    Const,
    Foreign,
    Function,
    Items,
    Lazy,
    Primitive,
    Struct,
    Value,
    options,
)
from edge_sync.plugins.calling import Call
from edge_sync.scaffold.adding.limits import is_credential
from edge_sync.syntax.code import CALLS, Code

_BEYOND_JSON = ("Map", "ReadonlyMap", "Set", "ReadonlySet", "bigint")
_OPEN_TYPES = ("any", "unknown", "object")
_DEPTH, _MAX_PARTS = 4, 2000  # a wide type that refers to itself has millions


@dataclass(frozen=True)
class Returned:
    exists: bool
    may_be_async: bool
    may_send: bool  # whether it may make a request, and so fail with that request's error
    outgrows_json: bool  # whether it holds a Map, a Set or a bigint
    may_be_response: bool  # whether it may be the platform's Response, whose body has to be read
    may_hold_response: bool  # whether a response of any library, headers or a token may be in it


_DATA = Returned(True, True, True, False, False, False)
_NOTHING = Returned(False, False, False, False, False, False)


def returned_by_call(call: Call, own: Function | None) -> Returned:
    """`own` is the operation's function as it is written, which a type may hide from the call."""
    if call.gives_nothing:
        return _NOTHING
    if call.reads is not None:
        parts = list(islice(_parts(call.reads, _DEPTH), _MAX_PARTS))
        may_hide = not all(map(_is_data, parts)) or any(map(_has_a_credential, parts))
        return Returned(True, False, False, any(map(_outgrows_json, parts)), False, may_hide)
    function = call.result_of or own or call.function
    if call.gives_data:
        given = islice(_parts(_result_of(function), _DEPTH), _MAX_PARTS)
        return replace(
            _DATA, may_hold_response=_is_unread(call) or any(map(_has_a_credential, given))
        )
    found = _returned_by(function, function.code)
    return replace(found, may_be_async=True, may_send=True) if call.is_dispatched else found


def _is_unread(call: Call) -> bool:
    """A page's data holds what its layouts load, such as the session. A document may ask for it."""
    is_a_pages = call.posts_to is not None and call.posts_to.method == "get"
    return is_a_pages or bool(call.declared and call.declared.document)


def _result_of(function: Function) -> Value:
    written = function.code.field("return_type") if function.code else None
    return types.read_type(written, function.env) if written else calls.returned(function, [])


def _has_a_credential(value: Value | None) -> bool:
    return isinstance(value, Struct) and any(map(is_credential, value.members))


def _returned_by(function: Function, code: Code | None) -> Returned:
    written = function.code.field("return_type") if function.code else None
    value = _result_of(function)
    parts = list(islice(_parts(value, _DEPTH), _MAX_PARTS))
    is_data = all(map(_is_data, options(types.awaited(value))))
    exists, may_be_async = _promises(code)
    may_be_async |= exists and not is_data  # a library's own type may be one to await
    may_send = may_be_async and _makes_calls(code)
    # A declared type does not clear a request: a response fits `{ data: T }`, and `any` fits all.
    is_read = len(parts) < _MAX_PARTS and all(map(_is_data, parts))
    may_hide = may_send and written is not None
    return Returned(
        exists,
        may_be_async,
        may_send,
        outgrows_json=any(map(_outgrows_json, parts)),
        may_be_response=may_send and not is_data,
        may_hold_response=not is_read or may_hide or any(map(_has_a_credential, parts)),
    )


def _promises(function: Code | None) -> tuple[bool, bool]:
    """Whether it gives anything back, and whether that may have to be awaited."""
    if function is None:
        return True, True
    if written := function.field("return_type"):
        text = "".join(written.text.lstrip(":").split())
        is_promise = function.has("async") or "Promise" in text
        return text not in ("void", "Promise<void>"), is_promise
    returns = bool(calls.return_expressions(function)) or function.field("body") is None
    return returns, returns or function.has("async")


def _makes_calls(function: Code | None) -> bool:
    body = function.field("body") if function else None
    if body is None:
        return True
    return any(code.kind in CALLS or code.kind == "await_expression" for code in body.walk())


def _parts(value: Value, depth: int) -> Iterator[Value | None]:
    """The value and all that is in it, with None for what lies too deep to be read."""
    for one in options(types.awaited(value)):
        yield one
        for load in filter(None, _inside(one)):
            yield from _parts(load(), depth - 1) if depth else [None]


def _inside(value: Value) -> list[Lazy | None]:
    if isinstance(value, Items):
        return [*value.known, value.rest]
    if isinstance(value, Struct):
        return [*(member.load for member in value.members.values()), value.rest]
    return list(value.types) if isinstance(value, Foreign) else []


def _outgrows_json(value: Value | None) -> bool:
    return isinstance(value, Foreign | Primitive) and value.name in _BEYOND_JSON


def _is_data(value: Value | None) -> bool:
    """Whether the value itself, apart from what is in it, is known to be no response."""
    if isinstance(value, Struct):
        return value.closed and not any(name.lower().endswith("headers") for name in value.members)
    if isinstance(value, Primitive):
        return value.name not in _OPEN_TYPES
    if isinstance(value, Foreign):
        return not value.package and value.name in ("Date", *_BEYOND_JSON)
    return isinstance(value, Const | Items)
