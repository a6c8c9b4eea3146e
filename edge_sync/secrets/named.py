"""Secrets that their name gives away, as in `password: "…"`.

The scanner's rule for these takes labels, types and field names for secrets too, and its time
grows with the square of a line's length.
"""

from __future__ import annotations

import re

from edge_sync.secrets.mask import Span
from edge_sync.secrets.names import is_secret
from edge_sync.secrets.shapes import Hit, is_random, is_words

KEYWORDS = (
    b"password passwd passphrase pass pwd pw secret token key authorization credential"
    b" credentials".split()
)

_SETTINGS_FILES = (".yml", ".yaml", ".ini", ".cfg", ".conf", ".cnf", ".properties")
# From the keyword to the value. A name that goes on, such as `passwordLabel`, is another thing.
_ASSIGNED = re.compile(
    rb"""(?i:[_-]?(?:\d{1,2}|prod|production|dev|staging|test|live|base|value))?
    (?: (?:\\?["'`]\]?)? (?:[ ]{0,40}:[ ]?(?:string|str|String))? \s{0,40}+
        (?P<sign> [!=]==? | := | => | = | : | \|\|=? | \?\?=? ) \s{0,80}+ (?:(?<==)\{)?
      | ["'] (?P<comma>,) [ ]? )
    (?: (?P<quote>\\?["'`]) (?P<quoted>(?:(?!(?P=quote))(?:\\.|[^\r\n\\])){4,600}+) (?P=quote)
      | (?P<bare>[^\s"'`;&,(){}<>\\]{4,600}+) (?![({]) )""",
    re.VERBOSE,
)
_NAME_CHARACTERS = bytes(c for c in range(128) if chr(c).isalnum() or chr(c) in "_-")
_LOOK_BACK = 100
# `?` or `&` in a query, the quote that opens a string, or another pair of a connection string.
_AMONG_PAIRS = re.compile(rb"""(?:[?&"'`]|=[^\s,;=]{1,60}+(?:; ?| ))$""")


def value_after(hit: Hit) -> Span | None:
    """The value that is given to the name which ends in the keyword, if it is a secret."""
    match = _ASSIGNED.match(hit.content, hit.end)
    if not match:
        return None
    line = hit.content[max(0, hit.start - _LOOK_BACK) : hit.end]
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :]
    if match["quote"]:
        group, is_literal = "quoted", _is_quoted_literal(match, before)
    else:
        group, is_literal = "bare", _is_bare_literal(hit.path, match, before, name)
    # Two strings side by side may be a list of fields, or a text and its key.
    if not is_literal or (match["comma"] and not is_random(match[group])):
        return None
    return match.span(group) if is_secret(_meant(name, before), match[group]) else None


def _meant(name: bytes, before: bytes) -> bytes:
    """A list has a `key` and a test may `pass`, so what stands before those two decides."""
    if name.lower() == b"pass" and b"user" in before.lower():
        return b"password"
    return b"token" if name == b"key" and before.endswith((b"?", b"&")) else name


def _is_quoted_literal(match: re.Match[bytes], before: bytes) -> bool:
    # `:password="form.password"` binds an expression, and `a ? "password" : "text"` is a choice.
    is_bound = before.endswith((b":", b"@")) and match[0].startswith(b'="')
    is_choice = match["sign"] == b":" and before.rstrip(b"\"'` ").endswith(b"?")
    is_prose = match["quote"] == b"`" and b"\n" in match[0]
    return not (is_bound or is_choice or is_prose)


def _is_bare_literal(path: str, match: re.Match[bytes], before: bytes, name: bytes) -> bool:
    """In code, a value without quotes is a variable. In a query or a shell line it is not."""
    if path.endswith(_SETTINGS_FILES):
        return b"\n" not in match[0] and not before.endswith(b"${")
    if match[0] != b"=" + match["bare"] or (b"." in match["bare"] and is_words(match["bare"])):
        return False
    return name.isupper() or bool(_AMONG_PAIRS.search(before))
