"""Pinia's stores."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.hooks import Store
from edge_sync.infer.values import UNKNOWN, Function
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.calling import Call, Subject, plain_call, reading_call, store_call
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code

_STORE = Store(
    kept=("actions", "state"),
    bound=("getters",),
    exact=True,
    access=("()",),
    unboxed="value",
    setter="$patch",
)
_WRITE = re.compile(r"(\w++)\.value(?: = |\.(?:push|unshift)\()")


def _runs(subject: Subject) -> Call | None:
    access, code = subject.access, definitions.function_in(subject.definition)
    if not (access and code and definitions.symbol(subject.definition.parent) == "getters"):
        return store_call(subject, ("()",), _written_in)
    given = calls.returned(calls.function(code, subject.env), [])
    if isinstance(given, Function):
        return plain_call(access, given).replace(reads=UNKNOWN)
    return reading_call(subject, access.callee, given, access)


def _written_in(action: Code) -> Iterator[tuple[str, Code]]:
    """The store has a ref only if its function returns that."""
    setup = action.enclosing(FUNCTIONS)
    returned = calls.return_expressions(setup) if setup else []
    public = {entry.text for one in returned for entry in one.children}
    for code in action.walk():
        is_write = code.kind in ("assignment_expression", "call_expression")
        found = _WRITE.match(code.text) if is_write else None
        if found and found[1] in public:
            yield found[1], code.children[-1]


PLUGIN = Plugin(
    runs=_runs,
    stores={("pinia", "defineStore"): _STORE},
    auto_imports={name: ("pinia", name) for name in ("defineStore", "storeToRefs")},
    verbs={("pinia", ANY): Verbs(reads="defineStore storeToRefs", writes="$patch $reset")},
)
