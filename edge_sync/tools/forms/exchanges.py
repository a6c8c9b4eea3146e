"""A form's controls, beside what its endpoint, its action or its submit handler reads."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Literal

from edge_sync.contract.model import Address, Contract, Field, Fields, Path
from edge_sync.infer import calls
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.values import UNKNOWN, Function, Merged, Value
from edge_sync.report.results import Place
from edge_sync.routing.route import Route
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts import requests
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.functions.bodies import body_of
from edge_sync.tools.contracts.offered import field_at
from edge_sync.tools.contracts.routes import contract_of
from edge_sync.tools.contracts.routes.inputs import inputs_of
from edge_sync.tools.contracts.routes.pages import page_query
from edge_sync.tools.contracts.routes.parts import Spelling
from edge_sync.tools.contracts.routes.usage import Usage
from edge_sync.tools.forms.tool import FormTool

_Kind = Literal["function", "endpoint", "page"]
_BODY: Path = ("body",)


def form_exchanges(tool: FormTool) -> Iterator[Exchange]:
    to = tool.submission
    if to.listener and to.listener.code:
        yield _with_function(tool, to.listener.code, _read_by_listener(to.listener))
    if to.action and to.action.code:
        taken = _read_by_action(to.action)
        # A listener runs first, and may add to the data.
        yield _with_function(tool, to.action.code, Fields() if to.listener else taken)
    route = requests.route_of(tool.project, to.request) if to.request else to.own_page
    if route:
        yield _with_route(tool, route)


def _with_route(tool: FormTool, route: Route) -> Exchange:
    to, project = tool.submission, tool.project
    place, method = Place(route.file, route.line, route.path), to.method.upper()
    narrowed = to.narrowed(route)
    if narrowed is None:
        own = Address(route.path + to.address[to.address.index("?") :], method)
        return Exchange(
            "endpoint", to.site, Contract(own), Contract(Address(route.path, "", place))
        )
    if to.request and narrowed is route:
        _, app = requests.app_side(project, route, to.request)
    else:
        app = contract_of(project, narrowed, to.method)
    channel = _BODY if to.method == "post" else ("query",)
    kind: _Kind = "endpoint"
    if route.kind == "page" and to.method == "get":
        sent = [(*channel, name) for name in tool.controls.by_name]
        kind, app = "page", app.replace(inputs=page_query(project, route, sent))
    handler = narrowed.handler(to.method)
    address = Address(app.address.name, method, definitions.place_of(to.site))
    return _exchange(tool, kind, address, app, handler.code if handler else None, channel)


def _with_function(tool: FormTool, code: Code, taken: Fields) -> Exchange:
    name = definitions.symbol(code) or "its submit handler"
    address = Address(name, place=definitions.place_of(code))
    return _exchange(tool, "function", address, Contract(address, taken), code, _BODY)


def _exchange(
    tool: FormTool, kind: _Kind, address: Address, app: Contract, code: Code | None, channel: Path
) -> Exchange:
    known, origins = {channel: field_at(tool.form.opening)}, {}
    is_complete = tool.controls.has_all_names and not tool.may_have_controls_elsewhere
    for name, (first, *_) in tool.controls.by_name.items():
        if "[" in name or "." in name:  # a server may read it as part of an object or a list
            is_complete = False
            continue
        known[(*channel, name)] = _as_sent(tool, name, first.opening)
        given = (name,) if (name,) in tool.schema.fields else None
        origins[(*channel, name)] = Origin(given, first.opening)
    sent = Contract(address, Fields(known, frozenset([channel] if is_complete else [])))
    return Exchange(kind, tool.submission.site, sent, app, code, origins, as_text=channel)


def _as_sent(tool: FormTool, name: str, code: Code) -> Field:
    """Only what the browser holds a value to. An empty option stands for no choice."""
    field = tool.schema.fields.get((name,))
    schema = field.schema if field else {}
    stated: dict[str, object] = {
        key: schema[key] for key in ("minimum", "maximum") if key in schema
    }
    if values := [value for value in schema.get("enum", ()) if value]:
        stated["enum"] = values
    return field_at(code, stated | ({"type": schema["type"]} if stated else {}))


def _read_by_listener(function: Function) -> Fields:
    """Of the one `FormData` that it makes. It may get at a control in other ways too."""
    assert function.code
    names = function.code.module.names("FormData", function.code)
    made = [name.parent for name in names if name.parent.kind == "new_expression"]
    if len(made) != 1 or not calls.arguments_of(made[0]):
        return Fields()
    usage = Usage(function.env.project.once(Spelling))
    usage.follow("form entries", partial(follow_expression, made[0], function.env))
    return inputs_of(usage, {})


def _read_by_action(function: Function) -> Fields:
    """What is bound to it, or a library's state, comes before the data."""
    assert function.code
    parameters = calls.parameter_list(function.code)
    is_data = [len(parameters) == 1 or "formdata" in one.text.lower() for one in parameters]
    if is_data.count(True) != 1:
        return Fields()
    given: list[Value] = [Merged([UNKNOWN], None) if one else UNKNOWN for one in is_data]
    taken, root = body_of(function, given).fields, ("argument", str(is_data.index(True) + 1))
    known = {_BODY + path[2:]: one for path, one in taken.known.items() if path[:2] == root}
    return Fields(known, frozenset(_BODY + one[2:] for one in taken.complete if one[:2] == root))
