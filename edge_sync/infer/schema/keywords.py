"""The keywords that JSDoc tags and validators add to a type's JSON Schema."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from math import isfinite
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.infer.schema import Schema
from edge_sync.infer.types.values import Stated
from edge_sync.syntax.code import Code
from edge_sync.syntax.jsdoc import Doc, Tag, doc_of, prose

_NUMBERS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_WORDS = ("format", "contentMediaType", "contentEncoding")
_FLAGS = ("uniqueItems", "readOnly", "writeOnly", "deprecated")
# On an array these can only be meant for its items.
_OF_ITEMS = frozenset((*_NUMBERS, *_WORDS, "minLength", "maxLength", "pattern", "integer"))
_SYNONYMS = {"defaultValue": "default", "comment": "$comment", "int": "integer"}
# As generated clients write them. With anything but a number, they are prose.
_SHORT_BOUNDS = {"min": "minimum", "max": "maximum"}
_NUMERAL = re.compile(r"-?\d++(?:\.\d++)?")
_KINDS: dict[type, tuple[str, ...]] = {
    str: ("string",), bool: ("boolean",), int: ("integer", "number"), float: ("number",),
    list: ("array",), dict: ("object",), type(None): ("null",),
}  # fmt: skip
_FENCE = re.compile(r"```\w*+(.*)```|`(.*)`", re.S)


def with_note(schema: Schema, note: Code | Stated) -> Schema:
    if not isinstance(note, Stated):
        return documented(schema, doc_of(note))
    stated: Schema = json.loads(note.json)
    return (_as_integer(schema) if stated.pop("type", None) == "integer" else schema) | stated


def documented(schema: Schema, doc: Doc) -> Schema:
    """`schema` with the description and the constraints that `doc` gives it."""
    schema = schema | ({"description": doc.text} if doc.text else {})
    examples = []
    for tag in doc.tags:
        schema = _with_tag(schema, tag, doc)
        if tag.name == "example":
            examples += _data(tag.text)
    if doc.has("nullable") and not accepts(schema, "null"):
        schema = _or_null(schema)
    return schema | ({"examples": examples} if examples else {})


def _with_tag(schema: Schema, tag: Tag, doc: Doc) -> Schema:
    name = _SYNONYMS.get(tag.name, tag.name)
    if name in ("asType", "TJS-type") and tag.text == "integer":
        name = "integer"
    if name in _SHORT_BOUNDS and _NUMERAL.fullmatch(tag.text):
        name = _SHORT_BOUNDS[name]
    if name == "default":
        return _with_default(schema, tag.text)
    if name not in _READERS:
        return schema
    try:
        return _with(schema, name, _READERS[name](tag.text))
    except ValueError as error:
        place = f"{doc.code.file}:{doc.code.line}: " if doc.code else ""
        raise EdgeError(f"{place}`@{tag.name} {tag.text}` needs {error}") from None


def accepts(schema: Schema, kind: str) -> bool:
    """Whether some value of the JSON type `kind` may pass."""
    if "anyOf" in schema:
        return any(accepts(one, kind) for one in schema["anyOf"])
    return kind in schema.get("type", kind if kind != "null" or "$ref" not in schema else "")


def _with(schema: Schema, name: str, value: object) -> Schema:
    if name in _OF_ITEMS and isinstance(schema.get("items"), dict):
        return schema | {"items": _with(schema["items"], name, value)}
    if name in _OF_ITEMS and any("items" in one for one in schema.get("anyOf", ())):
        return schema | {"anyOf": [_with(one, name, value) for one in schema["anyOf"]]}
    return _as_integer(schema) if name == "integer" else schema | {name: value}


def _as_integer(schema: Schema) -> Schema:
    kinds = schema.get("type")
    if isinstance(kinds, list):
        return schema | {"type": ["integer" if one == "number" else one for one in kinds]}
    return schema | ({"type": "integer"} if kinds == "number" else {"multipleOf": 1})


def _with_default(schema: Schema, text: str) -> Schema:
    """A default that is an expression or a remark, such as `Date.now()`, is left out."""
    for value in _data(text):
        if any(accepts(schema, kind) for kind in _KINDS[type(value)]):
            return schema | {"default": value}
    listed = text in schema.get("enum", [text])
    plain = (
        accepts(schema, "string")
        and re.fullmatch(r"[\w./:+-]+", text)
        and text not in ("undefined", "null")
    )
    return schema | {"default": text} if plain and listed else schema


def _or_null(schema: Schema) -> Schema:
    if "type" in schema and not schema.keys() & {"enum", "const"}:
        kinds = schema["type"]
        return schema | {"type": [*([kinds] if isinstance(kinds, str) else kinds), "null"]}
    outer: Schema = {
        key: schema[key] for key in ("title", "description", "default") if key in schema
    }
    inner = {key: value for key, value in schema.items() if key not in outer}
    return {"anyOf": [inner, {"type": "null"}], **outer}


def _data(text: str) -> list[Any]:
    """The value that `text` spells in JSON or as a JavaScript literal, if it does."""
    if fenced := _FENCE.fullmatch(text):
        text = (fenced[1] or "").strip() or fenced[2] or ""
    import json5  # slow to import, and few comments need it

    try:
        written = json.dumps(json5.loads(text), allow_nan=False, ensure_ascii=False)
        return [json.loads(written.encode())]
    except (ValueError, RecursionError):
        return []


def _number(text: str) -> float:
    word = _word(text, "a number").replace("_", "")
    try:
        value = float(word)
    except ValueError:
        raise ValueError("a number") from None
    if not isfinite(value):
        raise ValueError("a finite number")
    return int(word) if word.lstrip("-").isdecimal() else value


def _count(text: str) -> int:
    if not (word := _word(text, "a whole number")).isdecimal():
        raise ValueError("a whole number, 0 or more")
    return int(word)


def _word(text: str, wanted: str = "a name") -> str:
    """A remark may follow it."""
    if not text:
        raise ValueError(wanted)
    return text.split()[0].strip("\"'")


def _pattern(text: str) -> str:
    if not text:
        raise ValueError("a regular expression")
    line = text.splitlines()[0].strip()
    # Slashes around an anchored pattern are a JavaScript literal's: no text matches `/^`.
    if literal := re.fullmatch(r"/(\^.*|.*\$)/([a-z]*)", line):
        if literal[2].strip("gu"):
            raise ValueError("a regular expression with no flags")
        return literal[1]
    return line[1:-1] if re.fullmatch(r"""(["'`]).*\1""", line) else line


_READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(_NUMBERS, _number),
    **dict.fromkeys(_COUNTS, _count),
    **dict.fromkeys(_WORDS, _word),
    **dict.fromkeys((*_FLAGS, "integer"), lambda text: text != "false"),
    **dict.fromkeys(("title", "$comment"), prose),
    "pattern": _pattern,
}
