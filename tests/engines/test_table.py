import json
import re
import sys

import pytest

from edge_sync import engines
from edge_sync.config import Settings
from edge_sync.engines import Usage
from edge_sync.engines.session import Session
from edge_sync.errors import EdgeError
from tests.scratch import PROJECT


def test_only_an_engine_that_nobody_named_gives_way_to_builtin():
    assert engines.choose(Settings()) == "builtin"
    assert engines.choose(Settings(env={"ANTHROPIC_API_KEY": "k"})) == "anthropic"
    assert engines.choose(Settings(engine="builtin", env={"ANTHROPIC_API_KEY": "k"})) == "builtin"
    with pytest.raises(EdgeError, match="no credentials; set ANTHROPIC_API_KEY"):
        engines.choose(Settings(engine="anthropic"))


def test_a_misspelt_engine_names_the_nearest():
    with pytest.raises(EdgeError, match="did you mean `copilot`"):
        engines.choose(Settings(engine="co-pilot"))


def test_an_unknown_price_stays_unknown():
    assert (Usage(cost_usd=1.0) + Usage(cost_usd=0.5)).cost_usd == 1.5
    assert (Usage(cost_usd=1.0) + Usage(cost_usd=None)).cost_usd is None


FOREIGN = ("DATABASE_URL", "AWS_SECRET_ACCESS_KEY", "GIT_DIR", "GITHUB_TOKEN", "NODE_OPTIONS")


def given_to_the_program(bench, monkeypatch, env):
    """The environment that the engine's program is started with."""
    seen, start = {}, Session.events

    def printenv(self, command, env, stdin):
        script = "import json, os; print(json.dumps({**os.environ, 'type': ''}))"
        seen.update(*start(self, [sys.executable, "-c", script], env, stdin))
        raise engines.EngineError("seen")

    monkeypatch.setattr(Session, "events", printenv)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    assert bench.failure() == "seen"
    return seen


def test_a_program_gets_its_own_variables_and_no_others(bench, monkeypatch):
    both = bench.model.env("anthropic") | bench.model.env("copilot")
    env = both | dict.fromkeys(FOREIGN, "ghs_foreign") | {"https_proxy": bench.model.url}

    seen = given_to_the_program(bench, monkeypatch, env)

    assert "ghs_foreign" not in seen.values()
    assert seen["https_proxy"] == bench.model.url
    keys = {name for name in seen if name.endswith("_API_KEY")}
    assert keys == {name for name in bench.model.env(bench.engine) if name.endswith("_API_KEY")}


def test_cloud_keys_are_passed_on_only_with_their_switch(claude, monkeypatch):
    env = {"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "work", "CLOUD_ML_REGION": "global"}
    seen = given_to_the_program(claude, monkeypatch, env)
    assert set(env) & set(seen) == {"CLAUDE_CODE_USE_BEDROCK", "AWS_PROFILE"}


def test_the_manuals_engine_takes_one_file_and_one_line(claude, tmp_path, monkeypatch):
    manual = (PROJECT / "docs" / "extending.md").read_text().partition("## Adding an engine")[2]
    (tmp_path / "acme_engine.py").write_text(re.search(r"```python\n(.+?)```", manual, re.S)[1])
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(engines.ENGINES, "acme", "acme_engine")
    answer = json.dumps({"type": "done", "text": json.dumps({"delete": ["src/tools/old.ts"]})})
    (tmp_path / "acme").write_text(f"#!/bin/sh\necho '{answer}'\n")
    (tmp_path / "acme").chmod(0o755)
    env = {"ACME_KEY": "k", "PATH": str(tmp_path)}

    engines.load(engines.choose(Settings(engine="acme", env=env))).run(claude.task(env=env))

    assert not (claude.root / "src/tools/old.ts").exists()


@pytest.mark.parametrize("key", [{}, {"ANTHROPIC_API_KEY": "k"}])
@pytest.mark.parametrize(
    ("switches", "problem"),
    [
        ({"MANTLE": "1"}, "USE_MANTLE chooses a provider that edge-mcp does not support.*unset it"),
        ({"ANTHROPIC_AWS": "true"}, "USE_ANTHROPIC_AWS chooses a provider"),
        ({"NEXT_YEARS_CLOUD": "on"}, "USE_NEXT_YEARS_CLOUD chooses a provider"),
        ({"VERTEX": "1", "FOUNDRY": "1"}, "FOUNDRY and .*VERTEX .*unset all but one"),
        ({"BEDROCK": "enabled"}, "neither on nor off.*set it to 1"),
    ],
)
def test_a_provider_switch_that_cannot_be_followed_is_an_error(switches, problem, key):
    env = key | {f"CLAUDE_CODE_USE_{name}": value for name, value in switches.items()}
    with pytest.raises(EdgeError, match=problem):
        engines.choose(Settings(env=env))
    assert engines.choose(Settings(engine="builtin", env=env)) == "builtin"


def test_a_switch_that_is_off_or_chooses_no_provider_is_no_error():
    switches = {"MANTLE": "0", "VERTEX": "", "POWERSHELL_TOOL": "1", "FOUNDRY": "1"}
    env = {f"CLAUDE_CODE_USE_{name}": value for name, value in switches.items()}
    assert engines.choose(Settings(env=env)) == "anthropic"
