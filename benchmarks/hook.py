"""What each post-commit hook adds to a commit that has no marker.

Run `.venv/bin/python benchmarks/hook.py`. Each manager runs the same `git log | grep` check as the
bare hook. Contenders take turns in a shuffled order, so that load falls on all alike.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET = 1.15
BARE = "git log | grep"
OURS = "edge-mcp"

CHECK = "#!/bin/sh\nif git log -1 --format=%B | grep -qF '[edge-mcp]'; then edge-mcp generate; fi\n"
LEFTHOOK = json.dumps({"post-commit": {"commands": {"check": {"run": "./check"}}}})
JOB = {"id": "check", "name": "check", "entry": "./check", "language": "system", "always_run": True}
PRE_COMMIT = json.dumps(
    {"repos": [{"repo": "local", "hooks": [JOB | {"stages": ["post-commit"]}]}]}
)

# The files of each contender, and the command that installs it.
CONTENDERS = {
    "no hook": ({}, ""),
    BARE: ({".git/hooks/post-commit": CHECK}, ""),
    OURS: ({}, "edge-mcp install-hook"),
    "edge-mcp, chaining an empty hook": (
        {".git/hooks/post-commit": "#!/bin/sh\n"},
        "edge-mcp install-hook",
    ),
    "husky": ({".husky/post-commit": CHECK}, "husky"),
    "lefthook": ({"lefthook.yml": LEFTHOOK}, "lefthook install"),
    "prek": ({".pre-commit-config.yaml": PRE_COMMIT}, "prek install -t post-commit"),
    "pre-commit": ({".pre-commit-config.yaml": PRE_COMMIT}, "pre-commit install -t post-commit"),
}


def run(folder: Path, env: dict[str, str], command: str) -> str:
    done = subprocess.run(command.split(), cwd=folder, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"`{command}` failed: {done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def prepare(folder: Path, env: dict[str, str], files: dict[str, str], install: str) -> None:
    folder.mkdir()
    run(folder, env, "git init -q")
    run(folder, env, "git config gc.auto 0")
    for name, text in {"check": CHECK, **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    run(folder, env, "git add -A")
    run(folder, env, "git commit -qm Start")
    if install:
        run(folder, env, install)


def measure(rounds: int) -> dict[str, float]:
    """The median milliseconds of one commit with each contender."""
    programs = [Path(sys.executable).parent, Path(__file__).parents[1] / "node_modules" / ".bin"]
    with tempfile.TemporaryDirectory() as home:
        env = {
            "PATH": os.pathsep.join([*map(str, programs), os.environ["PATH"]]),
            "HOME": home,
            "GIT_CONFIG_NOSYSTEM": "1",
            "EMAIL": "bench@example.invalid",
            "GIT_AUTHOR_NAME": "Bench",
            "GIT_COMMITTER_NAME": "Bench",
        }
        folders = {name: Path(home, str(index)) for index, name in enumerate(CONTENDERS)}
        for name, folder in folders.items():
            prepare(folder, env, *CONTENDERS[name])
            # A hook that is not wired up would look fast.
            trace = run(folder, env | {"GIT_TRACE": "1"}, "git commit -q --allow-empty -m Warm")
            if ("post-commit" in trace) == (name == "no hook"):
                sys.exit(f"{name}: the hook is not as this benchmark expects")
        times: dict[str, list[float]] = {name: [] for name in CONTENDERS}
        order = random.Random(0)
        for _ in range(rounds):
            for name in order.sample(list(folders), len(folders)):
                started = time.perf_counter()
                run(folders[name], env, "git commit -q --allow-empty -m Unmarked")
                times[name].append((time.perf_counter() - started) * 1000)
    return {name: statistics.median(samples) for name, samples in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=100)
    medians = measure(parser.parse_args().rounds)
    print("| Hook | Commit, median | Added | Times the bare hook |\n|---|---|---|---|")
    for name, median in medians.items():
        added, ratio = median - medians["no hook"], median / medians[BARE]
        label = name.replace("|", "\\|")
        print(f"| {label} | {median:.1f} ms | {added:.1f} ms | {ratio:.2f} |")
    return int(medians[OURS] > TARGET * medians[BARE])


if __name__ == "__main__":
    sys.exit(main())
