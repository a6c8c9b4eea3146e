"""Whether a tool already does what an operation does."""

from __future__ import annotations

from functools import cached_property

from edge_sync.infer.references import declarations_used
from edge_sync.infer.values import root_env
from edge_sync.routing.patterns import segments
from edge_sync.routing.table import Address
from edge_sync.rules.operations.model import Operation
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import whole_offsets
from edge_sync.tools.effects.walk import doings_of
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.linking import paths
from edge_sync.tools.linking.linker import messages_of
from edge_sync.tools.linking.messages import Message


class Coverage:
    def __init__(self, index: ToolIndex) -> None:
        self._index = index

    def covers(self, operation: Operation) -> bool:
        tools, text = self._index.tools, operation.document
        if text and any(list(whole_offsets(tool.code.raw, text)) for tool in tools):
            return True
        return bool(tools) and self._does(operation)

    def _does(self, operation: Operation) -> bool:
        code, message = operation.code, operation.target.message
        if self._index.is_own(operation.target.code) or code in self._behind:
            return True
        if message and message.kind == "action":
            return self._key(message) in self._sent
        writes = [one for one in operation.requests if one.method not in ("get", "")]
        if requests := writes or operation.requests:
            return all(self._key(one) in self._sent for one in requests)
        return self._only_wraps(code)

    def covers_request(self, path: str, method: str) -> bool:
        return self._request_key(path, method) in self._sent

    def _only_wraps(self, code: Code) -> bool:
        """Whether all that it changes is changed by functions that tools call."""
        project = self._index.project
        used = declarations_used(code, root_env(project), lambda _: True)
        inner = [one for one in used if one in self._called]
        theirs = {act.code for one in inner for act in doings_of(project, one).acts}
        if not theirs:
            return False
        own = {act.code for act in doings_of(project, code).acts if act.is_telling}
        return bool(own) and own <= theirs

    def _key(self, message: Message) -> object:
        if message.kind != "request":
            return message.text
        return self._request_key(message.text, message.method)

    def _request_key(self, path: str, method: str) -> object:
        served = paths.route_table(self._index.project).find(Address("request", path, method))
        return served[0].route if served else tuple(segments(path)), method or "get"

    @cached_property
    def _called(self) -> set[Code]:
        links = (link for tool in self._index.tools for link in tool.links)
        return {link.code for link in links if link.code and link.is_operation}

    @cached_property
    def _behind(self) -> set[Code]:
        index = self._index
        return {code for tool in index.tools for code in index.linker.reach(tool.links)}

    @cached_property
    def _sent(self) -> set[object]:
        found = set()
        for tool in self._index.tools:
            for message in (*messages_of(tool), *tool.trace.requests_behind):
                if message.kind in ("request", "action"):
                    found.add(self._key(message))
        return found
