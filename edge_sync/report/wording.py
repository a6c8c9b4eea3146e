"""A difference in words: as a mismatch between a tool and the app, or as a change over time."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from edge_sync.report.difference import Difference
from edge_sync.report.text import some

_CHANNELS = ("argument", "path", "query", "body", "payload")
_LIMITS = {
    "maximum": "at most {}",
    "minimum": "at least {}",
    "exclusiveMaximum": "under {}",
    "exclusiveMinimum": "over {}",
    "maxLength": "at most {} characters",
    "minLength": "at least {} characters",
    "maxItems": "at most {} items",
    "minItems": "at least {} items",
}
_LONGEST_VALUE = 60


def field_name(one: Difference) -> str:
    """`stars` for `body.stars`, and `lines[].qty` for a member of an array's items."""
    path = one.path
    if one.part == "input" and path[:1] == ("argument",) and len(path) > 1:
        return dotted(path[2:]) or f"argument {path[1]}"
    if one.part == "input" and len(path) > 1 and path[0] in _CHANNELS:
        path = path[1:]
    return dotted(path) or f"the {one.part}"


def dotted(path: Sequence[str]) -> str:
    return ".".join(path).replace(".*", "[]").replace("*", "[]")


def as_change(one: Difference, name: str = "") -> str:
    """Such as "stars was at most 10, and is now at most 5"."""
    if one.part == "effect":
        return " ".join(("it", "now" if one.new else "no longer", one.keyword, *one.path))
    if one.keyword == "async":
        return f"it is {'now' if one.new else 'no longer'} async"
    if one.part == "address" and one.keyword == "text":
        return f"{_shown(one.old)} is {f'now {_shown(one.new)}' if one.new else 'gone'}"
    name = name or (f"the {one.keyword}" if one.part == "address" else field_name(one))
    if one.keyword == "field":
        return _new_or_gone(one, name)
    if one.keyword == "enum" and isinstance(one.old, list) and isinstance(one.new, list):
        return f"{name} {gained_and_lost(lacking(one.new, one.old), lacking(one.old, one.new))}"
    if one.keyword == "default" and None not in (one.old, one.new):
        return f"the default of {name} was {_shown(one.old)}, and is now {_shown(one.new)}"
    return f"{name} was {stated(one.keyword, one.old)}, and is now {stated(one.keyword, one.new)}"


def _new_or_gone(one: Difference, name: str) -> str:
    kind = "result field" if one.part == "result" else "input"
    if one.new is None:
        return f"the {kind} {name} is gone"
    if one.new == "present" or one.part == "result":
        return f"{name} is a new {kind}"
    return f"{name} is a new {one.new} {kind}"


def as_mismatch(one: Difference, tool: str, app: str, name: str = "") -> str:
    """Such as "post_review allows stars up to 10, and POST /api/reviews accepts at most 5".

    `name` is the tool's own for the field, where that is another.
    """
    name = name or field_name(one)
    if one.part == "address":
        return f"{tool} sends {one.old} to {app}, which serves only {one.new}"
    if one.part == "result":
        return _of_result(one, tool, app, name)
    if one.keyword == "field":
        return _of_key(one, tool, app)
    if one.keyword == "required":
        return f"{app} requires {name}, and the schema of {tool} leaves it optional"
    return _of_value(one, tool, app, name)


def joined_limits(mismatches: Iterable[str]) -> list[str]:
    """Those that differ only in the app's limit become one, as in "at least 1 and at most 5"."""
    by_start: dict[str, list[str]] = {}
    for words in dict.fromkeys(mismatches):
        start, accepts, limit = words.partition(" accepts ")
        by_start.setdefault(start + accepts, []).append(limit)
    return [start + " and ".join(ends) for start, ends in by_start.items()]


def _of_result(one: Difference, tool: str, app: str, name: str) -> str:
    if one.keyword == "async":
        return f"{tool} uses the result of {app} without await, and it is a promise"
    if one.keyword == "field":
        return f"{tool} reads {name}, which the result of {app} lacks"
    return f"{tool} reads {name} as {_words(one.old)}, and {app} gives {_words(one.new)}"


def _of_key(one: Difference, tool: str, app: str) -> str:
    if one.old is None:
        return f"{tool} does not send {field_name(one)}, which {app} requires"
    outcome = "refuses" if one.breaking else "does not read"
    return f"{tool} sends {field_name(one)}, which {app} {outcome}"


def _of_value(one: Difference, tool: str, app: str, name: str) -> str:
    taken = stated(one.keyword, one.new)
    if one.old is None:
        return f"{tool} does not limit {name}, and {app} accepts {taken}"
    if one.keyword == "enum":
        if refused := lacking(one.old, one.new):
            return f"{tool} offers {_listed(refused)} for {name}, which {app} refuses"
        left_out = _listed(lacking(one.new, one.old))
        return f"{tool} does not offer {left_out} for {name}, which {app} takes"
    if one.keyword == "type":
        return f"{tool} offers {name} as {_words(one.old)}, and {app} takes {_words(one.new)}"
    if isinstance(one.old, list):
        return f"{tool} offers {_listed(one.old)} for {name}, and {app} accepts {taken}"
    allowed = stated(one.keyword, one.old).replace("at most", "up to").replace("at least", "from")
    return f"{tool} allows {name} {allowed}, and {app} accepts {taken}"


def stated(keyword: str, value: Any) -> str:
    """What a field says on one keyword, such as "at most 5" or "one of a, b"."""
    if keyword == "required":
        return "required" if value else "optional"
    if value is None:
        return "unlimited" if keyword in (*_LIMITS, "enum") else f"without a {keyword}"
    if keyword in ("type", "name", "method"):
        return _words(value)
    if isinstance(value, list) and keyword in (*_LIMITS, "enum"):
        return f"one of {_listed(value)}"
    if keyword in _LIMITS:
        words = _LIMITS[keyword].format(value)
        return words.removesuffix("s") if value == 1 else words
    return f"with the {keyword} {_shown(value)}"


def limits(schema: Mapping[str, Any]) -> list[str]:
    """What a field says on its type, its values and its size."""
    first = "enum" if "enum" in schema else "type"
    return [stated(name, schema[name]) for name in (first, *_LIMITS) if name in schema]


def lacking(values: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    """The values that are not among `others`. In an address, `2` and `"2"` are one value."""
    known = set(map(_spelled, others))
    return list({_spelled(one): one for one in values if _spelled(one) not in known}.values())


def gained_and_lost(gained: Sequence[Any], lost: Sequence[Any]) -> str:
    changes = (("gained", gained), ("lost", lost))
    return " and ".join(f"{verb} {', '.join(map(_shown, v))}" for verb, v in changes if v)


def _listed(values: Sequence[Any]) -> str:
    return some(list(dict.fromkeys(map(_shown, values))))


def _words(value: Any) -> str:
    return " or ".join(map(_shown, value)) if isinstance(value, list) else _shown(value)


def _spelled(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _shown(value: Any) -> str:
    text = _spelled(value) or '""'
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
