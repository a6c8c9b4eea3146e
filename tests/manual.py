"""Follows a page of the manual: makes its `diff` blocks' edits, and runs its `console` blocks.

In the output that a page shows, a line of `…` stands for any lines.
"""

import re
import shutil
import subprocess

from tests.scratch import PROJECT, Scratch

README = (PROJECT / "README.md").read_text("utf-8")
WALKTHROUGH = (PROJECT / "docs/walkthrough.md").read_text("utf-8")
# Commit ids and times differ from run to run.
_VARYING = re.compile(r"\b[0-9a-f]{7}\b|\d+\.\d s\b")


def books(root):
    ignored = shutil.ignore_patterns("node_modules", "dist")
    return Scratch(shutil.copytree(PROJECT / "examples/books", root, ignore=ignored))


def before(heading):
    return WALKTHROUGH[: WALKTHROUGH.index(f"\n## {heading}")]


def follow(page, repo):
    """Returns each command with its exit code."""
    ran = []
    for kind, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page):
        if kind == "diff":
            _edit(block, repo)
        elif kind == "console":
            steps = (step.split("\n", 1) for step in re.split(r"(?m)^\$ ", block)[1:])
            ran += [(command, _run(command, shown, repo)) for command, shown in steps]
    return ran


def _edit(diff, repo):
    header, *lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
    repo.replace(header.removeprefix("---").strip(), old, new)


def _run(command, shown, repo):
    done = subprocess.run(
        command,
        shell=True,
        cwd=repo.root,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    parts = _VARYING.sub("", shown).split("…\n")
    pattern = "(?:.*\n)*".join(map(re.escape, parts))
    assert re.fullmatch(pattern, _VARYING.sub("", done.stdout)), f"$ {command}\n{done.stdout}"
    return done.returncode
