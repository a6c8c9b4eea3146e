"""One file's uses of the browser's WebMCP API."""

from __future__ import annotations

from functools import cached_property

from edge_sync.frozen import Frozen
from edge_sync.infer.calls import arguments_of, call_of
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.browser_api import context
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import is_app_file

REPLACED = ("provideContext", "unregisterTool", "clearContext")
INTERACTION = "requestUserInteraction"
ON_NAVIGATOR = "navigator.modelContext"


class Uses(Frozen, dict=True):
    module: Module
    project: Project

    @property
    def is_the_apps(self) -> bool:
        """Not a test, a polyfill or a file of another package."""
        path = self.module.path
        is_own = is_app_file(path) and not path.startswith("../")
        return is_own and not context.installs_context(self.module)

    @cached_property
    def on_navigator(self) -> list[Code]:
        """Unless it is a fallback beside today's name."""
        found = context.lookups(self.module, "navigator")
        return [] if found and context.lookups(self.module, "document") else found

    def accesses(self, method: str) -> list[Code]:
        """Each `context.method`, called or not."""
        found = (name.parent for name in self.module.names(method))
        members = (one for one in found if context.member_name(one) == method)
        return [one for one in members if self._is_the_browsers(one.children[0], method)]

    def calls(self, method: str) -> list[Code]:
        return [call for one in self.accesses(method) if (call := call_of(one.children[-1]))]

    def tests(self, method: str) -> list[Code]:
        """Each `context.method` that is not called, and each `"method" in context`."""
        found = [one for one in self.accesses(method) if not call_of(one.children[-1])]
        for offset in self.module.offsets(method):
            test = self.module.at(offset).parent.parent
            is_test = test.kind == "binary_expression" and test.has("in")
            if is_test and self._is_the_browsers(test.children[-1], method):
                found.append(test)
        return found

    def _is_the_browsers(self, owner: Code, method: str) -> bool:
        """What a parameter is given is not known, unless nothing else has such a method."""
        if context.is_context(owner, self.project):
            return True
        is_of_tools = self.module.path in self.project.tool_files
        if not context.is_a_parameter(owner) or not (is_of_tools or self._names_the_api):
            return False
        if method not in ("registerTool", *REPLACED, INTERACTION):
            return False
        modules = [self.module] if method == INTERACTION else self.project.modules_with(method)
        found = (one for module in modules for one in definitions.definitions(module, method))
        return not any(map(definitions.body_of, found))

    @cached_property
    def _names_the_api(self) -> bool:
        return b"odelContext" in self.module.data or INTERACTION.encode() in self.module.data

    def is_guarded(self, call: Code, method: str) -> bool:
        return is_optional(call) or bool(self.tests(method))

    def dropped_calls(self, method: str) -> list[Code]:
        """Unless they are a fallback beside today's call."""
        found = self.calls(method)
        if not found or method == INTERACTION:
            return found
        if method == "provideContext":
            has_successor = bool(self.calls("registerTool"))
        else:
            has_successor = self._passes_a_signal()
        if has_successor and all(self._may_be_absent(call, method) for call in found):
            return []
        return found

    def _passes_a_signal(self) -> bool:
        found = filter(None, map(call_of, self.module.names("registerTool")))
        has_options = any(len(arguments_of(call)) > 1 for call in found)
        if has_options and self.module.names("signal"):
            return True
        # A migrated file may abort the signals that another one gives.
        return bool(self.module.names("toolControllers"))

    def _may_be_absent(self, call: Code, method: str) -> bool:
        is_tried = method != "provideContext" and call.enclosing(("try_statement",))
        return bool(is_tried) or self.is_guarded(call, method)


def is_optional(call: Code) -> bool:
    return call.has("?.")


def uses_in(index: ToolIndex) -> list[Uses]:
    project = index.project
    texts = context.NAME, "registerTool", *REPLACED, INTERACTION
    project.search.prepare(texts)
    found = {path for text in texts for path in project.search.files(text)}
    paths = sorted(found)
    files = (Uses(module, project) for module in filter(None, map(project.module, paths)))
    return [uses for uses in files if uses.is_the_apps]
