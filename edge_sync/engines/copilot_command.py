"""The command line that starts the Copilot CLI."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from edge_sync.engines import gate_tool
from edge_sync.engines.environment import child_env, python_path
from edge_sync.engines.task import EngineError, Task

# EDGE_MCP_COPILOT_ARGS replaces these, and may use the same placeholders.
FLAGS = (
    "--output-format=json", "--no-color", "--no-ask-user",
    "--no-auto-update", "--disable-client-telemetry", "--no-remote-export",
    "--available-tools=view,grep,rg,glob,edit,create,apply_patch,gate-check",
    "--deny-tool=shell", "--deny-tool=url", "--disallow-temp-dir",
    "--disable-builtin-mcps", "--no-custom-instructions",
    "--max-ai-credits={credits}", "--usage-output-file={usage}", "--model={model}", "{paths}",
    "--additional-mcp-config=@{gate}", "--allow-tool=gate",
)  # fmt: skip
CREDITS_PER_USD = 100
_MOST_PATTERN_CHARACTERS = 3000  # on Windows, the whole command must fit in 8,191
_FEWEST_CREDITS = 30  # the lowest limit that the CLI takes


def program(env: Mapping[str, str]) -> str:
    name = env.get("EDGE_MCP_COPILOT_BIN") or "copilot"
    found = shutil.which(Path(name).expanduser() if name[0] == "~" else name, path=_path(env))
    # Windows also looks in the current folder, where a tracked file could bear the name.
    if not found or (name == Path(name).name and not Path(found).is_absolute()):
        raise EngineError(
            f"the Copilot CLI (`{name}`) was not found; run `npm install -g @github/copilot`,"
            " or set EDGE_MCP_COPILOT_BIN to its path"
        )
    return str(Path(found).absolute())


def _path(env: Mapping[str, str]) -> str:
    return child_env(env)["PATH"]


def flags(env: Mapping[str, str]) -> list[str]:
    if not (replacement := env.get("EDGE_MCP_COPILOT_ARGS")):
        return list(FLAGS)
    try:
        # A Windows path's backslashes are not escapes.
        return shlex.split(replacement.replace("\\", "\\\\") if os.name == "nt" else replacement)
    except ValueError:
        raise EngineError("EDGE_MCP_COPILOT_ARGS has a quote that is not closed; fix it") from None


def command(task: Task, scratch: Path, usage_file: Path) -> list[str]:
    credits = str(max(_FEWEST_CREDITS, int(task.max_cost_usd * CREDITS_PER_USD)))
    values = {"{credits}": credits, "{usage}": str(usage_file), "{model}": task.model or ""}
    values["{gate}"] = str(_gate_config(task, scratch))
    words = [program(task.env)]
    for flag in flags(task.env):
        if flag == "{paths}":
            words += _path_flags(task)
        elif task.model or "{model}" not in flag:
            words.append(re.sub(r"\{\w+\}", lambda name: values.get(name[0], name[0]), flag))
    return words


def _gate_config(task: Task, scratch: Path) -> Path:
    server = {
        "command": sys.executable,
        "args": ["-P", "-m", gate_tool.__name__, str(scratch)],
        "env": {"PYTHONPATH": python_path()},
        "tools": ["*"],
    }
    file = scratch / "gate.json"
    file.write_text(json.dumps({"mcpServers": {"gate": server} if task.gate else {}}))
    return file


def lacking(flag: str, env: Mapping[str, str]) -> str:
    """The message for a flag that the installed version does not know."""
    if env.get("EDGE_MCP_COPILOT_ARGS"):
        return f"the Copilot CLI has no flag {flag}; correct EDGE_MCP_COPILOT_ARGS"
    others = " ".join(word for word in FLAGS if word.partition("=")[0] != flag)
    return (
        f"this version of the Copilot CLI has no flag {flag}; run `npm install -g @github/copilot`,"
        f" or do without it: EDGE_MCP_COPILOT_ARGS='{others}'"
    )


def _path_flags(task: Task) -> Iterator[str]:
    if task.stage != task.cwd:
        yield f"--add-dir={task.stage}"
    yield "--deny-tool=read(.env*)"
    yield "--deny-tool=write(**/../**)"  # `folder/**` also matches `folder/../../app.ts`
    writable = task.writable
    patterns = [*map(_pattern, writable.files), *(f"{_pattern(f)}/**" for f in writable.folders)]
    if sum(map(len, patterns)) > _MOST_PATTERN_CHARACTERS:  # the gate keeps what lies between
        patterns = [f"{_pattern(Path(os.path.commonpath(writable.files + writable.folders)))}/**"]
    for pattern in patterns:
        yield f"--allow-tool=write({pattern})"
    for top in writable.folders:
        for link in filter(Path.is_symlink, top.rglob("*")):
            yield f"--deny-tool=write({_pattern(link)})"
            yield f"--deny-tool=write({_pattern(link)}/**)"


def _pattern(path: Path) -> str:
    """Rules have no escape for `(shop)`, so `?` stands for each character that is special to
    them or, on Windows, to the shell that runs npm's launcher."""
    return re.sub(r'[][(){}*\\&|<>^%!"]', "?", path.as_posix())
