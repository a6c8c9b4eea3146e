"""The ranked operations as `suggest` gives them."""

from __future__ import annotations

from collections import Counter

from edge_sync.history.reviews.answers import Answers, Topic
from edge_sync.history.timeline import History
from edge_sync.report.operations import OperationInfo, SuggestResult
from edge_sync.rules.operations import Found, find_operations
from edge_sync.tools.index import ToolIndex

BEST = 20


def suggest_for(index: ToolIndex, everything: bool = False) -> SuggestResult:
    app, answers = index.app, Answers(index.app)
    listed: list[Found] = []
    left_out: Counter[str] = Counter()
    for one in find_operations(index, History(index, None).withheld):
        at = one.place
        if one.left_out:
            left_out[one.left_out] += 1
        elif answers.record(Topic(f"{at.file}:{at.symbol}", at.file), index):
            left_out["declined"] += 1
        else:
            listed.append(one)
    shown = [_described(one) for one in (listed if everything else listed[:BEST])]
    notices = (*app.settings.notices, *index.notices)
    return SuggestResult(tuple(shown), len(listed) - len(shown), dict(left_out), notices)


def _described(one: Found) -> OperationInfo:
    at = one.place
    return OperationInfo(at.file, at.line, at.symbol, one.level, one.reason, one.by_hand)
