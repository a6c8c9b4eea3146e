"""Calls that register tools which we did not find, by following each argument back."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate, resolve
from edge_sync.infer.values import Class, Foreign, as_function, root_env
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.definitions import name_of, symbol
from edge_sync.syntax.globals import HARMLESS
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import PARAMETERS, assignments, binding, references
from edge_sync.tools import registrations
from edge_sync.tools.descriptor import Tool

UNREAD = "unread-registration"  # under `ignore`

_MAX_STEPS = 120
_LISTS = ("array", "spread_element", "binary_expression", "ternary_expression")
_TAGS = ("jsx_element", "jsx_self_closing_element")
_SCRIPT = re.compile(rb"<[sS]cript\b")
_ADDS = ("push", "add", "set")


def unread_calls(project: Project, tools: Collection[Tool]) -> Iterator[Code]:
    """Where we lose track of an argument, it is taken to be among `tools`, if there are any."""
    known = {code for tool in tools for code in (tool.code, tool.site)}
    holding = known.union(*(code.ancestors() for code in known))
    for call in project.once(registrations.calls_in_app):
        search = _Search(project, known)
        for argument in calls.arguments_of(call)[:1] if call not in holding else ():
            search.follow(argument)
        if search.is_unread or (search.is_lost and not tools):
            yield call
    yield from _in_script_texts(project)


def _in_script_texts(project: Project) -> Iterator[Code]:
    """The templates that register tools, and that JSX puts in a `<script>`."""
    words = [word.encode() for word in registrations.words(project)]
    for path in project.search.files("modelContext"):
        data = project.search.content[path]
        is_about = _SCRIPT.search(data) and not path.startswith("../")
        module = project.module(path) if is_about else None
        for text in _texts_with_the_api(module) if module else ():
            if any(word in text.raw for word in words) and _is_run(text):
                yield text


def _texts_with_the_api(module: Module) -> list[Code]:
    around = (module.at(offset).parent for offset in module.offsets("modelContext"))
    return [code for code in dict.fromkeys(around) if code.kind == "template_string"]


def _is_run(text: Code) -> bool:
    name = text.parent.field("name") if text.parent.kind == "variable_declarator" else None
    tags = (use.enclosing(_TAGS) for use in (references(name) if name else [text]))
    return any(tag and _SCRIPT.match(tag.raw) for tag in tags)


class _Search:
    def __init__(self, project: Project, known: Collection[Code]) -> None:
        self._env, self._known = root_env(project), known
        self._seen: set[Code] = set()
        self.is_lost = False
        self.is_unread = False  # a descriptor that is none of the known ones comes this way

    def follow(self, start: Code) -> None:
        value = evaluate(start, self._env)
        self.is_unread |= isinstance(value, Class) and value.declaration not in self._known
        pending = [start]
        while pending and len(self._seen) < _MAX_STEPS:
            code = pending.pop(0).unwrapped()
            if code in self._known or code in self._seen:
                continue
            self._seen.add(code)
            sources = self._sources(code)
            self.is_lost |= not sources and code.kind not in ("array", "meta_property")
            pending += sources

    def _sources(self, code: Code) -> list[Code]:
        if code.kind in NAMES:
            return self._of_name(code)
        if code.kind in CALLS:
            return self._of_call(code)
        if code.kind in ACCESSES:
            return self._of_access(code)
        if code.kind == "object":
            parts = _naming_parts(code)
            self.is_unread |= any(part.string for part in parts) and _is_described(code)
            return parts
        if code.kind in _LISTS:
            is_tested = code.kind == "ternary_expression" or code.has("&&")
            return code.children[is_tested:]
        return []

    def _of_access(self, access: Code) -> list[Code]:
        found = resolve(access, self._env).code
        value = found.field("value") if found else None
        return [value] if value else access.children[:1]

    def _of_name(self, name: Code) -> list[Code]:
        declaration = resolve(name, self._env).code
        local = binding(name)
        if local and not local.enclosing(("import_statement",)):
            written = [one.children[-1] for one in assignments(local)]
            return [*self._given_to(local), *written, *_added_to(local)]
        if declaration:
            return [declaration.field("value") or declaration]
        value = evaluate(name, self._env)
        if isinstance(value, Foreign):  # a package's, or a global such as `fetch` or `window`
            self.is_unread |= name.text not in HARMLESS or name.text == "JSON"
        return []

    def _given_to(self, name: Code) -> list[Code]:
        holder = name.enclosing(
            PARAMETERS | FUNCTIONS | {"variable_declarator", "for_in_statement"}
        )
        if holder is None:
            return []
        if holder.kind in ("variable_declarator", "for_in_statement"):
            return list(filter(None, [holder.field("value") or holder.field("right")]))
        function = holder if holder.kind in FUNCTIONS else holder.enclosing(FUNCTIONS)
        return self._arguments_for(name, function) if function else []

    def _arguments_for(self, name: Code, function: Code) -> list[Code]:
        slots = calls.parameter_list(function)
        index = next((n for n, slot in enumerate(slots) if slot.contains(name)), None)
        if index is None:
            return []
        if function.parent.kind == "arguments":  # a callback of `forEach` or `then`
            callee = calls.callee_of(function.parent.parent)
            return callee.children[:1] if callee.kind in ACCESSES else []
        callers = calls.callers(function, self._env)
        return [one for call in callers for one in calls.arguments_of(call)[index : index + 1]]

    def _of_call(self, call: Code) -> list[Code]:
        callee, given = calls.callee_of(call).unwrapped(), calls.arguments_of(call)
        value = evaluate(callee, self._env)
        function = as_function(value)
        if function and function.code:
            return calls.return_expressions(function.code)
        if callee.text.partition(".")[0] in ("Object", "Array", "Promise"):
            return given
        if callee.kind in ACCESSES:
            return callee.children[:1]
        # A library's function that is given something may only wrap it.
        is_a_wrapper = isinstance(value, Foreign) and value.package and given
        return given[:1] if is_a_wrapper else [callee]


def _is_described(literal: Code) -> bool:
    return any(name_of(one) and symbol(one) == "description" for one in literal.children)


def _added_to(name: Code) -> Iterator[Code]:
    for use in references(name):
        access = use.parent
        is_added = access.kind == "member_expression" and access.children[-1].text in _ADDS
        if is_added and (call := calls.call_of(access)):
            yield from calls.arguments_of(call)[-1:]


def _naming_parts(literal: Code) -> list[Code]:
    """What gives a descriptor its name, or a list of them its tools."""
    found = []
    for entry in literal.children:
        key = entry.children[0].key if entry.children else entry.text
        if entry.kind == "spread_element" or key in ("name", "tool", "tools"):
            found.append(entry.field("value") or entry)
    return found
