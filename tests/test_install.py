"""The program as users install it, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.model_server import edit, model  # noqa: F401
from tests.scratch import PROJECT, Scratch
from tests.sync.samples import CART_ADD, rename_add_line

UV = Path(sys.executable).with_name("uv")


@pytest.fixture
def source(tmp_path):
    """A repository of the files that git shows in the checkout."""
    shown = Scratch(PROJECT).git("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in shown.split("\0"):
        if (PROJECT / name).is_file():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, tmp_path / "source" / name)
    return Scratch.create(tmp_path / "source").commit().root


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_it_runs_once_installed(form, source, shop, model, tmp_path, outer_env):  # noqa: F811
    env = outer_env | {"UV_TOOL_DIR": f"{tmp_path}/tools", "UV_TOOL_BIN_DIR": f"{tmp_path}/bin"}

    def uv(*args):
        subprocess.run([UV, *args, "--python", sys.executable], cwd=tmp_path, env=env, check=True)

    package = f"git+{source.as_uri()}"
    if form == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    uv("tool", "install", package)
    shutil.rmtree(source)
    model.script(edit(CART_ADD, "minimum: 1", "minimum: 2"))

    def run(command):
        program = [tmp_path / "bin/edge-mcp", command]
        env = os.environ | model.env()
        return subprocess.run(program, cwd=shop.root, env=env, stdout=subprocess.PIPE, text=True)

    rename_add_line(shop)
    checked = run("check")
    assert checked.returncode == 1 and "addLine" in checked.stdout
    assert run("generate").returncode == 0
    assert "addItem(" in shop.read(CART_ADD)
    assert "minimum: 2" in shop.read(CART_ADD)
    shop.write({CART_ADD: None})
    suggested = run("suggest")
    assert suggested.returncode == 0 and "addItem" in suggested.stdout


def test_pre_commit_installs_it_and_fails_on_drift(source, shop, tmp_path, outer_env):
    hooks = [{"id": "edge-mcp-check"}]
    repo = {"repo": str(source), "rev": Scratch(source).git("rev-parse", "HEAD"), "hooks": hooks}
    shop.commit({".pre-commit-config.yaml": json.dumps({"repos": [repo]})})
    env = outer_env | {"PRE_COMMIT_HOME": str(tmp_path / "pre-commit")}

    def run():
        command = [sys.executable, "-m", "pre_commit", "run"]
        return subprocess.run(command, cwd=shop.root, env=env, capture_output=True, text=True)

    clean = run()
    assert clean.returncode == 0 and "Passed" in clean.stdout, clean.stdout
    shop.replace("src/store/cart.ts", "addLine", "addItem").git("add", "-A")
    drifted = run()
    assert drifted.returncode == 1 and "error[missing-symbol]" in drifted.stdout
