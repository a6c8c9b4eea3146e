"""The steps of action.yml, from the event to the pull request."""

import json
import re
import shutil
import sys

import pytest

from tests.github.server import BASIC, DENIED, TOKEN
from tests.model_server import COPILOT, KEY, edit, fail, finish
from tests.scratch import Scratch

OURS = "edge-mcp/pr-7"
TOOL = "src/edge-mcp/tools/cart-add.ts"
STORE = "src/store/cart.ts"
REWORD = edit(TOOL, "Returns the cart.", "At most nine. Returns the cart.")


def rename(author, new="addItem", old="addLine", app=""):
    """Drift that is repaired without a model."""
    for name in (STORE, "src/ui/cart.ts"):
        author.replace(app + name, old, new)


def change_behaviour(author, most=9):
    """Drift that only a model can judge."""
    head, rest = author.read(STORE).split("export function addLine")
    guard = f"{{\n  if (quantity > {most}) throw new Error('Too many');\n"
    author.write({STORE: f"{head}export function addLine{rest.replace('{' + chr(10), guard, 1)}"})


def proposed(pull, branch=OURS):
    """The files that our branch changes, which is one commit on the author's head."""
    assert pull.remote.git("rev-parse", f"{branch}^") == pull.event["head"]["sha"]
    return pull.remote.git("diff", "--name-only", f"{branch}^", branch).split("\n")


def patch_applies(pull, page):
    pull.author.write({".git/patch": page.split("```diff\n")[1].split("\n```")[0].encode() + b"\n"})
    pull.author.git("apply", ".git/patch")
    return "addItem" in pull.author.read(TOOL)


@pytest.fixture
def drifted(pull):
    rename(pull.author)
    return pull.push()


@pytest.fixture
def with_model(pull, model):
    change_behaviour(pull.author)
    pull.push()
    env = {"ANTHROPIC_BASE_URL": model.url}
    return lambda **options: pull.run({"anthropic-api-key": KEY}, env=env, **options)


def test_first_run_rerun_new_push_and_drift_fixed(drifted):
    pull, github = drifted, drifted.github
    workspace = pull.check_out()
    merge = workspace.git("rev-parse", "HEAD")
    job = pull.run(shell=True, workspace=workspace)
    [ours], [comment] = github.pulls, github.comments
    assert (job.code, ours["base"]["ref"], proposed(pull)) == (1, "feature", [TOOL])
    assert (job.outputs["changed"], job.outputs["pr-url"]) == ("true", ours["html_url"])
    assert int(job.outputs["errors"]) == sum(f"::error file={TOOL}," in c for c in job.commands) > 0
    assert job.report["changes"][0]["tool"] == "cart.add"
    assert ours["html_url"] in comment["body"] and "No engine has credentials" in comment["body"]
    assert "[edge-mcp]" not in pull.remote.git("log", "-1", "--format=%B", OURS) + ours["title"]
    assert (workspace.git("rev-parse", "HEAD"), workspace.status()) == (merge, [])

    before = github.tip(OURS), github.writes
    assert pull.run(shell=True).outputs["pr-url"] == ours["html_url"]
    assert (github.tip(OURS), github.writes) == before

    rename(pull.author, "putInCart", "addItem")
    pull.push().run(shell=True)
    assert proposed(pull) == [TOOL] and "putInCart" in pull.remote.git("show", f"{OURS}:{TOOL}")
    assert (github.open_pulls, github.comments) == ([ours], [comment])

    pull.author.replace(TOOL, "addLine", "putInCart")
    job = pull.push().run(shell=True)
    assert (job.code, job.outputs["changed"], job.outputs["pr-url"]) == (0, "false", "")
    assert (github.open_pulls, github.tip(OURS), github.comments) == ([], "", [comment])
    assert ours["html_url"] not in comment["body"] and "error" not in comment["body"]


def test_it_installs_itself_and_checks_a_fork_with_no_secret(pull, outer_env):
    registry = ("UV_", "SSL_", "XDG_", "HOME", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY")
    install_env = {k: v for k, v in outer_env.items() if k.upper().startswith(registry)}
    install_env["PYTHON_VERSION"] = sys.executable  # or uv would download the Action's
    pull.fork, pull.github.may_push = True, False
    rename(pull.author)
    pull.push({"json.py": "raise SystemExit('a tracked file ran')"})
    job = pull.run({"mode": "check"}, shell=True, install_env=install_env)
    assert job.code == 1, job.log
    assert job.commands[0].startswith(f"::error file={TOOL},line=")
    assert "addLine" in job.summary and job.report["findings"][0]["severity"] == "error"
    assert (job.outputs["changed"], pull.github.requests) == ("false", [])
    assert list(pull.folder.glob("*/edge-mcp-venv/lib/*/site-packages/edge_sync/hook/post-commit"))


@pytest.mark.parametrize("source", ["a fork", "Dependabot"])
def test_a_read_only_event_gets_the_patch_in_the_summary_and_no_model(pull, model, source):
    pull.fork = source == "a fork"
    rename(pull.author)
    env = model.env() | {"GITHUB_ACTOR": "stranger" if pull.fork else "dependabot[bot]"}
    job = pull.push().run(env=env, shell=pull.fork)
    assert (job.code, model.requests, pull.github.requests) == (1, [], [])
    assert f"A run for {source} has a read-only token" in job.summary
    assert patch_applies(pull, job.summary)


def test_a_hostile_branch_name_is_only_a_name(open_pull, shop):
    pull = open_pull(shop, branch="x/#1;$(touch${IFS}ran)`touch${IFS}ran`'\"&<b>@ann,é%0A")
    rename(shop)
    job = pull.push().run(shell=True)
    assert [ours["base"]["ref"] for ours in pull.github.pulls] == [pull.branch]
    assert job.workspace.status() == [] and "@ann" not in json.dumps(pull.github.comments)


@pytest.mark.parametrize("how", [("-m", "Mine"), ("--amend", "--no-edit")])
def test_someones_commit_on_our_branch_is_kept(drifted, how):
    pull, author = drifted, drifted.author
    pull.run()
    author.git("fetch", "-q", "origin", f"{OURS}:{OURS}")
    author.git("checkout", "-q", OURS)
    author.replace(TOOL, "import", "// Mine\nimport").git("commit", "-qa", *how)
    author.git("push", "-qf", "origin", OURS)
    author.git("checkout", "-q", "feature")
    theirs = pull.github.tip(OURS)
    if "-m" in how:
        pull.push({"README.md": "More"}).run(shell=True)
        assert patch_applies(pull, pull.github.comments[0]["body"])
    else:
        author.replace(TOOL, "addLine", "addItem")
        pull.push().run()
    assert (pull.github.tip(OURS), len(pull.github.open_pulls)) == (theirs, 1)
    assert "Someone has pushed" in pull.github.comments[0]["body"]


def test_our_comment_is_found_behind_100_others(drifted):
    github = drifted.github
    for _ in range(100):
        github.comment("<!-- edge-mcp pr-7 -->\nA copy", {"login": "ann", "type": "User"})
    ours = github.comment("<!-- edge-mcp pr-7 -->\nStale")
    drifted.run(shell=True)
    assert len(github.comments) == 101 and "cart.add" in ours["body"]
    assert sum("A copy" in each["body"] for each in github.comments) == 100


@pytest.mark.parametrize(
    ("denied", "named"),
    [
        ({"POST|PATCH": DENIED}, "`contents: write`"),
        ({"pulls|issues": DENIED}, "`pull-requests: write`"),
        ({"POST .*pulls": "GitHub Actions is not permitted to create"}, "Allow GitHub Actions to"),
    ],
)
def test_a_403_falls_back_to_check_and_names_what_is_missing(drifted, denied, named):
    drifted.github.denied, drifted.github.may_push = denied, "contents" not in named
    job = drifted.run(shell="contents" in named)
    assert (job.code, job.outputs["pr-url"], drifted.github.pulls) == (1, "", [])
    assert named in job.summary and any(line.startswith("::error file=") for line in job.commands)
    assert patch_applies(drifted, job.summary)


def test_a_model_reviews_the_same_code_once(pull, model, with_model):
    github, author = pull.github, pull.author
    words = f"@ann <img src=x>\n::error::mine ##[error]mine {KEY}"
    model.script(REWORD, finish({"cart.add": words}, [words]))
    job = with_model(shell=True)
    [ours], calls = github.pulls, len(model.requests)
    assert (job.code, proposed(pull)) == (0, [TOOL])
    published = job.summary + ours["body"] + github.comments[0]["body"]
    assert "mine" in published and "@ann" not in published and "<img" not in published
    assert not any("mine" in line for line in job.commands)
    record = pull.remote.git("log", "refs/edge-mcp/reviews/pr-7")
    assert KEY not in published + job.log + record + json.dumps(job.report)

    writes = github.writes
    assert with_model().outputs["changed"] == "true" and github.writes == writes

    author.replace(STORE, "export function addLine", "// A comment\nexport function addLine")
    author.git("reset", "-q", "--soft", "main")
    pull.push({"README.md": "Squashed and pushed by force"})
    with_model()
    assert (proposed(pull), github.open_pulls) == ([TOOL], [ours])

    author.git("pull", "-q", "--ff-only", "origin", OURS)
    ours.update(state="closed", merged_at="now")
    pull.push()
    assert with_model().outputs["changed"] == "false" and github.tip(OURS) == ""
    assert len(model.requests) == calls

    author.replace(STORE, "> 9", "> 5")
    pull.push()
    with_model()
    assert len(model.requests) > calls


def test_a_review_with_nothing_to_say_posts_nothing_and_is_not_repeated(pull, model, with_model):
    with_model()
    calls = len(model.requests)
    job = with_model()
    assert (job.code, pull.github.writes, len(model.requests)) == (0, [], calls) and calls
    pull.event["state"] = "closed"
    with_model()
    assert pull.remote.git("for-each-ref", "refs/edge-mcp") == ""


def test_an_engine_failure_fails_the_job_and_keeps_the_proposal(drifted, model):
    drifted.run()
    tip = drifted.github.tip(OURS)
    change_behaviour(drifted.author.replace(STORE, "function addItem", "function addLine"))
    model.script(fail(401, message=f"bad key {KEY}"))
    job = drifted.push().run(env=model.env())
    assert (job.code, drifted.github.tip(OURS), len(drifted.github.open_pulls)) == (2, tip, 1)
    assert "The run failed" in drifted.github.comments[0]["body"] and job.report["failure"]
    assert KEY not in job.log + job.summary


def test_neither_the_engine_nor_the_compiler_gets_the_token_and_no_hook_runs(pull, model, tmp_path):
    change_behaviour(pull.author)
    workspace, seen = pull.push().check_out(), tmp_path / "seen"
    workspace.git("config", f"http.{pull.github.url}/.extraheader", f"AUTHORIZATION: {BASIC}")
    record = f"fs.appendFileSync('{seen}', 'ran tsc\\n' + JSON.stringify(process.env) + '\\n')"
    workspace.write({"node_modules/typescript/bin/tsc": f"import('fs').then(fs => {record})"})
    copilot = f'{{ echo ran copilot; env; }} >> {seen}; exec {COPILOT} "$@"'
    hooks = {
        f".git/hooks/{name}": f"echo ran hook >> {seen}" for name in ("post-checkout", "pre-push")
    }
    for name, line in {"../copilot": copilot, **hooks}.items():
        workspace.write({name: f"#!/bin/sh\n{line}\n"})
        (workspace.root / name).chmod(0o755)
    env = model.script(REWORD).env("copilot") | {"GITHUB_TOKEN": TOKEN, "GH_TOKEN": TOKEN}
    env |= {"EDGE_MCP_ENGINE": "", "EDGE_MCP_COPILOT_BIN": str(tmp_path / "copilot")}
    job = pull.run({"copilot-token": "github_pat_dummy"}, workspace=workspace, env=env)
    assert set(re.findall(r"(?m)^ran (.*)", seen.read_text())) == {"copilot", "tsc"}
    assert TOKEN not in seen.read_text() + job.log + model.sent
    assert proposed(pull) == [TOOL] and "persist-credentials" in job.commands[0]


def test_patch_mode_leaves_the_changes_on_the_head_commit(drifted):
    job = drifted.run({"mode": "patch", "file": "src/edge-mcp/tools\r\n"})
    assert (job.code, job.outputs["changed"], job.outputs["errors"]) == (0, "true", "0")
    assert job.workspace.status() == [f" M {TOOL}"] and drifted.github.requests == []
    assert job.workspace.git("rev-parse", "HEAD") == drifted.event["head"]["sha"]


def test_what_earlier_steps_changed_is_neither_committed_nor_lost(drifted):
    workspace = drifted.check_out().write({"index.html": "Built", "notes.txt": "Staged"})
    workspace.git("add", "notes.txt")
    drifted.run(workspace=workspace)
    assert proposed(drifted) == [TOOL] and workspace.status() == [" M index.html", "A  notes.txt"]


def test_the_config_comes_from_the_base_branch(drifted):
    rules = {each["rule"] for each in drifted.run({"mode": "check"}).report["findings"]}
    job = drifted.push({"edge-mcp.toml": f"ignore = {list(rules)}"}).run({"mode": "check"})
    assert job.code == 1 and "applies once it is merged" in job.summary


@pytest.mark.parametrize("options", [["--depth=1"], ["--no-tags"], ["--filter=blob:none"]])
def test_the_baseline_is_the_merge_base_however_far_back(pull, options):
    author, fork_point = pull.author, pull.author.git("rev-parse", "main")
    tip = fork_point
    for _ in range(40):
        tip = author.git("commit-tree", "main^{tree}", "-p", tip, "-m", "Meanwhile")
    author.git("branch", "-f", "main", tip)
    pull.remote.git("config", "uploadpack.allowFilter", "true")
    change_behaviour(author)
    workspace = pull.push().check_out(*options)
    job = pull.run({"mode": "check"}, workspace=workspace)
    assert (job.code, job.report["baseline"]) == (0, fork_point)
    found = [(f["severity"], f["tool"]) for f in job.report["findings"]]
    assert found == [("review", "cart.add"), ("warning", "cart.add")]
    assert options == ["--depth=1"] or not (workspace.root / ".git/shallow").exists()


def test_two_runs_at_once_leave_one_pull_request_and_one_comment(drifted):
    github = drifted.github
    github.before("receive-pack", lambda: drifted.run(shell=True))
    github.before("POST .*comments", lambda: github.comment("<!-- edge-mcp pr-7 -->") and None)
    job = drifted.run(shell=True)
    [ours], [comment] = github.pulls, github.comments
    assert job.outputs["pr-url"] == ours["html_url"] and "cart.add" in comment["body"]


@pytest.mark.parametrize("answered", [0, 1], ids=["before the run", "during the run"])
def test_a_run_that_a_newer_commit_overtakes_publishes_nothing(drifted, answered):
    for _ in range(answered):
        drifted.github.before("POST .*upload-pack", lambda: None)
    drifted.github.before("POST .*upload-pack", lambda: drifted.push({"README.md": "Newer"}))
    job = drifted.run()
    assert "has moved on" in job.summary and drifted.github.requests == []
    assert ("No model runs" in job.summary) == (not answered)


def test_a_pull_request_that_another_run_has_just_opened_is_adopted(drifted):
    github = drifted.github
    github.before("POST .*pulls", lambda: github.pull("Theirs", "", OURS, "feature") and None)
    job = drifted.run()
    [ours] = github.pulls
    assert job.outputs["pr-url"] == ours["html_url"] and "cart.add" in ours["body"]


def test_a_declined_patch_is_not_proposed_again_and_a_new_one_is(drifted):
    drifted.run()
    drifted.github.pulls[0]["state"] = "closed"
    assert "declined" in drifted.push({"README.md": "More"}).run().summary
    assert drifted.github.open_pulls == []
    rename(drifted.author, "putInCart", "addItem")
    assert drifted.push().run().outputs["pr-url"] == drifted.github.pulls[1]["html_url"]


def test_each_app_of_a_monorepo_has_its_own_proposal(open_pull, shop, tmp_path):
    apps = ["apps/café shop", "apps/cafè shop"]
    for app in apps:
        shutil.copytree(shop.root, tmp_path / "all" / app, ignore=shutil.ignore_patterns(".git"))
    pull = open_pull(Scratch.create(tmp_path / "all").commit())
    pull.remote.git("config", "core.quotepath", "false")
    for app in apps:
        rename(pull.author, app=f"{app}/")
    pull.push()
    for app in apps:
        job = pull.run({"working-directory": app})
        assert proposed(pull, pull.github.pulls[-1]["head"]["ref"]) == [f"{app}/{TOOL}"]
        assert any(line.startswith(f"::error file={app}/{TOOL},") for line in job.commands)
    assert len(pull.github.open_pulls) == len(pull.github.comments) == 2


def test_our_own_pull_request_is_skipped(open_pull, shop):
    rename(shop)
    pull = open_pull(shop, branch="edge-mcp/pr-3").push()
    job = pull.run()
    assert (job.code, pull.github.requests) == (0, []) and "skipped" in job.summary


def test_another_event_is_checked(drifted):
    job = drifted.run(env={"GITHUB_EVENT_NAME": "push"})
    assert (job.code, drifted.github.requests) == (1, []) and "not a pull request" in job.summary


def test_bad_input_names_the_fix(drifted):
    for inputs, event, fix in [
        ({"mode": "chek"}, "pull_request", "did you mean `check`?"),
        ({"working-directory": "nowhere"}, "pull_request", "check `working-directory`"),
        ({"mode": "patch", "engine": "antropic"}, "pull_request", "did you mean `anthropic`?"),
        ({"mode": "patch", "max-cost-usd": "$5"}, "pull_request", "must be a number above 0"),
        ({}, "pull_request_target", "run this action on `pull_request`"),
    ]:
        job = drifted.run(inputs, env={"GITHUB_EVENT_NAME": event})
        assert job.code == 2 and job.commands[0].startswith("::error") and fix in job.commands[0]
