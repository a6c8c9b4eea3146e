"""The file of a tool that works only in a component. It registers the tool itself."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass
from string import Template

from edge_sync.edit.insert_beside import NoPlace
from edge_sync.plugins.calling import Call
from edge_sync.plugins.mounting import ComponentPlugin, Mount, PlacedCall, versions_at
from edge_sync.scaffold.adding.target import Operation
from edge_sync.scaffold.adding.tool_text import ToolText
from edge_sync.scaffold.definitions import camel_case, words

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
    return MountedText(text, path, mount_for(text.operation, path))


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

    def step(self) -> str:
        call, given = self.text.operation.call, self._given()
        where = (call.where if isinstance(call, PlacedCall) else "") or self.mount.where
        line = Template(self.mount.line).substitute(
            name=self.name, given=f"{{ {', '.join(given)} }}" if given else ""
        )
        home = posixpath.splitext(self.path)[0]
        return f"Import {self.name} from {home}, and put `{line}` {where}."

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
