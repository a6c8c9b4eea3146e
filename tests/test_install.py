"""The program as users install it, outside the checkout."""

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
def test_it_runs_generate_once_installed(form, source, shop, model, tmp_path, outer_env):  # noqa: F811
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
    command = [tmp_path / "bin/edge-mcp", "generate"]
    subprocess.run(
        command, cwd=rename_add_line(shop).root, env=os.environ | model.env(), check=True
    )
    assert "addItem(" in shop.read(CART_ADD)
    assert "minimum: 2" in shop.read(CART_ADD)
