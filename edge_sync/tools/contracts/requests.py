"""A tool's requests and navigations, each beside the endpoint or the page that it reaches."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from edge_sync.contract.model import MEDIA, Address, Contract, Field, Fields, Path
from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.flow.events import Caller, Carried, Flow
from edge_sync.infer.guards.demands import narrowed
from edge_sync.infer.values import HOLE, UNKNOWN, Const, Merged, Value
from edge_sync.plugins.sending import NOTHING
from edge_sync.report.results import Place
from edge_sync.routing import table
from edge_sync.routing.matching import GUESSED
from edge_sync.routing.patterns import Pattern, segments
from edge_sync.routing.route import Route
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.exchange import Exchange, Origin
from edge_sync.tools.contracts.media import with_body_media, with_reply_media
from edge_sync.tools.contracts.openapi.matching import Described, described
from edge_sync.tools.contracts.reachable import is_reachable
from edge_sync.tools.contracts.result_reads import Reads, result_reads
from edge_sync.tools.contracts.routes import contract_of
from edge_sync.tools.contracts.routes.hooks import with_hooked_keys
from edge_sync.tools.contracts.routes.pages import page_query
from edge_sync.tools.contracts.routes.stages import with_one_action
from edge_sync.tools.contracts.sent import Sent, sent_fields
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.messages import Message
from edge_sync.workspace.file_kinds import PAGES

# A framework or a proxy may answer in the handler's place, and puts its reason under such a key.
_OF_A_FAILURE = ("error", "errors", "message", "detail", "statusMessage")
_OVERRIDES_METHOD = re.compile(rb"\b_method\b|-method-override", re.I)


def request_exchanges(tool: Tool) -> Iterator[Exchange]:
    project = tool.made.env.project
    # One call may spell its address in several ways, as with a query and without.
    spellings: dict[object, list[Message]] = {}
    for message in _messages(tool):
        route = route_of(project, message)
        key = message.calls, message.envs[0], route or message.text
        spellings.setdefault(key, []).append(message)
    for same in spellings.values():
        yield _exchange(tool, same, project)


def _messages(tool: Tool) -> list[Message]:
    """Each by its longest way, which knows the most about the arguments."""
    found = list(filter(_has_a_path, (*tool.trace.messages, *tool.trace.requests_behind)))
    inner = {one.calls[n:] for one in found for n in range(1, len(one.calls))}
    longest = (one for one in found if one.calls not in inner)
    return [one for one in longest if all(map(is_reachable, one.calls, one.envs))]


def _has_a_path(message: Message) -> bool:
    return (
        message.kind in paths.PATH_KINDS and message.sure and bool(message.text and message.calls)
    )


def route_of(project: Project, message: Message) -> Route | None:
    """The one route that takes the address, even if it does not serve the method."""
    address = paths.address(message)
    if _served_instead(project, message):
        address = address.replace(method="")
    matches = paths.route_table(project).find(address)
    is_plain = len(matches) == 1 or (bool(matches) and address.method != message.method)
    return matches[0].route if is_plain and _is_meant(matches[0], message) else None


def _is_meant(match: table.Match, message: Message) -> bool:
    """A client's unknown base may lead to the app's own server, but not to its route files."""
    is_servers = match.route.kind == "endpoint" and match.route.code is not None
    if match.route.kind == "file":
        return message.kind == "page" and match.route.file.endswith(PAGES) and not match.is_guess
    return not match.is_guess or (is_servers and GUESSED not in match.rank)


def _served_instead(project: Project, message: Message) -> list[str]:
    """The methods at the path, where the message's own is certainly not among them."""
    if message.kind != "request" or message.guessed or message.method in ("", "options"):
        return []
    if any(_OVERRIDES_METHOD.search(call.raw) for call in message.calls):
        return []
    served = paths.route_table(project).methods(message.text)
    if served is None or message.method in served:
        return []
    return sorted(method.upper() for method in served - {"head", "options"})


def _exchange(tool: Tool, same: list[Message], project: Project) -> Exchange:
    message = same[0]
    route = route_of(project, message)
    pattern, app = app_side(project, route, message)
    body = NOTHING if message.method in ("get", "head") else message.body()
    sent = _either([_sent(tool, one, pattern, body) for one in same])
    if route and paths.route_table(project).is_rewritten(paths.address(message)):  # may add keys
        sent = Sent(Fields(sent.fields.known, sent.fields.complete - {("query",)}), sent.origins)
    if route:
        if lost := _lost_action(sent.fields, route, message, project):
            return lost
        app = _given(sent.fields, app, route, message, project)
    else:
        app = app.replace(inputs=app.inputs.replace(known=narrowed(app.inputs.known, sent.fields)))
    app = app.replace(inputs=with_hooked_keys(project, app.inputs, sent.fields))
    sent = _as_spelled_by(app.inputs, sent)
    if MEDIA in app.inputs.known.get(("body",), Field()).schema:
        sent = Sent(with_body_media(sent.fields, body, message.calls), sent.origins)
    reads = _reads(message, app.result)
    name = app.address.name or message.text.replace(HOLE, "*")
    address = Address(name, message.method.upper(), place_of(message.code))
    return Exchange(
        "page" if message.kind == "page" else "endpoint",
        message.calls[0],
        Contract(address, sent.fields, reads.fields),
        app,
        _handler(route, message.method),
        sent.origins,
        reads.sites,
        ("path", "query", "body") if isinstance(body, Merged) else ("path", "query"),
        calls=message.calls,
    )


def _lost_action(sent: Fields, route: Route, message: Message, project: Project) -> Exchange | None:
    """For a POST whose query names an action that the page lacks."""
    if message.method != "post" or ("query",) not in sent.complete:
        return None
    query = "&".join(path[1] for path in sent.known if path[0] == "query" and len(path) == 2)
    if with_one_action(project, route, query):
        return None
    own = Address(f"{route.path}?{query}", "POST")
    app = Address(route.path, "", Place(route.file, route.line, route.path))
    return Exchange("endpoint", message.calls[0], Contract(own), Contract(app))


def _given(
    sent: Fields, app: Contract, route: Route, message: Message, project: Project
) -> Contract:
    """The app's side for a caller that sends these fields."""
    if message.kind == "page" and route.kind in ("page", "file"):
        return app.replace(inputs=app.inputs | page_query(project, route, sent.known))
    if message.kind == "request" and app.inputs.known:
        return contract_of(project, route, message.method, sent)
    return app


def _as_spelled_by(taken: Fields, sent: Sent) -> Sent:
    """Clients and servers turn a list `tags` into `tags[]`, an object into `a[b]`, and back."""
    known, origins = dict(sent.fields.known), dict(sent.origins)
    spellings = {_stem(path): path for path in taken.known}
    for path, field in sent.fields.known.items():
        own = spellings.get(_stem(path))
        if own and path not in taken.known and _stem(path) in (path, own):
            del known[path]
            known[own] = Field(place=field.place)
            origins[own] = origins.pop(path, Origin()).replace(is_derived=True)
    return Sent(Fields(known, sent.fields.complete), origins)


def _stem(path: Path) -> Path:
    return *path[:-1], path[-1].partition("[")[0]


def _handler(route: Route | None, method: str) -> Code | None:
    handler = route.handler(method) if route and method else None
    return handler.code if handler else None


def _described(project: Project, message: Message) -> Described | None:
    """The app's own code, where it serves the address, says more than a document."""
    if message.kind != "request":
        return None
    matches = paths.route_table(project).find(paths.address(message).replace(method=""))
    return described(project, message) if all(one.is_guess for one in matches) else None


def app_side(project: Project, route: Route | None, message: Message) -> tuple[Pattern, Contract]:
    if route is None:
        return _described(project, message) or ((), Contract())
    served = _served_instead(project, message)
    if served or (message.kind == "request" and not message.method):
        place = Place(route.file, route.line, route.path)
        return route.pattern, Contract(Address(route.path, ", ".join(served), place))
    return route.pattern, contract_of(project, route, message.method)


def _sent(tool: Tool, message: Message, pattern: Pattern, body: Value) -> Sent:
    values: dict[Path, Value] = {("query",): message.query()}
    if message.kind == "request":
        values["body",] = body
    values |= _path_values(message, pattern)
    fields, origins = sent_fields(tool, values, message.calls)
    known: dict[Path, Field] = {}
    for path, field in fields.known.items():
        is_text = path[0] != "body" or isinstance(body, Merged)
        if len(path) == 1:  # how the whole is encoded is not ours to compare
            known[path] = Field(place=field.place)
        else:
            known[path] = _as_read(field) if is_text else field
    return Sent(Fields(known, fields.complete), origins)


def _path_values(message: Message, pattern: Pattern) -> dict[Path, Value]:
    """Matched from the end, since a base may stand before either."""
    found: dict[Path, Value] = {}
    holes = list(message.holes)
    for text, segment in zip(segments(message.text)[::-1], pattern[::-1], strict=False):
        if segment.optional or segment.repeats:
            return {}
        values = [holes.pop() if holes else UNKNOWN for _ in range(text.count(HOLE))]
        if segment.name and segment.text == HOLE:
            found["path", segment.name] = values[0] if text == HOLE else Const(text, message.code)
    return found


def _as_read(field: Field) -> Field:
    """The `20` of `?limit=20` is a number to whatever bounds it."""
    values = list(map(_number_or_same, field.schema.get("enum", ())))
    is_spelled = values and "type" not in field.schema
    return field.replace(schema={**field.schema, "enum": values}) if is_spelled else field


def _number_or_same(value: object) -> object:
    is_number = isinstance(value, str) and value.isdecimal() and len(value) < 16
    return int(str(value)) if is_number and str(int(str(value))) == value else value


def _either(spellings: list[Sent]) -> Sent:
    """What any of them sends. Which of them is used, and when, we do not know."""
    first, *others = spellings
    known, origins, complete = dict(first.fields.known), first.origins, first.fields.complete
    for other in others:
        for path, field in other.fields.known.items():
            if known.setdefault(path, field).schema != field.schema:
                known[path] = _from_input(known[path], field)
        origins = other.origins | {path: one for path, one in origins.items() if one.input}
        origins = first.origins | origins
        complete &= other.fields.complete
    if others:
        known = {path: field.replace(required=None) for path, field in known.items()}
    return Sent(Fields(known, complete), origins)


def _from_input(one: Field, other: Field) -> Field:
    """Of `?limit=${limit ?? 20}`, the spelling that has the schema."""
    typed = [field for field in (one, other) if "type" in field.schema and field.places]
    return typed[0] if len(typed) == 1 else Field(place=one.place)


def _reads(message: Message, given: Fields) -> Reads:
    if message.reply is None:
        return Reads(Fields(), {})
    flow = _flow_of_reply(message)
    parsing = [one for one in flow.events if one.path == ("json",) and one.callers]
    if parsing and not any(is_reachable(one.code, one.env) for one in parsing):
        return Reads(Fields(), {})  # the client was asked for the text, or for the whole reply
    is_no_json = MEDIA in given.known.get((), Field()).schema
    parses = with_reply_media(Fields(), flow, message.calls[-1]) if is_no_json else Fields()
    if parses.known:
        return Reads(parses, {})
    return result_reads(flow, _way_to_data(message), given, _OF_A_FAILURE)


def _way_to_data(message: Message) -> Path:
    way: list[str] = []
    for step in message.reply or ():
        way += [step[:-2], "()"] if step.endswith("()") else [step]
    return tuple(way)


def _flow_of_reply(message: Message) -> Flow:
    calls, envs = message.calls, message.envs
    callers = []
    for outer, env, inner in zip(calls, envs, calls[1:], strict=False):
        callers.append(Caller(inner.enclosing(FUNCTIONS) or inner, outer, env))
    return follow_expression(
        calls[-1], envs[-1], partial(_parsed, message), callers, message.opened
    )


def _parsed(message: Message, call: Code, one: Carried) -> Path | None:
    """`JSON.parse(await reply.text())` is `reply.json()`, and a dispatched request is itself."""
    if callee_of(call).text.endswith("dispatch") and not one.path and not one.is_awaited:
        return ()
    if callee_of(call).text in message.awaiters and not one.path:
        return _way_to_data(message)
    is_parsed = callee_of(call).text == "JSON.parse" and one.path == ("text", "()")
    return ("json", "()") if is_parsed and len(arguments_of(call)) == 1 else None
