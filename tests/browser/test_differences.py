import pytest

from edge_sync.browser.differences import differences
from edge_sync.browser.visit import PageTool
from edge_sync.tools.index import index_tools
from edge_sync.workspace.app import open_app


def inputs(**properties):
    return {"type": "object", "properties": properties}


def compare(repo, schema, on_page, description="'Adds 3 items.'"):
    source = f"""
        import {{ z }} from 'zod';
        document.modelContext.registerTool({{
          name: 'a', description: {description}, inputSchema: {schema}, execute() {{}},
        }});"""
    app = open_app(repo.write({"src/tool.js": source}).root)
    (tool,) = index_tools(app, app.tree).tools
    return list(differences(tool, PageTool("a", "Adds 3 items.", on_page, {}, {})))


@pytest.mark.parametrize(
    ("schema", "on_page"),
    [
        ("{ properties: { ...shared(), a: {} } }", inputs(a={}, b={})),
        ("{ properties: { a: { enum: ['x', 'y'] } } }", inputs(a={"enum": ["y", "x"]})),
        ("{ properties: { a: { enum: ['x', other()] } } }", inputs(a={"enum": ["x", "y"]})),
        (
            "z.toJSONSchema(z.object({ a: z.string().nullable(), b: z.number().default(1) }))",
            inputs(
                a={"anyOf": [{"type": "string"}, {"type": "null"}]},
                b={"type": "number", "default": 1},
            )
            | {"required": ["a", "b"], "additionalProperties": False},
        ),
    ],
)
def test_what_is_computed_or_spelt_another_way_is_no_difference(repo, schema, on_page):
    assert compare(repo, schema, on_page, "`Adds ${limit()} items.`") == []


@pytest.mark.parametrize(
    ("schema", "on_page", "part"),
    [
        (
            "{ properties: { a: {} } }",
            inputs(),
            "the source has the input a, and the page does not",
        ),
        (
            "{ properties: { a: {} }, required: ['a'] }",
            inputs(a={}),
            "`required` of the input a is false",
        ),
        (
            "{ properties: { a: { enum: ['x'] } } }",
            inputs(a={"enum": ["x", "y"]}),
            "`enum` of the input a",
        ),
        ("{ properties: { a: {} } }", inputs(a={}, b={}), "the page has the input b"),
        ("{ properties: { a: { maximum: 5 } } }", inputs(a={"maximum": 9}), "is 9 on the page"),
        ("{ properties: { a: { maximum: 5 } } }", inputs(a={}), "is missing on the page"),
        (
            "{ properties: { a: { items: { type: 'string' } } } }",
            inputs(a={"items": {"type": "number"}}),
            "`type` of the input a[]",
        ),
    ],
)
def test_a_schema_that_takes_other_input_is_an_error(repo, schema, on_page, part):
    ((severity, says),) = compare(repo, schema, on_page)
    assert severity == "error" and part in says
