"""Inputs that travel as text: in a `FormData`, a path or a query."""

from __future__ import annotations

import json
import re
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import quote

from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.schema import Schema
from edge_sync.infer.values import HOLE, UNKNOWN, Foreign, Merged, Value, present, text_of
from edge_sync.plugins.calling import ARGUMENTS, Call, Posting, Subject
from edge_sync.scaffold.adding.arguments import Argument, named_input
from edge_sync.scaffold.adding.limits import is_credential
from edge_sync.scaffold.adding.names import Names
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import binding, references
from edge_sync.tools.contracts.functions.bodies import body_of
from edge_sync.tools.contracts.routes import contract_of

QUERY = "searchParams"
_FILE: Schema = {"type": "file"}
_NUMERIC = {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}
_UNLISTED = (
    "hands its form's data on, so the fields are not known; read each with `get`, or validate them"
)


class _Entry(NamedTuple):
    key: str
    name: str  # of the input
    schema: Schema
    is_required: bool

    @property
    def argument(self) -> Argument:
        return named_input(self.name, self.schema, self.is_required)

    def added_to(self, holder: str) -> str:
        start, kind = f"{holder}.append({json.dumps(self.key)}, ", self.schema.get("type")
        if self.schema is _FILE:  # as a browser sends it when the user has picked none
            return f'{start}new File([], ""))'
        if kind == "array":
            return f"for (const item of {self.name} ?? []) {start}String(item))"
        if kind == "boolean":
            return f'if ({self.name}) {start}"on")'
        statement = f"{start}{self.name if kind == 'string' else f'String({self.name})'})"
        return statement if self.is_required else f"if ({self.name} != null) {statement}"


def is_form_data(argument: Argument) -> bool:
    value = present(argument.input.load())
    if isinstance(value, Foreign):
        return (value.package, value.name) == ("", "FormData")
    code = argument.input.code
    return code is not None and code.text == "formData"  # with no type, by the usual name


def with_form_data(
    subject: Subject, call: Call, arguments: list[Argument], index: int
) -> tuple[Call, list[Argument]]:
    """The fields that the function reads become inputs, and the tool fills a `FormData`."""
    given: list[Value] = [UNKNOWN] * index + [Merged([UNKNOWN], None)]
    fields, root = body_of(call.function, given).fields, ("argument", str(index + 1))
    names = Names(call, [one.input.name for one in arguments])
    entries = _entries(fields, root, names, subject)
    if not entries and root not in fields.complete and _is_used(arguments[index]):
        raise subject.declined(_UNLISTED)
    call = call.replace(
        before=_filling("form", "FormData", entries), fixed={**call.fixed, index: "form"}
    )
    return call, arguments + _inputs(entries, subject)


def _inputs(entries: list[_Entry], subject: Subject) -> list[Argument]:
    found = [one.argument for one in entries if one.schema is not _FILE]
    if entries and not found:
        raise subject.declined("takes only a file, which JSON cannot carry; write its tool by hand")
    return found


def _is_a_file(key: str, subject: Subject) -> bool:
    named, search = f'name="{key}"', subject.project.search
    texts = (search.content[path] for path in search.files(named))
    tags = [tag for text in texts for tag in text.split(b"<") if named.encode() in tag]
    return bool(tags) and all(b'type="file"' in tag or b"accept=" in tag for tag in tags)


def _is_used(argument: Argument) -> bool:
    code = argument.input.code
    return code is not None and len(code.module.names(argument.input.name, code.parent.parent)) > 1


def posted(subject: Subject, call: Call, to: Posting) -> tuple[Call, list[Argument]]:
    """The parts of the address and the fields of the form become inputs."""
    route = to.route.replace(kind="endpoint")  # only its handler is asked, and not its markup
    fields, names = contract_of(subject.project, route, to.method).inputs, Names(call)
    query = _entries(fields, ("query",), names, subject)
    form = _entries(fields, ("body",), names, subject)
    address, arguments = _path(subject, to, names)
    if not form and b"formData" in subject.definition.raw:
        raise subject.declined(_UNLISTED)
    before = _filling("form", "FormData", form) if to.method == "post" else ()
    parts = [to.query] if to.query else []
    if query:
        before += _filling(QUERY, "URLSearchParams", query)
        parts.append(f"${{{QUERY}}}")
    address += "?" + "&".join(parts) if parts else ""
    *last, expression = (
        code.replace(ARGUMENTS, f"`{address}`") for code in (*call.before, call.expression)
    )
    call = call.replace(before=(*before, *last), expression=expression)
    return call, arguments + _inputs(query + form, subject)


def query_entries(name: Code | None) -> dict[str, bool]:
    """The keys that statements put into a `URLSearchParams`, each with whether it always is."""
    found: dict[str, bool] = {}
    if name is None or name.parent.children[-1].text != "new URLSearchParams()":
        return found
    for use in references(name):
        call = calls.call_of(use.parent) if use.parent.text.endswith((".set", ".append")) else None
        if call:
            key = next((one.string for one in calls.arguments_of(call)), None)
            if not key or is_credential(key):
                return {}
            found[key] = call.parent.parent is name.parent.parent.parent
    return found


def query_from(keys: dict[str, bool], names: Names) -> tuple[tuple[str, ...], list[Argument]]:
    """The statements that fill QUERY, and their inputs."""
    entries = [_Entry(key, names.take(key), {"type": "string"}, keys[key]) for key in keys]
    return _filling(QUERY, "URLSearchParams", entries), [one.argument for one in entries]


def _path(subject: Subject, to: Posting, names: Names) -> tuple[str, list[Argument]]:
    parts, arguments = [], []
    for segment in (*to.route.base, *to.route.pattern):
        if segment.optional and not segment.repeats:
            continue
        if segment.repeats or segment.text.count(HOLE) > 1:
            raise subject.declined(
                f"is at {to.route.path}, which has no one spelling; write its tool by hand"
            )
        text = quote(segment.text, safe="@%" + HOLE)
        if not segment.is_fixed:
            is_taken = segment.name in names.taken
            name = names.take(f"page {segment.name}" if is_taken else segment.name)
            arguments.append(named_input(name, {"type": "string"}, True))
            text = text.replace(HOLE, f"${{encodeURIComponent({name})}}")
        parts.append(text)
    return "/" + "/".join(parts), arguments


def _filling(holder: str, kind: str, entries: list[_Entry]) -> tuple[str, ...]:
    return (f"const {holder} = new {kind}()", *(one.added_to(holder) for one in entries))


def _entries(fields: Fields, root: Path, names: Names, subject: Subject) -> list[_Entry]:
    found, handler = [], subject.definition
    for path, field in fields.known.items():
        if path[:-1] == root:
            schema = _FILE if _is_a_file(path[-1], subject) else _schema(path[-1], field, subject)
            # A form in the page sends each of its text fields, so the code may count on them.
            is_text = root != ("query",) and schema["type"] not in ("array", "boolean")
            is_required = field.required is not False and is_text
            is_required = (field.required or is_required) and not _is_of_a_case(path[-1], handler)
            found.append(_Entry(path[-1], names.take(path[-1]), schema, is_required))
    return found


def _is_of_a_case(key: str, handler: Code) -> bool:
    """One handler may serve several forms, and read the field only for one of them."""
    reads = [one for one in handler.walk() if one.string == key and one.parent.kind == "arguments"]
    for read in reads:
        around = takewhile(handler.contains, read.ancestors())
        if not any(one.kind == "switch_case" or _is_a_branch(one) for one in around):
            return False
    return bool(reads) or any(one.kind == "switch_statement" for one in handler.walk())


def _is_a_branch(code: Code) -> bool:
    return code.kind == "statement_block" and code.parent.kind in ("if_statement", "else_clause")


def _schema(key: str, field: Field, subject: Subject) -> Schema:
    handler, spelled = subject.definition, rf"""\(["']{re.escape(key)}["']\)"""
    if re.search(f"getAll{spelled}", handler.text):
        return {"type": "array", "items": {"type": "string"}}
    if re.search(rf"""has{spelled}|get{spelled} ?[!=]==? ?["']on["']""", handler.text):
        return {"type": "boolean"}  # a checkbox
    if labels := _case_labels(spelled, subject):
        return {"type": "string", "enum": labels}
    schema = {name: value for name, value in field.schema.items() if name != "type"}
    if "enum" in schema:
        return {"type": "string", "enum": [one for one in schema["enum"] if isinstance(one, str)]}
    return {"type": "string" if _NUMERIC.isdisjoint(schema) else "number"} | schema


def _case_labels(spelled: str, subject: Subject) -> list[str]:
    """Of a `switch` on the field, as where one handler serves several forms."""
    for code in subject.definition.walk():
        if code.kind != "switch_statement":
            continue
        tested = code.children[0].unwrapped()
        name = binding(tested) if tested.is_name else None
        if re.search(f"get{spelled}", (name.parent if name else tested).text):
            cases = (one for one in code.children[-1].children if one.kind == "switch_case")
            labels = [text_of(evaluate(one.children[0], subject.env)) for one in cases]
            return list(filter(None, labels)) if all(labels) else []
    return []
