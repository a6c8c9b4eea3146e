"""GraphQL through Apollo Client or urql. The operation is the constant that holds a document."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from functools import partial

from edge_sync.infer import bindings, calls
from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.types.values import Shape
from edge_sync.infer.values import (
    Const,
    Env,
    Foreign,
    Function,
    Items,
    Member,
    Parameter,
    Primitive,
    Value,
    either,
    ready,
)
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject, exported, exports_made_by
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.mounting import major, versions_at
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs
from edge_sync.syntax import definitions
from edge_sync.syntax.code import STRINGS, Code

# By package: its hook for the client, and the pattern that takes the client from that.
_HOOKS = {
    "@vue/apollo-composable": ("useApolloClient", "{ client }"),
    "@urql/vue": ("useClientHandle", "{ client }"),
    "@apollo/client": ("useApolloClient", "client"),
    "urql": ("useClient", "client"),
}
_PACKAGES = (*_HOOKS, "@urql/core")
_SENDS = re.compile(r"use(?:Lazy|Suspense)?Query|useMutation|query|mutate|mutation")
_COMMENT = re.compile(r"(?m)(?:^|(?<=\s))#.*+")
_HEAD = re.compile(
    r"(?:(query|mutation)\b[^({]*+(?:\(([^()]*+)\)[^{]*+)?)?\{ ?(?:\w++ ?: ?)?(\w++)"
)
_FIELD = re.compile(r"(?<!\w)(\w++) ?: ?([\w\[\]!]++)( ?=)?")
_DELETES = re.compile(r"delete|remove|destroy|\w+(?:Delete|Remove|Destroy)$")
_SCALARS = {"ID": "string", "String": "string", "Int": "number", "Float": "number"}
_SCALARS["Boolean"] = "boolean"
_MAX_DEPTH = 4
# By whether it is a query. urql's cache drops what a mutation changes, and Apollo's does not.
_APOLLO = {
    True: '%s.query({ query: %s, %sfetchPolicy: "network-only" })',
    False: '%s.mutate({ mutation: %s, %srefetchQueries: "active" })',
}
_URQL = {True: '%s.query(%s, %s, { requestPolicy: "network-only" })', False: "%s.mutation(%s, %s)"}


def _declared(value: Foreign, env: Env) -> Declared | None:
    for link in value.chain:
        given = calls.arguments_of(link.code)[:1] if link.code and link.arguments else []
        for code in given[0].walk() if given and _SENDS.fullmatch(link.name) else ():
            is_named = code.kind in NAMES or code.kind == "member_expression"
            if is_named and (found := _document(resolve(code, link.env or env).code)):
                return found
    return None


def _document(definition: Code | None) -> Declared | None:
    value = definition.field("value") if definition else None
    if definition is None or value is None:
        return None
    text = value.unwrapped()
    if text.kind == "call_expression":
        text = next(iter(calls.arguments_of(text)), text.children[-1])
    source = _on_one_line(text.text[1:-1]) if text.kind in STRINGS else ""
    head = _HEAD.match(source)
    if head is None:
        return None
    is_query = head[1] != "mutation"
    return Declared(definition, is_query, document=source, deletes=bool(_DELETES.match(head[3])))


def _on_one_line(text: str) -> str:
    return " ".join(_COMMENT.sub("", text).split())


def _runs(subject: Subject) -> Call | None:
    declared = _document(subject.definition)
    versions = versions_at(subject.project, subject.definition.file)
    package = next((one for one in _HOOKS if one in versions), None)
    if declared is None or package is None:
        return None
    head = _HEAD.match(declared.document)
    variables = _fields(head[2] or "" if head else "", subject, _MAX_DEPTH)
    taken = [Parameter("variables", None, ready(variables))] if variables.members else []
    function = Function(None, subject.env, taken, True)
    call, document = _with_the_document(subject, Call("", function, declared=declared), package)
    call, client = _with_the_client(subject, call, package)
    # The cast suits a typed document, whose enums and scalars JSON has no types for.
    given = f"Object({ARGUMENTS})" if subject.definition.file.endswith(("ts", "tsx")) else ARGUMENTS
    if "urql" in package:
        sent = _URQL[declared.is_query] % (client, document, given if taken else "{}")
        sent += ".toPromise().then(({ data, error }) => (error ? Promise.reject(error) : data))"
    else:
        sent = _APOLLO[declared.is_query] % (client, document, f"variables: {given}, " * len(taken))
        sent += ".then(({ data }) => data)"
    return replace(call, expression=sent, gives_data=True)


def _with_the_document(subject: Subject, call: Call, package: str) -> tuple[Call, str]:
    """One that no other file can import is copied."""
    assert call.declared
    access, text = exported(definitions.name_of(subject.definition)), call.declared.document
    if access and not access.file.endswith(".vue"):
        return replace(call, imports=(access,)), access.root
    if "${" in text or "..." in text.replace("... on", "") or "\\" in text:
        raise subject.declined("has fragments and is not exported; export it")
    if "urql" in package:
        return call, json.dumps(text)
    return replace(call, packages={"gql": "@apollo/client/core"}), f"gql({json.dumps(text)})"


def _with_the_client(subject: Subject, call: Call, package: str) -> tuple[Call, str]:
    makers = [
        (one, name) for one in _PACKAGES for name in ("ApolloClient", "Client", "createClient")
    ]
    clients = [access for access, _ in exports_made_by(subject.project, *makers)]
    if len(clients) == 1:
        return replace(call, imports=(*call.imports, clients[0])), clients[0].root
    hook, pattern = _HOOKS[package]
    versions = versions_at(subject.project, subject.definition.file)
    if package == "@apollo/client" and major(versions, package) >= 4:
        package += "/react"
    packages, statement = {**call.packages, hook: package}, f"const {pattern} = {hook}()"
    return replace(call, packages=packages, in_component=(statement,)), "client"


def _fields(text: str, subject: Subject, depth: int) -> Shape:
    """Of an operation's variables, or of an input type."""
    members = {}
    for name, kind, default in _FIELD.findall(text):
        is_optional = bool(default) or not kind.endswith("!")
        members[name] = Member(name, None, partial(_type, kind, subject, depth), is_optional)
    return Shape(members)


def _type(kind: str, subject: Subject, depth: int) -> Value:
    """A name that is no scalar is looked up in the schema, and then among generated types."""
    kind, project = kind.removesuffix("!"), subject.project
    if kind.startswith("["):
        return Items([], partial(_type, kind[1:-1], subject, depth))
    if kind in _SCALARS or not depth:
        return Primitive(_SCALARS.get(kind, "unknown"))
    schemas = [one for one in project.files.paths if one.endswith((".graphql", ".gql"))]
    for path in sorted([*schemas, *project.search.files(kind)]):
        text = (project.files.read(path) or b"").decode(errors="replace")
        if found := re.search(rf"(?m)^[ \t]*+(input|enum) {re.escape(kind)} ?\{{([^{{}}]*+)", text):
            body = re.sub(r'"[^"]*+"|@\w++(?:\([^()]*+\))?', " ", _on_one_line(found[2]))
            if found[1] == "input":
                return _fields(body, subject, depth - 1)
            return either(map(Const, re.findall(r"\w++", body)))
    for module in project.modules_with(kind):
        if isinstance(stated := bindings.exported(module, kind, subject.env), Member):
            return stated.load()
    return Primitive("unknown")


_VERBS = Verbs("database", "query", "mutate mutation", harmless="useApolloClient useClient gql")

PLUGIN = Plugin(
    declares=_declared, runs=_runs, verbs={(package, ANY): _VERBS for package in _PACKAGES}
)
