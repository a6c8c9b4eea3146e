"""The page itself: its address, its events, its elements, its storage and its workers."""

from collections.abc import Iterator
from functools import partial

from edge_sync.infer.values import Const, options
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import CallSite, Send, action, navigation, option
from edge_sync.plugins.verbs import Verbs

_STORAGE = Verbs("storage", reads="getItem key", writes="setItem", deletes="removeItem clear")
_OBJECT_STORE = Verbs(
    "storage",
    reads="get getAll getAllKeys count openCursor",
    writes="add put",
    deletes="delete clear",
)


def _history(call: CallSite) -> Iterator[Send]:
    yield Send("page", call.address(2))


def _event(call: CallSite) -> Iterator[Send]:
    yield Send(
        "event", call.argument(0), ("send",), body=lambda: option(call.argument(1), "detail")
    )


def _listen(call: CallSite) -> Iterator[Send]:
    yield Send("event", call.argument(0), ("listen",))


def _select(prefix: str, call: CallSite) -> Iterator[Send]:
    for one in options(call.argument(0)):
        if isinstance(one, Const) and isinstance(one.value, str):
            yield Send("selector", Const(prefix + one.value, one.code))


def _store(call: CallSite) -> Iterator[Send]:
    yield Send("storage key", call.argument(0))


def _file(call: CallSite) -> Iterator[Send]:
    if call.written and call.written[-1].text == "import.meta.url":
        yield Send("file", call.argument(0))


PLUGIN = Plugin(
    sends={
        ("", "location="): navigation,
        (ANY, "document.location="): navigation,
        (ANY, "location.href="): navigation,
        (ANY, "location.hash="): navigation,
        (ANY, "location.pathname="): navigation,
        (ANY, "location.assign"): navigation,
        (ANY, "location.replace"): navigation,
        (ANY, "pushState"): _history,
        (ANY, "replaceState"): _history,
        (ANY, "CustomEvent"): _event,
        (ANY, "Event"): _event,
        (ANY, "addEventListener"): _listen,
        (ANY, "postMessage"): action,
        (ANY, "querySelector"): partial(_select, ""),
        (ANY, "querySelectorAll"): partial(_select, ""),
        (ANY, "closest"): partial(_select, ""),
        (ANY, "getElementById"): partial(_select, "#"),
        (ANY, "getElementsByName"): partial(_select, "#"),
        (ANY, "getElementsByClassName"): partial(_select, "."),
        (ANY, "getItem"): _store,
        (ANY, "setItem"): _store,
        (ANY, "removeItem"): _store,
        ("", "URL"): _file,
    },
    verbs={
        **{("", name): _STORAGE for name in ("localStorage", "sessionStorage", "Storage")},
        ("", "document"): Verbs("storage", writes="cookie="),
        ("", "indexedDB"): Verbs("storage", deletes="deleteDatabase", harmless="open"),
        ("", "IDBObjectStore"): _OBJECT_STORE,
        (ANY, "objectStore"): _OBJECT_STORE,
    },
)
