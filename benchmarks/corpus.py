"""What the benchmarks on real apps share: their arguments, the compiler and their tables."""

import argparse
import json
import posixpath
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.verdicts import Json
from edge_sync import git
from examples.demo import GIT_ENV

Edits = dict[str, str | None]


class CannotRun(Exception):
    pass


@dataclass
class Bench:
    """One app, in a scratch repository, and the compiler that has it open."""

    app: Path
    env: dict[str, str]
    compiler: subprocess.Popen[str]

    def ask(self, *call: object) -> Any:
        print(json.dumps(call), file=self.compiler.stdin, flush=True)
        answer = json.loads(self.compiler.stdout.readline() or '{"error": "node stopped"}')
        if "error" in answer:
            raise CannotRun(answer["error"])
        return answer["result"]

    def edge_mcp(self, *args: str) -> Json:
        command = [sys.executable, "-m", "edge_sync", *args, "--format", "json"]
        done = subprocess.run(command, cwd=self.app, env=self.env, capture_output=True)
        if done.returncode > 1 or not done.stdout:
            raise CannotRun(done.stderr.decode(errors="replace").strip())
        return json.loads(done.stdout)

    def generate(self, *options: str) -> list[Json]:
        findings = self.edge_mcp("generate", "--engine", "builtin", *options)["findings"]
        return [f for f in findings if f["severity"] != "warning"]

    def git(self, *args: str) -> bytes:
        return git.run(self.app, *args, env=GIT_ENV)

    def files(self, paths: list[str]) -> tuple[list[str], list[str]]:
        """All files, and the tool files: those under `paths`, or else those that `list` names."""
        files = [f for f in git.records(self.git("ls-files", "-z")) if (self.app / f).is_file()]
        paths = paths or [tool["file"] for tool in self.edge_mcp("list")["tools"]]
        folders = tuple(f"{path}/" for path in paths)
        return files, [file for file in files if f"{file}/".startswith(folders)]

    def uncommitted(self) -> Edits:
        paths = (self.app / p for p in git.records(self.git("ls-files", "-zmo")))
        return {
            p.relative_to(self.app).as_posix(): p.read_bytes().decode() if p.exists() else None
            for p in paths
        }


@contextmanager
def open_bench(app: Path, env: dict[str, str]) -> Iterator[Bench]:
    command = ["node", str(Path(__file__).resolve().with_name("compiler") / "main.mjs")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, cwd=app, env=env, **pipes) as compiler:
        yield Bench(app, env, compiler)


def write(app: Path, edits: Edits) -> None:
    for name, text in edits.items():
        path = app / name
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())


def clone_of(case: Json, clones: Path) -> Path:
    clone = clones.resolve() / case["repo"].replace("/", "+")
    return clone / "repo" if (clone / "repo").is_dir() else clone


def tool_paths(case: Json) -> list[str]:
    return [posixpath.relpath(path, case["app_root"]) for path in case["tools_paths"]]


def parser(description: str) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = made.add_argument
    add("cases", type=Path, nargs="?")
    add("clones", type=Path, nargs="?")
    add("--app", type=Path, action="append", default=[], metavar="DIR", help="another app")
    add("--only", action="append", metavar="ID", help="only this app of CASES")
    add("--seed", type=int, default=0)
    return made


def sources(options: argparse.Namespace) -> dict[str, Json | Path]:
    """The chosen apps by name: a case, or a folder."""
    if not (options.clones if options.cases else options.app):
        sys.exit("give CASES and CLONES, or --app")
    cases = json.loads(options.cases.read_text("utf-8"))["apps"] if options.cases else []
    chosen = {case["id"]: case for case in cases if case["id"] in (options.only or [case["id"]])}
    return chosen | {app.name: app for app in options.app}


def print_table(title: str, columns: Sequence[str], rows: dict[str, Counter[str]]) -> None:
    print(f"\n| {title} | {' | '.join(map(str.capitalize, columns))} |")
    print(f"|---|{'--:|' * len(columns)}")
    for label, counts in rows.items():
        print(f"| {label} | {' | '.join(str(counts[column]) for column in columns)} |")
