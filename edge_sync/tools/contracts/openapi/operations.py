"""The operations that a document describes, each with its contract."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from edge_sync.contract.from_schema import fields_of
from edge_sync.contract.merge import any_of, with_variants
from edge_sync.contract.model import Address, Contract, Field, Fields, Path
from edge_sync.frozen import Frozen
from edge_sync.report.results import Place
from edge_sync.routing.route import METHODS
from edge_sync.syntax.module import whole_offsets
from edge_sync.tools.contracts.openapi.documents import Document, Node
from edge_sync.tools.contracts.openapi.schemas import SchemaReader
from edge_sync.tools.contracts.routes.inputs import as_text

_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")


class Operation(Frozen, eq=False, dict=True):
    document: Document
    path: str  # as it is written: `/orders/{id}`
    method: str  # in lower case
    item: Node  # what is said of the path

    @property
    def id(self) -> str:
        return self._node("operationId").text

    @property
    def summary(self) -> str:
        return self._node("summary").text or self._node("description").text

    @property
    def servers(self) -> list[str]:
        """The addresses that stand before `path`."""
        holders = (self._node, self.item, self.document.root)
        listed = next(filter(None, (one("servers").items() for one in holders)), [])
        return [_address(server) for server in listed] or [""]

    @cached_property
    def place(self) -> Place:
        data = self.document.data
        keys = (f"{self.path}{end}".encode() for end in ('":', "':", ":"))
        start = max(0, *map(data.find, keys))
        offset = start + next(whole_offsets(data[start:], self.method), 0)
        return Place(self.document.path, data.count(b"\n", 0, offset) + 1, self.id or self.path)

    @cached_property
    def contract(self) -> Contract:
        address = Address(self.path, self.method.upper(), self.place)
        return Contract(address, self._parameters() | self._body(), self._reply())

    @property
    def _node(self) -> Node:
        return self.item(self.method)

    def _fields(self, schema: Node, root: Path, required: bool | None = None) -> Fields:
        plain = SchemaReader("readOnly" if root else "writeOnly").read(schema)
        variants = [self._plain(one, root) for one in plain.get("oneOf", plain.get("anyOf", ()))]
        return with_variants(self._plain(plain, root, required), root, variants)

    def _plain(self, plain: object, root: Path, required: bool | None = None) -> Fields:
        fields = fields_of(plain, root, locate=lambda _: (self.place, {}))
        known = {**fields.known, root: fields.known[root].replace(required=required)}
        for path, field in known.items():
            if root and "default" in field.schema:
                known[path] = field.replace(required=False)
        return Fields(known, fields.complete)

    def _parameters(self) -> Fields:
        listed = [*self.item("parameters").items(), *self._node("parameters").items()]
        known: dict[Path, Field] = {}
        for one in listed:
            if one("in").text in ("query", "path"):
                root = one("in").text, one("name").text
                known |= self._fields(one("schema"), root, one("required").value is True).known
        is_complete = all(one.value for one in listed) and self._lists_the_query(known)
        known = {path: as_text(field) for path, field in known.items() if not path[2:]}
        return Fields(known, frozenset([("query",)] if is_complete else []))

    def _lists_the_query(self, known: dict[Path, Field]) -> bool:
        """One that names no key may have left them all out. An object is spelled in many ways."""
        query = [field for path, field in known.items() if path[0] == "query"]
        schemes = self.document.root("components")("securitySchemes").members().values()
        takes_token = any(one("in").text == "query" for one in schemes)
        return bool(query) and not takes_token and not any(map(_is_object, query))

    def _body(self) -> Fields:
        body, each = self._node("requestBody"), []
        for kind, content in body("content").members().items():
            fields = self._fields(content("schema"), ("body",), body("required").value is True)
            if kind in _FORMS:
                texts = {path: as_text(field) for path, field in fields.known.items()}
                fields = Fields(texts, fields.complete)
            each.append((_is_json(kind), fields))
        found = [fields for is_json, fields in each if is_json] or [fields for _, fields in each]
        return any_of(found) if found else Fields()

    def _reply(self) -> Fields:
        each = []
        for status, reply in self._node("responses").members().items():
            if status.startswith("2") and status != "204":
                kinds = reply("content").members()
                bodies = [one("schema") for kind, one in kinds.items() if _is_json(kind)]
                each += [self._fields(one, ()) for one in bodies] or [Fields()]
        return any_of(each) if each else Fields()


def operations_of(document: Document) -> Iterator[Operation]:
    for path, item in document.root("paths").members().items():
        for method in METHODS:
            if path.startswith("/") and isinstance(item(method).value, dict):
                yield Operation(document, path, method, item)


def _address(server: Node) -> str:
    address = server("url").text
    for name, variable in server("variables").members().items():
        address = address.replace(f"{{{name}}}", str(variable("default").value))
    return address


def _is_json(kind: str) -> bool:
    return "json" in kind or kind == "*/*"


def _is_object(field: Field) -> bool:
    return "object" in field.schema.get("type", ())
