"""RTK Query's endpoints, and the hooks that it names after them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from edge_sync.infer import calls, types
from edge_sync.infer.hooks import Store
from edge_sync.infer.values import (
    UNKNOWN,
    Env,
    Foreign,
    Function,
    Parameter,
    Struct,
    Value,
    as_function,
    is_nothing,
    options,
    ready,
    text_of,
)
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject, exported, mentions_of, plain_call
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.dispatching import dispatched
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import NOTHING, CallSite, Send, methods_of, option
from edge_sync.routing import reading
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references

_HOOK = re.compile(r"use(?:Lazy)?([A-Z]\w*?)(?:(?:Infinite)?Query|Mutation)")


def _endpoint(value: Foreign, env: Env) -> Declared | None:
    definition = _definition(value)
    return _declared(definition, env) if definition else None


def _definition(value: Foreign) -> Code | None:
    for name in _names(value):
        for link in value.chain:
            listed = reading.called(option(link.argument(0), "endpoints"))
            found = listed.members.get(name) if isinstance(listed, Struct) else None
            if found and found.code:
                return found.code
    return None


def _send(call: CallSite) -> Iterator[Send]:
    """For `initiate(data)`, and for the function that a hook gives first."""
    callee, client = call.steps[-1], option(call.steps[0].argument(0), "baseQuery")
    definition = _definition(callee) if callee.name in ("initiate", "0") else None
    if not definition or not isinstance(client, Foreign) or client.name != "fetchBaseQuery":
        return
    built = reading.argument(definition.children[-1].unwrapped(), call.env.root)
    query = as_function(option(built, "query"))
    request = calls.returned(query, [ready(call.argument(0))]) if query else UNKNOWN
    address = option(request, "url") if isinstance(request, Struct) else request
    settings = request if isinstance(request, Struct) else NOTHING
    reshaping = [option(built, "transformResponse", "merge"), option(settings, "responseHandler")]
    yield Send(
        "request",
        address,
        methods_of(option(settings, "method")) if len(options(request)) == 1 else (),
        option(client.argument(0), "baseUrl"),
        lambda: option(settings, "params"),
        lambda: option(settings, "body"),
        ("unwrap()",) if all(map(is_nothing, reshaping)) else None,
    )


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


def _runs(subject: Subject) -> Call | None:
    definition, env = subject.definition, subject.env
    group = definition.enclosing(("pair", "method_definition"))
    built = definition.children[-1].unwrapped() if definition.kind == "pair" else definition
    if not group or definitions.symbol(group) != "endpoints" or built.kind != "call_expression":
        return None
    kind, key = written_names(calls.callee_of(built))[-1], definitions.symbol(definition)
    if kind not in ("query", "mutation"):
        return None
    api = exported(
        definitions.name_of(definitions.named(group.parent)), "endpoints", key, "initiate"
    )
    if api is None:
        raise subject.declined("is in an API that is not exported; export that")
    function = _takes(built, env)
    given = ARGUMENTS if function.parameters else "undefined"
    given += ", { forceRefetch: true }" if kind == "query" else ""
    call = plain_call(api, function).replace(
        expression=f"{api.callee}({given})",
        gives_data=True,
        declared=_declared(definition, env),
        callers=tuple(_callers(subject.project, key, kind)),
    )
    if kind == "mutation":
        return dispatched(subject, call, ".unwrap()")
    # With `subscribe: false`, version 1 stores no result, and `unwrap` gives nothing.
    call = dispatched(subject, call)
    before = (f"const request = {call.expression}",)
    return call.replace(before=before, expression="request.unwrap().finally(request.unsubscribe)")


def _takes(built: Code, env: Env) -> Function:
    """The second type argument is that of the one parameter."""
    options = reading.argument(built, env)
    function = as_function(option(options, "query")) or as_function(option(options, "queryFn"))
    taken = (function.parameters or [])[:1] if function else []
    for load in types.type_arguments(built, env)[1:2]:
        taken = [(taken[0] if taken else Parameter("", None, load)).replace(type=load)]
    return Function(function.code if function else None, env, taken, True)


def _callers(project: Project, key: str, kind: str) -> Iterator[Code]:
    """The calls of a query's hook, and of the function that the other hooks give first."""
    title = key[0].upper() + key[1:] + kind.title()
    for hook in (f"use{title}", f"useLazy{title}"):
        for call in filter(None, map(calls.call_of, mentions_of(project, hook))):
            taken = call.parent.field("name")
            if kind == "query" and hook == f"use{title}":
                yield call
            elif taken and taken.kind == "array_pattern" and taken.children:
                yield from filter(None, map(calls.call_of, references(taken.children[0])))


PLUGIN = Plugin(
    declares=_endpoint,
    runs=_runs,
    stores={("@reduxjs/toolkit", "createApi"): Store(replaced="endpoints")},
    sends={("@reduxjs/toolkit", "createApi*"): _send},
)
