"""The text of a key under another name: in an object, an access, a call or an address."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from edge_sync.edit.editor import quoted, source_text
from edge_sync.syntax.code import STRINGS, Code

_IDENTIFIER = re.compile(r"(?!\d)[\w$]+")
_PLAIN = re.compile(r"[\w.-]+", re.ASCII)  # needs no escape in an address or in quotes


def rekeyed(key: Code, names: Mapping[str, str]) -> str | None:
    """`names` gives the new for the old. None unless `key` spells each of them just once."""
    if key.kind in STRINGS and key.string not in names:
        return _in_address(key, names)
    name = names.get(key.key)
    if name is None or len(names) > 1:
        return None
    if key.kind in STRINGS:
        return quoted(name, key)
    is_entry = key.parent.kind in ("object", "pair")
    if not _IDENTIFIER.fullmatch(name):
        if not is_entry or not _PLAIN.fullmatch(name):
            return None
        name = (
            f'"{name}"'
            if key.module.data.count(b'"') > key.module.data.count(b"'")
            else f"'{name}'"
        )
    if key.kind == "shorthand_property_identifier":
        return f"{name}: {key.text}"
    return name if key.kind == "property_identifier" else None


def _in_address(address: Code, names: Mapping[str, str]) -> str | None:
    text = source_text(address)
    for old, new in names.items():
        pattern = rf"(?<=[?&'\"`]){re.escape(old)}(?==)"
        if not _PLAIN.fullmatch(new) or len(re.findall(pattern, text)) != 1:
            return None
        text = re.sub(pattern, new, text)
    return text


def rivals(name: str, pieces: list[Code]) -> Iterator[Code]:
    """Where a key is put in by a call, an address, an assignment, a spread or a branch.

    Each may be another way in which the same request gets it.
    """
    for piece in pieces:
        for code in piece.walk():
            in_address = code.kind in STRINGS and re.search(rf"[?&]{re.escape(name)}=", code.text)
            is_key = (code.is_name or code.kind in STRINGS) and code.key == name
            if in_address or (is_key and _is_put_in(code)):
                yield code


def _is_put_in(key: Code) -> bool:
    around = key.parent
    if around.kind == "arguments":
        return key.kind in STRINGS and len(around.children) == 2 and around.children[0] is key
    if around.kind in ("member_expression", "subscript_expression"):
        outer = around.parent
        is_target = outer.kind == "assignment_expression" and outer.children[0] is around
        return is_target and around.children[-1] is key
    if around.kind == "pair" and around.children[0] is key:
        around = around.parent
    joins = ("ternary_expression", "binary_expression", "spread_element", "assignment_expression")
    return around.kind == "object" and around.wrapped().parent.kind in joins


def number_in(code: Code, value: object) -> Code | None:
    """The literal that states a bound, in `maximum: 5` or `.max(5)`."""
    numbers = [one for one in code.walk() if one.kind == "number"]
    if not numbers or numbers[-1].parent.kind not in ("pair", "arguments"):
        return None
    return numbers[-1] if numbers[-1].text.replace("_", "") == str(value) else None


def strings_in(code: Code, text: str) -> list[Code]:
    """The literals that read `text`, in either case."""
    return [one for one in code.walk() if (one.string or "").lower() == text.lower()]


def is_declared_in(key: Code, pieces: list[Code]) -> bool:
    """Whether the object of a key is held to a type, and a type among `pieces` names that key."""
    literal = key.enclosing(("object",))
    if literal is None:
        return False
    if literal.wrapped() is literal and not literal.parent.field("type"):
        return False
    members = (code.parent for piece in pieces for code in piece.module.names(key.key, piece))
    return any(one.kind == "property_signature" and not _is_in_header(one) for one in members)


def _is_in_header(code: Code) -> bool:
    return code.enclosing(("formal_parameters",)) is not None
