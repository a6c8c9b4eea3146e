"""What is wrong with a tool's result. No answer quotes it, as it is the page's data."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Set
from itertools import pairwise
from typing import Any

from edge_sync.secrets.mask import Secrets

MOST_BYTES = 16 * 1024
_FOR_PAGING = re.compile(r"(?:page|paging|next|prev|continuation|cursor|sync)[_-]?token", re.I)


def misfit(text: str, schema: dict[str, Any]) -> str | None:
    import jsonschema_rs

    try:
        # Offline, or a `$ref` would make us fetch any address that the page names.
        validator = jsonschema_rs.validator_for(schema, offline=True)
    except ValueError:
        return None
    readings = list(_readings(text))
    if any(map(validator.is_valid, readings)):
        return None
    error = next(iter(validator.iter_errors(readings[-1])))
    keyword = error.schema_path[-1] if error.schema_path else ""
    where = _place(error.schema_path)
    return (
        f"in {where}, {error.message}" if keyword == "required" else f"{where} breaks `{keyword}`"
    )


def _place(schema_path: list[str | int]) -> str:
    """By the schema's own names, since the keys of a result may be data too."""
    pairs = pairwise(schema_path)
    return ".".join(str(name) for word, name in pairs if word == "properties") or "the result"


def _readings(text: str) -> Iterator[Any]:
    """As text, as JSON, and out of an MCP wrapper. The last is the likeliest."""
    yield text
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return
    yield value
    match value:
        case {"structuredContent": inner}:
            yield inner
        case {"content": [{"type": "text", "text": str(inner)}]} | str(inner):
            yield from _readings(inner)


def tells_of_an_error(text: str) -> bool:
    return any(isinstance(one, dict) and one.get("error") for one in _readings(text))


def holds_a_secret(text: str, credentials: Set[str]) -> bool:
    secrets = Secrets({}, credentials)
    texts = (_FOR_PAGING.sub("page", one) for one in _readings(text) if isinstance(one, str))
    return any(secrets.mask(one) != one for one in texts)
