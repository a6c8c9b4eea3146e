"""The clients that Hey API generates from an OpenAPI document."""

from __future__ import annotations

from edge_sync.infer import types
from edge_sync.infer.schema import is_absent
from edge_sync.infer.values import Function, Parameter, Struct, options
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject
from edge_sync.plugins.plugin import Plugin

# Its other options, such as `baseUrl`, would let an agent send the user's token elsewhere.
_PARTS = ("path", "query", "body")


def _runs(subject: Subject) -> Call | None:
    data = _data(subject)
    if data is None or subject.access is None:
        return None
    if "headers" in data.members and not data.members["headers"].optional:
        raise subject.declined("needs headers; wrap it in a function that sets them, and name that")
    taken = _parts(data)
    given = f"{ARGUMENTS}, throwOnError: true" if taken else "throwOnError: true"
    expression = f"{subject.access.callee}({{ {given} }})"
    if b"responseStyle" not in subject.definition.raw:
        expression += ".then(({ data }) => data)"
    function = Function(None, subject.env, taken, True)
    return Call(expression, function, (subject.access,), gives_data=True, by_name=True)


def _parts(data: Struct) -> list[Parameter]:
    found = []
    for part in (data.members[name] for name in _PARTS if name in data.members):
        if not all(map(is_absent, options(part.load()))):
            found.append(Parameter(part.name, None, part.load, part.optional))
    return found


def _data(subject: Subject) -> Struct | None:
    """The `T` of a lone parameter of the type `Options<T>`, which has the request's parts."""
    parameters = subject.function.parameters if subject.function else None
    code = parameters[0].code if parameters and len(parameters) == 1 else None
    written = code.field("type") if code else None
    if written is None or not written.children[0].text.startswith("Options<"):
        return None
    data = types.type_arguments(written.children[0], subject.env)[0]()
    return data if isinstance(data, Struct) and "url" in data.members else None


PLUGIN = Plugin(runs=_runs)
