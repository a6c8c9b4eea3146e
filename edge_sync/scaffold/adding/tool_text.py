"""The text of a tool that calls one function of the app."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from edge_sync.infer.call_path import Access
from edge_sync.plugins.calling import ARGUMENTS
from edge_sync.scaffold.adding.inputs import Inputs, may_destructure
from edge_sync.scaffold.adding.neighbours import Neighbours
from edge_sync.scaffold.adding.results import ResultText
from edge_sync.scaffold.adding.target import Operation
from edge_sync.scaffold.definitions import Definition
from edge_sync.scaffold.spelling import Style, type_text


@dataclass(frozen=True)
class ToolText:
    operation: Operation
    inputs: Inputs
    definition: Definition
    neighbours: Neighbours
    style: Style
    has_a_host: bool = False  # it goes to a package, which has its own type for `execute`

    def file(self, path: str) -> str:
        frame, end = self.neighbours.frame, self.style.end
        name = self.neighbours.export_name(self.definition["name"])
        if any(name == one.root for one in self.operation.call.imports):
            name = f"{name}Tool"
        value = f"{frame.wrapper}({self.descriptor()})" if frame.wrapper else self.descriptor()
        value += f" satisfies {frame.satisfies}" if frame.satisfies else ""
        annotation = f": {frame.annotation}" if frame.annotation else ""
        start = f"export const {name}{annotation} =" if name else "export default"
        imports = "".join(f"{line}\n" for line in self._imports(path) if line)
        imports += "".join(f"{line}\n" for line in self.in_component())  # only to read it
        text = f"{imports}\n{start} {value}{end}\n".lstrip()
        return text.replace("\n", self.style.newline)

    def _imports(self, path: str) -> list[str]:
        neighbours = self.neighbours
        project, found = neighbours.index.project, []
        for one in neighbours.frame.imports:
            target = project.resolve(neighbours.example, one.specifier)
            moved = project.resolver.specifier(path, target.path, one.specifier)
            same = project.resolve(path, one.specifier) == target
            found.append(self._import(one.clause, one.specifier if same else moved))
        return [*found, *self.operation_imports(path, {})]

    def operation_imports(self, path: str, others: Mapping[str, str]) -> list[str]:
        call = self.operation.call
        homes: dict[str, list[str]] = {}
        for name, home in {**others, **call.packages}.items():
            homes.setdefault(home, []).append(name)
        lines = [self._import(f"{{ {', '.join(names)} }}", home) for home, names in homes.items()]
        return lines + [self.import_of(one, path) for one in call.imports]

    def import_of(self, access: Access, path: str) -> str:
        """Empty for a global."""
        if not access.file:
            return ""
        clause = access.root if access.export == "default" else f"{{ {access.root} }}"
        return self._import(clause, self.neighbours.specifier(path, access.file))

    def _import(self, clause: str, specifier: str) -> str:
        return f"import {clause} from {self.style.string(specifier)}{self.style.end}"

    def descriptor(self) -> str:
        style = self.style
        lines = [f"{k}: {style.literal(v, 1, len(k) + 2)}," for k, v in self.definition.items()]
        parameter, opening = self._parameter()
        body = [*(line + style.end for line in opening), *self._call()]
        return style.block([*lines, f"async execute({parameter}) {style.block(body, 1)},"], 0)

    def _parameter(self) -> tuple[str, list[str]]:
        """`execute`'s parameter, and the statements that take it apart."""
        names = [one.input.name for one in self.inputs.offered]
        if not names:
            return "", []
        is_whole = self.inputs.is_whole or not may_destructure(self.operation)
        pattern = "input" if is_whole else f"{{ {', '.join(names)} }}"
        if not self.neighbours.is_typed:
            return pattern, []
        if annotated := self._annotated(pattern):
            return annotated, []
        # This form suits whatever type the app gives to `execute`.
        given = "given" if is_whole else "input"
        typed = self._input_type(2, len(f"const {pattern} = {given} as ;"))
        return f"{given}: unknown", [f"const {pattern} = {given} as {typed}"]

    def _annotated(self, pattern: str) -> str | None:
        """The parameter with its type, where that fits on the line and the app states no other."""
        if self.has_a_host or self.neighbours.frame.imports or self.neighbours.share_files:
            return None
        text = f"{pattern}: {self._input_type(1)}"
        fits = "\n" not in text and self.style.fits(f"async execute({text}) {{", 1)
        return text if fits else None

    def _input_type(self, depth: int, taken: int = 0) -> str:
        if not self.operation.call.type:
            return type_text(self.inputs.schema, self.style, depth)
        parameters = f"Parameters<{self.operation.call.type}>".replace("'", self.style.quote)
        entries = []
        for index, one in enumerate(self.operation.arguments):
            if one not in self.inputs.offered:
                continue
            text = f"{parameters}[{index}]"
            if self.inputs.is_whole:
                return f"NonNullable<{text}>" if one.input.optional else text
            text = one.plain_type or text + "[]" * one.is_rest
            if not one.is_passed:
                text = type_text(
                    self.inputs.schema["properties"][one.input.name], self.style, depth + 1
                )
            entries.append(f"{one.input.name}{'?' * one.input.optional}: {text}")
        line = f"{{ {'; '.join(entries)} }}"
        if self.style.fits(line, depth, taken):
            return line
        return self.style.block([entry + self.style.end for entry in entries], depth)

    def _call(self) -> list[str]:
        operation, neighbours = self.operation, self.neighbours
        text = ResultText(
            operation.returned, self.style, neighbours.is_typed, neighbours.wraps_results
        )
        call = operation.call
        before, after = list(map(self._filled, call.before)), list(map(self._filled, call.after))
        return text.lines(self._filled(call.expression), before, after)

    def _filled(self, code: str) -> str:
        return self.style.restyled(code).replace(ARGUMENTS, ", ".join(self.inputs.arguments))

    def in_component(self) -> list[str]:
        """The statements that must stand before the tool, in a component."""
        lines = self.operation.call.in_component
        return [self.style.restyled(line) + self.style.end for line in lines]
