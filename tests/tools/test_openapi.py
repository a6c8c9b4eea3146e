"""An OpenAPI file stands for a back end whose code is not read."""

import json

import pytest
import yaml

import edge_sync
from edge_sync.tools.contracts.openapi.documents import documents
from edge_sync.tools.contracts.openapi.operations import operations_of
from tests.apps import tool_file
from tests.tools.endpoints import project_of, shown

DOCUMENT = """\
openapi: 3.0.3
servers: [{url: /api}]
paths:
  /orders/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: string}}]
    put:
      operationId: updateOrder
      parameters: [{name: land, in: query, schema: {type: string, enum: [NO, SE]}}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
      responses:
        200:
          content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}
components:
  schemas:
    Saved:
      required: [number]
      properties: {number: {type: string, readOnly: true}}
    Order:
      allOf:
        - $ref: "#/components/schemas/Saved"
        - required: [count]
          properties:
            count: {type: number, maximum: 9}
            parent: {$ref: "#/components/schemas/Order"}
"""
TIGHTER = DOCUMENT.replace("maximum: 9", "maximum: 5")
SERVER = '@app.put("/orders/{id}")\ndef update(): ...\n'
TOOL = tool_file(
    "",
    """const body = JSON.stringify({ count: n });
    const reply = await fetch(`/api/orders/${id}?land=NO`, { method: 'PUT', body });
    const order = await reply.json();
    if (!reply.ok) return order.detail;
    return order.number;""",
    schema="{ type: 'object', required: ['id', 'n'],"
    " properties: { id: { type: 'string' }, n: { type: 'number', maximum: 9 } } }",
)


def errors(repo, files=None):
    if files:
        repo.commit({"web/package.json": "{}", "web/tools.ts": TOOL} | files)
    found = edge_sync.check(repo.root / "web").findings
    return [one for one in found if one.severity == "error"]


def test_a_tool_that_keeps_to_the_document_has_no_error(repo):
    assert not errors(repo, {"server/openapi.yaml": DOCUMENT})


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("maximum: 9", "maximum: 5", "at most 5"),
        ("    put:", "    patch:", "PATCH"),
        ("count", "amount", "amount"),
        ("[NO, SE]", "[DK, SE]", "land"),
        ("[number]\n      properties: {number", "[code]\n      properties: {code", "number"),
    ],
)
def test_a_difference_is_an_error_that_names_the_document(repo, old, new, said):
    (error,) = errors(repo, {"server/openapi.yaml": DOCUMENT.replace(old, new)})
    assert said in error.message
    assert (error.evidence[0].file, error.evidence[0].line) == ("../server/openapi.yaml", 6)


def test_references_lead_to_other_files_however_they_are_saved(repo):
    whole = yaml.safe_load(TIGHTER.replace("NO", "'NO'"))
    parts = yaml.safe_dump({"components": whole.pop("components")})
    main = json.dumps(whole).replace("#/", "parts/all.yml#/")
    files = {"api/main.json": "\ufeff" + main, "api/parts/all.yml": parts.replace("\n", "\r\n")}
    (error,) = errors(repo, {name: text.encode() for name, text in files.items()})
    assert "at most 5" in error.message


@pytest.mark.parametrize(
    "files",
    [
        {"openapi.yaml": TIGHTER.replace("url: /api", "url: 'https://shop.example/api'")},
        {"third_party/openapi.yaml": TIGHTER},
        {"openapi.yaml": TIGHTER.replace("url: /api", "url: /v2")},
        {"openapi.yaml": TIGHTER, "old/openapi.yaml": DOCUMENT},
        {"openapi.yaml": TIGHTER + "  ]broken"},
        {"openapi.yaml": TIGHTER.replace('"#/', '"missing.yaml#/')},
        {"openapi.yaml": TIGHTER, "web/api/orders/[id].js": "export const PUT = (r) => serve(r);"},
    ],
)
def test_a_document_that_is_not_tied_to_the_request_proves_nothing(repo, files):
    assert not errors(repo, files)


def test_a_document_is_not_trusted_once_the_server_has_changed_after_it(repo):
    assert errors(repo, {"openapi.yaml": TIGHTER, "server/main.py": SERVER})
    repo.commit({"server/mail.py": "pass\n", "web/tools.ts": TOOL + b"// a note\n"})
    assert errors(repo)
    repo.commit({"server/main.py": SERVER + "LIMIT = 9\n"})
    assert not errors(repo)


def test_a_copy_of_a_document_is_not_trusted_over_a_newer_request(repo):
    assert errors(repo, {"openapi.yaml": TIGHTER})
    repo.commit({"web/tools.ts": TOOL.replace(b"Does a thing", b"Does it") + b"// a note\n"})
    assert errors(repo)
    repo.commit({"web/tools.ts": TOOL.replace(b"fetch(", b"window.fetch(")})
    assert not errors(repo)


def test_operations_are_listed_with_their_contracts(tmp_path):
    (document,) = documents(project_of(tmp_path, "", {"openapi.yaml": DOCUMENT}))
    (one,) = operations_of(document)
    assert (one.id, one.method, one.path) == ("updateOrder", "put", "/orders/{id}")
    assert shown(one.contract.inputs, "body") == "count!=maximum,type number=type parent"
    assert shown(one.contract.result) == "count!=maximum,type number!=type parent"
