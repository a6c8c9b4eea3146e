"""The parts of an address: its path, and the keys of its query with their values."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from edge_sync.infer.calls import call_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Const,
    Env,
    Foreign,
    Member,
    Struct,
    Value,
    either,
    is_nothing,
    options,
    present,
    ready,
    text_of,
)
from edge_sync.plugins.sending import NOTHING, CallSite, given_to
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import references

_PATH = re.compile(
    r"\0*(?:#(?=/)|\.(?=/))?(/(?:[\w\0.~@-]+/)*[\w\0.~@-]*)(?:[?#].*)?|([\w-]+\.html)(?:[?#].*)?",
    re.S,
)
_COLLECTIONS = ("URLSearchParams", "FormData")
_MAX_NESTING = 6

Way = Sequence[CallSite]  # the calls from the tool to the one that sends, outermost first


def as_path(text: str) -> str | None:
    """The path in a same-site address, less its query; None for any other string."""
    match = _PATH.fullmatch(text)
    if not match or not (path := match[1] or f"/{match[2]}").strip("/\0"):
        return "/" if text == "/" else None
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


def as_data(value: Value, way: Way) -> Value:
    """What was put into `JSON.stringify`, a `URLSearchParams` or a `FormData`; else `value`."""
    return either(_as_data(one, way) for one in options(present(value)))


def _as_data(value: Value, way: Way) -> Value:
    if not isinstance(value, Foreign):
        return value
    if value.name == "stringify" and value.root.name == "JSON":
        return given_to(value)
    made = _made_by(value, *_COLLECTIONS)
    if made is None:
        return value
    return _merged([given_to(made), _added(made, way)])


def _added(made: Foreign, way: Way) -> Value:
    """What `set` and `append` put in later. They may not run, and other code may add more."""
    holder = made.code.wrapped().parent if made.code else None
    name = holder.field("name") if holder and holder.kind == "variable_declarator" else None
    if name is None:
        return NOTHING
    members = {}
    for call in filter(None, map(_adding_call, references(name))):
        site = CallSite(call, _env_at(call, way))
        if key := text_of(site.argument(0)):
            members[key] = Member(key, call, ready(site.argument(1)), optional=True)
    return Struct(members, False, made.code)


def _adding_call(variable: Code) -> Code | None:
    access = variable.parent
    if access.children[-1].text == "searchParams":
        access = access.parent
    method = access.children[-1]
    return call_of(method) if method.text in ("set", "append") else None


def _merged(parts: list[Value]) -> Value:
    parts = [part for part in map(present, parts) if not is_nothing(part)]
    if len(parts) < 2:
        return parts[0] if parts else NOTHING
    members: dict[str, Member] = {}
    closed = True
    for part in parts:
        closed = closed and isinstance(part, Struct) and part.closed
        if isinstance(part, Struct):
            members |= part.members
    return Struct(members, closed, parts[0].code)


def query_of(address: Const, target: Value, stated: Value, way: Way) -> Value:
    """The query that `address`, one of `target`'s strings, spells, with the options' own."""
    urls = [_made_by(one, "URL") for one in options(target) if isinstance(one, Foreign)]
    added = [_added(url, way) for url in urls if url]
    return _merged([_spelled_query(address, way), *added, as_data(stated, way)])


def _spelled_query(address: Const, way: Way) -> Value:
    text = str(address.value)
    holes = iter(_computed_parts(address, way, 0))
    before, mark, query = text.partition("?")
    if not mark:  # `/notes${suffix}` may hold one
        return UNKNOWN if text.endswith(HOLE) and not text.endswith(f"/{HOLE}") else NOTHING
    for _ in range(before.count(HOLE)):
        next(holes, None)
    parts: list[Value] = []
    for pair in filter(None, query.partition("#")[0].split("&")):
        values = [next(holes, UNKNOWN) for _ in range(pair.count(HOLE))]
        key, _, spelled = pair.partition("=")
        if HOLE in key:
            parts.append(as_data(values[0], way) if pair == HOLE else UNKNOWN)
        else:
            value = values[0] if spelled == HOLE else Const(spelled, address.code)
            parts.append(Struct({key: Member(key, address.code, ready(value))}, True, address.code))
    return _merged(parts)


def _computed_parts(text: Const, way: Way, depth: int) -> list[Value]:
    """What stands at each HOLE of a string that was put together."""
    code, count = text.code, str(text.value).count(HOLE)
    found: list[Value] = []
    if code and count and depth < _MAX_NESTING:
        for operand in _operands(code):
            value = evaluate(operand, _env_at(code, way))
            found += _computed_parts(value, way, depth + 1) if isinstance(value, Const) else [value]
    return found if len(found) == count else [UNKNOWN] * count


def _operands(code: Code) -> list[Code]:
    if code.kind == "template_string":
        parts = [part for part in code.children if part.kind == "template_substitution"]
        return [part.children[0] for part in parts if part.children]
    return [code.children[0], code.children[-1]] if code.kind == "binary_expression" else []


def _env_at(code: Code, way: Way) -> Env:
    """The arguments that were in force where `code` stands."""
    for site in reversed(way):
        if (site.code.enclosing(FUNCTIONS) or site.code).contains(code):
            return site.env
    return way[0].env
