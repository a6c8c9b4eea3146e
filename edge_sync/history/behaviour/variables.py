"""Statements as tokens, less the difference that a variable for a step or an early return makes."""

from __future__ import annotations

from collections import Counter

Words = list[bytes]

LOCAL = b"\3"  # starts the token for a variable
OPEN, CLOSE = b"\4{", b"\4}"  # of a block, as opposed to an object
_END = b"\4;"
# After one of these, code may run later, often or not at all.
_BRANCHES = frozenset((OPEN, b"&&", b"||", b"??", b"?", b"?.", b"while", b"for"))


def joined(statements: list[Words]) -> Words:
    """A variable that is used once, by the next statement, gives way to its value."""
    statements = _with_first_values(statements)
    uses = Counter(word for words in statements for word in words)
    kept: list[Words] = []
    for words in statements:
        while kept and (at := _place_for(kept[-1], words, uses)) is not None:
            words = [*words[:at], *kept.pop()[3:], *words[at + 1 :]]
        kept.append(words)
    return [word for words in kept for word in (*words, _END)][:-1]


def _with_first_values(statements: list[Words]) -> list[Words]:
    """`let a; a = 1` reads as `let a = 1`."""
    kept: list[Words] = []
    for words in statements:
        is_first = bool(kept) and kept[-1] == [b"const", *words[:2]] and words[1:2] == [b"="]
        kept.append([*kept.pop(), *words[2:]] if is_first else words)
    return kept


def _place_for(earlier: Words, words: Words, uses: Counter[bytes]) -> int | None:
    if earlier[:1] != [b"const"] or earlier[2:3] != [b"="] or len(earlier) < 4:
        return None
    name = earlier[1]
    if not name.startswith(LOCAL) or uses[name] != 2 or name not in words:
        return None
    at = words.index(name)
    return at if _BRANCHES.isdisjoint(words[:at]) else None


def without_last_return(body: list[Words]) -> list[Words]:
    """A function ends there anyway, if it gives nothing."""
    return body[:-1] if body[-1:] in ([[b"return"]], [[b"return", b"await"]]) else body


def with_choices(statements: list[Words]) -> list[Words]:
    """At the end, an `if` between two `return`s reads as `? :` does."""
    kept = list(statements)
    if kept and (choice := _choice(kept[-1], [])):
        kept[-1] = choice
    while len(kept) > 1 and (choice := _choice(kept[-2], kept[-1])):
        kept[-2:] = [choice]
    return kept


def _choice(branching: Words, following: Words) -> Words | None:
    if branching[0] != b"if":
        return None
    rest, otherwise = _last_block(branching)
    test, then = _last_block(rest)
    otherwise = otherwise + following
    if all(words[:1] == [b"return"] and _is_one_value(words[1:]) for words in (then, otherwise)):
        return [b"return", b"(", *test[1:], b"?", *then[1:], b":", *otherwise[1:]]
    return None


def _is_one_value(words: Words) -> bool:
    return bool(words) and b"return" not in words and _END not in words


def _last_block(words: Words) -> tuple[Words, Words]:
    """What stands before the block that ends `words`, and what is in it."""
    depth = 0
    for at in reversed(range(len(words))):
        depth += (words[at] == CLOSE) - (words[at] == OPEN)
        if depth == 0:
            return words[:at], words[at + 1 : -1]
    return words, []


def numbered(words: Words) -> Words:
    """Variables are told apart by the order in which they first appear."""
    numbers: dict[bytes, bytes] = {}
    found: Words = []
    for word in words:
        if word.startswith(LOCAL):
            found.append(numbers.setdefault(word, b"$%d" % len(numbers)))
        elif word != b"await" or found[-1:] != [word]:
            found.append(word)
    return found


def is_one_variable(words: Words) -> bool:
    result = [word for word in words if word != b"await"]
    return len(result) == 1 and result[0].startswith(LOCAL)


def returns_early(body: list[Words]) -> bool:
    """Also from inside its last statement, such as a `try` or a `switch`."""
    return count_returns(body[:-1] if body and body[-1][0] == b"return" else body) > 0


def count_returns(statements: list[Words]) -> int:
    return sum(words.count(b"return") for words in statements)
