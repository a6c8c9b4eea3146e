import pytest

from edge_sync import accept, generate
from edge_sync.syntax import parsing
from tests.sync import notes_app
from tests.sync.notes_app import ERASE, NOTES, PIN
from tests.sync.samples import rename_add_line

CART, TOOLS = "src/store/cart.ts", "src/edge-mcp/tools"
BUTTON = """
    import { archiveNote } from './archive.js';
    export const Row = ({ id }) => <button onClick={() => archiveNote(id)}>Archive</button>;
"""
ARCHIVE = "export const archiveNote = (id) => fetch(`/api/notes/${id}`, { method: 'POST' });"


def brief(scratch, **options):
    """Its sections, by title."""
    text = generate(scratch.root, show_prompt=True, **options).prompt.rpartition("<app-data>")[2]
    return dict(part.split("\n", 1) for part in text.split("\n## ")[1:])


def is_idle(scratch):
    notices = generate(scratch.root, show_prompt=True).notices
    return any("a run would send nothing" in notice for notice in notices)


@pytest.fixture
def notes(repo):
    return repo.commit({NOTES: notes_app.FILES[NOTES]}).commit(notes_app.FILES)


def test_it_holds_the_repairs_the_cause_the_change_and_the_tools_own_file(shop):
    rename_add_line(shop).replace(CART, "productId !== productId", "productId === productId")
    shop.write({"src/a-untied.ts": "export const vat = () => 0.2;", "README.md": "Some prose."})
    shop.git("add", "--all")
    shop.git("commit", "-m", "Keep one line")
    found = brief(shop)
    assert "addItem" in found["Repairs already made"]
    assert '"Keep one line"' in found["Findings, by cause"]
    assert "edge-mcp accept" not in found["Findings, by cause"]
    changed = found["Changed code"]
    assert 0 < changed.index("productId === productId") < changed.index("+export const vat")
    assert "prose" not in changed
    assert (shop.root / TOOLS / "cart-remove.ts").read_text().strip() in found["Tool code"]
    assert shop.status() == []


def test_a_tool_with_no_finding_has_its_place_its_description_and_its_calls(notes):
    lines = brief(notes.replace(NOTES, "days: 30", "days: 7"))["Tools"].splitlines()
    assert f'pin (confirm) {PIN}:3 "Acts on a note." -> pinNote' in lines


def test_a_tool_in_a_long_file_comes_with_its_helper_and_not_the_rest(notes):
    rest = "".join(f"export function other{n}() {{\n  return {n};\n}}\n" for n in range(200))
    notes.replace(PIN, "=> pinNote(id)", "=> reply(pinNote(id))")
    source = (notes.root / PIN).read_text()
    notes.commit({PIN: f"{source}\n{rest}function reply(note) {{\n  return [note];\n}}\n"})
    code = brief(notes.replace(NOTES, "pinned: 1", "pinned: 2"))["Tool code"]
    assert source.strip() in code and "function reply(note) {\n  return [note];\n}" in code
    assert "other100" not in code


def test_a_new_operation_comes_with_a_neighbour_and_the_registrar(shop):
    found = brief(shop.commit({"src/archive.js": ARCHIVE, "src/Row.jsx": BUTTON}))
    assert "new-operation" in found["Findings, by cause"]
    assert "+export const archiveNote" in found["Changed code"]
    assert f"### {TOOLS}/index.ts" in found["Tool code"] and "execute" in found["Tool code"]


def test_a_review_older_than_the_baseline_still_has_its_diff(notes):
    notes.replace(NOTES, "pinned: 1", "pinned: 2").commit()
    notes.commit({"README.md": "More."}).replace(ERASE, "Acts on", "Erases").commit()
    assert "+return { id, pinned: 2 };" in brief(notes)["Changed code"]


def test_a_long_change_is_cut_around_what_it_shares_with_the_tools(notes):
    filler = "".join(f"  paint({n}, 'wide and tall');\n" for n in range(300))
    source = f"export function draw() {{\n{filler}  pinNote(7);\n{filler}}}"
    changed = brief(notes.commit({"src/draw.js": source}))["Changed code"]
    assert "+pinNote(7);" in changed and len(changed) < 3000


def test_deleted_code_is_named_and_generated_files_are_left_out(notes):
    notes.commit({"src/old.js": "export const gone = () => 'its body';"})
    notes.replace(PIN, "Acts on", "Pins").commit().git("rm", "src/old.js")
    noise = ["src/routeTree.gen.ts", "src/__snapshots__/a.json", "db/0001_snapshot.json"]
    files = dict.fromkeys([*noise, "package-lock.json", "api/block.py"], "[1]")
    found = brief(notes.commit(files | {"src/sdk.js": "// @generated\nexport const a = 1;"}))
    assert "the file src/old.js: gone" in found["Deleted code"]
    assert "its body" not in str(found)
    assert [line for line in found["Changed code"].splitlines() if "###" in line] == [
        "### api/block.py:1 (new)"
    ]


def test_of_many_files_only_the_likeliest_are_parsed(notes, monkeypatch):
    files = {f"src/a{n}.js": f"export const paint{n} = () => {n};" for n in range(400)}
    notes.commit(files | {"src/z.js": "export const erasedNoteDays = 7;"})
    parsed, parse = set(), parsing.parse
    monkeypatch.setattr(parsing, "parse", lambda *a: parsed.add(a[0]) or parse(*a))
    changed = brief(notes)["Changed code"]
    assert changed.startswith("### src/z.js") and len(changed) < 6000
    assert len(parsed) < 150


def test_a_first_run_starts_from_the_suggested_operations(repo):
    found = brief(repo.commit({"src/archive.js": ARCHIVE, "src/Row.jsx": BUTTON}))
    assert found["Operations with no tool, best first"].startswith("archiveNote (")
    assert ARCHIVE in found["App code"]


def test_tools_that_cannot_be_read_are_shown_in_place_of_a_starter_set(repo):
    source = "for (const tool of await load()) document.modelContext.registerTool(tool);"
    found = brief(repo.commit({"src/a.js": source, "src/archive.js": ARCHIVE, "src/R.jsx": BUTTON}))
    assert "src/a.js has tools that analysis could not read" in found["Tools"]
    assert source in found["Tool code"] and "Operations with no tool, best first" not in found


def test_a_secret_in_a_tool_is_masked_as_in_the_stage(notes):
    notes.replace(PIN, "name: 'pin',", "name: 'pin',\n  password: 'x8Kq2-vv91Lz',").commit()
    found = brief(notes.replace(NOTES, "pinned: 1", "pinned: 2"))
    assert "password: '[edge-mcp:secret]'" in found["Tool code"] and "x8Kq2" not in str(found)


@pytest.mark.parametrize("is_committed", [False, True])
def test_accepted_changes_need_no_agent_and_others_still_do(notes, is_committed):
    notes_app.change_both(notes).commit()
    accept(notes.root, ["pin"])
    assert not is_idle(notes)
    accept(notes.root, all=True)
    assert is_idle(notes.commit() if is_committed else notes)
    source = (notes.root / NOTES).read_text()
    assert not is_idle(notes.write({NOTES: f"{source}\nexport const limit = 3;\n"}))


def test_a_declined_proposal_needs_no_agent(notes):
    notes.commit({"src/archive.js": ARCHIVE, "src/Row.jsx": BUTTON})
    accept(notes.root, all=True)
    assert is_idle(notes.commit())
