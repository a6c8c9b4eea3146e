"""`scaffold`: a definition and a handler for each type of a file, and the example files."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_sync.errors import EdgeError
from edge_sync.report.text import count, one_line
from edge_sync.scaffold.definitions import Definition, parse_api
from edge_sync.scaffold.handlers import handler_text
from edge_sync.scaffold.validation import validate_tool
from edge_sync.workspace.write import write_whole

# A file whose checksum still holds is ours to replace. Later versions must read this one.
_STAMP = "Written by `edge-mcp scaffold`, which keeps this file once you edit it. Checksum v1:"
_CHECKSUM = re.compile(r"(?<=Checksum v1:)[0-9a-f]*")


@dataclass(frozen=True)
class ScaffoldResult:
    tools: tuple[Definition, ...]
    problems: tuple[str, ...] = ()  # with any of these, nothing was written
    written: tuple[Path, ...] = ()  # the files that are up to date
    kept: tuple[Path, ...] = ()  # the files that someone has edited
    notices: tuple[str, ...] = ()

    def to_json(self) -> dict[str, object]:
        return {
            "tools": list(self.tools),
            "problems": list(self.problems),
            "written": [path.as_posix() for path in self.written],
            "kept": [path.as_posix() for path in self.kept],
            "notices": list(self.notices),
        }


def scaffold_api(
    file: str | Path,
    out: str | Path = "webmcp-out",
    *,
    combined: bool = False,
    validate_only: bool = False,
) -> ScaffoldResult:
    api = parse_api(file)
    if not api.tools:
        raise EdgeError(
            f"{file} has no type that makes a tool; declare an interface with a JSDoc comment, or"
            " start from `edge-mcp scaffold --template search`"
        )
    problems = _problems(api.tools)
    if problems or validate_only:
        return ScaffoldResult(api.tools, problems, notices=api.notices)
    written, kept = _write_all(Path(out), _files(api.tools, combined))
    edited = [f"{path} has been edited, so it is kept; delete it to get a new one" for path in kept]
    return ScaffoldResult(api.tools, (), tuple(written), tuple(kept), (*api.notices, *edited))


def _write_all(folder: Path, texts: dict[str, str]) -> tuple[list[Path], list[Path]]:
    """The files that are now up to date, and those that are kept because someone edited them."""
    if folder.exists() and not folder.is_dir():
        raise EdgeError(f"{folder} is not a folder; name another with `-o`")
    folder.mkdir(parents=True, exist_ok=True)
    written, kept = [], []
    for name, text in texts.items():
        if _write(folder / name, text):
            written.append(folder / name)
        else:
            kept.append(folder / name)
    return written, kept


def scaffold_text(result: ScaffoldResult) -> str:
    tools = count(len(result.tools), "tool")
    if result.problems:
        lines = [*(f"error: {problem}" for problem in result.problems), "Nothing was written."]
    elif result.written or result.kept:
        lines = [*map(str, result.written), f"{tools}, {count(len(result.written), 'file')}."]
    else:
        lines = [*(tool["name"] for tool in result.tools), f"{tools}, valid; nothing was written."]
    return "\n".join(map(one_line, lines))


def _problems(tools: Sequence[Definition]) -> tuple[str, ...]:
    found = [f"{tool['name']}: {problem}" for tool in tools for problem in validate_tool(tool)]
    # Their files would be one on Windows and macOS.
    names = Counter(tool["name"].lower() for tool in tools)
    twins = dict.fromkeys(tool["name"] for tool in tools if names[tool["name"].lower()] > 1)
    return (*found, *(f"{name}: another tool has this name; tag one with @name" for name in twins))


def _files(tools: Sequence[Definition], combined: bool) -> dict[str, str]:
    def definitions(data: object) -> str:
        return json.dumps(data, indent=2, ensure_ascii=False) + "\n"

    def handlers(group: Sequence[Definition]) -> str:
        return f"// {_STAMP}\n\n{handler_text(group)}"

    stamp = {"$comment": _STAMP}
    if combined:
        listed = definitions([tools[0] | stamp, *tools[1:]])
        return {"tools.webmcp.json": listed, "tools.handlers.ts": handlers(tools)}
    files = {}
    for tool in tools:
        files[f"{tool['name']}.webmcp.json"] = definitions(tool | stamp)
        files[f"{tool['name']}.handler.ts"] = handlers([tool])
    return files


def _stamped(text: str) -> str:
    """Line ends, and the layout of JSON, are no edit: git and formatters change them."""
    bare = _CHECKSUM.sub("", text, count=1)
    try:
        content = json.dumps(json.loads(bare), sort_keys=True)
    except ValueError:
        content = bare
    return _CHECKSUM.sub(hashlib.sha256(content.encode()).hexdigest()[:12], bare, count=1)


def _write(path: Path, text: str) -> bool:
    text = _stamped(text)
    if os.path.lexists(path):
        old = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
        if old == text:
            return True
        if path.is_symlink() or not _CHECKSUM.search(old) or _stamped(old) != old:
            return False
    write_whole(path, text.encode())  # half a file would pass for an edited one
    return True
