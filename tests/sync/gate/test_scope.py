import pytest

from tests.sync.gate.judging import APP, REGISTER, descriptor, edited, refusals

PAGE = "src/page.ts"
HEAD = "import { findNote, pinNote } from './notes.js';\n"
TOOL = f"{REGISTER}({descriptor('show', 'return brief(id);')});\n"
USER = "import { brief } from './page';\nbrief('a');"


@pytest.mark.parametrize(
    "helper",
    [
        "export function brief(id) { return findNote(id).title; }",
        "export const brief = (id) => findNote(id).title;",
        "const brief = (id) => findNote(id).title;\nexport { brief };",
    ],
)
def test_an_exported_helper_is_the_tools_until_the_app_uses_it(repo, helper):
    repo.commit(APP | {PAGE: f"{HEAD}{helper}\n{TOOL}", "src/page.test.ts": USER})
    edits = edited(repo, PAGE, ".title", ".text")
    assert not refusals(repo, edits)
    assert refusals(repo.commit({"src/list.ts": USER}), edits).startswith(
        f"{PAGE}:2 changes app code"
    )


def test_an_export_that_no_tool_uses_is_the_apps(repo):
    text = f"{HEAD}const brief = findNote;\nexport const loader = () => pinNote('a');\n{TOOL}"
    repo.commit(APP | {PAGE: text})
    assert "changes app code" in refusals(repo, edited(repo, PAGE, "'a'", "'b'"))


@pytest.mark.parametrize(("access", "passes"), [("private", True), ("public", False)])
def test_a_private_method_that_only_tools_call_is_theirs(repo, access, passes):
    method = f"{access} brief(id) {{ return findNote(id).title; }}"
    text = f"{HEAD}export class Page {{\n{method}\nstart() {{ {TOOL.replace('brief', 'this.brief')} }}\n}}"
    repo.commit(APP | {PAGE: text})
    assert (not refusals(repo, edited(repo, PAGE, ".title", ".text"))) == passes


def test_the_apps_imports_may_be_reordered_and_not_redirected(repo):
    repo.commit(APP | {PAGE: f"{HEAD}const brief = findNote;\npinNote(findNote('a'));\n{TOOL}"})
    assert not refusals(repo, edited(repo, PAGE, "findNote, pinNote", "pinNote, findNote"))
    swapped = edited(repo, PAGE, "pinNote }", "eraseNote as pinNote }")
    assert refusals(repo, swapped).startswith(f"{PAGE}:1 changes app code")


def test_a_type_may_change_in_a_file_that_is_named_for_tools(repo):
    path, text = (
        "src/webmcp.ts",
        f"{HEAD}export type Side = 'a' | 'b';\nconst brief = findNote;\n{TOOL}",
    )
    repo.commit(
        APP | {path: text, "src/ui.ts": "import type { Side } from './webmcp';\nlet s: Side;"}
    )
    assert not refusals(repo, edited(repo, path, " | 'b'", ""))
