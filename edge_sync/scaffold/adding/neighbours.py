"""Where a new tool belongs, and the conventions of the tools that are there."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from edge_sync.edit import style
from edge_sync.edit.style import Frame
from edge_sync.infer.values import Foreign
from edge_sync.scaffold.adding.target import Operation
from edge_sync.scaffold.definitions import camel_case, words
from edge_sync.scaffold.spelling import Style
from edge_sync.syntax.code import FUNCTIONS
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import SCRIPTS, is_typescript

_REGISTERS = re.compile(rb"registerTool|\(tool\);?\s*+\}\Z")
_CASES: dict[str, Callable[[str], str]] = {
    "-": lambda name: "-".join(words(name)),
    "_": lambda name: "_".join(words(name)),
    "": camel_case,
}


@dataclass(frozen=True)
class Neighbours:
    index: ToolIndex
    folder: str | None  # the tools folder, if there is one
    tools: list[Tool]
    model: Tool | None  # the one that the new tool is written like
    example: str  # the file whose language and style it takes; with no model, the one it joins
    is_obvious: bool  # whether no other file is as likely a home

    @property
    def style(self) -> Style:
        module = self.index.project.module(self.example)
        return Style(*style.habits(module)) if module else Style()

    @property
    def is_typed(self) -> bool:
        module = self.index.project.module(self.example)
        return is_typescript(self.example) or bool(module and b'lang="ts' in module.data)

    @property
    def share_files(self) -> bool:
        """Whether the new tool joins a file, as opposed to getting its own."""
        return bool(self.tools) and self.model is None

    @property
    def frame(self) -> Frame:
        return (self.model and style.frame_of(self.model.code)) or Frame("tool")

    @property
    def wraps_results(self) -> bool:
        """Whether results go back as `{ content: […] }`."""
        pieces = (piece for tool in self.tools for piece in tool.trace.pieces)
        return not self.tools or any("content:" in piece.text for piece in pieces)

    def tool_name(self, operation: Operation) -> str:
        """A name that another operation's tool has is told apart by the file, or its folder."""
        subject, own, file_subject = operation.title
        folder = posixpath.basename(posixpath.dirname(operation.definition.file))
        names = [self._spelled(subject, own, file_subject)]
        for more in (file_subject, folder):
            if not set(words(more)) <= set(words(names[0])):
                names.append(self._spelled(subject, f"{own} {more}", file_subject))
        taken = {tool.name for tool in self.index.tools if not uses(tool, operation)}
        return next((one for one in names if one not in taken), names[0])

    def _spelled(self, subject: str, own: str, file_subject: str) -> str:
        names = [tool.name for tool in self.tools if tool.name]
        if sum("." in name for name in names) * 2 >= len(names):
            case = _case_of([name.rpartition(".")[2] for name in names], "")
            return f"{case(subject or file_subject)}.{case(own)}"
        return _case_of(names, "")(f"{own} {subject}" if len(words(own)) == 1 else own)

    def file_for(self, name: str) -> str:
        """In the tools folder, or else beside the example."""
        others = [posixpath.basename(tool.file).partition(".")[0] for tool in self.tools]
        ending = posixpath.basename(self.example).partition(".")[2]
        if not self.model or not self.example.endswith(SCRIPTS):
            ending = "ts" if self.is_typed else "mjs" if ending == "mjs" else "js"
        folder = self.folder or posixpath.dirname(self.example)
        return self.index.project.files.join(
            folder, f"{_case_of(others, '-')(name) or 'tool'}.{ending}"
        )

    def export_name(self, name: str) -> str | None:
        """The one that the neighbours share, or else one made from the tool's name."""
        theirs = self.frame.name
        if theirs is None or theirs == "tool":
            return theirs
        frames = (style.frame_of(tool.code) for tool in self.tools)
        if sum(frame is not None and frame.name == theirs for frame in frames) > 1:
            return theirs
        return f"{camel_case(name)}Tool"

    def specifier(self, importer: str, path: str) -> str:
        """In the style in which the example imports the app's files."""
        project = self.index.project
        module = project.module(self.example)
        found = [
            (i.specifier, project.resolve(self.example, i.specifier))
            for i in (module.imports if module else ())
        ]
        local = [(text, target.path) for text, target in found if target.kind == "file"]
        closest = max(
            local, key=lambda pair: len(posixpath.commonprefix([pair[1], path])), default=None
        )
        # With no bundler, a browser needs the ending.
        return project.resolver.specifier(
            importer, path, closest[0] if closest else "./a" if self.is_typed else "./a.js"
        )


def uses(tool: Tool, operation: Operation) -> bool:
    return any(link.code is operation.definition for link in tool.links)


def neighbours_of(index: ToolIndex, operation: Operation) -> Neighbours:
    file = operation.definition.file
    nearest = lambda path: len(posixpath.commonprefix([path, file]))  # noqa: E731
    folder = max(index.layout.folders, key=nearest, default=None)
    tools = _tools_in(index, folder)
    model = next((tool for tool in tools if _is_model(tool, index)), None)
    homes = _homes(tools, file)
    example = file
    if operation.is_reachable:
        example = model.file if model else next(iter(homes + _registrars(index, folder)), file)
    return Neighbours(index, folder, tools, model, example, len(homes) == 1)


def _tools_in(index: ToolIndex, folder: str | None) -> list[Tool]:
    if folder is None:
        return list(index.script_tools)
    inside = (tool for tool in index.script_tools if index.layout.folder_of(tool.file) == folder)
    return [tool for tool in inside if not _mounts_itself(tool, index)]


def _mounts_itself(tool: Tool, index: ToolIndex) -> bool:
    """One with a hook of its own is no pattern for a tool that the registrar is to list."""
    hook = tool.code.enclosing(FUNCTIONS)
    is_alone = len(index.tools_in[tool.file]) == 1
    return hook is not None and is_alone and bool(_REGISTERS.search(hook.raw))


def _homes(tools: list[Tool], file: str) -> list[str]:
    """The files that a new tool may join: those whose tools already use `file`, or else all."""
    akin = [t for t in tools if t.file == file or any(link.place.file == file for link in t.links)]
    return list(dict.fromkeys(tool.file for tool in akin or tools))


def _registrars(index: ToolIndex, folder: str | None) -> list[str]:
    return [one.path for one in index.registrars if one.folder == folder]


def is_plain(tool: Tool) -> bool:
    """Written out, with `execute` and a JSON schema."""
    members = tool.made.struct.members
    schema = members["inputSchema"].load() if "inputSchema" in members else None
    is_json = schema is not None and not isinstance(schema, Foreign)
    return is_json and "execute" in members and tool.site is tool.code


def _is_model(tool: Tool, index: ToolIndex) -> bool:
    """A plain descriptor with a JSON schema, alone in its file."""
    is_alone = len(index.tools_in[tool.file]) == 1
    return is_plain(tool) and is_alone and style.frame_of(tool.code) is not None


def _case_of(names: list[str], default: str) -> Callable[[str], str]:
    marks = Counter(
        next((mark for mark in "-_" if mark in name), "") for name in names if len(words(name)) > 1
    )
    return _CASES[marks.most_common(1)[0][0] if marks else default]
