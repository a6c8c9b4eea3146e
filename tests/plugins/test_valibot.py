import pytest

from edge_sync.scaffold.definitions import type_schema
from tests.apps import tool_file, tools

HEAD = """import * as v from 'valibot';
const User = v.object({ id: v.number(), name: v.optional(v.string()) });"""
TEXT, NUMBER = {"type": "string"}, {"type": "number"}
# As @valibot/to-json-schema writes them, but for `required`, which it cannot convert.
CASES = [
    (
        "v.pipe(v.string(), v.trim(), v.email(), v.maxLength(9), v.description('To'))",
        TEXT | {"format": "email", "maxLength": 9, "description": "To"},
    ),
    (
        "v.pipe(v.number(), v.integer(), v.minValue(1), v.ltValue(5))",
        {"type": "integer", "minimum": 1, "exclusiveMaximum": 5},
    ),
    ("v.optional(v.picklist(['a', 'b']), 'a')", TEXT | {"enum": ["a", "b"], "default": "a"}),
    ("v.pipe(v.array(v.string()), v.nonEmpty())", {"type": "array", "items": TEXT, "minItems": 1}),
    (
        "v.nullable(v.pipe(v.string(), v.regex(/^a$/)))",
        {"anyOf": [TEXT | {"pattern": "^a$"}, {"type": "null"}]},
    ),
    ("v.pipe(v.string(), v.transform(Number), v.minLength(1))", TEXT),
    ("v.pipe(v.string(), v.transform(Number), v.maxValue(9))", TEXT),
    (
        "v.required(v.pick(User, ['name']))",
        {"type": "object", "properties": {"name": TEXT}, "required": ["name"]},
    ),
    ("v.partial(v.omit(User, ['name']))", {"type": "object", "properties": {"id": NUMBER}}),
    (
        "v.strictObject({ ...User.entries })",
        {
            "type": "object",
            "properties": {"id": NUMBER, "name": TEXT},
            "required": ["id"],
            "additionalProperties": False,
        },
    ),
]


@pytest.mark.parametrize(("written", "schema"), CASES, ids=[case[0] for case in CASES])
def test_a_tools_schema_is_read(repo, written, schema):
    head = f"import {{ toJsonSchema }} from '@valibot/to-json-schema';\n{HEAD}"
    repo.write({"t.ts": tool_file(head, "", schema=f"toJsonSchema(v.object({{ a: {written} }}))")})
    assert tools(repo)["cart.add"].input_schema["properties"] == {"a": schema}


def test_a_default_is_optional_only_on_the_way_in(tmp_path):
    (tmp_path / "api.ts").write_text(
        f"{HEAD} const S = v.object({{ n: v.optional(v.pipe(v.number(), v.maxValue(5)), 2) }});"
        "type In = v.InferInput<typeof S>; type Out = v.InferOutput<typeof S>;"
    )
    given = {"type": "object", "properties": {"n": NUMBER | {"maximum": 5, "default": 2}}}
    assert type_schema(tmp_path / "api.ts", "In") == given
    assert type_schema(tmp_path / "api.ts", "Out") == given | {"required": ["n"]}
