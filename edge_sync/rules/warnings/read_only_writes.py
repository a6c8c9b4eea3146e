"""A tool has `readOnlyHint`, and writes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer.values import root_env
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.definitions import place_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Trace, Use

_SENDS = re.compile(rb"(?i)\b(post|put|patch|delete)\b")
_READS_BY_POST = re.compile(r"search|query|graphql|rpc|lookup|filter|list|preview|validate", re.I)


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        if not tool.annotations.get("readOnlyHint"):
            continue
        if write := next(filter(_writes, _sent_by(tool, facts)), None):
            message = f"{tool.label} has readOnlyHint, but sends a {write.method.upper()} request"
            yield RULE.diagnose(tool, tool.member("annotations"), message, [place_of(write.code)])


def _sent_by(tool: Tool, facts: Facts) -> Iterator[Message]:
    yield from tool.trace.messages
    # Only what a function always sends: a client's `request` takes its method from the caller.
    for link in tool.links:
        is_called = link.is_operation and isinstance(link.cause, Use)
        if is_called and link.code and _SENDS.search(link.code.raw):
            yield from Trace(lambda _: False).of(link.code, root_env(facts.project)).messages


def _writes(sent: Message) -> bool:
    if sent.kind != "request":
        return False
    if sent.method == "post":
        return not _READS_BY_POST.search(sent.code.text)
    return sent.method in ("put", "patch", "delete")


RULE = Rule("read-only-writes", "warning", __doc__, check)
