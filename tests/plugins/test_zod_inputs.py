import json
import subprocess

import pytest

from edge_sync.infer import bindings
from edge_sync.infer.json_value import read_schema
from edge_sync.infer.schema import outline
from edge_sync.infer.values import root_env
from edge_sync.plugins.table import TABLE
from edge_sync.syntax.project import Project
from edge_sync.workspace.files import WorkingTree
from tests.apps import rules, tool_file
from tests.scratch import PROJECT

USER = "const User = z.object({ id: z.int().min(1), name: z.optional(z.string()) });"
AS_ZOD_WRITES_THEM = [
    "z.string().min(1).max(9).regex(/^a+$/).describe('A name')",
    "z.string().length(2).meta({ title: 'Code', description: 'Two letters' })",
    "z.string().nullable()",
    "z.enum(['a', 'b']).nullish().describe('Which')",
    "z.number().positive().min(1).lte(9).lt(5).multipleOf(2)",
    "z.number().min(3).min(1).gt(3)",
    "z.coerce.number().int().nonnegative().max(9).default(1)",
    "z.email()",
    "z.string().url()",
    "z.iso.date()",
    "z.iso.datetime()",
    "z.literal('a')",
    "z.literal(['a', 1])",
    "z.enum({ A: 'a', B: 'b' })",
    "z.array(z.uuid()).nonempty().max(3)",
    "z.boolean().array().default([])",
    "z.union([z.string(), z.number()])",
    "z.string().min(2).or(z.null())",
    "z.email().optional().or(z.literal(''))",
    "z.string().max(3).transform(Number)",
    "z.object({ n: z.number() }).catchall(z.string())",
    "User.strict()",
    "User.passthrough()",
    "z.strictObject({ ...User.shape, more: z.boolean() })",
    "User.extend({ id: z.string() }).required()",
    "User.merge(z.object({ n: z.number() })).partial({ id: true })",
    "User.pick({ id: true })",
    "User.omit({ id: true })",
    "User.partial().shape.id",
    "z.object({ shape: z.string(), optional: z.number() }).optional()",
]


def evaluated(folder, source):
    (folder / "a.ts").write_text(source)
    project = Project(WorkingTree(folder, None), table=TABLE)
    return bindings.exported(project.module("a.ts"), "S", root_env(project)).load()


def read(folder, schema, head="import { z } from 'zod';"):
    return read_schema(evaluated(folder, f"{head}\n{USER}\nexport const S = {schema};"))


def trimmed(schema):
    """Less what Zod adds by itself: a format's pattern, and the range of safe integers."""
    if isinstance(schema, list):
        return list(map(trimmed, schema))
    if not isinstance(schema, dict):
        return schema
    extra = {"$schema", "pattern"} if "format" in schema else {"$schema"}
    limits = (2**53 - 1, 1 - 2**53)
    return {k: trimmed(v) for k, v in schema.items() if k not in extra and v not in limits}


def test_a_schema_is_read_as_zod_itself_writes_it(tmp_path):
    schemas = [f"z.object({{ a: {one} }})" for one in AS_ZOD_WRITES_THEM]
    written = ",".join(f"z.toJSONSchema({one}, {{ io: 'input' }})" for one in schemas)
    script = f"import {{ z }} from 'zod'; {USER} console.log(JSON.stringify([{written}]))"
    printed = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=PROJECT)
    for one, theirs in zip(schemas, json.loads(printed), strict=True):
        assert read(tmp_path, one).json == trimmed(theirs), one


@pytest.mark.parametrize(
    ("head", "schema"),
    [
        ("import z from 'zod/v3';", "z.string().email().min(3).nullable()"),
        ("import * as z from 'zod/mini';", "z.nullable(z.email().check(z.minLength(3)))"),
        ("import { z as y } from 'https://esm.sh/zod@3';", "y.string().email().min(3).nullable()"),
        ("import { email } from 'zod';", "email().min(3).nullable()"),
        ("", "z.email().min(3).nullable()"),
    ],
)
def test_each_spelling_gives_the_same_schema(tmp_path, head, schema):
    text = {"type": "string", "format": "email", "minLength": 3}
    assert read(tmp_path, schema, head).json == {"anyOf": [text, {"type": "null"}]}


def test_an_apps_own_z_is_not_zod(tmp_path):
    assert read(tmp_path, "z.string()", "const z = load();").json == {}


def test_each_keyword_has_its_place(tmp_path):
    field = read(tmp_path, "z.object({ n: z.number()\n.max(5)\n.nullable()\n.default(1) })").fields
    lines = {name: code.line for name, code in field["n",].places.items()}
    assert lines == {"type": 3, "maximum": 4, "nullable": 5, "default": 6, "required": 6}


@pytest.mark.parametrize(
    "schema",
    ["z.object({ ...load() })", "User.extend(load())", "User.loose()", "User.transform(load)",
     "User.pick(load())", "z.object({ a: load() })", "User.merge(z.lazy(load))"],
)  # fmt: skip
def test_a_schema_that_may_have_other_inputs_is_not_whole(tmp_path, schema):
    assert read(tmp_path, "User").whole
    assert not read(tmp_path, schema).whole


def test_a_schema_that_holds_itself_ends(tmp_path):
    schema = read(tmp_path, "z.object({ get a() { return S.array(); }, get b() { return S; } })")
    assert schema.json["properties"] == {"a": {"type": "array"}, "b": {}}


@pytest.mark.parametrize(
    "parsed",
    ["User.parse(body)", "(await User.safeParseAsync(body)).data", "z.parse(User, body)"],
)
def test_parsed_data_has_the_schemas_type(tmp_path, parsed):
    value = evaluated(tmp_path, f"import {{ z }} from 'zod';{USER} export const S = {parsed};")
    properties = {"id": {"type": "number"}, "name": {"type": "string"}}
    assert outline(value) == {"type": "object", "properties": properties, "required": ["id"]}


@pytest.mark.parametrize(
    ("input", "found"),
    [
        ("z.number()", []),
        ("z.string()", ["schema-mismatch"]),
        ("z.string().nullable()", ["schema-mismatch"]),
        ("z.number().optional()", ["schema-mismatch"]),
        ("z.number().default(pageSize())", []),
        ("z.number().catch(1)", []),
        ("z.string().transform(Number)", []),
        ("z.preprocess(Number, z.number())", []),
    ],
)
def test_the_tools_code_is_judged_by_what_the_schema_gives_it(repo, input, found):
    head = "import { z } from 'zod';\nimport { show } from './list';"
    tools = tool_file(head, "show(n);", schema=f"z.object({{ n: {input} }})", params="{ n }")
    repo.commit({"src/list.ts": "export function show(n: number) { go(n); }", "src/t.ts": tools})
    assert rules(repo, "error") == found
