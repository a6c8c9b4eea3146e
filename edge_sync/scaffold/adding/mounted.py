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
from edge_sync.plugins.mounting import ComponentPlugin, Mount, versions_at
from edge_sync.scaffold.adding.target import Operation
from edge_sync.scaffold.adding.tool_text import ToolText
from edge_sync.scaffold.definitions import camel_case, words
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS

_REGISTER = """\
$tool
// There is no document on a server, and a host that throws must not stop the page.
const { modelContext } = Object(typeof document === "undefined" ? null : document);
const registerOnce = async () => modelContext?.registerTool(tool, { signal: controller.signal });
registerOnce().catch((error) => {
  if (!controller.signal.aborted) console.error("Cannot register", tool.name, error);
});"""


def mounted(text: ToolText, path: str) -> MountedText:
    mount = mount_for(text.operation, path)
    hints = {"annotations": {**mount.hints, **text.definition["annotations"]}}
    text = replace(text, definition=text.definition | hints, has_a_host=bool(mount.hints))
    return MountedText(text, path, mount)


def mount_for(operation: Operation, path: str) -> Mount:
    project = operation.subject.project
    versions = versions_at(project, path)
    for plugin in project.plugins.active(ComponentPlugin):
        if mount := plugin.mount(versions):
            return mount
    raise NoPlace(f"only a component can call {operation.name}")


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
        where = call.where or self.mount.where
        if call.within:
            where = f"{where.partition(',')[0]}, inside <{call.within}>"
        if call.where or call.given or not neighbours.folder:
            return {}, (self._step(self.name, self.path, where),)
        name = camel_case(f"{self.mount.prefix} {call.within} agent tools")
        path, project = neighbours.file_for(name), neighbours.index.project
        is_mounted = set(project.search.files(name)) > {path}
        return self._listed(name, path), () if is_mounted else (self._step(name, path, where),)

    def _step(self, name: str, path: str, where: str) -> str:
        names = ", ".join(self.text.operation.call.given)
        line = Template(self.mount.line).substitute(name=name, given=names and f"{{ {names} }}")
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
        editor, blocks = Editor(), map(definitions.body_of, definitions.definitions(module, name))
        found = [one for block in blocks if block for one in block.walk() if one.kind in CALLS]
        if not found or found[-1].parent.kind not in ("array", "expression_statement"):
            raise NoPlace(f"{name} in {path} is no longer a plain list of tools")
        insert_beside.bring_in(editor, project, module, own, line)
        if is_a_list:
            editor.append(found[-1].parent, entry)
        else:
            editor.insert_after(found[-1].parent, entry + style.end)
        return editor.result()

    def _parameter(self) -> str:
        call = self.text.operation.call
        if not call.given:
            return ""
        pattern = f"{{ {', '.join(call.given)} }}"
        kind = call.given_type.replace("$keys", " | ".join(map(self.text.style.string, call.given)))
        return f"{pattern}: {kind}" if self.text.neighbours.is_typed else pattern

    def _imports(self) -> list[str]:
        text, call = self.text, self.text.operation.call
        lines = text.operation_imports(self.path, self.mount.imports)
        if call.type_import and text.neighbours.is_typed:
            lines.append(text.import_of(call.type_import, self.path).replace(" ", " type ", 1))
        return list(filter(None, lines))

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
        return [*self.text.operation.call.given, *declared]
