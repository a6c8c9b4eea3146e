"""GraphQL through Apollo Client or urql. The operation is the constant that holds a document."""

from __future__ import annotations

import json
import re
from functools import partial
from itertools import product

from edge_sync.infer import bindings, calls, values
from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.types.values import Shape
from edge_sync.infer.values import Const, Env, Foreign, Function, Member, Primitive, Value
from edge_sync.plugins.callees import ANY
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject, exported, exports_made_by
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.mounting import major, versions_at
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.verbs import Verbs
from edge_sync.syntax import definitions
from edge_sync.syntax.code import STRINGS, Code
from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import is_typescript

# By package: its hook for the client, and the pattern that takes the client from that.
_HOOKS = {
    "@vue/apollo-composable": ("useApolloClient", "{ client }"),
    "@urql/vue": ("useClientHandle", "{ client }"),
    "@apollo/client": ("useApolloClient", "client"),
    "urql": ("useClient", "client"),
}
_PACKAGES = (*_HOOKS, "@urql/core")
_SENDS = re.compile(r"use(?:Lazy|Suspense)?Query|useMutation|query|mutate|mutation")
_GAP = re.compile(r'("[^"\n]*+")|(?:\s|#.*+)++')  # spaces and comments, outside a string
_HEAD = re.compile(
    r"\A(?:(query|mutation)\b[^({]*+(?:\(([^()]*+)\)[^{]*+)?)?\{ ?(?:\w++ ?: ?)?(\w++)"
)
_FIELD = re.compile(r"(?<!\w)(\w++) ?: ?([\w\[\]!]++)( ?=)?")
_DELETES = re.compile(r"delete|remove|destroy|\w+(?:Delete|Remove|Destroy)$")
_SCALARS = {"ID": "string", "String": "string", "Int": "number", "Float": "number"}
_SCALARS["Boolean"] = "boolean"
_NOTES = re.compile(r'"[^"]*+"|@\w++(?:\([^()]*+\))?')  # descriptions and directives
_REFERENCES = NAMES | {"member_expression"}
_MAX_DEPTH = 4
# By whether it is a query. urql's cache drops what a mutation changes, and Apollo's does not.
_DATA = ".then(({ data }) => data)"
_APOLLO = {
    True: '.query({ query: %s, variables: %s, fetchPolicy: "network-only" })' + _DATA,
    False: '.mutate({ mutation: %s, variables: %s, refetchQueries: "active" })' + _DATA,
}
_ENDS = ".toPromise().then(({ data, error }) => (error ? Promise.reject(error) : data))"
_URQL = {
    True: '.query(%s, %s, { requestPolicy: "network-only" })' + _ENDS,
    False: ".mutation(%s, %s)" + _ENDS,
}
_VERBS = Verbs("database", "query", "mutate mutation", harmless="useApolloClient useClient gql")


def _declared(value: Foreign, env: Env) -> Declared | None:
    made = next((one for one in value.chain if one.arguments and _SENDS.fullmatch(one.name)), None)
    given = calls.arguments_of(made.code) if made and made.code else []
    names = (one for first in given[:1] for one in first.walk() if one.kind in _REFERENCES)
    return next(filter(None, (_document(resolve(one, env).code) for one in names)), None)


def _document(definition: Code | None) -> Declared | None:
    text = definition.field("value") if definition else None
    if definition is None or text is None:
        return None
    if text.kind == "call_expression":
        text = next(iter(calls.arguments_of(text)), text.children[-1])
    source = _on_one_line(text.text[1:-1]) if text.kind in STRINGS else ""
    if head := _HEAD.match(source):
        deletes = bool(_DELETES.match(head[3]))
        return Declared(definition, head[1] != "mutation", document=source, deletes=deletes)
    return None


def _on_one_line(text: str) -> str:
    return _GAP.sub(lambda found: found[1] or " ", text).strip()


def _runs(subject: Subject) -> Call | None:
    declared, file = _document(subject.definition), subject.definition.file
    versions = versions_at(subject.project, file)
    package = next((one for one in _HOOKS if one in versions), None)
    if declared is None or package is None:
        return None
    variables = _fields(_HEAD.findall(declared.document)[0][1], subject, _MAX_DEPTH)
    taken = [values.Parameter("variables", None, values.ready(variables))]
    function = Function(None, subject.env, taken if variables.members else [], True)
    call = Call("", function, declared=declared, gives_data=True)
    call, document = _with_the_document(subject, call, declared.document, package)
    call, client = _with_the_client(subject, call, package, major(versions, package))
    # The cast suits a typed document, whose enums JSON has no type for.
    given = f"Object({ARGUMENTS})" if is_typescript(file) else ARGUMENTS
    template = (_URQL if "urql" in package else _APOLLO)[declared.is_query]
    return call.replace(
        expression=client + template % (document, given if variables.members else "{}")
    )


def _with_the_document(subject: Subject, call: Call, text: str, package: str) -> tuple[Call, str]:
    """One that no other file can import is copied."""
    if access := exported(definitions.name_of(subject.definition)):
        return call.replace(imports=(access,)), access.root
    if re.search(r"\$\{|\\|\.\.\.(?! ?on )", text):
        raise subject.declined("has fragments and is not exported; export it")
    if "urql" in package:
        return call, json.dumps(text)
    return call.replace(packages={"gql": "@apollo/client/core"}), f"gql({json.dumps(text)})"


def _with_the_client(subject: Subject, call: Call, package: str, version: int) -> tuple[Call, str]:
    makers = product(_PACKAGES, ("ApolloClient", "Client", "createClient"))
    clients = [access for access, _ in exports_made_by(subject.project, *makers)]
    if len(clients) == 1:
        return call.replace(imports=(*call.imports, clients[0])), clients[0].root
    hook, pattern = _HOOKS[package]
    home = f"{package}/react" if package == "@apollo/client" and version >= 4 else package
    packages, statement = {**call.packages, hook: home}, f"const {pattern} = {hook}()"
    return call.replace(packages=packages, in_component=(statement,)), "client"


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
        return values.Items([], partial(_type, kind[1:-1], subject, depth))
    if kind in _SCALARS or not depth:
        return Primitive(_SCALARS.get(kind, "unknown"))
    if found := re.search(
        rf"(?m)^[ \t]*+(input|enum) {re.escape(kind)} ?\{{([^{{}}]*+)", _schemas(project, kind)
    ):
        body = _NOTES.sub(" ", _on_one_line(found[2]))
        if found[1] == "input":
            return _fields(body, subject, depth - 1)
        return values.either(map(Const, body.replace(",", " ").split()))
    stated = (bindings.exported(one, kind, subject.env) for one in project.modules_with(kind))
    return next((one.load() for one in stated if isinstance(one, Member)), Primitive("unknown"))


def _schemas(project: Project, kind: str) -> str:
    paths = [one for one in project.files.paths if one.endswith((".graphql", ".gql"))]
    texts = map(project.files.read, sorted([*paths, *project.search.files(kind)]))
    return b"\n".join(filter(None, texts)).decode(errors="replace")


PLUGIN = Plugin(declares=_declared, runs=_runs, verbs={(one, ANY): _VERBS for one in _PACKAGES})
