"""How well a skill's name, description and opening fit a query."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import snowballstemmer  # type: ignore[import-untyped]

_FILLER_WORDS = """
    a about after an and any are as at be but by can do does for from get had has have how i if in
    into is it its let me my need no not of on or our s should skill skills so that the their them
    then there they this to us use want was we what when where which while who why will with you
    your
"""
_FILLER = frozenset(_FILLER_WORDS.split())
_NAME_WEIGHT = 3  # a word of the name counts as this many of the description
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75  # BM25's usual k1 and b
_USUAL_LENGTH = 40
OPENING = 4000  # how many characters of a skill's text count
_OPENING_WEIGHT = 0.5


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def terms(text: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return [_stem(word) for word in re.findall(r"[^\W_]+", plain) if word not in _FILLER]


class Profile(NamedTuple):
    summary: Counter[str]  # the words of the name and the description
    opening: Counter[str]


@lru_cache(maxsize=10_000)
def profile(name: str, description: str, opening: str) -> Profile:
    named, told = terms(name), terms(description)
    # A skill's text starts with those two, so they stand in where the text is not known.
    return Profile(
        Counter(named * _NAME_WEIGHT + told), Counter(named + told) | Counter(terms(opening))
    )


def scores(query: str, profiles: Sequence[Profile], background: Sequence[Profile]) -> list[float]:
    """BM25, and 0 where there is no match.

    A word's rarity is judged on `background`. The catalog's results cannot serve for that: they
    were picked for holding the query's main words, which would make just those look common.
    """
    in_summaries = _rarity(query, [one.summary for one in background])
    in_openings = _rarity(query, [one.opening for one in background])

    def score(one: Profile) -> float:
        length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * one.summary.total() / _USUAL_LENGTH
        fit = _fit(in_summaries, one.summary, length)
        shared = in_openings.keys() & one.opening.keys()
        if not fit and len(shared) < max(2, len(in_openings) / 2):
            return 0  # any long text has a word or two of any query
        return fit + _OPENING_WEIGHT * _fit(in_openings, one.opening, 1)

    return list(map(score, profiles))


def _rarity(query: str, texts: list[Counter[str]]) -> dict[str, float]:
    return {
        term: math.log(1 + (len(texts) + 1) / (sum(term in words for words in texts) + 1))
        for term in terms(query)
    }


def _fit(rarity: dict[str, float], words: Counter[str], length: float) -> float:
    return sum(w * words[t] / (words[t] + _SATURATION * length) for t, w in rarity.items())
