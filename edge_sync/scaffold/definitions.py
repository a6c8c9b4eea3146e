"""Tool definitions from the types of a TypeScript file."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.infer.schema import Schema
from edge_sync.infer.schema.exact import convert
from edge_sync.report.results import Level
from edge_sync.scaffold.api_file import ApiFile, Declared
from edge_sync.syntax.jsdoc import Doc

Definition = dict[str, Any]

_HINTS: dict[Level, dict[str, bool]] = {
    "read": {"readOnlyHint": True},
    "reversible": {"readOnlyHint": False, "consequentialHint": False},
    # Browsers know the first of these, and older agents the second.
    "confirm": {"consequentialHint": True, "destructiveHint": True},
}
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[^\W_][^\WA-Z_]*")


@dataclass(frozen=True)
class ParsedApi:
    tools: tuple[Definition, ...]  # each has name, description, inputSchema and annotations
    notices: tuple[str, ...] = ()


def type_schema(file: str | Path, name: str) -> Schema:
    """The JSON Schema of the type `name` in a TypeScript file."""
    return convert(ApiFile(Path(file)).type_named(name), name)


def parse_api(file: str | Path) -> ParsedApi:
    """A tool for each object type, but for generic ones and undocumented ones that serve others."""
    tools, notices, problems = [], [], []
    for declared in ApiFile(Path(file)).declared():
        doc = declared.doc
        if _is_left_out(declared):
            continue
        if not declared.may_be_object:
            if doc.code and not declared.serves_others:
                notices.append(f"{declared.place}: {declared.name} is no object, so it has no tool")
            continue
        if not doc.text:
            notices.append(f"{declared.place}: {declared.name} has no JSDoc to describe its tool")
        try:
            tools.append(_from_type(declared))
        except EdgeError as error:
            problems.append(str(error))
    if problems:
        raise EdgeError("\n".join(problems))
    return ParsedApi(tuple(tools), tuple(notices))


def _is_left_out(declared: Declared) -> bool:
    if declared.is_generic or declared.doc.has("ignore", "hidden", "internal"):
        return True
    return declared.serves_others and not declared.doc.code


def _from_type(declared: Declared) -> Definition:
    named = (tag.text.split()[0] for tag in declared.doc.tags if tag.name == "name" and tag.text)
    name = next(named, declared.name[0].lower() + declared.name[1:])
    schema = convert(declared.type.load(), declared.name)
    text = declared.doc.text or sentence(declared.name)
    return define(name, text, schema, declared.doc, level_of(declared.doc))


def level_of(doc: Doc, otherwise: Level = "confirm") -> Level:
    return "read" if doc.has("readonly") else "reversible" if doc.has("reversible") else otherwise


def define(name: str, text: str, schema: Schema, doc: Doc, level: Level) -> Definition:
    untrusted = {"untrustedContentHint": True} if doc.has("untrusted") else {}
    # On a tool these speak of the tool, and not of its input.
    kept = {key: part for key, part in schema.items() if key not in ("description", "readOnly")}
    return {
        "name": name,
        "description": text,
        "inputSchema": {"type": "object"} | kept,
        "annotations": _HINTS[level] | untrusted,
    }


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name)]


def sentence(name: str) -> str:
    """`SearchProducts` is "Search products."."""
    return f"{' '.join(words(name)).capitalize()}."


def camel_case(name: str) -> str:
    first, *others = words(name) or ["tool"]
    return ("_" if first[0].isdigit() else "") + first + "".join(map(str.capitalize, others))
