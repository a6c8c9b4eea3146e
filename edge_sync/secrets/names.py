"""Whether a value is a secret, judged by how it and its name read."""

from __future__ import annotations

import re

from edge_sync.secrets.shapes import is_placeholder, is_random, is_words

_WORD = re.compile(rb"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PASSWORDS = (b"password", b"passwd", b"passphrase", b"pwd", b"secret", b"apikey")
# With one of these before it, a key, a token or a pass is a credential whatever its value.
_KINDS = frozenset(
    b"access admin api auth bearer bot db encryption jwt mail master private refresh secret"
    b" signing smtp".split()
)
# With one of these, a key is an id.
_ID_KINDS = frozenset(
    b"cache dedupe file foreign hash idempotency item object partition primary public query row"
    b" site sort storage".split()
)
# A name that starts so is a flag, a handler or a message.
_OPENERS = frozenset(
    b"change enter forgot has hide incorrect invalid is missing no on reset show toggle weak"
    b" wrong".split()
)
_NOT_VALUES = frozenset(
    b"string text number boolean object undefined null none true false optional hidden visible"
    b" function empty default unknown email redacted placeholder example varchar input weak medium"
    b" strong lock".split()
)
_MESSAGE_WORDS = frozenset(
    b"bg error icon incorrect invalid mismatch missing off required text too wrong".split()
)
_OTHER_THING = re.compile(
    rb"""\w+:// | \.{0,2}/[\w/.:-]*$ | [A-Z]:\\   # an address or a path
    | [#.][a-z-]+$ | \w*\[\w+                     # a selector
    | \w+\|\w+[|:]                                # a rule, such as required|min:8
    | \$(?:2\w|argon2\w*)\$ | 0x\w{40}$           # a password's hash, an account
    | [~^>=]*\d+\.\d+\.\d                         # a version
    | \\(?:x1b|u001b|033)                         # a terminal's colour
    """,
    re.VERBOSE,
)


def is_secret(name: bytes, value: bytes) -> bool:
    if is_placeholder(value) or value.lower() in _NOT_VALUES or _OTHER_THING.match(value):
        return False
    words = _words(name)
    if _names_credential(words):
        return name != b"PW" and not _is_text(words, value)  # that is Palau
    return _looks_random_for(words, value)


def _looks_random_for(words: list[bytes], value: bytes) -> bool:
    """A name that only may be a credential's needs a value that looks like one."""
    if words[-1] == b"key":
        return len(words) > 1 and _ID_KINDS.isdisjoint(words) and is_random(value)
    if words[-1].endswith((b"token", *_PASSWORDS)) or words[-1] == b"pass":
        return is_random(value) or _is_code(value)
    is_header = words[-1] in (b"authorization", b"credential", b"credentials")
    return is_header and is_random(value.rpartition(b" ")[2])


def _words(text: bytes) -> list[bytes]:
    return [word.lower() for word in _WORD.findall(text)]


def _names_credential(words: list[bytes]) -> bool:
    if words[0] in _OPENERS:
        return False
    if words[-1].endswith(_PASSWORDS) or words[-1] == b"pw":
        return True
    return len(words) > 1 and words[-2] in _KINDS and words[-1] in (b"key", b"token", b"pass")


def _is_code(value: bytes) -> bool:
    """Letters and digits mixed, as no word has them."""
    is_mixed = re.search(rb"[A-Za-z]\d{1,20}[A-Za-z]", value)
    return len(value) >= 8 and bool(is_mixed) and b" " not in value


def _is_text(name: list[bytes], value: bytes) -> bool:
    """Whether the value is a label, a message, or the name of a field, a header or a route."""
    if b" " in value:
        return not _is_passphrase(name[-1], value)
    if not value.isascii() or b"\\u" in value:
        return not re.search(rb"\d", re.sub(rb"\\u\w{4}", b"", value))
    if re.fullmatch(rb"(?:[A-Z][a-z]+|API)(?:-[A-Za-z]+)*[:*?.]?", value):
        return True
    if not is_words(value):
        return False
    is_message = not _MESSAGE_WORDS.isdisjoint(_words(value))
    return is_message or (not re.search(rb"\d", value) and _repeats_name(name, value))


def _is_passphrase(kind: bytes, value: bytes) -> bool:
    if not value.isascii() or not {kind, *_MESSAGE_WORDS}.isdisjoint(_words(value)):
        return False
    if kind in (b"secret", b"passphrase") and value.islower():
        return True
    return bool(re.search(rb"[A-Za-z]\d{1,4}[a-z]", value))


def _repeats_name(name: list[bytes], value: bytes) -> bool:
    words = _words(value)
    if words[:1] in ([b"my"], [b"super"]):
        return False
    # `secret: "dev-secret"` is one, where `password: "new-password"` names a field.
    if name[-1] == b"secret" and not value.isupper() and b"." not in value:
        return words == name[-len(words) :]
    shared = set(name).intersection(words)
    return name[-1] in shared or len(shared) > 1 or b"".join(name).endswith(b"".join(words))
