import os
import shlex

import pytest

from edge_sync.browser import chromium
from tests.browser import web


@pytest.fixture(scope="module", params=[True, False], ids=["native", "polyfill"])
def native(request):
    return request.param


@pytest.fixture(scope="module")
def tab(native, tmp_path_factory):
    """One tab for a whole module; each test loads its page afresh."""
    with web.launch(native, tmp_path_factory.mktemp("browser")) as browser:
        yield browser.new_page()


@pytest.fixture
def offline_chromium(clean_env, tmp_path_factory, monkeypatch):
    """The `chromium` that `verify` finds on PATH resolves no outside name."""
    program = tmp_path_factory.mktemp("bin") / "chromium"
    command = shlex.join([chromium.find(None, {}), web.LOOPBACK_ONLY])
    program.write_text(f'#!/bin/sh\nexec {command} "$@"\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.environ['PATH']}")
    return program
