import json
import subprocess

import jsonschema_rs
import pytest

from edge_sync.errors import EdgeError
from edge_sync.infer.schema import outline
from edge_sync.scaffold.adding.add import add_tool
from edge_sync.scaffold.api_file import ApiFile
from edge_sync.scaffold.definitions import type_schema
from tests.scratch import PROJECT

SHARED = """
import { z } from 'zod';
const KINDS = ['a', 'b'];
const User = z.object({ id: z.number().int(), name: z.string().optional() });
const Tree = z.object({ n: z.number(), get kids() { return z.array(Tree).optional(); } });
"""
# A schema, values that it takes, and values that it does not. Zod is asked about each too.
CASES = [
    ("z.string().trim().min(1).max(2)", ["a"], ["", "abc", 1]),
    ("z.string().regex(/^a\\/b$/)", ["a/b"], ["ab"]),
    ("z.string().regex(/^a$/i)", ["A"], [1]),
    ("z.number().int().positive().lt(3).nullable()", [1, None], [0, 1.5, 3]),
    ("z.enum(KINDS).or(z.literal(1))", ["a", 1], ["c", 2]),
    ("z.enum(KINDS).exclude(['a'])", ["b"], ["a"]),
    ("z.string().min(2).array().length(1)", [["ab"]], [[], ["a"], ["ab", "ab"]]),
    ("z.tuple([z.string(), z.boolean()])", [["a", True]], [["a"], [True, "a"]]),
    ("z.record(z.string(), z.unknown())", [{"a": [1]}], [[]]),
    ("z.object({ a: z.optional(z.null()), b: z.number().nullish() })", [{}], [{"a": 1}]),
    ("z.object({ a: z.string().optional().array() })", [{"a": []}], [{}]),
    ("z.union([z.string().min(2), z.number().min(5)])", ["ab", 5], ["a", 2]),
    ("z.discriminatedUnion('k', [z.object({ k: z.literal(1) })])", [{"k": 1}], [{"k": 2}]),
    ("User.partial().refine(() => true)", [{}], [{"id": 1.5}]),
    ("User.required({ name: true }).omit({ id: true })", [{"name": ""}], [{}]),
    ("User.pick({ name: true }).extend({ n: User.shape.id })", [{"n": 1}], [{"id": 1}]),
    ("User.and(z.object({ n: z.number() }))", [{"id": 1, "n": 1}], [{"id": 1}]),
    ("Tree", [{"n": 1, "kids": [{"n": 2}]}], [{"n": 1, "kids": [{}]}]),
]


@pytest.fixture
def write(tmp_path):
    def write(schema, wanted="z.infer<typeof S>"):
        (tmp_path / "api.ts").write_text(f"{SHARED}const S = {schema};\ntype T = {wanted};")
        return tmp_path / "api.ts"

    return write


@pytest.mark.parametrize(("written", "taken", "refused"), CASES, ids=[case[0] for case in CASES])
def test_an_inferred_type_takes_what_its_zod_schema_does(write, written, taken, refused):
    exact = jsonschema_rs.Draft202012Validator(type_schema(write(written), "T"))
    lenient = jsonschema_rs.Draft202012Validator(outline(ApiFile(write(written)).type_named("T")))
    assert [value for value in taken + refused if exact.is_valid(value)] == taken
    assert [value for value in taken if lenient.is_valid(value)] == taken


def test_zod_agrees_with_those_cases():
    tries = (f"{json.dumps(a + b)}.filter((v) => {s}.safeParse(v).success)" for s, a, b in CASES)
    script = f"{SHARED}console.log(JSON.stringify([{','.join(tries)}]))"
    printed = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=PROJECT)
    assert json.loads(printed) == [taken for _, taken, _ in CASES]


def test_a_default_is_optional_only_on_the_way_in(write):
    written = "z.object({ n: z.number().default(2).describe('How many.') })"
    properties = {"n": {"type": "number", "default": 2, "description": "How many."}}
    given = type_schema(write(written, "z.input<typeof S>"), "T")
    assert given == {"type": "object", "properties": properties}
    assert type_schema(write(written), "T") == given | {"required": ["n"]}


@pytest.mark.parametrize(
    "part",
    [
        "z.string().transform(Number)",
        "z.lazy(() => z.string())",
        "z.enum(load())",
        "z.object({ ...load() })",
        "z.object({ [key()]: z.string() })",
        "z.record(z.enum(KINDS), z.string())",
    ],
)
def test_what_only_running_zod_tells_is_refused(write, part):
    with pytest.raises(EdgeError, match=r"api\.ts:6: no schema for .* at T\.a"):
        type_schema(write(f"z.object({{ a: {part} }})"), "T")


def test_a_function_that_takes_an_inferred_type_gets_a_tool(shop):
    code = """
        import * as z from 'zod/v4';
        const Task = z.object({ id: z.uuid(), to: z.email(), due: z.coerce.date() });
        export function plan(task: Omit<z.infer<typeof Task>, 'id'>) {}
    """
    result = add_tool("src/tasks.ts:plan", shop.commit({"src/tasks.ts": code}).root)
    assert result.tool["inputSchema"]["properties"] == {
        "to": {"type": "string", "format": "email"},
        "due": {"type": "string", "format": "date-time"},
    }
    assert "due: new Date(input.due)" in shop.read(result.files[0].file)
