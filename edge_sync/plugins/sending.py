"""The `sends` hook: what a call sends to the rest of the app, and readers for plug-ins."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from edge_sync.frozen import Frozen
from edge_sync.infer.calls import arguments_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.changes import assigned_members, may_change
from edge_sync.infer.values import (
    HOLE,
    LEFT_OUT,
    UNKNOWN,
    Const,
    Env,
    Foreign,
    Input,
    Items,
    Lazy,
    Missing,
    Primitive,
    Struct,
    Unknown,
    Value,
    either,
    is_nothing,
    merged,
    options,
    present,
    text_of,
)
from edge_sync.syntax.code import CALLS, Code
from edge_sync.syntax.definitions import is_type

Kind = Literal[
    "page", "route name", "request", "action", "event", "selector", "storage key", "file", "value"
]

NOTHING = Primitive("undefined")
METHODS = ("get", "post", "put", "patch", "delete", "head", "options")
_PATH_KEYS = ("to", "path", "pathname", "url", "href")


def nothing() -> Value:
    return NOTHING


class Send(Frozen):
    """`query` and `body` give `undefined` where none is sent, and are unknown if we cannot tell."""

    kind: Kind
    target: Value  # the address, the action's type, the event's name, the selector or the key
    methods: tuple[str, ...] = ()  # each that it may use; for an event, "send" or "listen"
    base: Value = NOTHING  # what the client puts before the address
    query: Lazy = nothing  # besides what the address spells
    body: Lazy = nothing  # or an action's payload
    reply: tuple[str, ...] | None = None  # from the awaited result to the data: ("json()",)
    opened: tuple[str, ...] = ()  # the part of the data that the client gives in its place
    awaiters: tuple[str, ...] = ()  # the functions that are given the result, and give the data


class CallSite(Frozen):
    """A call, or an assignment as a call with one argument."""

    code: Code
    env: Env
    steps: Sequence[Foreign] = ()  # from the export to the callee, with what each was given

    @property
    def written(self) -> list[Code]:
        return arguments_of(self.code) if self.code.kind in CALLS else self.code.children[-1:]

    def is_on(self, *clients: str) -> bool:
        """Whether only these names lead to the callee, and no reply, as in `get().headers.get`."""
        return all(step.name in ("", "default", *clients) for step in self.steps[:-1])

    def argument(self, index: int) -> Value:
        written = self.written
        if any(code.kind == "spread_element" for code in written[: index + 1]):
            return UNKNOWN
        return evaluate(written[index], self.env) if index < len(written) else NOTHING

    def address(self, index: int) -> Value:
        """An argument, or the path inside one such as `localePath("/cart")`."""
        value = self.argument(index)
        if is_nothing(value) or isinstance(value, Const | Input | Struct):
            return value
        inner = self.written[min(index, len(self.written) - 1)].unwrapped()
        if inner.kind != "call_expression" or not arguments_of(inner):
            return value
        return either([value, CallSite(inner, self.env).address(0)])


Sender = Callable[[CallSite], Iterator[Send]]


def given_to(step: Foreign, index: int = 0) -> Value:
    """An argument of an earlier call, such as the options of `create`."""
    loads = step.arguments or ()
    return loads[index]() if index < len(loads) else NOTHING


def option(settings: Value, *keys: str) -> Value:
    """The first of `keys` in an object of options. `undefined` only if it certainly has none."""
    return either(_option(one, keys) for one in options(present(settings)))


def _option(settings: Value, keys: tuple[str, ...]) -> Value:
    if is_nothing(settings):
        return NOTHING
    if not isinstance(settings, Struct):
        return UNKNOWN
    first, later = _as_made(settings, keys), _assigned_later(settings, keys)
    if not later:
        return first
    # `init.body = …` most often depends on whether there is a body, and a method may be either.
    return either(later if is_nothing(first) and "method" not in keys else [first, *later])


def _as_made(settings: Struct, keys: tuple[str, ...]) -> Value:
    for key in keys:
        if (member := settings.members.get(key)) and member.load is not LEFT_OUT:
            is_only_declared = member.optional and member.code and is_type(member.code)
            return UNKNOWN if is_only_declared else _stated(member.load())
    return NOTHING if _is_all_spelled(settings) else UNKNOWN


def _is_all_spelled(settings: Struct) -> bool:
    literal = _in_a_variable(settings)  # whose type may allow more
    spelled = evaluate(literal, settings.env) if literal and settings.env else settings
    events = follow_expression(literal, settings.env).events if literal and settings.env else []
    is_changed = any(not event.path and may_change(event) for event in events)
    return isinstance(spelled, Struct) and spelled.closed and not is_changed


def _in_a_variable(settings: Struct) -> Code | None:
    code = settings.code
    return code if code and code.wrapped().parent.kind == "variable_declarator" else None


def _assigned_later(settings: Struct, keys: tuple[str, ...]) -> list[Value]:
    literal = _in_a_variable(settings)
    if not settings.env or not literal:
        return []
    writes = assigned_members(follow_expression(literal, settings.env))
    return [one.load() for one in writes if one.name in keys]


def _stated(value: Value) -> Value:
    """Less the members that were asked of an object which certainly lacks them."""
    kept = [one for one in options(value) if not (isinstance(one, Missing) and one.certain)]
    return present(either(kept)) if kept else NOTHING


def setting(layers: Sequence[Value], *keys: str) -> Value:
    """An option from the last of `layers` that states it, as a call overrides its client."""
    result: Value = NOTHING
    for layer in reversed(layers):
        value = option(layer, *keys)
        if value is UNKNOWN:
            result = UNKNOWN
        elif not is_nothing(value):
            return value
    return result


def merged_setting(layers: Sequence[Value], *keys: str) -> Value:
    """An option to which each layer adds, as a call adds to its client's query."""
    return merged(option(layer, *keys) for layer in layers)


def methods_of(value: Value) -> tuple[str, ...]:
    """The methods that a `method` option can be; "" stands for one that we cannot read."""
    found = []
    for one in options(value):
        text = "get" if is_nothing(one) else (text_of(one) or "").lower()
        found.append(text if text in METHODS else "")
    return tuple(dict.fromkeys(found))


def navigation(call: CallSite) -> Iterator[Send]:
    """`go("/cart")`, or `go({ to: "/cart", search })` under the keys that routers use."""
    for one in options(call.address(0)):
        if isinstance(one, Struct):
            target = _inner_path(option(one, *_PATH_KEYS), one.env or call.env)
            yield Send("page", target, query=partial(option, one, "query", "search"))
            if is_nothing(target):
                yield Send("route name", option(one, "name"))
        else:
            yield Send("page", one)


def _inner_path(target: Value, env: Env) -> Value:
    """With the path in such as `localePath({ path: "/cart" })`."""
    code = target.code if isinstance(target, Foreign | Unknown) else None
    if code is None or code.kind != "call_expression":
        return target
    inner = CallSite(code, env).argument(0)
    return either([target, option(inner, *_PATH_KEYS) if isinstance(inner, Struct) else inner])


def action(call: CallSite) -> Iterator[Send]:
    """`dispatch({ type, … })`. The object is the payload."""
    first = call.argument(0)
    yield Send("action", option(first, "type"), body=lambda: first)


def named_action(call: CallSite) -> Iterator[Send]:
    """`dispatch("cart/add", payload)`, or an object as for `action`."""
    yield Send("action", call.argument(0), body=lambda: call.argument(1))
    yield from action(call)


def event(call: CallSite) -> Iterator[Send]:
    """`emit(name, payload)`."""
    yield Send("event", call.argument(0), ("send",), body=lambda: call.argument(1))


def joined_segments(segments: Items) -> Value:
    """The path that `["/product", id]` stands for."""
    parts = [load() for load in segments.known]
    texts = [text_of(part) or HOLE for part in parts]
    return Const("/".join(texts), parts[0].code if parts else None)
