import pytest

from edge_sync.rules.run import analyse
from edge_sync.sync import typecheck
from edge_sync.sync.typecheck import Unchecked, new_type_errors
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


def errors(shop, old, new):
    app = open_app(shop.root)
    edits = {CART_ADD: shop.read(CART_ADD).replace(old, new).encode()}
    return new_type_errors(analyse(app, app.tree), edits)


def test_only_the_error_that_a_change_adds_is_reported(installed):
    installed.replace(CART_ADD, "export const", "export const n: number = 'old';\nexport const")
    (found,) = errors(installed, *MISTAKE)
    assert found.startswith(f"{CART_ADD}:18 has a type error: Property 'sum' does not exist")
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
    with pytest.raises(Unchecked, match=r"\.nuxt"):
        errors(installed, *MISTAKE)


def test_nothing_runs_where_typescript_is_not_installed(shop):
    assert errors(shop, *MISTAKE) == []


def test_the_compiler_sees_no_secret_and_a_tracked_one_is_not_run(shop, tmp_path, monkeypatch):
    seen = tmp_path / "seen"
    monkeypatch.setenv("ANTHROPIC_API_KEY", "held-value")
    monkeypatch.setenv("GITHUB_TOKEN", "held-value")
    shop.write({FAKE: f"require('fs').writeFileSync('{seen}', JSON.stringify(process.env))"})
    errors(shop, *MISTAKE)
    assert "PATH" in seen.read_text()
    assert "held-value" not in seen.read_text()
    seen.unlink()
    shop.git("add", "-f", FAKE)
    with pytest.raises(Unchecked, match="untracked"):
        errors(shop, *MISTAKE)
    assert not seen.exists()


def test_importers_of_an_edited_file_are_checked_and_the_rest_only_read(installed, monkeypatch):
    installed.commit({"src/old.ts": "export const n: number = 'old';"})
    (found,) = errors(installed, "'cart.add'", "7")
    assert found.startswith(f"{REGISTRAR}:")
    passes, run = [], typecheck._run
    monkeypatch.setattr(typecheck, "_run", lambda *given: passes.append(run(*given)) or passes[-1])
    assert not errors(installed, "Add a", "Put a")
    assert "src/old.ts" not in str(passes)
    assert passes
