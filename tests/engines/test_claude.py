import shutil
from importlib.util import find_spec
from pathlib import Path

import pytest

from edge_sync.engines import EngineError
from edge_sync.engines import claude as engine
from tests.model_server import KEY, finish, grep, hang, read


def test_an_oauth_token_signs_a_run_in_and_the_cost_is_counted(claude):
    env = {"ANTHROPIC_API_KEY": "", "CLAUDE_CODE_OAUTH_TOKEN": "sk-ant-oat-dummy"}
    claude.write({".env": "SECRET-1", "../.env.production": "SECRET-2"})

    outcome = claude.run(grep("SECRET|fromThe", ".."), finish(), env=env)

    assert claude.model.headers[-1]["authorization"] == "Bearer sk-ant-oat-dummy"
    assert outcome.model == claude.model.requests[0]["model"] == "claude-opus-5-6"
    assert outcome.usage.cost_usd > 0
    assert "fromTheWorkspace" in claude.model.sent
    assert "SECRET-" not in claude.model.sent


def test_the_cost_limit_stops_it(claude):
    message = claude.failure(read("src/app.ts"), hang(), limits={"max_cost_usd": 0.001})
    assert "max_cost_usd = 0.001" in message


@pytest.mark.parametrize(
    ("env", "source"),
    [
        ({}, None),
        ({"ANTHROPIC_API_KEY": "", "CLAUDE_CODE_USE_BEDROCK": "0", "AWS_PROFILE": "x"}, None),
        ({"CLAUDE_CODE_OAUTH_TOKEN": "x"}, "CLAUDE_CODE_OAUTH_TOKEN"),
        ({"ANTHROPIC_API_KEY": "x", "CLAUDE_CODE_USE_VERTEX": "1"}, "CLAUDE_CODE_USE_VERTEX"),
    ],
)
def test_credentials_are_found_by_name(env, source):
    assert engine.credentials(env) == source


@pytest.mark.parametrize(
    ("key", "name", "expected"),
    [
        ("sk-ant-wrong", None, "HTTP 401 .*; check ANTHROPIC_API_KEY"),
        ("sk-ant-“pasted”", None, "check ANTHROPIC_API_KEY"),
        (KEY, "claude-opus-9", "HTTP 404 .*claude-opus-9.*--model"),
    ],
)
def test_a_wrong_key_or_model_is_found_without_a_message(model, key, name, expected):
    with pytest.raises(EngineError, match=expected):
        engine.examine(model.env() | {"ANTHROPIC_API_KEY": key}, name)
    assert model.requests == []


def test_what_cannot_be_checked_is_no_false_alarm(model):
    assert "only a run can check the name opus" in engine.examine(model.env(), "opus")
    gateway = model.env() | {"ANTHROPIC_BASE_URL": f"{model.url}/gateway"}
    assert "lists no models" in engine.examine(gateway, None)


def test_foundry_gets_the_code_and_only_its_own_key(claude):
    env = {
        "CLAUDE_CODE_USE_FOUNDRY": " True ",
        "ANTHROPIC_FOUNDRY_BASE_URL": f"{claude.model.url}/azure",
        "ANTHROPIC_FOUNDRY_API_KEY": "a-dummy-key-for-foundry",
    }
    claude.run(read("src/app.ts"), env=env)
    assert set(claude.model.paths) == {"/azure/v1/messages"}
    sent = "".join(map(str, claude.model.headers))
    assert "a-dummy-key-for-foundry" in sent
    assert KEY not in sent


def test_an_sdk_without_claude_code_names_the_fix(claude, tmp_path, monkeypatch):
    # As pip builds it where there is no wheel.
    installed = Path(find_spec("claude_agent_sdk").origin).parent
    copy = tmp_path / "site" / installed.name
    shutil.copytree(installed, copy, ignore=shutil.ignore_patterns("_bundled"))
    monkeypatch.syspath_prepend(copy.parent)
    if Path("/usr/local/bin/claude").exists():
        pytest.skip("the SDK would find this machine's Claude Code")

    message = claude.failure(finish(), env={"PATH": str(tmp_path)})

    assert "install it so that `claude` is on PATH" in message
