"""A helper that the UI runs too.

The tool then does whatever the UI does, so most edits ask nothing of it. Its description, schema or
hints can only go wrong through a step, a condition, a number, or a word that the tool spells.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.history.behaviour.relevance import Relevance
from edge_sync.history.behaviour.variables import LOCAL, Words
from edge_sync.infer.calls import call_of, callee_of
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import whole_offsets
from edge_sync.syntax.ownership import is_dependency
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES
from edge_sync.tools.effects import state
from edge_sync.tools.guards.before_calls import words_of
from edge_sync.tools.guards.conditions import conditions_on

_NUMBER = re.compile(rb"\.?\d")
_MARKS = frozenset(b"+ - * / % += -= *= /= < > <= >= === !== == != true throw".split())
_ONE_STATEMENT = 30  # tokens

_Conditions = frozenset[tuple[frozenset[str], bool]]


class Outline(Frozen):
    """Of one version of a definition."""

    marks: set[bytes]  # numbers, operators, `true` and `throw`
    calls: set[str]  # those that are made for what they do
    steps: dict[str, set[_Conditions]]  # each call or assignment, with what must hold for it


def outline_of(code: Code, words: Words, relevance: Relevance) -> Outline:
    marks = {word for word in words if word in _MARKS or _NUMBER.match(word)}
    outline = Outline(marks, set(), {})
    for step in filter(relevance.matters, _steps_in(code)):
        name = state.name_of(step.children[0])
        outline.steps.setdefault(name, set()).add(_conditions(step))
        if step.kind not in WRITES and not state.only_sets(step):
            outline.calls.add(name)
    return outline


def _conditions(step: Code) -> _Conditions:
    terms = (term for condition in conditions_on(step) for term in condition)
    return frozenset((words_of(term.code), term.truth) for term in terms)


def _steps_in(code: Code) -> Iterator[Code]:
    for one in code.walk():
        is_awaited = one.parent.kind == "await_expression"
        is_called = one.kind == "call_expression" and (is_awaited or drops_result(callee_of(one)))
        if is_called or one.kind in WRITES:
            yield one


def is_bookkeeping(old: Outline, new: Outline) -> bool:
    """State that is set besides is, but the tool may rely on what was set before."""
    if old.marks != new.marks or old.calls != new.calls:
        return False
    return all(ways <= new.steps.get(name, set()) for name, ways in old.steps.items())


def is_rework(old: Words, new: Words) -> bool:
    """It rewrites more than a statement's worth, yet keeps each number and adds no refusal."""
    then, now = (Counter(w for w in words if not w.startswith(LOCAL)) for words in (old, new))
    if (then - now).total() + (now - then).total() <= _ONE_STATEMENT:
        return False
    lost = then.keys() - now.keys() - {b"0", b"1"}
    return now[b"throw"] <= then[b"throw"] and not any(map(_NUMBER.match, lost))


def changed_texts(old: Words, new: Words) -> list[str]:
    """Those that came or went."""
    return [word[1:].decode(errors="replace") for word in set(old) ^ set(new) if word[:1] == b'"']


def spells_any(tool_text: bytes, texts: list[str]) -> bool:
    lowered = (text.lower() for text in texts if text.strip())
    return any(next(whole_offsets(tool_text, text), None) is not None for text in lowered)


def drops_result(site: Code) -> bool:
    """Whether `site` is called, and nothing takes what it gives."""
    call = call_of(site)
    if call is None:
        return False
    around = call.wrapped().parent
    return around.kind == "expression_statement" or around.has("void")


def has_other_users(function: Code, reached: set[Code], project: Project) -> bool:
    """Whether the app names it outside the tools and the code that one of them has `reached`."""
    name = definitions.symbol(function)
    for module in project.users_of(function.module, name):
        if module.path in project.tool_files:
            continue
        if not module.is_all_script and module.has_in_markup(name):
            return True
        for use in module.names(name):
            is_used = not definitions.is_declaration(use) and not is_dependency(use)
            if is_used and reached.isdisjoint(use.ancestors()):
                return True
    return False
