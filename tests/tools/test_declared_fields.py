import pytest

from edge_sync.infer import calls
from edge_sync.infer.values import root_env
from edge_sync.plugins.table import TABLE
from edge_sync.syntax.definitions import definitions
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.workspace.files import WorkingTree


def fields(folder, source):
    """Of what the function `give` returns."""
    (folder / "app.ts").write_text(f'import {{ z }} from "zod";\n{source}')
    project = Project(WorkingTree(folder, None), table=TABLE)
    (code,) = definitions(project.module("app.ts"), "give")
    return declared_fields(calls.returned(calls.function(code, root_env(project)), []))


def of_type(folder, written):
    return fields(folder, f"function give(): {written} {{ return elsewhere(); }}")


def of_validator(folder, written):
    return fields(folder, f"function give() {{ return {written}; }}")


def test_each_keyword_of_a_validator_has_its_own_line(tmp_path):
    found = of_validator(tmp_path, "z.object({\nstars: z.number()\n.int()\n.max(5)\n.optional() })")
    stars = found.known["stars",]
    assert (stars.schema, stars.required) == ({"type": "integer", "maximum": 5}, False)
    assert [stars.place_of(word).line for word in ("field", "maximum", "required")] == [3, 5, 6]
    assert found.lacks(("rating",))


@pytest.mark.parametrize(
    ("written", "schema", "required"),
    [
        ("z.coerce.number().max(5)", {"maximum": 5}, True),
        ("z.number().max(5).catch(1)", {}, False),
        ("z.preprocess(Number, z.number())", {}, True),
        ("z.any()", {}, None),
        ("z.string().max(3).nullable()", {"type": ["null", "string"], "maxLength": 3}, True),
        ("z.literal('a').or(z.literal('b'))", {"type": "string", "enum": ["a", "b"]}, True),
        ("z.string().min(2).or(z.literal(''))", {"type": "string"}, True),
    ],
)
def test_a_validator_states_only_what_it_refuses(tmp_path, written, schema, required):
    field = of_validator(tmp_path, f"z.object({{ a: {written} }})").known["a",]
    assert (field.schema, field.required) == (schema, required)


@pytest.mark.parametrize(
    "written", ["z.object({ a: z.string() }).passthrough()", "z.object({ ...more() })"]
)
def test_a_validator_that_may_take_other_members_proves_no_absence(tmp_path, written):
    assert not of_validator(tmp_path, written).lacks(("b",))


def test_a_union_has_the_members_of_each_option(tmp_path):
    found = of_type(tmp_path, "{ k: 'a'; x: number[] } | { k: 'b'; y?: string } | null")
    required = {".".join(path): one.required for path, one in found.known.items()}
    assert required == {"": None, "k": True, "x": False, "x.*": None, "y": False}
    assert found.known["k",].schema["enum"] == ["a", "b"]
    assert found.lacks(("z",))


@pytest.mark.parametrize(
    "written", ["{ a: 1 } | Other", "{ a: 1; [key: string]: 1 }", "{ a: 1 } & Other", "{}"]
)
def test_a_type_with_an_unknown_part_proves_no_absence(tmp_path, written):
    assert not of_type(tmp_path, written).lacks(("b",))


def test_a_type_that_holds_itself_ends(tmp_path):
    source = "interface T { a: T; b: T; c: T[] }\nfunction give(): T { return elsewhere(); }"
    assert fields(tmp_path, source).lacks(("a", "z"))
