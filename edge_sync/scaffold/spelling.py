"""Data and its type, spelled as JavaScript and TypeScript."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from edge_sync.infer.schema import Schema

WIDTH = 100
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*", re.A)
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

    def key(self, name: str) -> str:
        return name if _IDENTIFIER.fullmatch(name) else self.string(name)

    def access(self, holder: str, name: str) -> str:
        return f"{holder}.{name}" if self.key(name) == name else f"{holder}[{self.key(name)}]"

    def literal(self, value: Any, depth: int = 0, taken: int = 0) -> str:
        """On one line if it fits beside the `taken` columns and holds no table of objects."""
        if not isinstance(value, dict | list):
            return self.string(value) if isinstance(value, str) else json.dumps(value)
        if isinstance(value, dict):
            # Written plainly, this key would set the object's prototype.
            keys = [
                f"[{self.string(k)}]: " if k == "__proto__" else f"{self.key(k)}: " for k in value
            ]
            marks, parts = ("{ ", " }") if value else ("{", "}"), list(value.values())
        else:
            keys, marks, parts = [""] * len(value), ("[", "]"), value
        entries = [k + self.literal(p, depth + 1, len(k)) for k, p in zip(keys, parts, strict=True)]
        line = ", ".join(entries).join(marks)
        is_table = isinstance(value, dict) and value and all(isinstance(p, dict) for p in parts)
        if "\n" not in line and not is_table and self.fits(line + ",", depth, taken):
            return line
        return self.block([f"{entry}," for entry in entries], depth, marks)

    def fits(self, line: str, depth: int, taken: int = 0) -> bool:
        return len(self.indent.expandtabs(4)) * depth + taken + len(line) <= WIDTH

    def block(self, lines: list[str], depth: int, marks: tuple[str, str] = ("{", "}")) -> str:
        body = "".join(f"{self.indent * (depth + 1)}{line}\n" for line in lines)
        return f"{marks[0].strip()}\n{body}{self.indent * depth}{marks[1].strip()}"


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
        if "enum" in schema or "const" in schema:
            return [self.style.literal(one) for one in schema.get("enum") or [schema["const"]]]
        if "anyOf" in schema:
            return [text for part in schema["anyOf"] for text in self.options(part, depth)]
        kinds = schema.get("type", "unknown")
        return [self.kind(k, schema, depth) for k in ([kinds] if isinstance(kinds, str) else kinds)]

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
            lines.append(f"{self.style.key(name)}{mark}: {self.of(part, depth + 1)};")
        others = [*schema.get("patternProperties", {}).values(), schema.get("additionalProperties")]
        if others[0] is not None or not lines:
            # Beside named members, an index signature must cover their types too.
            values = "unknown" if lines or others[0] is None else self.of(others[0], depth + 1)
            lines.append(f"[key: string]: {values};")
        return self.style.block(lines, depth)
