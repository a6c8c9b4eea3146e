"""RTK Query's endpoints, and the hooks that it names after them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from edge_sync.infer import calls
from edge_sync.infer.values import Env, Foreign, Struct, Value, text_of
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import option
from edge_sync.routing import reading
from edge_sync.syntax.code import Code

_HOOK = re.compile(r"use(?:Lazy)?([A-Z]\w*?)(?:(?:Infinite)?Query|Mutation)")


def _endpoint(value: Foreign, env: Env) -> Declared | None:
    for name in _names(value):
        for link in value.chain:
            listed = reading.called(option(link.argument(0), "endpoints"))
            found = listed.members.get(name) if isinstance(listed, Struct) else None
            if found and found.code:
                return _declared(found.code, env)
    return None


def _names(value: Foreign) -> Iterator[str]:
    """`addPost` for `api.useAddPostMutation` and for `api.endpoints.addPost`."""
    for link, owner in pairwise(value.chain):
        if owner.name == "endpoints":
            yield link.name
        elif hook := _HOOK.fullmatch(link.name):
            yield hook[1][0].lower() + hook[1][1:]
            yield hook[1]


def _declared(definition: Code, env: Env) -> Declared:
    built = definition.children[-1].unwrapped()
    is_query = not calls.callee_of(built).text.endswith("mutation")
    request = reading.called(option(reading.argument(built, env), "query"))
    return Declared(definition, is_query, *_request(request))


def _request(request: Value | None) -> tuple[str, str]:
    """`query` gives the address, or an object that holds it."""
    method = "get"
    if isinstance(request, Struct):
        method = text_of(option(request, "method")) or method
        request = option(request, "url")
    return method.lower(), next(iter(reading.texts(request)), "")


PLUGIN = Plugin(declares=_endpoint)
