"""How a framework spells a request and its reply. A plug-in states this as data."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import field

from edge_sync.frozen import Frozen
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import Foreign, Items, Value
from edge_sync.syntax.code import Code

# The parts of a request that hold its data. Any other part has a name of the plug-in's choosing.
QUERY, BODY, FORM, PATH, METHOD = "query", "body", "form", "path", "method"
PAGE_QUERY = "page query"  # an object, or entries with `get`: frameworks give pages either
UNREAD = "unread"  # a library that reads keys of a page's query which we cannot tell
ANY_PART = "*"  # for the functions that only look at what they are given, or at a list with it
NEXT = "go on"  # what middleware calls to go on, or with an error to refuse
STREAM = "stream"  # by which a reply is sent in parts
OTHER = ""  # holds nothing that a caller sends
REST = "…"  # as a step: all members and methods that are not listed. Without it, they are lost.

# For each part, the part that each step leads to. A step is spelled
#   `name` for a member,       `name(_)` for a function that is given the part,
#   `name()` for a method,     `name(,_)` for one that is given it second,
#   `name(key)` for a method that reads one key, and `name(keys)` for all values of one.
Parts = Mapping[str, Mapping[str, str]]


def others(steps: str) -> dict[str, str]:
    """The steps, apart by spaces, that lead to nothing of interest."""
    return dict.fromkeys(steps.split(), OTHER)


class Answer(Frozen):
    """A call that makes a reply. The numbers are those of its arguments."""

    # It `builds` a value to return, `sends` at once, only `sets` the status, or always `refuses`.
    # One that `limits` refuses all methods but those of its second argument.
    act: Literal["builds", "sends", "sets", "refuses", "limits"]
    body: int | None = None
    status: int | None = None  # a number, or an object with a `status`
    is_text: bool = False  # the body is JSON only if the app has made it so
    keeps_text: bool = False  # it makes JSON of anything but a string


class Source(Frozen):
    """A word by which any code can get at the address of the page that it runs on."""

    word: str
    part: str
    # A `member` of anything, a function to `call`, or an `option` that is given the part.
    form: Literal["member", "call", "option"] = "member"
    beside: tuple[str, ...] = ()  # a common word counts only in a file with one of these
    # Of a member that is a stream: the parameters that get its values; none if we cannot tell.
    listeners: Callable[[Code], list[Code]] = lambda _: []
    in_markup: re.Pattern[bytes] | None = None  # how a template reads a key, which is its group


def unread_sources(words: str) -> tuple[Source, ...]:
    return tuple(Source(word, UNREAD) for word in words.split())


class Serving(Frozen):
    sources: tuple[Source, ...] = ()
    parts: Parts = field(default_factory=dict)
    # By a library's export, or by a part and its method. `name=` is an assignment.
    answers: Mapping[Export, Answer] = {}
    decoders: Mapping[str, str] = {}  # the methods that read a body of only one media type
    assertions: tuple[Export, ...] = ()  # functions that throw unless they are given something true
    # The rest is about the plug-in's own routes.
    parameters: tuple[str, ...] = ()  # the part that each parameter of a handler is
    returns_data: bool = False  # what a handler returns is sent as JSON
    wrappers: tuple[str, ...] = ()  # library functions that only run the handler they are given
    # Of a library's middleware: the schema of each part that it checks, and under "then" more
    # middleware. None if we do not know what it does.
    middleware: Callable[[Value], Mapping[str, Value] | None] = lambda _: None
    middleware_files: str = ""  # a regex for the files whose exports see every request
    # Other files that may act on a request before its route does: by a regex, or by a word in them.
    hook_files: str = ""
    hook_words: tuple[str, ...] = ()
    imports_by_itself: bool = False  # a page may use a file without an import
    ambient: tuple[str, ...] = ()  # words by which code that we do not follow gets the request
    rewrites_replies: tuple[str, ...] = ()  # and by which it may change any reply


def sequence(name: str, value: Value) -> Mapping[str, Value] | None:
    """For a library's function that runs each of its arguments in turn."""
    if isinstance(value, Foreign) and value.name == name:
        return {"then": Items(value.arguments or ())}
    return None
