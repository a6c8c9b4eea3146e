"""What browsers and validators ask of a tool's name and schema."""

from __future__ import annotations

import re
from typing import Any

_NAME = re.compile(r"[A-Za-z0-9_.-]{1,128}")
_DRAFTS = (
    "https://json-schema.org/draft/2020-12/schema",
    "http://json-schema.org/draft-07/schema#",
)


def name_problem(name: str) -> str | None:
    if _NAME.fullmatch(name):
        return None
    return f"browsers reject the name {name!r}: use 1 to 128 letters, digits, `_`, `.` or `-`"


def schema_problem(schema: dict[str, Any]) -> str | None:
    """Why no current draft takes the schema, starting with where."""
    import jsonschema_rs

    problems = []
    for draft in _DRAFTS:
        try:
            jsonschema_rs.meta.validate(schema | {"$schema": draft})
        except jsonschema_rs.ValidationError as error:
            where = "/".join(map(str, error.instance_path)) or "its root"
            problems.append(f"at {where}: {error.message.partition(' under any of')[0]}")
        except ValueError as error:  # a number or a depth that JSON cannot hold
            problems.append(f"as JSON: {error}")
        else:
            return None
    return problems[0]
