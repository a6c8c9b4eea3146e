"""The strings through which code reaches the rest of an app: routes, actions, events, selectors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import HOLE, Const, Env, Input, Struct, options, text_of
from edge_sync.syntax.code import CALLS, STRINGS, Code

Kind = Literal["page", "request", "action", "event", "selector", "storage key", "file", "value"]

_METHODS = ("get", "post", "put", "patch", "delete")
_FETCHES = re.compile(r"fetch|request|axios|^(api|http|ky)\w*$", re.I)
_NAVIGATES = re.compile(
    r"(navigate\w{0,64}|\bgoto|redirect)(\.current)?$|(router|history)\w{0,64}(\(\))?"
    r"(\.current)?\.(push|replace)$|location\.(assign|replace)$",
    re.I,
)
_LOCATION = re.compile(r"\blocation(\.(href|hash|pathname))?$")
_DISPATCHES = re.compile(r"dispatch(?!Event)|^(send|commit|postMessage)$", re.I)
_EVENTS = frozenset("CustomEvent Event addEventListener emit $emit publish trigger".split())
_SELECTS = {
    **dict.fromkeys(("querySelector", "querySelectorAll", "closest"), ""),
    "getElementById": "#",
    "getElementsByClassName": ".",
    "getElementsByName": "#",
}
_SELECTOR_PART = re.compile(
    r"""[#.]([A-Za-z_][\w-]*)(?![\w\0-])|\[[\w-]+=["']?([A-Za-z][\w-]*)["']?\]|\[(data-[\w-]+)"""
)
_BROWSER_EVENT = re.compile(
    r"(before|after)?(abort|blur|cancel|change|(dbl)?click|close|error|focus\w*|input|(un)?load\w*|message|open|print|reset"
    r"|resize|scroll\w*|select|storage|submit|toggle|paste|play|pause|ended|o(n|ff)line)|\w+(change|state|end)"
    r"|(key|mouse|pointer|touch|drag|page|tool)[a-z]+|DOMContentLoaded"
)
_PATH = re.compile(
    r"\0?(?:#(?=/)|\.(?=/))?(/(?:[\w\0.~@-]+/)*[\w\0.~@-]*)(?:[?#].*)?|([\w-]+\.html)(?:[?#].*)?",
    re.S,
)


class Message(NamedTuple):
    kind: Kind
    text: str  # HOLE stands for a computed part
    code: Code  # where it is spelled
    method: str = ""  # of a request, in lower case; of an event, "send" or "listen"
    sure: bool = True  # False for a string that only looks like a path
    input: tuple[str, ...] | None = None  # set where the agent's input is the whole string


def messages(code: Code, env: Env) -> Iterator[Message]:
    """The signals that this one piece sends."""
    if code.kind in CALLS and (arguments := arguments_of(code)):
        yield from _of_call(callee_of(code).unwrapped().text.replace("?.", "."), arguments, env)
    elif code.kind == "assignment_expression" and _LOCATION.search(code.children[0].text):
        yield from _paths("page", code.children[-1], env)
    elif code.kind in STRINGS and code.raw[1:2] == b"/" and code.raw[2:3].isalpha():
        yield from (message._replace(sure=False) for message in _paths("page", code, env))


def _of_call(callee: str, arguments: list[Code], env: Env) -> Iterator[Message]:
    name, first = callee.removesuffix(".current").rpartition(".")[2], arguments[0]
    if name in _EVENTS:
        way = "listen" if name == "addEventListener" else "send"
        events = (s._replace(method=way) for s in _texts("event", first, env))
        yield from (s for s in events if not _BROWSER_EVENT.fullmatch(s.text))
    elif name in _SELECTS:
        for text, code in _spellings(first, env):
            parts = _SELECTOR_PART.findall(_SELECTS[name] + text)
            yield from (Message("selector", "".join(part), code) for part in parts)
    elif name in ("getItem", "setItem", "removeItem"):
        yield from _texts("storage key", first, env)
    elif name == "URL" and arguments[-1].text == "import.meta.url":
        yield from _texts("file", first, env)
    elif _NAVIGATES.search(callee):
        yield from _paths("page", first, env)
    elif name in ("pushState", "replaceState"):
        yield from _paths("page", arguments[-1], env)
    elif _DISPATCHES.search(name):
        yield from _texts("action", first, env, "type", name in ("dispatch", "commit"))
    elif name in _METHODS or _FETCHES.search(name):
        methods = [name] if name in _METHODS else []
        methods += [text for a in arguments for text, _ in _spellings(a, env, "method", False)]
        found = _paths("request", first, env)
        # Options that we cannot read may name any method.
        method = methods[0].lower() if methods else "get" if len(arguments) == 1 else ""
        yield from (s._replace(method=method) for s in found if s.input is None)
        if method not in ("get", "") and (
            name not in _METHODS or _FETCHES.search(callee.partition(".")[0])
        ):
            yield Message("request", "", first, method)  # a write, wherever it goes


def _spellings(
    code: Code, env: Env, key: str = "", plain: bool = True
) -> Iterator[tuple[str, Code]]:
    """The strings that `code` can be, or that it can hold under `key`."""
    for value in options(evaluate(code, env)):
        keyed = isinstance(value, Struct) and key in value.members
        found = (
            options(value.members[key].load())
            if isinstance(value, Struct) and keyed
            else [value] * plain
        )
        for one in found:
            if isinstance(one, Const) and isinstance(one.value, str):
                yield one.value, one.code or code


def _texts(
    kind: Kind, code: Code, env: Env, key: str = "", plain: bool = True
) -> Iterator[Message]:
    known = _spellings(code, env, key, plain)
    return (Message(kind, text, site) for text, site in known if text and HOLE not in text)


def _paths(kind: Kind, code: Code, env: Env) -> Iterator[Message]:
    code = code.unwrapped()
    value = evaluate(code, env)
    if isinstance(value, Input):
        yield Message(kind, "", code, input=value.path)
    elif code.kind == "array":  # Angular's `navigate(["/product", id])`
        parts = [text_of(evaluate(child, env)) or HOLE for child in code.children]
        if path := as_path("/".join(parts)):
            yield Message(kind, path, code.children[0])
    elif code.kind in CALLS and not isinstance(value, Const) and (inner := arguments_of(code)):
        yield from _paths(kind, inner[0], env)  # `localePath("/cart")`
    for key in ("to", "path", "pathname", "url") if isinstance(value, Struct) else ("",):
        for text, site in _spellings(code, env, key):
            if path := as_path(text):
                yield Message(kind, path, site)


def as_path(text: str) -> str | None:
    """The path in a same-site address, less its query; None for any other string."""
    match = _PATH.fullmatch(text)
    if not match or not (path := match[1] or f"/{match[2]}").strip("/\0"):
        return "/" if text == "/" else None
    return path.rstrip("/")
