"""Operations that take a password, or sign in or out."""

from __future__ import annotations

import re
from collections.abc import Iterable

from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax.code import CALLS, Code
from edge_sync.syntax.project import Project
from edge_sync.tools.guards.providers import sign_in_library_of

_CREDENTIALS = re.compile(
    rb"(?i)pass(?:word|phrase|key)|\bt?otp\b|\b(?:sign|log)_?(?:in|out|up)\w*\s*\(|\.auth\.(?!get|user)"
    rb"|\.credentials\.(?:get|create)|session\.(?:destroy|regenerate)|(?:clear|set)UserSession"
    rb"|(?:(?:set|remove)Item|cookies?(?:\(\))?\.(?:set|delete)|(?:set|clear|delete)Cookie|\.cookie)"
    rb"\([^)\n]{0,40}?(?:token|jwt|auth|session|api_?key)"
)
_PASSWORD_FIELD = re.compile(rb"""(?:type|name|autocomplete)=["'](?:\w{1,9}-)?password""")
_SECRET = re.compile(r"(?i)(?:token|jwt|password|secret|api_?key|credentials?|headers)\Z")
_SIGN_IN_PATH = re.compile(
    r"(?i)[/'\"-]_?(?:o?auth|authori[sz]e|(?:sign|log)[-_]?(?:in|out|up)|tokens?|api[-/]?keys?|password)\b"
)


def handles_credentials(pieces: Iterable[Code]) -> bool:
    """It takes a password, or starts or ends a session. Sending a token along does not count."""
    return any(_spells(piece, _CREDENTIALS) for piece in pieces)


def commands_a_sign_in_library(code: Code, project: Project) -> bool:
    """Code that only asks who the user is takes the answer."""
    statements = (one for one in code.walk() if one.kind == "expression_statement")
    made = (one.children[0].unwrapped() for one in statements)
    return any(one.kind in CALLS and sign_in_library_of(one.children[0], project) for one in made)


def names_credentials(document: str) -> bool:
    return bool(_CREDENTIALS.search(document.encode()))


def gives_a_credential(symbol: str) -> bool:
    """For a getter, whose code shows nothing of what it holds."""
    return bool(_SECRET.search(symbol))


def is_sign_in_address(address: str) -> bool:
    return bool(_SIGN_IN_PATH.search(address))


def asks_for_password(markup: bytes) -> bool:
    return bool(_PASSWORD_FIELD.search(markup))


def is_in_a_password_form(project: Project, trigger: Trigger) -> bool:
    data = project.search.content[trigger.file].lower()
    start = max(data.rfind(b"<form", 0, trigger.offset + 5), 0)
    end = data.find(b"</form>", start)
    return end > trigger.offset and asks_for_password(data[start:end])


def _spells(piece: Code, pattern: re.Pattern[bytes]) -> bool:
    """In code: not in a comment, and not in a sentence."""
    for match in pattern.finditer(piece.module.data, piece.start, piece.end):
        code = piece.module.at(match.end() - 1)
        if code.kind == "arguments" or not (code.children or b" " in code.raw):
            return True
    return False
