import json

from edge_sync.commands.doctor.diagnosis import diagnose
from edge_sync.hook.install import install
from tests.model_server import KEY, model  # noqa: F401


def checks(repo, **flags):
    return {check.name: check for check in diagnose(repo.root, **flags).checks}


def test_it_shows_what_a_run_would_use_and_spends_nothing(shop, model):  # noqa: F811
    hub = "https://me:hunter2-hub@hub.invalid/skills.git"
    shop.commit({"edge-mcp.toml": "max_turns = 9"}, message="Add limits")
    shop.write({".env.local": f"ANTHROPIC_API_KEY={KEY}\nDATABASE_PASSWORD=hunter2-db\n"})
    env = model.env("copilot") | {"ANTHROPIC_BASE_URL": model.url, "EDGE_MCP_SKILLS": hub}

    done = shop.cli("doctor", "--engine", "anthropic", "--format", "json", env=env)

    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    said = {check["name"]: check["message"] for check in report["checks"]}
    assert (report["ok"], report["engine"]) == (True, "anthropic")
    assert said["app"] == str(shop.root)
    assert said["tools"].startswith("6 tools in src/edge-mcp/tools")
    assert said["baseline"].startswith(shop.git("rev-parse", "--short", "HEAD^"))
    assert said["anthropic"] == "the server accepts ANTHROPIC_API_KEY and has claude-opus-5-6"
    assert "GitHub Copilot CLI 1." in said["copilot"]
    settings = {s["name"]: (s["value"], s["origin"]) for s in report["settings"]}
    assert settings["engine"] == ("anthropic", "flag")
    assert settings["model"] == ("claude-opus-5-6", "default")
    assert settings["max_turns"] == (9, "edge-mcp.toml")
    assert settings["ANTHROPIC_API_KEY"] == ("(set)", ".env.local")
    assert settings["ANTHROPIC_BASE_URL"] == ("(set)", "environment")
    assert KEY not in done.stdout + done.stderr
    assert "hunter2" not in done.stdout + done.stderr
    assert model.requests == []


def test_a_new_app_with_no_key_has_notes_and_no_problem(repo):
    done = repo.cli("doctor")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "`edge-mcp init`" in done.stdout
    assert "set ANTHROPIC_API_KEY" in done.stdout
    assert done.stdout.endswith("No problems.\n")


def test_a_broken_config_is_a_problem_that_hides_no_other_part(shop):
    done = shop.write({"edge-mcp.toml": "max_turn = 3"}).cli("doctor")
    assert done.returncode == 1
    assert "did you mean `max_turns`?" in done.stdout
    assert "6 tools" in done.stdout


def test_a_wrong_key_is_a_problem_only_for_a_run_that_uses_it(repo, model, monkeypatch):  # noqa: F811
    model.use(monkeypatch)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-ant-wrong")
    assert checks(repo)["anthropic"].status == "problem"
    assert checks(repo, engine="builtin")["anthropic"].status == "note"


def test_a_named_engine_that_cannot_start_is_one_problem(repo, monkeypatch):
    monkeypatch.setenv("EDGE_MCP_COPILOT_BIN", "no-such-copilot")
    diagnosis = diagnose(repo.root, engine="copilot")
    (problem,) = (check for check in diagnosis.checks if check.status == "problem")
    assert "npm install -g @github/copilot" in problem.message
    assert diagnosis.engine is None


def test_a_hook_that_was_displaced_is_a_problem(shop):
    install(shop.root)
    assert checks(shop)["hook"].status == "ok"
    (shop.root / ".git/hooks/post-commit").write_text("#!/bin/sh\n")
    assert checks(shop)["hook"].status == "problem"
    assert "removed it" in checks(shop)["hook"].message


def test_tools_in_several_packages_are_a_problem_for_a_run(repo):
    tool = "export const tool = { name: 'a', description: 'A.', inputSchema: {}, execute() {} };"
    for package in ("admin", "web"):
        repo.write({f"{package}/package.json": "{}", f"{package}/edge-mcp/tools/a.ts": tool})
    assert "choose one with -C" in checks(repo)["tools"].message


def test_it_works_outside_a_repository(tmp_path):
    diagnosis = diagnose(tmp_path)
    assert "not in a git repository" in diagnosis.checks[0].message
    assert diagnosis.problems == 0
