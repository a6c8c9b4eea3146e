"""A bound is proved only if nothing moves it, and a constant is sent as JavaScript spells it."""

import pytest

from tests.apps import rules, tool_file
from tests.routing.tables import manifest

SCHEMA = "{ type: 'object', required: ['n'], properties: { n: { type: 'number', maximum: 20 } } }"
PUT = "put(n) { if (n > this.most) throw new Error('Too many'); localStorage.n = n; }"
BOX = f"export class Box {{ most = 3; {PUT} MORE }}\nexport const box = new Box();"


def checked(repo, box, other=""):
    tool = tool_file("import { box } from './box';", "box.put(n);", schema=SCHEMA, params="{ n }")
    other = f"import {{ box, Box }} from './box'; {other}"
    return rules(repo.write({"src/box.js": box, "src/ui.js": other, "src/tools.js": tool}), "error")


def test_a_field_that_keeps_its_value_is_a_bound(repo):
    assert checked(repo, BOX.replace("MORE", "")) == ["schema-mismatch"]


@pytest.mark.parametrize(
    ("more", "other"),
    [
        ("resize(most) { this.most = most; }", ""),
        ("constructor(options) { Object.assign(this, options); }", ""),
        ("", "box.most++;"),
        ("", "class Crate extends Box { most = 50; }"),
    ],
)
def test_a_field_that_may_get_another_value_is_none(repo, more, other):
    assert checked(repo, BOX.replace("MORE", more), other) == []


@pytest.mark.parametrize(
    "body",
    [
        "const state = reactive({ most: 3 }); if (n > state.most) throw new Error('Too many');",
        "if (n > 3) return { ok: false, needsConfirmation: true };",
    ],
)
def test_a_librarys_state_and_a_next_step_prove_no_bound(repo, body):
    box = f"export const box = {{ put(n) {{ {body} localStorage.n = n; }} }};"
    assert checked(repo, "import { reactive } from 'vue';\n" + box) == []


@pytest.mark.parametrize("flag", ["true", "all"])
def test_a_flag_in_an_address_is_true_or_false(repo, flag):
    route = """export function GET({ nextUrl }) {
      if (!['true', 'false'].includes(nextUrl.searchParams.get('all'))) throw new Error('A flag');
      return Response.json([]);
    }"""
    schema = "{ type: 'object', required: ['all'], properties: { all: { type: 'boolean' } } }"
    body = f"await fetch(`/api/notes?all=${{{flag}}}`); return all;"
    tool = tool_file("", body, schema=schema, params="{ all }")
    files = {"app/api/notes/route.js": route, "src/tools.js": tool}
    assert rules(repo.write(manifest("next") | files)) == []
