"""One round: make an app, change it, run `generate`, and execute the tools at each stage."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import edge_sync
from benchmarks.refactors import oracle
from benchmarks.refactors.app_text import app_files
from benchmarks.refactors.changes import CHANGES
from benchmarks.refactors.model import App, random_app
from benchmarks.refactors.tool_text import Tool, random_tools
from edge_sync import git
from edge_sync.report.results import Finding
from examples.demo import GIT_ENV

Files = dict[str, str]
Page = Callable[[Files, str, list[Tool]], dict[str, oracle.Behaviour]]


@dataclass(frozen=True)
class Step:
    change: Callable
    operation: int
    seed: int
    is_committed: bool


@dataclass(frozen=True)
class Round:
    seed: int
    steps: tuple[Step, ...]

    @classmethod
    def of(cls, seed: int) -> "Round":
        """Changes often meet in one operation, as that is where repairs go wrong."""
        rng = Random(f"steps {seed}")
        steps = [
            Step(
                rng.choice(CHANGES),
                rng.choice([0, 0, 1, 1, 2]),
                rng.getrandbits(32),
                rng.random() < 0.65,
            )
            for _ in range(rng.choice([1, 1, 2, 3, 4]))
        ]
        return cls(seed, tuple(steps))

    def smaller(self) -> Iterator["Round"]:
        for index in range(len(self.steps)):
            yield replace(self, steps=self.steps[:index] + self.steps[index + 1 :])

    def __str__(self) -> str:
        told = [
            f"{s.change.__name__}({s.operation}){', commit' * s.is_committed}" for s in self.steps
        ]
        return f"seed {self.seed}: {', '.join(told)}"


@contextmanager
def open_page() -> Iterator[Page]:
    """One Node process, which executes the tools of one app after another."""
    command = ["node", str(Path(__file__).with_name("page.mjs"))]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as node:

        def execute(files: Files, entry: str, tools: list[Tool]) -> dict[str, oracle.Behaviour]:
            inputs = {tool.name: tool.input for tool in tools}
            app = json.dumps({"files": files, "entry": entry, "inputs": inputs})
            print(app, file=node.stdin, flush=True)
            answer = json.loads(node.stdout.readline())
            # A tool with a file of its own does not load if that has a broken import.
            broken = set(answer["dangling"]) - {entry}
            return {
                t.name: None if t.file in broken else answer["tools"].get(t.name) for t in tools
            }

        yield execute


def play(round_: Round, root: Path, page: Page) -> dict[str, str]:
    """The oracle's verdict on each tool. `root` is an empty folder, which keeps the app."""
    rng = Random(round_.seed)
    app = random_app(rng)
    tools, tool_files = random_tools(app, rng)
    entry, first = list(tool_files)[-1], app_files(app) | tool_files
    git.run(root, "init", "--template=", env=GIT_ENV)
    _write(root, {}, first)
    _commit(root)
    before = page(first, entry, tools)
    for name, behaviour in before.items():
        assert behaviour and "error" not in behaviour["calls"]["small"], f"{round_}: {name} fails"
    changed = _change(app, round_.steps, root) | tool_files
    drifted = page(changed, entry, tools)
    found = edge_sync.check(root).findings
    commits = 1 + sum(step.is_committed for step in round_.steps[:-1])
    result = edge_sync.generate(root, engine="builtin")
    last = _read(root, [*changed, *result.edits])
    after = page(last, entry, tools)
    verdicts = {}
    for tool in tools:
        stages = (stage[tool.name] for stage in (before, drifted, after))
        text = tool.text if tool.file == entry else tool_files[tool.file]
        is_edited = text not in last.get(tool.file, "")
        left = _severities(tool, result.findings)
        rules = {f.rule for f in found if f.tool == tool.name and f.repair == "safe"}
        is_separate = commits > 1 or (bool(rules) and rules <= {"enum-behind", "schema-mismatch"})
        seen = oracle.Observed(
            *stages, is_edited, bool(left), left == {"review"}, is_separate, app.sizes
        )
        verdicts[tool.name] = oracle.verdict(seen)
    return verdicts


def _severities(tool: Tool, findings: tuple[Finding, ...]) -> set[str]:
    found = set()
    for finding in findings:
        is_about = finding.tool == tool.name if finding.tool else finding.file == tool.file
        if is_about and finding.severity != "warning" and finding.rule != "new-operation":
            found.add(finding.severity)
    return found


def _change(app: App, steps: tuple[Step, ...], root: Path) -> Files:
    files = app_files(app)
    for step in steps:
        step.change(app, app.operations[step.operation], Random(step.seed))
        old, files = files, app_files(app)
        _write(root, old, files)
        if step.is_committed:
            _commit(root)
    return files


def _write(root: Path, old: Files, new: Files) -> None:
    for name in old.keys() - new.keys():
        (root / name).unlink()
    for name, text in new.items() - old.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def _read(root: Path, names: list[str]) -> Files:
    return {name: (root / name).read_bytes().decode() for name in names if (root / name).exists()}


def _commit(root: Path) -> None:
    git.run(root, "add", "-A", env=GIT_ENV)
    git.run(root, "commit", "--allow-empty", "-m", "Change the app", env=GIT_ENV)
