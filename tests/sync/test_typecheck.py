import pytest

from edge_sync.rules.run import analyse
from edge_sync.sync import typecheck
from edge_sync.sync.typecheck import check_types
from edge_sync.workspace.app import open_app
from tests.scratch import PROJECT
from tests.sync.samples import CART_ADD, REGISTRAR

MISTAKE = ("JSON.stringify(cart)", "JSON.stringify(cart.sum)")
FAKE = "node_modules/typescript/bin/tsc"


@pytest.fixture
def installed(shop):
    (shop.root / "node_modules").mkdir()
    (shop.root / "node_modules/typescript").symlink_to(PROJECT / "node_modules/typescript")
    return shop


def check(shop, old, new):
    app = open_app(shop.root)
    edits = {CART_ADD: shop.read(CART_ADD).replace(old, new).encode()}
    return check_types(analyse(app, app.tree), edits)


def errors(shop, old, new):
    result = check(shop, old, new)
    assert result.unchecked is None
    return [f"{error.file}:{error.line} {error.message}" for error in result.errors]


def test_only_the_error_that_a_change_adds_is_reported(installed):
    installed.replace(CART_ADD, "export const", "export const n: number = 'old';\nexport const")
    (found,) = errors(installed, *MISTAKE)
    assert found.startswith(f"{CART_ADD}:18 Property 'sum' does not exist")
    assert not errors(installed, "import {", "\n\nimport {")


def test_a_config_of_references_is_followed_and_writes_nothing(installed, tmp_path):
    out = tmp_path / "out"
    options = f'"composite": true, "tsBuildInfoFile": "{out}/info", "outDir": "{out}"'
    installed.commit(
        {
            "app.json": installed.read("tsconfig.json").replace('"noEmit": true', options),
            "tsconfig.json": '// Vite\n{"files": [], "references": [{"path": "./app.json"}]}',
        }
    )
    assert len(errors(installed, *MISTAKE)) == 1
    assert not out.exists()


def test_a_config_that_needs_generated_files_is_unchecked_and_not_refused(installed):
    installed.commit({"tsconfig.json": '{"extends": "./.nuxt/tsconfig.json"}'})
    assert ".nuxt" in check(installed, *MISTAKE).unchecked


def test_nothing_runs_where_typescript_is_not_installed(shop):
    assert check(shop, *MISTAKE).unchecked == "TypeScript is not installed"


def test_an_app_with_no_config_is_said_to_be_unchecked(installed):
    installed.commit({"tsconfig.json": None})
    assert check(installed, *MISTAKE).unchecked == "there is no tsconfig.json"


def test_a_file_that_the_config_leaves_out_is_said_to_be_unchecked(installed):
    installed.commit({"tsconfig.json": '{"files": ["src/a.ts"]}', "src/a.ts": "export {};"})
    assert check(installed, *MISTAKE).unchecked == f"tsconfig.json does not include {CART_ADD}"


def test_javascript_is_said_to_be_unchecked(installed):
    app = open_app(installed.root)
    result = check_types(analyse(app, app.tree), {"src/a.js": b"export const a = 1;"})
    assert result.unchecked == "src/a.js is JavaScript, and `checkJs` is off"


def test_a_syntax_error_elsewhere_is_said_to_stop_the_compiler(installed):
    installed.commit({"src/broken.ts": "export const = ;"})
    assert "syntax error in src/broken.ts" in check(installed, *MISTAKE).unchecked


def test_a_trace_that_the_config_asks_for_is_not_written(installed, tmp_path):
    traced = f'"noEmit": true, "generateTrace": "{tmp_path}/trace"'
    installed.replace("tsconfig.json", '"noEmit": true', traced).commit()
    assert len(errors(installed, *MISTAKE)) == 1
    assert not (tmp_path / "trace").exists()


def test_the_compiler_sees_no_secret_and_a_tracked_one_is_not_run(shop, tmp_path, monkeypatch):
    seen = tmp_path / "seen"
    monkeypatch.setenv("ANTHROPIC_API_KEY", "held-value")
    monkeypatch.setenv("GITHUB_TOKEN", "held-value")
    shop.write({FAKE: f"require('fs').writeFileSync('{seen}', JSON.stringify(process.env))"})
    check(shop, *MISTAKE)
    assert "PATH" in seen.read_text()
    assert "held-value" not in seen.read_text()
    seen.unlink()
    shop.git("add", "-f", FAKE)
    assert "untracked" in check(shop, *MISTAKE).unchecked
    assert not seen.exists()


def test_importers_of_an_edited_file_are_checked_and_the_rest_only_read(installed, monkeypatch):
    installed.commit({"src/old.ts": "export const n: number = 'old';"})
    (found,) = errors(installed, "'cart.add'", "7")
    assert found.startswith(f"{REGISTRAR}:")
    passes, run = [], typecheck._run
    monkeypatch.setattr(typecheck, "_run", lambda *given: passes.append(run(*given)) or passes[-1])
    assert not errors(installed, "Add a", "Put a")
    assert "src/old.ts(" not in str(passes)
    assert passes
