"""The file of a tool that works only in a component. It registers the tool itself."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from string import Template

from edge_sync.edit import insert_beside
from edge_sync.edit.editor import Editor
from edge_sync.edit.insert_beside import NoPlace
from edge_sync.infer.call_path import Access
from edge_sync.plugins.calling import Call
from edge_sync.plugins.mounting import ComponentPlugin, Mount, PlacedCall, versions_at
from edge_sync.scaffold.adding.target import Operation
from edge_sync.scaffold.adding.tool_text import ToolText
from edge_sync.scaffold.definitions import camel_case, words
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module

_REGISTER = """\
$tool
// There is no document on a server, and a host that throws must not stop the page.
const { modelContext } = Object(typeof document === "undefined" ? null : document);
const registerOnce = async () => modelContext?.registerTool(tool, { signal: controller.signal });
registerOnce().catch((error) => {
  if (!controller.signal.aborted) console.error("Cannot register", tool.name, error);
});"""


def needs_mounting(call: Call) -> bool:
    return bool(call.in_component) or isinstance(call, PlacedCall)


def mounted(text: ToolText, path: str) -> MountedText:
    mount = mount_for(text.operation, path)
    hints = {**mount.hints, **text.definition["annotations"]}
    text = replace(
        text, definition=text.definition | {"annotations": hints}, has_a_host=bool(mount.hints)
    )
    return MountedText(text, path, mount)


def mount_for(operation: Operation, path: str) -> Mount:
    project = operation.subject.project
    versions = versions_at(project, path)
    for plugin in project.plugins.active(ComponentPlugin):
        if mount := plugin.mount(versions):
            return mount
    raise NoPlace(f"only a component can call {operation.name}")


def _body_of(module: Module, name: str) -> Code:
    for body in filter(None, map(definitions.body_of, definitions.definitions(module, name))):
        return body
    raise NoPlace(f"{module.path} no longer defines {name}, which is to list the tool")


@dataclass(frozen=True)
class MountedText:
    text: ToolText
    path: str
    mount: Mount

    @property
    def name(self) -> str:
        whole = self.text.definition["name"]
        subject, _, own = whole.rpartition(".")
        says_all = set(words(subject)) <= set(words(own))
        return camel_case(f"{self.mount.prefix} {own if says_all else whole} tool")

    def file(self) -> str:
        style = self.text.style
        head = f"export function {self.name}({self._parameter()}) "
        body = style.block(self._filled(self.mount.body), 0)
        return "\n".join([*self._imports(), "", head + body, ""]).replace("\n", style.newline)

    def mounting(self) -> tuple[dict[str, bytes | None], tuple[str, ...]]:
        """The edits and the user's steps. Tools that go in one place share one list."""
        call, neighbours = self.text.operation.call, self.text.neighbours
        placed = call if isinstance(call, PlacedCall) else PlacedCall(**vars(call))
        where = placed.where or self.mount.where
        if placed.within:
            where = f"{where.partition(',')[0]}, inside <{placed.within}>"
        if placed.where or placed.given or not neighbours.folder:
            return {}, (self._step(self.name, self.path, where),)
        name = camel_case(f"{self.mount.prefix} {placed.within} agent tools")
        path, project = neighbours.file_for(name), neighbours.index.project
        is_mounted = set(project.search.files(name)) > {path}
        return self._listed(name, path), () if is_mounted else (self._step(name, path, where),)

    def _step(self, name: str, path: str, where: str) -> str:
        given = f"{{ {', '.join(self._given())} }}" if self._given() else ""
        line = Template(self.mount.line).substitute(name=name, given=given)
        return f"Import {name} from {posixpath.splitext(path)[0]}, and put `{line}` {where}."

    def _listed(self, name: str, path: str) -> dict[str, bytes | None]:
        """The function `name` calls each tool's, as a statement or as an entry of its result."""
        style, project = self.text.style, self.text.neighbours.index.project
        own, entry = Access(self.name, (), self.path, self.name), f"{self.name}()"
        line, is_a_list = self.text.import_of(own, path), self.mount.line.endswith(",")
        module = project.module(path)
        if module is None:
            body = f"return {style.block([entry + ','], 1, ('[', ']'))}" if is_a_list else entry
            text = f"{line}\n\nexport function {name}() {style.block([body + style.end], 0)}\n"
            return {path: text.replace("\n", style.newline).encode()}
        editor, block = Editor(), _body_of(module, name)
        insert_beside.bring_in(editor, project, module, own, line)
        if is_a_list and (entries := next((c for c in block.walk() if c.kind == "array"), None)):
            editor.append(entries, entry)
        elif is_a_list or b"return" in block.raw:
            raise NoPlace(f"{name} in {path} is no longer a plain list of tools")
        elif block.children:
            editor.insert_after(block.children[-1], entry + style.end)
        else:
            editor.replace(block, style.block([entry + style.end], 0))
        return editor.result()

    def _given(self) -> tuple[str, ...]:
        call = self.text.operation.call
        return call.given if isinstance(call, PlacedCall) else ()

    def _parameter(self) -> str:
        call, given = self.text.operation.call, self._given()
        if not given or not isinstance(call, PlacedCall):
            return ""
        pattern = f"{{ {', '.join(given)} }}"
        keys = " | ".join(map(self.text.style.string, given))
        is_typed = self.text.neighbours.is_typed
        return f"{pattern}: {call.given_type.replace('$keys', keys)}" if is_typed else pattern

    def _imports(self) -> list[str]:
        text, call = self.text, self.text.operation.call
        names: dict[str, list[str]] = {}
        for name, package in {**self.mount.imports, **call.packages}.items():
            names.setdefault(package, []).append(name)
        lines = [
            f"import {{ {', '.join(listed)} }} from {text.style.string(package)}{text.style.end}"
            for package, listed in names.items()
        ]
        own = [text.import_of(one, self.path) for one in call.imports]
        if isinstance(call, PlacedCall) and call.type_import and text.neighbours.is_typed:
            own.append(text.import_of(call.type_import, self.path).replace(" ", " type ", 1))
        return lines + list(filter(None, own))

    def _filled(self, template: str) -> list[str]:
        """In the app's style. A line that holds only a placeholder becomes several."""
        style, lines = self.text.style, []
        for line in template.splitlines():
            code = line.lstrip()
            margin = style.indent * ((len(line) - len(code)) // 2)
            lines += [margin + one for one in self._lines_for(code)]
        return lines

    def _lines_for(self, code: str) -> list[str]:
        style = self.text.style
        if code == "$statements":
            return self.text.in_component()
        if code == "$register":
            return self._filled(_REGISTER)
        if code == "$tool":
            return self._tool()
        code = style.restyled(Template(code).substitute(held=", ".join(self._held())))
        return [code[:-1] + style.end if code.endswith(";") else code]

    def _tool(self) -> list[str]:
        style, lines = self.text.style, []
        for line in f"const tool = {self.text.descriptor()}{style.end}".split("\n"):
            lines.append(line)
            if line.startswith(f"{style.indent}async execute("):
                lines += [style.indent * 2 + one for one in self._filled(self.mount.first)]
        return lines

    def _held(self) -> list[str]:
        """The names that the component gives, and that the statements declare."""
        patterns = (one.partition("=")[0] for one in self.text.operation.call.in_component)
        declared = re.findall(
            r"[\w$]++(?!:)", " ".join(one.removeprefix("const") for one in patterns)
        )
        return [*self._given(), *declared]
