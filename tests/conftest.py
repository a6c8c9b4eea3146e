import os
import sys
import tempfile
from pathlib import Path

import pytest

from tests.scratch import Scratch

# Only package installs, which need the machine's registry settings, may use this.
OUTER_ENV = dict(os.environ)


@pytest.fixture(autouse=True)
def clean_env(monkeypatch, tmp_path_factory):
    """No test sees the developer's keys, config or caches, and none aims at an outside host."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    env = {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), OUTER_ENV["PATH"]]),
        "HOME": str(home),
        "TMPDIR": tempfile.gettempdir(),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_ALLOW_PROTOCOL": "file",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.invalid",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.invalid",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DO_NOT_TRACK": "1",
        "EDGE_MCP_SKILLS": str(home / "no-hub"),
        "SKILLS_API_URL": "http://127.0.0.1:9",
    }
    for name, value in env.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def outer_env():
    return OUTER_ENV


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Scratch.create(tmp_path / "app")


@pytest.fixture
def shop(tmp_path):
    """`examples/shop`, committed."""
    return Scratch.shop(tmp_path / "shop")
