"""The parts of an address: its path, and the keys of its query with their values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import partial
from urllib.parse import unquote_plus

from edge_sync.infer.calls import call_of
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.events import Event
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Env,
    Foreign,
    Member,
    Merged,
    Struct,
    Value,
    either,
    is_nothing,
    merged,
    options,
    present,
    ready,
    text_of,
)
from edge_sync.plugins.sending import NOTHING, CallSite, given_to
from edge_sync.syntax.code import Code
from edge_sync.tools.linking.senders import may_change_first

_PATH = re.compile(
    r"\0*(?:#(?=/)|\.(?=/))?(/(?:[\w\0.~@-]+/)*[\w\0.~@-]*)(?:[?#].*)?|([\w-]+\.html)(?:[?#].*)?",
    re.S,
)
_PLACEHOLDER = re.compile(r"(?<=/)\{\w++\}")  # which a generated client fills in
_COLLECTIONS = ("URLSearchParams", "FormData")
_ENTRY_PATTERN = re.compile(r"\[\s*(\w+),\s*(\w+)\s*\]")
_FILTERED = re.compile(r"\s*+\.filter\(\(\[[\w\s,]*+\]\)[^()]*+\)")
_EACH_ENTRY = re.compile(r"(?:for\s*\([^()]*\bof\s+)?(Object\.entries\([^()]*\))")

Way = Sequence[CallSite]  # the calls from the tool to the one that sends, outermost first


def as_path(text: str) -> str | None:
    """The path in a same-site address, less its query; None for any other string."""
    match = _PATH.fullmatch(_PLACEHOLDER.sub(HOLE, text))
    if not match or not (path := match[1] or f"/{match[2]}").strip("/\0"):
        return "/" if text.partition("?")[0] == "/" else None
    return path.rstrip("/")


def strings(value: Value) -> Iterator[Const]:
    """The strings that `value` can be. `new URL(path, origin)` is its path."""
    for one in options(value):
        if isinstance(one, Foreign) and (url := _made_by(one, "URL")):
            yield from strings(given_to(url))
        elif isinstance(one, Const) and isinstance(one.value, str):
            yield one


def _made_by(value: Foreign | None, *names: str) -> Foreign | None:
    """The `new URL(…)` behind `url`, `url.href` or `url.toString()`."""
    while value and not (value.name in names and value.arguments is not None):
        value = value.owner
    return value


def as_data(value: Value) -> Value:
    """What was put into `JSON.stringify`, a `URLSearchParams` or a `FormData`; else `value`."""
    return either(map(_as_data, options(present(value))))


def _as_data(value: Value) -> Value:
    if not isinstance(value, Foreign):
        return value
    if value.name == "stringify" and value.root.name == "JSON":
        return given_to(value) if is_nothing(given_to(value, 1)) else UNKNOWN
    made = _made_by(value, *_COLLECTIONS)
    if made is None:
        return value
    first = [] if is_nothing(given_to(made)) else [_first_entries(made)]
    return Merged([*first, *_added(made)], made.code)


def _first_entries(made: Foreign) -> Value:
    """Also the object in `Object.entries(object).filter(…)`, which keeps back blank values."""
    written = CallSite(made.code, made.env).written[0] if made.code and made.env else None
    match = _EACH_ENTRY.match(written.text) if written else None
    if (
        not written
        or not match
        or not made.env
        or not _FILTERED.fullmatch(written.text, match.end())
    ):
        return given_to(made)
    return either([_entries_in(written, match[1], made.env), NOTHING])


def _entries_in(code: Code, spelled: str, env: Env) -> Value:
    if any(one.string not in (None, "", "undefined") for one in code.walk()):
        return UNKNOWN
    return CallSite(next(one for one in code.walk() if one.text == spelled), env).argument(0)


def _added(made: Foreign) -> list[Value]:
    """What `set` and `append` put in later, which may not run."""
    if not made.code or not made.env:
        return [UNKNOWN]
    parts: list[Value] = []
    for event in follow_expression(made.code, made.env).events:
        path = event.path[1:] if event.path[:1] == ("searchParams",) else event.path
        call = call_of(event.code) if event.kind == "read" else None
        if call and path in (("set",), ("append",)):
            parts.append(_entry(CallSite(call, event.env)))
        elif event.kind == "write" or (not path and _may_grow(event)):
            parts.append(UNKNOWN)
    return parts


def _may_grow(event: Event) -> bool:
    return event.kind == "return" or may_change_first(event)


def _entry(call: CallSite) -> Value:
    key = text_of(call.argument(0))
    if key is None:
        return either([_copied(call), NOTHING])
    member = Member(key, call.code, partial(call.argument, 1), optional=True)
    return Struct({key: member}, True, call.code)


def _copied(call: CallSite) -> Value:
    """The object in `for (const [key, value] of Object.entries(object)) query.set(key, value)`."""
    loop = call.code.enclosing(("for_in_statement", "call_expression"))
    match = _EACH_ENTRY.match(loop.text) if loop else None
    if not loop or not match or not _copies_each(call, loop):
        return UNKNOWN
    return _entries_in(loop, match[1], call.env)


def _copies_each(call: CallSite, loop: Code) -> bool:
    """Whether it sets each key to its value, and keeps back at most those that are blank."""
    names = _ENTRY_PATTERN.search(loop.text)
    given = [code.text for code in call.written]
    if not names:
        return False
    key, value = names.groups()
    return given in ([key, value], [key, f"String({value})"], [key, f"{value}.toString()"])


def query_of(address: Const, target: Value, stated: Value) -> Value:
    """The query that `address`, one of `target`'s strings, spells, with the options' own."""
    parts = [_spelled_query(address)]
    for one in options(target):
        if isinstance(one, Foreign) and (url := _made_by(one, "URL")):
            parts += _added(url)
        elif not isinstance(one, Const) or str(one.value).strip(HOLE) == "":
            parts.append(UNKNOWN)  # as where the address is added to, or goes through a library
    if isinstance(stated, Const) and "=" in str(stated.value):  # as in `search: "?tab=new"`
        text = Const(f"?{str(stated.value).lstrip('?')}", stated.code)
        text.holes = stated.holes
        stated = _spelled_query(text)
    return merged([*parts, as_data(stated)])


def path_values(address: Const) -> Sequence[Value]:
    """What stands at each HOLE before the query."""
    return _holes(address)[: str(address.value).partition("?")[0].count(HOLE)]


def _holes(address: Const) -> Sequence[Value]:
    count = str(address.value).count(HOLE)
    return address.holes if len(address.holes) == count else [UNKNOWN] * count


def _spelled_query(address: Const) -> Value:
    text = str(address.value)
    _, mark, query = text.partition("?")
    if not mark:  # `/notes${suffix}` may hold one
        return UNKNOWN if text.endswith(HOLE) and not text.endswith(f"/{HOLE}") else NOTHING
    holes = iter(_holes(address)[len(path_values(address)) :])
    parts: list[Value] = []
    for pair in filter(None, query.partition("#")[0].split("&")):
        values = [next(holes) for _ in range(pair.count(HOLE))]
        parts += _spelled_pair(pair, values, address.code)
    return merged(parts)


def _spelled_pair(pair: str, values: list[Value], code: Code | None) -> list[Value]:
    key, _, spelled = pair.partition("=")
    if HOLE in key:
        return [as_data(values[0]) if pair == HOLE else UNKNOWN]
    value = values[0] if spelled == HOLE else Const(unquote_plus(spelled), code)
    entry = Struct({unquote_plus(key): Member(unquote_plus(key), code, ready(value))}, True, code)
    return [entry, UNKNOWN] if values and spelled != HOLE else [entry]  # a hole may bring `&more`
