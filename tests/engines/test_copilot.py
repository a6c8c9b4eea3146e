import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from edge_sync.engines import EngineError, copilot_login
from edge_sync.engines import copilot as engine
from tests.engines.conftest import Bench
from tests.model_server import COPILOT, Handler, ModelServer, call, delete, edit, hang, read, write

TOKEN = "gho_dummy_token_of_a_login"
MODEL = {
    "id": "claude-sonnet-4.6",
    "name": "Sonnet",
    "model_picker_enabled": True,
    "supported_endpoints": ["/v1/messages"],
    "capabilities": {
        "family": "claude-sonnet-4.6",
        "type": "chat",
        "supports": {"tool_calls": True, "streaming": True},
        "limits": {"max_prompt_tokens": 128_000, "max_output_tokens": 64_000},
    },
}


class GitHub(Handler):
    """The little of GitHub that a login and a run need. As a proxy, it refuses all else."""

    def do_GET(self):
        endpoints = {"api": self.server.url, "telemetry": self.server.url}
        user = {"login": "dev", "chat_enabled": True, "endpoints": endpoints}
        pages = {"/copilot_internal/user": user, "/models": {"data": [MODEL]}}
        if TOKEN not in self.headers.get("authorization", ""):
            return self.reply(401, '{"message": "Bad credentials"}')
        return self.reply(200 if self.path in pages else 404, json.dumps(pages.get(self.path, {})))


@pytest.fixture
def subscriber(tmp_path, monkeypatch):
    """The CLI with GitHub, not a provider of the user's own, as its model's server."""
    server = ModelServer(GitHub)
    server.billing = {"copilot_usage": {"total_nano_aiu": 20 * 10**9, "token_details": []}}
    redirect = {
        "COPILOT_DEBUG_GITHUB_API_URL": server.url,
        "COPILOT_API_URL": server.url,
        "COPILOT_DISABLE_KEYTAR": "1",
        "HTTPS_PROXY": server.url,
        "NO_PROXY": "127.0.0.1",
    }
    monkeypatch.setattr(engine, "_VARIABLES", (*engine._VARIABLES, *redirect))
    env = {k: v for k, v in server.env("copilot").items() if not re.search("PROVIDER|OFFLINE", k)}
    server.env = lambda name: env | redirect
    yield Bench(tmp_path, server, "copilot")
    server.close()


def test_someone_who_ran_copilot_login_stays_signed_in(subscriber):
    home = Path.home() / ".copilot"
    home.mkdir()
    (home / "settings.json").write_text('{"storeTokenPlaintext": true}')
    subprocess.run(
        [COPILOT, "login", "--with-token"],
        input=TOKEN.encode(),
        env={**subscriber.task().env, "COPILOT_AUTO_UPDATE": "false"},
        check=True,
    )

    outcome = subscriber.run(edit("src/tools/add.ts", "1", "2"), env={"GITHUB_TOKEN": "ghs_dummy"})

    assert subscriber.read("src/tools/add.ts") == "export const add = 2;\n"
    assert subscriber.model.headers[-1]["authorization"] == f"Bearer {TOKEN}"
    assert (outcome.model, outcome.usage.cost_usd) == ("claude-sonnet-4.6", 0.4)


def test_the_cost_limit_is_a_failure_though_the_cli_exits_0(subscriber):
    steps = read("src/app.ts"), read("src/inline.ts"), hang()
    message = subscriber.failure(*steps, env={"GH_TOKEN": TOKEN}, limits={"max_cost_usd": 0.3})
    assert "max_cost_usd = 0.3" in message


def test_a_continued_conversation_is_charged_once(subscriber):
    given = {"env": {"COPILOT_GITHUB_TOKEN": TOKEN}, "limits": {"max_cost_usd": 1.0}}
    first = subscriber.run(read("src/app.ts"), **given)
    later = {"spent": first.usage, "transcript": first.transcript}
    second = subscriber.run(read("src/inline.ts"), **given, **later)
    assert (first.usage.cost_usd, second.usage.cost_usd) == pytest.approx((0.4, 0.8))


def test_a_token_that_github_refuses_is_named_with_the_fix(subscriber):
    message = subscriber.failure(env={"GH_TOKEN": "github_pat_expired"})
    assert "could not sign in with GH_TOKEN; run `copilot login`" in message


def test_a_model_that_the_plan_lacks_is_not_quietly_replaced(subscriber):
    message = subscriber.failure(env={"GH_TOKEN": TOKEN}, model="nope")
    assert '"nope"' in message
    assert "EDGE_MCP_MODEL" in message


@pytest.mark.parametrize(
    ("env", "expected"),
    [
        ({"GITHUB_TOKEN": "ghs_x"}, "GITHUB_TOKEN holds the GitHub Actions token"),
        ({"COPILOT_GITHUB_TOKEN": "ghp_x", "GH_TOKEN": TOKEN}, "holds a classic"),
        ({"GH_TOKEN": "ghp_x"}, "GH_TOKEN holds a classic personal access token"),
    ],
)
def test_the_wrong_kind_of_token_is_refused_before_a_run(env, expected):
    with pytest.raises(EngineError, match=f"{expected}.*Copilot Requests"):
        copilot_login.source(env)


def test_an_actions_token_is_handed_over_when_it_is_given_for_copilot(tmp_path):
    env = {"COPILOT_GITHUB_TOKEN": "ghs_given", "GITHUB_TOKEN": "ghs_other"}
    assert copilot_login.hand_over(env, tmp_path)["COPILOT_GITHUB_TOKEN"] == "ghs_given"


def test_in_codespaces_a_stored_login_comes_before_the_token_that_everyone_gets(tmp_path):
    env = {"COPILOT_HOME": str(tmp_path), "CODESPACES": "true", "GITHUB_TOKEN": "ghu_x"}
    assert copilot_login.source(env) == "GITHUB_TOKEN"
    (tmp_path / "config.json").write_text('{"lastLoggedInUser": {"login": "dev"}}')
    assert "copilot login" in copilot_login.source(env)
    assert copilot_login.source(env | {"GH_TOKEN": TOKEN}) == "GH_TOKEN"
    assert copilot_login.source(env | {"CODESPACES": ""}) == "GITHUB_TOKEN"


def test_the_command_stays_short_with_tools_in_many_folders(copilot, tmp_path):
    folders = tuple(f"src/parts/part-{number}" for number in range(300))
    task = copilot.task(folders=folders, files=())
    assert len(" ".join(engine.copilot_command.command(task, tmp_path, tmp_path / "u"))) < 4000

    steps = write("src/parts/part-299/tool.ts", "1"), edit("src/app.ts", "1", "2")
    assert copilot.run(*steps, folders=folders, files=()).denials == ("edit src/app.ts",)
    assert copilot.read("src/parts/part-299/tool.ts") == "1"


def test_a_login_of_the_github_cli_counts(tmp_path):
    env = {"GH_CONFIG_DIR": str(tmp_path)}
    assert copilot_login.source(env) is None
    (tmp_path / "hosts.yml").touch()
    assert "gh auth login" in copilot_login.source(env)


def test_only_the_login_is_carried_into_a_run(tmp_path):
    saved = '// managed\n{"last_logged_in_user": {"login": "dev"}, "trustedFolders": ["/"]}'
    (tmp_path / "config.json").write_text(saved)
    copilot_login.hand_over({"COPILOT_HOME": str(tmp_path)}, tmp_path / "fresh")
    carried = json.loads((tmp_path / "fresh" / "config.json").read_text())
    assert carried == {"last_logged_in_user": {"login": "dev"}}


@pytest.mark.parametrize("saved", ["{", "[1]", "7"])
def test_a_broken_login_file_is_named(tmp_path, saved):
    (tmp_path / "config.json").write_text(saved)
    with pytest.raises(EngineError, match=r"config\.json is not a JSON object"):
        copilot_login.source({"COPILOT_HOME": str(tmp_path)})


def test_a_program_among_the_repositorys_files_is_not_found(repo, monkeypatch):
    (repo.write({"copilot": "#!/bin/sh\n"}).root / "copilot").chmod(0o755)
    monkeypatch.chdir(repo.root)
    with pytest.raises(EngineError, match="npm install -g @github/copilot"):
        engine.credentials({"PATH": f".{os.pathsep}"})


def test_a_flag_that_this_version_lacks_comes_with_flags_that_work(copilot, monkeypatch):
    monkeypatch.setattr(engine.copilot_command, "FLAGS", (*engine.copilot_command.FLAGS, "--new"))
    message = copilot.failure()
    assert "has no flag --new" in message
    with pytest.raises(EngineError, match="has no flag --new"):
        engine.examine(copilot.task().env, None)

    env = {"EDGE_MCP_COPILOT_ARGS": re.search("EDGE_MCP_COPILOT_ARGS='(.+)'", message)[1]}
    copilot.run(edit("src/tools/add.ts", "1", "2"), edit("src/app.ts", "1", "2"), env=env)

    assert copilot.read("src/tools/add.ts") == "export const add = 2;\n"
    assert copilot.read("src/app.ts") == "export const app = 1;\n"


def test_a_model_that_edits_by_patch_is_confined_too(copilot):
    def patch(path):
        return call("apply_patch", input=f"*** Begin Patch\n*** Delete File: {path}\n*** End Patch")

    outcome = copilot.run(
        patch("src/tools/old.ts"), patch("src/app.ts"), delete("src/tools/old.ts"), model="gpt-5.4"
    )

    assert outcome.denials == ("edit src/app.ts",)
    assert (copilot.root / "src/app.ts").exists()
    assert not (copilot.root / "src/tools/old.ts").exists()


def test_an_unclosed_quote_in_the_flags_is_named(copilot):
    assert "quote" in copilot.failure(env={"EDGE_MCP_COPILOT_ARGS": "--model 'a"})
