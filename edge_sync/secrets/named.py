"""Secrets that their name gives away, as in `password: "…"`.

The scanner's rule for these takes labels, types and field names for secrets too, and its time
grows with the square of a line's length.
"""

from __future__ import annotations

import re

from edge_sync.secrets.mask import Span
from edge_sync.secrets.shapes import Hit, is_placeholder, is_words

KEYWORDS = b"password passwd passphrase pass pwd secret token key authorization".split()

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
_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAME_CHARACTERS = bytes(c for c in range(128) if chr(c).isalnum() or chr(c) in "_-")
_LONGEST_NAME = 60

_PASSWORDS = frozenset(b"password passwd passphrase pwd".split())
# With one of these before it, a key, a token or a pass is a credential, and no id or piece of text.
_KINDS = frozenset(
    b"access admin api auth bearer bot db encryption jwt mail master private refresh secret"
    b" signing smtp".split()
)
# These also come before the keys of maps and of storage, so the value has to look random.
_LOOSE_KINDS = frozenset(
    b"account app client database license role service session subscription".split()
)
_NOT_VALUES = frozenset(
    b"string text number boolean object undefined null none true false required optional hidden"
    b" function invalid missing empty default unknown error email redacted placeholder example"
    b" varchar input weak medium strong".split()
)
# An address, a path, a selector, a rule such as `required|min:8`, a hash, an account, a version,
# a terminal's colour.
_OTHER_THING = re.compile(
    rb"\w+://|\.{0,2}/[\w/.:-]*$|[#.][a-z-]+$|\w*\[\w+|\w+\|\w+[|:]|\$(?:2\w|argon2\w*)\$|0x\w{40}$"
    rb"|[~^>=]*\d+\.\d+\.\d|\\(?:x1b|u001b|033)"
)


def value_after(hit: Hit) -> Span | None:
    """The value that is given to the name which ends in the keyword, if it is a secret."""
    match = _ASSIGNED.match(hit.content, hit.end)
    if not match:
        return None
    group = "quoted" if match["quote"] else "bare"
    line = hit.content[max(0, hit.start - _LONGEST_NAME) : hit.end]
    before = line.rstrip(_NAME_CHARACTERS)
    name = line[len(before) :]
    is_literal = _is_quoted_literal if group == "quoted" else _is_bare_literal
    if not is_literal(hit, match, before, name):
        return None
    if name == b"key" and before.endswith((b"?", b"&")):
        name = b"token"  # in a query, it is no list's key
    return match.span(group) if _is_secret(name, match[group], bool(match["comma"])) else None


def _is_quoted_literal(hit: Hit, match: re.Match[bytes], before: bytes, name: bytes) -> bool:
    # `:password="form.password"` binds an expression, and `a ? "password" : "text"` is a choice.
    is_bound = before.endswith((b":", b"@")) and match[0].startswith(b'="')
    is_choice = match["sign"] == b":" and before.rstrip(b"\"'` ").endswith(b"?")
    is_prose = match["quote"] == b"`" and b"\n" in match[0]
    return not (is_bound or is_choice or is_prose)


def _is_bare_literal(hit: Hit, match: re.Match[bytes], before: bytes, name: bytes) -> bool:
    """In code, a value without quotes is a variable. In a query or a shell line it is not."""
    if hit.path.endswith(_SETTINGS_FILES):
        return b"\n" not in match[0] and not before.endswith(b"${")
    if match[0] != b"=" + match["bare"] or (b"." in match["bare"] and is_words(match["bare"])):
        return False
    is_setting = name.isupper() or (name[:1].isupper() and before.rstrip().endswith(b";"))
    return is_setting or (before.endswith((b"?", b"&")) and not is_words(match["bare"]))


def _is_secret(name: bytes, value: bytes, is_in_list: bool) -> bool:
    if is_placeholder(value) or value.lower() in _NOT_VALUES or _OTHER_THING.match(value):
        return False
    words = _words(name)
    if words[-1] == b"authorization":
        return _is_random(value.rpartition(b" ")[2])
    if not _names_credential(words):
        return _may_name_credential(name, words) and _is_random(value)
    if is_in_list:
        return _is_random(value)
    return not _is_text(words, value)


def _words(text: bytes) -> list[bytes]:
    return [word.lower() for word in _WORD.findall(text)]


def _names_credential(words: list[bytes]) -> bool:
    last = words[-1]
    if last.endswith((*_PASSWORDS, b"secret", b"apikey")) or words == [b"pass"]:
        return True
    return len(words) > 1 and words[-2] in _KINDS and last in (b"key", b"token", b"pass")


def _may_name_credential(name: bytes, words: list[bytes]) -> bool:
    """`STRIPE_KEY` and `token` may; a list's `key` and a `cacheKey` are ids."""
    if words[-1] in (b"key", b"pass"):
        return name.isupper() or not _LOOSE_KINDS.isdisjoint(words)
    return words[-1].endswith(b"token")


def _is_random(value: bytes) -> bool:
    if len(value) < 16 or not re.fullmatch(rb"[\w+/=.:|~-]+", value) or is_words(value):
        return False
    longest = max(re.split(rb"[_.:/-]", value), key=len)
    return len(longest) >= (24 if longest.isalpha() and longest.islower() else 12)


def _is_text(name: list[bytes], value: bytes) -> bool:
    """Whether the value is a label, a message, or the name of a field, a header or a route."""
    if b" " in value:
        return not _is_passphrase(name[-1], value)
    if not value.isascii() or b"\\u" in value:
        return not re.search(rb"\d", re.sub(rb"\\u\w{4}", b"", value))
    if re.fullmatch(rb"(?:[A-Z][a-z]+|API)(?:-[A-Za-z]+)*[:*?.]?", value):
        return True
    return is_words(value) and not re.search(rb"\d", value) and _repeats_name(name, value)


def _is_passphrase(kind: bytes, value: bytes) -> bool:
    is_plain = value.isascii() and value.islower()
    is_message = not {kind, *_NOT_VALUES}.isdisjoint(_words(value))
    return kind in (b"secret", b"passphrase") and is_plain and not is_message


def _repeats_name(name: list[bytes], value: bytes) -> bool:
    words = _words(value)
    # `secret: "my-secret"` is one, where `password: "new-password"` names a field.
    if name[-1] == b"secret" and not value.isupper() and b"." not in value:
        return words == name[-len(words) :]
    shared = set(name).intersection(words)
    return name[-1] in shared or len(shared) > 1 or b"".join(name).endswith(b"".join(words))
