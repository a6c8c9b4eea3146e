"""The strings through which code reaches the rest of an app: routes, actions, events, selectors."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from edge_sync.frozen import Frozen
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import (
    HOLE,
    Const,
    Env,
    Input,
    Lazy,
    Struct,
    Value,
    is_nothing,
    options,
    unknown,
)
from edge_sync.plugins.sending import CallSite, Kind, Send
from edge_sync.syntax.code import CALLS, STRINGS, Code
from edge_sync.tools.linking import addresses
from edge_sync.tools.linking.addresses import Way, as_path
from edge_sync.tools.linking.clients import requests_behind
from edge_sync.tools.linking.senders import guessed_sends, known_sends

_SELECTOR_PART = re.compile(
    r"""[#.]([A-Za-z_][\w-]*)(?![\w\0-])|\[[\w-]+=["']?([A-Za-z][\w-]*)["']?\]|\[(data-[\w-]+)"""
)
_BROWSER_EVENT = re.compile(
    r"(before|after)?(abort|blur|cancel|change|(dbl)?click|close|error|focus\w*|input|(un)?load\w*|message|open|print|reset"
    r"|resize|scroll\w*|select|storage|submit|toggle|paste|play|pause|ended|o(n|ff)line)|\w+(change|state|end)"
    r"|(key|mouse|pointer|touch|drag|page|tool)[a-z]+|DOMContentLoaded"
)
_ORIGIN = re.compile(r"(?:https?:)?//([^/:]*)[^/]*")
_WRITES = ("post", "put", "patch", "delete")
_OWN_HOSTS = ("localhost", "127.0.0.1")


class Message(Frozen):
    kind: Kind
    text: str  # HOLE stands for a computed part; a request's starts with the path of its base
    code: Code  # where it is spelled
    method: str = ""  # of a request, in lower case, if known; of an event, "send" or "listen"
    sure: bool = True  # False for a string that only looks like a path, or is for another host
    input: tuple[str, ...] | None = None  # set where the agent's input is the whole string
    calls: tuple[Code, ...] = ()  # from the tool's own call to the one that sends
    guessed: bool = False  # the callee is told by its name alone
    base: str = ""  # what the client puts before the spelled address; HOLE where unknown
    query: Lazy = unknown  # these two are `undefined` where none is sent
    body: Lazy = unknown
    reply: tuple[str, ...] | None = None  # from the last call's awaited result to the data
    opened: tuple[str, ...] = ()  # the part of the data that the client gives in its place
    awaiters: tuple[str, ...] = ()  # the functions that are given the result, and give the data
    envs: tuple[Env, ...] = ()  # the arguments in force at each of `calls`
    holes: tuple[Value, ...] = ()  # what stands at the last HOLEs of a path


class Sent(NamedTuple):
    spelled: list[Message]  # by the code itself
    behind: list[Message]  # requests whose address the app's functions choose


def messages(code: Code, env: Env) -> Sent:
    """What one call, assignment or string sends."""
    if code.kind in STRINGS:
        return Sent(list(_like_a_path(code, env)), [])
    site = CallSite(code, env)
    if known := known_sends(code, env):
        return Sent([one for send in known[0] for one in _of(send, [site], known[1])], [])
    return _through_the_app(site) if code.kind in CALLS else Sent([], [])


def _through_the_app(site: CallSite) -> Sent:
    behind: list[Message] = []
    for send, way in requests_behind(site):
        behind += _of(send, way, False)
    # Other requests of a client that is handed the address, as to renew a token, are its own.
    ways = {one.calls for one in behind if _is_handed_in(one, site)}
    if ways:
        return Sent([one for one in behind if one.calls in ways], [])
    return Sent(list(_guessed(site)), [one for one in behind if one.text])


def _guessed(site: CallSite) -> Iterator[Message]:
    for send in guessed_sends(site) if site.written else ():
        yield from _of(send, [site], True)


def _like_a_path(code: Code, env: Env) -> Iterator[Message]:
    if code.raw[1:2] == b"/" and code.raw[2:3].isalpha():
        for text in addresses.strings(evaluate(code, env)):
            if path := as_path(str(text.value)):
                yield Message("page", path, text.code or code, sure=False)


def _of(send: Send, way: Way, guessed: bool) -> Iterator[Message]:
    common = _outline(send, way, guessed)
    if send.kind == "page" and isinstance(send.target, Input):
        yield common.replace(input=send.target.path)
    for string in addresses.strings(send.target):
        one = common.replace(text=str(string.value), code=string.code or common.code)
        if send.kind in ("page", "request"):
            query, holes = partial(_query, string, send), tuple(addresses.path_values(string))
            yield from _addressed(one.replace(query=query, holes=holes), send, way)
        else:
            yield from (one.replace(text=text) for text in _names(one))
    for method in send.methods:
        if method in _WRITES:  # it counts wherever it goes
            yield common.replace(method=method)


def _outline(send: Send, way: Way, guessed: bool) -> Message:
    """All of a message but its string."""
    last = way[-1]
    return Message(
        send.kind,
        "",
        last.written[0] if last.written else last.code,
        send.methods[0] if len(send.methods) == 1 else "",
        calls=tuple(site.code for site in way),
        guessed=guessed,
        body=lambda: addresses.as_data(send.body()),
        reply=send.reply,
        opened=send.opened,
        awaiters=send.awaiters,
        envs=tuple(site.env for site in way),
    )


def _query(address: Const, send: Send) -> Value:
    return addresses.query_of(address, send.target, send.query())


def _names(message: Message) -> list[str]:
    text = message.text
    if message.kind == "selector":
        return ["".join(part) for part in _SELECTOR_PART.findall(text)]
    is_browsers = message.kind == "event" and _BROWSER_EVENT.fullmatch(text)
    return [] if not text or HOLE in text or is_browsers else [text]


def _addressed(message: Message, send: Send, way: Way) -> Iterator[Message]:
    """The message with its path, once for each base that it can have."""
    for base in _bases(send, message):
        whole = f"{base.rstrip('/')}/{message.text.lstrip('/')}" if base else message.text
        one = message.replace(base=HOLE if whole.startswith(HOLE) else base)
        if handed := _handed_in(whole, way[:-1]):
            one = one.replace(
                code=handed.code or one.code, base=whole[: whole.rindex(str(handed.value))]
            )
        one = _without_origin(one.replace(text=whole))
        if path := as_path(one.text):
            yield one.replace(text=path)


def _without_origin(message: Message) -> Message:
    """A client's or a constant's host may be the app's back end. One spelled in place is not."""
    origin = _ORIGIN.match(message.text)
    if origin is None or message.kind != "request":
        return message
    is_own = origin[1] in _OWN_HOSTS
    if not is_own and not message.base and origin[1] in message.code.text:
        return message
    return message.replace(text=message.text[origin.end() :], sure=is_own)


def _bases(send: Send, message: Message) -> list[str]:
    if is_nothing(send.base) or _ORIGIN.match(message.text) or message.text.startswith(HOLE):
        return [""]
    if message.guessed:  # with no client to join them, `get("name")` is no address
        return [HOLE] if message.text.startswith("/") and message.text != "/" else [""]
    texts = (str(one.value) if isinstance(one, Const) else HOLE for one in options(send.base))
    return list(dict.fromkeys(texts))


def _handed_in(address: str, callers: Way) -> Const | None:
    """The end of the address, as the outermost caller that has it spells it."""
    path = address.partition("?")[0]
    for site in callers:
        for string in _strings_given(site):
            text = str(string.value)
            start = text.partition("?")[0]
            is_its_end = path.endswith(start if start.startswith("/") else f"/{start}")
            if string.code and start.strip("/\0") and is_its_end and text in address:
                return string
    return None


def _strings_given(site: CallSite) -> Iterator[Const]:
    for index in range(len(site.written)):
        value = site.argument(index)
        inner = [one.load() for one in value.members.values()] if isinstance(value, Struct) else []
        for one in (value, *inner):
            yield from addresses.strings(one)


def _is_handed_in(message: Message, site: CallSite) -> bool:
    return any(string.code is message.code for string in _strings_given(site))
