"""How well a skill's name and description fit a query."""

from __future__ import annotations

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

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


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    # A stemmer keeps state, so threads cannot share one.
    return str(snowballstemmer.stemmer("english").stemWord(word))


def terms(text: str) -> list[str]:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return [_stem(word) for word in re.findall(r"[^\W_]+", plain) if word not in _FILLER]


@lru_cache(maxsize=10_000)
def profile(name: str, description: str) -> Counter[str]:
    return Counter(terms(name) * _NAME_WEIGHT + terms(description))


def scores(
    query: str, profiles: Sequence[Counter[str]], background: Sequence[Counter[str]]
) -> list[float]:
    """BM25, and 0 where no word is shared.

    A word's rarity is judged on `background`. The catalog's results cannot serve for that: they
    were picked for holding the query's main words, which would make just those look common.
    """
    rarity = {
        term: math.log(1 + (len(background) + 1) / (sum(term in p for p in background) + 1))
        for term in terms(query)
    }

    def score(words: Counter[str]) -> float:
        length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * words.total() / _USUAL_LENGTH
        return sum(w * words[t] / (words[t] + _SATURATION * length) for t, w in rarity.items())

    return [score(words) for words in profiles]
