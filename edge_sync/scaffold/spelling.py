"""Data and its type, spelled as JavaScript and TypeScript."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from edge_sync.infer.schema import Schema

WIDTH = 100
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.A)
_STRINGS = re.compile(r"""(["'`])(?:(?!\1)[^\\]|\\.?)*+(?:\1|\Z)""", re.S)
_SIMPLE = {"integer": "number", "array": "unknown[]", "object": "Record<string, unknown>"}


@dataclass(frozen=True)
class Style:
    quote: str = "'"
    indent: str = "  "
    end: str = ";"
    newline: str = "\n"

    def string(self, text: str) -> str:
        escaped = json.dumps(text, ensure_ascii=False)[1:-1].replace('\\"', '"')
        # A page may inline the file, and older parsers end a line at these two.
        escaped = re.sub(r"</(?=script)", r"<\\/", escaped, flags=re.I)
        escaped = escaped.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
        return self.quote + escaped.replace(self.quote, f"\\{self.quote}") + self.quote

    def restyled(self, code: str) -> str:
        """With our quotes on each string that is written as in JSON."""
        return _STRINGS.sub(self._requoted, code)

    def _requoted(self, match: re.Match[str]) -> str:
        try:
            return self.string(json.loads(match[0]))
        except ValueError:
            return match[0]

    def key(self, name: str) -> str:
        return name if _IDENTIFIER.fullmatch(name) else self.string(name)

    def access(self, holder: str, name: str) -> str:
        return f"{holder}.{name}" if self.key(name) == name else f"{holder}[{self.key(name)}]"

    def literal(self, value: Any, depth: int = 0, taken: int = 0) -> str:
        """On one line if it fits beside the `taken` columns and holds no table of objects."""
        if isinstance(value, str):
            return self.string(value)
        if not value or not isinstance(value, dict | list):
            return json.dumps(value)
        if isinstance(value, list):
            entries = [self.literal(part, depth + 1) for part in value]
            return self._listed(entries, ("[", "]"), depth, taken)
        entries = [self._property(name, part, depth + 1) for name, part in value.items()]
        is_table = all(isinstance(part, dict) for part in value.values())
        return self._listed(entries, ("{ ", " }"), depth, WIDTH if is_table else taken)

    def _property(self, name: str, value: Any, depth: int) -> str:
        # Written plainly, this key would set the object's prototype.
        key = f"[{self.string(name)}]: " if name == "__proto__" else f"{self.key(name)}: "
        return key + self.literal(value, depth, len(key))

    def _listed(self, entries: list[str], marks: tuple[str, str], depth: int, taken: int) -> str:
        line = ", ".join(entries).join(marks)
        if "\n" not in line and self.fits(line + ",", depth, taken):
            return line
        return self.block([f"{entry}," for entry in entries], depth, marks)

    def fits(self, line: str, depth: int, taken: int = 0) -> bool:
        return len(self.indent.expandtabs(4)) * depth + taken + len(line) <= WIDTH

    def block(self, lines: list[str], depth: int, marks: tuple[str, str] = ("{", "}")) -> str:
        body = "".join(f"{self.indent * (depth + 1)}{line}\n" for line in lines)
        return f"{marks[0].strip()}\n{body}{self.indent * depth}{marks[1].strip()}"


def type_text(schema: Schema, style: Style, depth: int) -> str:
    return _Types("", style).of(schema, depth)


def type_declarations(name: str, schema: Schema, style: Style) -> list[str]:
    """The type of what `schema` accepts, under `name`, and those that it refers to."""
    inner = {name + key: part for key, part in schema.get("$defs", {}).items()}
    found = []
    for own, part in {name: schema, **inner}.items():
        text = _Types(name, style).of(part, 0)
        is_body = "properties" in part and text.startswith("{") and text.endswith("}")
        found.append(
            f"export interface {own} {text}" if is_body else f"export type {own} = {text};"
        )
    return found


@dataclass(frozen=True)
class _Types:
    root: str
    style: Style

    def of(self, schema: Schema | bool, depth: int) -> str:
        return " | ".join(self.options(schema, depth))

    def options(self, schema: Schema | bool, depth: int) -> list[str]:
        if isinstance(schema, bool) or "not" in schema:
            return ["never"]
        if "$ref" in schema:
            return [self.root + schema["$ref"].removeprefix("#").removeprefix("/$defs/")]
        return self.alternatives(schema, depth)

    def alternatives(self, schema: Schema, depth: int) -> list[str]:
        if "enum" in schema or "const" in schema:
            return [self.style.literal(one) for one in schema.get("enum") or [schema["const"]]]
        if "anyOf" in schema:
            return [text for part in schema["anyOf"] for text in self.options(part, depth)]
        kinds = schema.get("type", "unknown")
        if isinstance(kinds, str):
            kinds = [kinds]
        return [self.kind(kind, schema, depth) for kind in kinds]

    def kind(self, kind: str, schema: Schema, depth: int) -> str:
        if kind == "object" and "properties" in schema:
            return self.record(schema, depth)
        if kind != "array":
            return _SIMPLE.get(kind, kind)
        rest = [f"{self.grouped(schema['items'], depth)}[]"] if "items" in schema else []
        if rest and "prefixItems" not in schema:
            return rest[0]
        known = [
            self.of(part, depth)
            if n < schema.get("minItems", 0)
            else f"{self.grouped(part, depth)}?"
            for n, part in enumerate(schema.get("prefixItems", ()))
        ]
        return f"[{', '.join(known + [f'...{text}' for text in rest])}]"

    def grouped(self, schema: Schema, depth: int) -> str:
        each = self.options(schema, depth)
        return each[0] if len(each) == 1 else f"({' | '.join(each)})"

    def record(self, schema: Schema, depth: int) -> str:
        lines, required = [], schema.get("required", ())
        for name, part in schema["properties"].items():
            mark = "" if name in required else "?"
            lines.append(
                f"{self.style.key(name)}{mark}: {self.of(part, depth + 1)}{self.style.end}"
            )
        others = [*schema.get("patternProperties", {}).values(), schema.get("additionalProperties")]
        if others[0] is not None or not lines:
            # Beside named members, an index signature must cover their types too.
            values = "unknown" if lines or others[0] is None else self.of(others[0], depth + 1)
            lines.append(f"[key: string]: {values}{self.style.end}")
        return self.style.block(lines, depth)
