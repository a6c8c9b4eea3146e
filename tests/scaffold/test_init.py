import json
import re
import shutil
from pathlib import Path

import pytest

from edge_sync import list_tools, undo
from edge_sync.errors import EdgeError
from edge_sync.scaffold.setup import starter_files
from edge_sync.scaffold.setup.init import init
from edge_sync.scaffold.setup.note import END, START
from tests.scratch import SHOP

INSTALL = "npm install @w3c/webmcp-polyfill@0.2.1"
TOOL = "document.modelContext.registerTool({ name: 'a', description: 'A.', execute() {} });"


def manifest(*packages):
    return json.dumps({"devDependencies": dict.fromkeys(packages, "*")})


@pytest.fixture
def vite(repo):
    page = '<script type="module" src="/src/main.ts"></script>'
    files = {"package.json": manifest("vite"), "tsconfig.json": "{}", "index.html": page}
    return repo.commit(files | {"src/main.ts": ""})


def test_a_vite_app_gets_the_folder_the_note_and_two_steps(vite):
    done = vite.cli("init")
    names = ("index.ts", "resources.ts", "runtime.d.ts", "runtime.js", "tools/index.ts")
    assert done.returncode == 0, done.stderr
    assert vite.status() == ["?? AGENTS.md", *(f"?? src/edge-mcp/{name}" for name in names)]
    assert INSTALL in done.stdout
    assert "Put this in src/main.ts:\n  import './edge-mcp';" in done.stdout
    assert "`src/edge-mcp/`" in vite.read("AGENTS.md")
    assert list_tools(vite.root).tools == ()


def test_the_shop_holds_exactly_what_init_writes(vite):
    init(vite.root)
    for name in ("runtime.js", "runtime.d.ts", "index.ts"):
        path = f"src/edge-mcp/{name}"
        assert vite.read(path).encode() == (SHOP / path).read_bytes()
    registrar = (SHOP / "src/edge-mcp/tools/index.ts").read_text("utf-8")
    emptied = re.sub(r"(?m)^import .*\n|\n(  \w+,\n)+(?=\])", "", registrar)
    assert vite.read("src/edge-mcp/tools/index.ts") == emptied


@pytest.mark.parametrize(
    ("packages", "files", "entry", "where", "text"),
    [
        (["vite"], ["src/main.jsx"], "src/edge-mcp/index.js",
         "src/main.jsx", "'./edge-mcp/index.js'"),
        ([], ["vite.config.mjs", "src/index.js"], "src/edge-mcp/index.js",
         "src/index.js", "'./edge-mcp/index.js'"),
        (["next", "typescript"], ["src/app/page.tsx"], "src/edge-mcp/index.ts",
         "src/instrumentation-client.ts", "'./edge-mcp'"),
        (["next", "typescript"], ["app/page.tsx"], "lib/edge-mcp/index.ts",
         "instrumentation-client.ts", "'./lib/edge-mcp'"),
        (["nuxt", "vite"], ["tsconfig.json", "app/app.vue"], "app/edge-mcp/index.ts",
         "app/plugins/edge-mcp.client.ts", "'../edge-mcp';\nexport default defineNuxtPlugin"),
        (["nuxt"], ["app.vue"], "edge-mcp/index.js", "plugins/edge-mcp.client.js", "'../edge-mcp/"),
        (["vite", "@sveltejs/kit", "typescript"], ["src/hooks.client.js", "src/lib/a.ts"],
         "src/lib/edge-mcp/index.ts", "src/hooks.client.js", "'./lib/edge-mcp'"),
        (["react"], ["public/index.html", "src/index.js"], "src/edge-mcp/index.js",
         "src/index.js", "'./edge-mcp/index.js'"),
        (["express", "typescript"], ["public/index.html"], "public/edge-mcp/index.js",
         "public/index.html", '<script type="module" src="edge-mcp/index.js">'),
    ],
)  # fmt: skip
def test_each_framework_gets_its_own_import(repo, packages, files, entry, where, text):
    repo.write({"package.json": manifest(*packages), **dict.fromkeys(files, "")})
    result = init(repo.root)
    assert (result.import_in, entry in result.created) == (where, True)
    assert text in result.import_text
    assert entry.endswith(".ts") == any(path.endswith(".ts") for path in result.created)


def test_a_framework_may_be_named_and_a_wrong_name_gets_the_list(repo):
    repo.write({"package.json": manifest("vite")})
    with pytest.raises(EdgeError, match="no framework 'nxt'; use astro, next, nuxt, remix"):
        init(repo.root, framework="nxt")
    assert not (repo.root / "src").exists()
    assert init(repo.root, framework="nuxt").import_in == "plugins/edge-mcp.client.js"


def test_a_folder_outside_git_with_a_page_is_plain_html(tmp_path):
    (tmp_path / "index.html").write_text("<p>Hi")
    result = init(tmp_path)
    assert result.install == (
        INSTALL,
        "cp node_modules/@w3c/webmcp-polyfill/dist/polyfill.js edge-mcp/",
    )
    assert not re.search(r"(?m)^(import|export) ", (tmp_path / "edge-mcp/runtime.js").read_text())


def test_a_workspace_uses_the_package_manager_at_its_top(repo):
    repo.write(
        {"pnpm-lock.yaml": "", "package.json": "{}", "apps/é b/package.json": manifest("vite")}
    )
    assert init(repo.root / "apps/é b").install == ("pnpm add @w3c/webmcp-polyfill@0.2.1",)


def test_a_second_run_changes_nothing_and_undo_takes_the_first_back(vite):
    first, second = init(vite.root), init(vite.root)
    assert (second.created, second.updated, second.notices) == ((), (), ())
    assert sorted(second.kept) == sorted(first.created)
    undo(vite.root)
    assert vite.status() == []


def test_nothing_of_the_users_is_overwritten(vite):
    mine = {
        f"src/edge-mcp/{name}": "// mine" for name in ("index.js", "resources.ts", "runtime.js")
    }
    vite.commit(mine | {".gitignore": "resources.ts"})
    result = init(vite.root)
    assert {name: vite.read(name) for name in mine} == mine
    assert set(result.kept) == set(mine)
    assert not (vite.root / "src/edge-mcp/index.ts").exists()
    assert "runtime.js differs" in result.notices[0]
    assert "index.js does not load the runtime" in result.notices[1]


@pytest.mark.parametrize(
    "own",
    [
        {"package.json": manifest("vite", "@napster-corp/edge-mcp")},
        {"package.json": manifest("vite", "@mcp-b/global")},
        {"index.html": '<script src="/vendor/edge-mcp.iife.min.js"></script>'},
        {"src/vendor/agent.js": (SHOP / "src/edge-mcp/runtime.js").read_bytes()},
        {"src/edge-mcp/runtime.ts": "export const mine = 1;"},
    ],
)
def test_an_app_with_a_runtime_gets_no_second_one(vite, own):
    result = init(vite.write(own).root)
    assert "src/edge-mcp/tools/index.ts" in result.created
    assert not any("runtime" in path for path in result.created)
    assert not re.search("runtime|polyfill", vite.read("src/edge-mcp/index.ts"))
    assert result.install == ()


def test_tools_that_lie_elsewhere_get_no_rival_tools_folder(vite):
    result = init(vite.write({"src/agent.ts": TOOL}).root)
    assert "src/edge-mcp/runtime.js" in result.created
    assert not (vite.root / "src/edge-mcp/tools").exists()
    assert "tools" not in vite.read("src/edge-mcp/index.ts")
    assert "`src/agent.ts`" in vite.read("AGENTS.md")


def test_a_plain_pages_own_tools_get_the_runtime_before_them(repo):
    result = init(repo.write({"index.html": f"<script>{TOOL}</script>"}).root)
    assert result.import_text.splitlines()[:2] == [
        '<script src="edge-mcp/polyfill.js"></script>',
        '<script src="edge-mcp/runtime.js"></script>',
    ]


def test_a_tools_folder_that_is_there_is_completed(vite):
    shutil.copytree(SHOP / "src/edge-mcp/tools", vite.root / "lib/edge-mcp/tools")
    result = init(vite.root)
    assert result.kept == ("lib/edge-mcp/tools/index.ts",)
    assert "import './tools';" in vite.read("lib/edge-mcp/index.ts")
    assert result.import_text == "import '../lib/edge-mcp';"


def test_the_note_is_replaced_in_place_and_every_other_byte_stays(vite):
    before, after = b"\xef\xbb\xbf# Caf\xe9\r\nSee " + START + b".\r\n\r\n", b"\r\n\r\nLast line"
    vite.write({"CLAUDE.md": before + START + b"\r\nold note\r\n" + END + after})
    assert init(vite.root).updated == ("CLAUDE.md",)
    content = (vite.root / "CLAUDE.md").read_bytes()
    assert content.startswith(before + START + b"\r\n## Keep") and content.endswith(END + after)
    assert b"old note" not in content and content.count(b"\n") == content.count(b"\r\n")
    assert not (vite.root / "AGENTS.md").exists()


def test_the_note_goes_into_each_instructions_file_even_an_ignored_one(vite):
    vite.write({"AGENTS.md": "Be kind.", "CLAUDE.md": "Be brief.\n", ".gitignore": "CLAUDE.md"})
    init(vite.root)
    assert vite.read("AGENTS.md").startswith(f"Be kind.\n\n{START.decode()}\n")
    assert vite.read("CLAUDE.md").startswith(f"Be brief.\n\n{START.decode()}\n")


def test_a_claude_file_that_leads_to_the_agents_file_is_left_alone(vite):
    vite.write({"AGENTS.md": "Be kind.\n", "CLAUDE.md": "@AGENTS.md\n"})
    assert init(vite.root).updated == ("AGENTS.md",)
    vite.write({"AGENTS.md": "Be kind.\n", "CLAUDE.md": None})
    (vite.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert init(vite.root).updated == ("AGENTS.md",)
    assert (vite.root / "CLAUDE.md").is_symlink()


def test_nothing_is_written_through_a_link_out_of_the_app(vite, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (outside / "notes.md").write_text("mine")
    (vite.root / "AGENTS.md").symlink_to(outside / "notes.md")
    (vite.root / "src/edge-mcp").symlink_to(outside)
    with pytest.raises(EdgeError, match="is a link"):
        init(vite.root)
    (vite.root / "src/edge-mcp").unlink()
    assert "gets no note" in init(vite.root).notices[0]
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("notes.md", "mine")]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        ("AGENTS.md", START + b"\nmy own text\n", "fix or remove its markers"),
        ("AGENTS.md", END + b"\n" + START, "fix or remove its markers"),
        ("AGENTS.md", "Hi".encode("utf-16"), "save it as UTF-8"),
        ("package.json", b'{"name": }', "package.json is not valid JSON"),
    ],
)
def test_a_broken_file_is_named_and_nothing_is_written(vite, name, content, says):
    vite.commit({name: content})
    with pytest.raises(EdgeError, match=says):
        init(vite.root)
    assert vite.status() == []


def test_a_manifest_with_a_byte_order_mark_reads_the_same(vite):
    vite.write({"package.json": manifest("next", "@w3c/webmcp-polyfill").encode("utf-8-sig")})
    result = init(vite.root)
    assert (result.framework, result.install) == ("next", ())


RELEASED = Path(__file__).with_name("released").joinpath("runtime.js.txt").read_text("utf-8")
RUNTIME = "src/edge-mcp/runtime.js"


@pytest.mark.parametrize("saved", [b"%s", b"\xef\xbb\xbf%s"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_unedited_old_runtime_is_renewed_as_it_was_saved(vite, saved, line_end):
    init(vite.root)
    old, new = (saved % t.replace("\n", line_end).encode() for t in (RELEASED, vite.read(RUNTIME)))
    result = init(vite.commit({RUNTIME: old.rstrip()}).root)
    assert (result.updated, result.notices, RUNTIME in result.kept) == ((RUNTIME,), (), False)
    assert vite.read(RUNTIME).encode() == new
    again = init(vite.root)
    assert (again.updated, again.notices) == ((), ())


def test_an_old_runtime_for_a_script_tag_is_renewed_as_one(repo, monkeypatch):
    init(repo.write({"index.html": "<p>"}).root)
    new = repo.read("edge-mcp/runtime.js")
    with monkeypatch.context() as patch:
        patch.setattr(starter_files, "shipped", lambda _: RELEASED)
        repo.commit({"edge-mcp/runtime.js": starter_files.script_runtime().encode()})
    assert init(repo.root).updated == ("edge-mcp/runtime.js",)
    assert repo.read("edge-mcp/runtime.js") == new


def test_an_edited_old_runtime_is_kept_with_a_notice(vite):
    init(vite.root)
    result = init(vite.commit({RUNTIME: RELEASED.replace("#7c5cff", "teal").encode()}).root)
    (notice,) = result.notices
    assert "edited copy of an old runtime" in notice and vite.status() == []


def test_an_app_with_typescript_4_gets_types_that_need_no_package(repo):
    manifest = '{"dependencies": {"vite": "*", "typescript": "^4.9.5"}}'
    init(repo.write({"package.json": manifest, "tsconfig.json": "{}", "src/main.ts": ""}).root)
    types = repo.read("src/edge-mcp/runtime.d.ts")
    assert "\nimport " not in types and "interface Document" in types
