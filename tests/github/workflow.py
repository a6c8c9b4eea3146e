"""A stand-in for GitHub's runner, which runs the steps of the real action.yml."""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import yaml

from edge_sync.github.__main__ import main
from tests.github.server import TOKEN, GitHub
from tests.scratch import PROJECT, Scratch

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
EXPRESSION = re.compile(r"\$\{\{ (.+?) \}\}")


@dataclass
class Job:
    code: int
    log: str
    summary: str
    outputs: dict
    workspace: Scratch

    @property
    def commands(self):
        """The lines that the runner would obey."""
        obeyed = re.sub(r"(?ms)^::stop-commands::(\w+)$.*?^::\1::$", "", self.log)
        return [line for line in obeyed.splitlines() if re.search(r"^\s*::|##\[", line)]

    @property
    def report(self):
        return json.loads(Path(self.outputs["report"]).read_text())


class PullRequest:
    """Number 7 of acme/shop, from `branch` into main. `author` is the author's clone."""

    def __init__(self, author, folder, branch="feature"):
        self.author, self.folder, self.branch = author, folder, branch
        author.git("clone", "-q", "--bare", ".", str(folder / "remote.git"))
        self.remote = Scratch(folder / "remote.git")
        author.git("remote", "add", "origin", str(self.remote.root))
        author.git("checkout", "-qb", branch)
        self.github = GitHub(self.remote)
        self.fork = False

    def push(self, files=None):
        """Commit and push, and make GitHub's test merge."""
        author = self.author.commit(files, "Change the app [edge-mcp]")
        tree = author.git("merge-tree", "--write-tree", "main", "HEAD")
        merge = author.git("commit-tree", tree, "-p", "main", "-p", "HEAD", "-m", "Merge")
        refs = ["main", "HEAD:refs/pull/7/head", f"{merge}:refs/pull/7/merge"]
        refs += [] if self.fork else [f"HEAD:refs/heads/{self.branch}"]
        author.git("push", "-qf", "origin", *refs)
        repo = {"full_name": "acme/shop"}
        head = {"ref": self.branch, "sha": author.git("rev-parse", "HEAD")}
        head["repo"] = {"full_name": "stranger/shop"} if self.fork else repo
        base = {"ref": "main", "sha": author.git("rev-parse", "main"), "repo": repo}
        self.event = {"number": 7, "state": "open", "title": "$(x)", "head": head, "base": base}
        return self

    def check_out(self, *options):
        """What actions/checkout leaves: by default a detached merge commit, one commit deep."""
        workspace = Scratch.create(Path(tempfile.mkdtemp(dir=self.folder)))
        workspace.git("remote", "add", "origin", str(self.remote.root))
        workspace.git("fetch", "-q", *(options or ["--depth=1"]), "origin", "refs/pull/7/merge")
        workspace.git("checkout", "-q", "--detach", "FETCH_HEAD")
        workspace.git("remote", "set-url", "origin", f"{self.github.url}/acme/shop.git")
        return workspace

    def run(self, inputs=None, *, env=None, workspace=None, shell=False, install_env=None):
        """Without `shell`, a step's command runs in this process. Only `install_env` installs."""
        workspace = workspace or self.check_out()
        temp = Path(tempfile.mkdtemp(dir=self.folder))
        (temp / "event.json").write_text(json.dumps({"pull_request": self.event}))
        context = {"github.token": TOKEN, "github.action_path": PROJECT, "runner.temp": temp}
        context["steps.install.outputs.python"] = sys.executable
        assert set(inputs or {}) <= set(ACTION["inputs"])
        for name, spec in ACTION["inputs"].items():
            default = _expand(spec.get("default", ""), context)
            context[f"inputs.{name}"] = (inputs or {}).get(name, default)
        job_env = os.environ | {
            "GITHUB_API_URL": f"{self.github.url}/api/v3",
            "GITHUB_SERVER_URL": self.github.url,
            "GITHUB_REPOSITORY": "acme/shop",
            "GITHUB_EVENT_NAME": "pull_request",
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_STEP_SUMMARY": str(temp / "summary"),
            "GITHUB_OUTPUT": str(temp / "output"),
            "RUNNER_TEMP": str(temp),
            "GIT_ALLOW_PROTOCOL": "file:http",
            **(env or {}),
        }
        code, log = 0, ""
        (temp / "summary").touch()
        for step in ACTION["runs"]["steps"]:
            is_install = step.get("id") == "install"
            if code or "uses" in step or (is_install and install_env is None):
                continue
            (temp / "output").write_text("")
            step_env = job_env | {name: _expand(v, context) for name, v in step["env"].items()}
            step_env |= install_env if is_install else {}
            folder = _expand(step.get("working-directory", ""), context) or workspace.root
            code, printed = (_in_bash if shell else _in_process)(step["run"], folder, step_env)
            log += printed
            for line in (temp / "output").read_text().splitlines():
                name, _, value = line.partition("=")
                context[f"steps.{step['id']}.outputs.{name}"] = value
        outputs = {k: _expand(spec["value"], context) for k, spec in ACTION["outputs"].items()}
        assert "Traceback" not in log, log
        return Job(code, log, (temp / "summary").read_text(), outputs, workspace)


def _expand(text, context):
    def value(match):
        left, equals, right = match[1].partition(" == ")
        if equals:
            return str(context[left] == context[right]).lower()
        return str(context.get(left, "") if left.startswith("steps.") else context[left])

    return EXPRESSION.sub(value, text)


def _in_bash(script, folder, env):
    bash = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(bash, cwd=folder, env=env, text=True, **streams)
    return done.returncode, done.stdout


def _in_process(script, folder, env):
    with patch.dict(os.environ, env), chdir(folder), redirect_stdout(io.StringIO()) as log:
        return main(script.split()[-1]), log.getvalue()
