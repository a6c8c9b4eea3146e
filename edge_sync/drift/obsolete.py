"""Whether all that a tool did is gone, so that the tool should go too."""

from __future__ import annotations

from edge_sync.drift.context import Context
from edge_sync.drift.drift import Drift, Obsolete
from edge_sync.source.evaluate import evaluate
from edge_sync.source.platform import BUILT_IN_METHODS
from edge_sync.source.signals import Signal
from edge_sync.source.trace import Use
from edge_sync.source.values import Foreign, Function, Unknown, present
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.links import OPERATION_KINDS, signals_of


def mark_obsolete(drifts: list[Drift], context: Context) -> list[Drift]:
    """Give each error of such a tool the same repair."""
    obsolete = {
        tool: Obsolete(tuple(dict.fromkeys(name for name, cause in gone if _acts(cause))))
        for tool, gone in context.removed.items()
        if _has_nothing_left(tool, [cause for _, cause in gone], context)
    }
    return [
        one._replace(remedy=obsolete[one.tool])
        if one.tool in obsolete and one.finding.severity == "error"
        else one
        for one in drifts
    ]


def _acts(cause: Use | Signal) -> bool:
    return isinstance(cause, Signal) or (cause.arguments is not None and not cause.only_formats)


def _has_nothing_left(tool: Tool, gone: list[Use | Signal], context: Context) -> bool:
    lost = [cause for cause in gone if _acts(cause)]
    sites = [cause.site if isinstance(cause, Use) else cause.code for cause in lost]
    names = {cause.member.name for cause in gone if isinstance(cause, Use)}
    receivers = [cause.receiver for cause in lost if isinstance(cause, Use)]
    if not lost or any(
        s.kind in (*OPERATION_KINDS, "file", "selector", "storage key") and s.sure and s not in gone
        for s in signals_of(tool)
    ):
        return False
    for use in tool.trace.uses:
        if use.call is None or not _acts(use) or use.member.name in names:
            continue
        # What carries the lost call, or only fetched its receiver, does nothing alone.
        serves = (
            any(map(use.call.contains, sites)) or present(evaluate(use.call, use.env)) in receivers
        )
        if not serves and _reaches_app(use, context):
            return False
    return True


def _reaches_app(use: Use, context: Context) -> bool:
    value, code = use.value, use.member.code
    if isinstance(value, Foreign):
        return bool(value.package) and not value.name.startswith("use")
    if code and context.surface.is_own(code) and isinstance(value, Function):
        return False
    return isinstance(value, Function) or (
        isinstance(value, Unknown) and use.member.name not in BUILT_IN_METHODS
    )
