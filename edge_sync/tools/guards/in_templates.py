"""What a component's template asks before it offers the control for an operation."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.frozen import Frozen
from edge_sync.infer.values import root_env
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.markup.element import Element
from edge_sync.syntax.markup.html import Template
from edge_sync.syntax.module import Module
from edge_sync.syntax.ownership import is_imported
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, names_in
from edge_sync.tools.guards.before_calls import CONFIRMS, DIALOGS
from edge_sync.tools.guards.providers import provider_of
from edge_sync.tools.linking import templates

_ATTRIBUTES = ("v-if", "v-else-if", "v-show", "*ngif", "disabled")
_BLOCK_EDGE = re.compile(rb"\{#if\s([^{}]*+)\}|@if ?\(([^{}@]*+)\{|(\{/if\}|\})|\{")
_BEGINNINGS = (
    b"-if=", b"v-show=", b"If=", b"disabled=", b"disabled]=", b"{#if ", b"@if", b"&&", b"onfirm",
    b"AlertDialog",
)  # fmt: skip
_CHAIN = re.compile(r"""'[^']*+'|"[^"]*+"|([A-Za-z_$][\w$]*+(?:[?!]?\.[\w$]++)*+)""")


class Asked(Frozen):
    """One chain of names in a condition, such as `session.owner`."""

    root: str
    word: str
    line: int
    is_of_the_record: bool = False  # as `post.locked` is beside `remove(post.id)`

    @property
    def is_dialog(self) -> bool:
        return self.word in DIALOGS or bool(CONFIRMS.search(self.word))


def has_more_tests(operation: str, old: Module, new: Module) -> bool:
    """By the bytes alone."""
    return not new.is_all_script and old.once(_count_tests) < new.once(_count_tests)


def _count_tests(module: Module) -> int:
    return sum(map(module.data.count, _BEGINNINGS))


def handler_names(spelled: str, calls: list[Code], module: Module) -> set[str]:
    """How the template runs an operation: as it is `spelled`, or by a function that `calls` it."""
    names = {spelled, *(definitions.symbol(definitions.enclosing_function(c)) for c in calls)}
    return {name for name in names if name and module.has_in_markup(name)}


def tests_before(names: set[str], module: Module) -> list[list[Asked]]:
    """For each control that has one of `names` in a listener."""
    found = []
    for element, heard in module.once(_controls) if names else ():
        if not names.isdisjoint(heard):
            around = *_in_attributes(element), *_in_blocks(element, module)
            around = tuple(_with_its_record(test, element) for test in around)
            found.append([*around, *_dialogs(element), *_in_listeners(element)])
    return found


def _with_its_record(test: Asked, control: Element) -> Asked:
    listeners = (one.source for name, one in control.attributes.items() if name.startswith("on"))
    given = [chain for source in listeners for chain in _chains(source.partition("(")[2])]
    is_field = test.root != test.word and all(test.word not in chain for chain in given)
    return test.replace(is_of_the_record=is_field and any(one[0] == test.root for one in given))


def _controls(module: Module) -> list[tuple[Element, set[str]]]:
    found = []
    for element in Template(module.path, module.data, None).elements().walk():
        listeners = (one for name, one in element.attributes.items() if name.startswith("on"))
        if heard := {".".join(chain[-2:]) for one in listeners for chain in _chains(one.source)}:
            found.append((element, heard))
    return found


def _chains(source: str) -> list[list[str]]:
    return [re.sub("[?!]", "", chain).split(".") for chain in _CHAIN.findall(source) if chain]


def _tests(source: str, line: int) -> list[Asked]:
    return [Asked(chain[0], chain[-1], line) for chain in _chains(source)]


def _in_attributes(control: Element) -> Iterator[Asked]:
    for element in (control, *control.ancestors()):
        for attribute in filter(None, map(element.attributes.get, _ATTRIBUTES)):
            yield from _tests(attribute.source, attribute.code.line)


def _dialogs(control: Element) -> list[Asked]:
    names = [*control.attributes, *(one.tag for one in (control, *control.ancestors()))]
    return [Asked(name, name, control.code.line) for name in names if CONFIRMS.search(name)][-1:]


def _in_listeners(control: Element) -> Iterator[Asked]:
    """The `signedIn()` of `signedIn() && buy()`."""
    for name, listener in control.attributes.items():
        if name.startswith("on"):
            yield from _tests(listener.source.rpartition("&&")[0], listener.code.line)


def _in_blocks(control: Element, module: Module) -> list[Asked]:
    blocks: list[list[Asked]] = []
    for edge in _BLOCK_EDGE.finditer(module.data, 0, control.code.start):
        if edge[3]:
            del blocks[-1:]
        else:
            source = (edge[1] or edge[2] or b"").decode(errors="replace")
            blocks.append(_tests(source, module.line_at(edge.start())) if source else [])
    return [test for block in blocks for test in block]


def source_file(name: str, path: str, project: Project) -> str:
    """The other file or the sign-in library from which a name of the script has its value."""
    module = project.module(path)
    scope = names_in(module.root) if module else {}
    if module and module.is_all_script:  # the class that names the template
        member = templates.look_up(module, [name], root_env(project))
        made = member.load().code if member else None
        return made.file if made and made.file != path else ""
    declared = scope.get(name) or scope.get(name.lstrip("$"), [])
    return _first_provider(declared, path, project)


def _first_provider(declared: list[Code], path: str, project: Project) -> str:
    providers = (provider_of(one, project) for name in declared for one in _imports_behind(name))
    return next((one for one in providers if one not in ("", path)), "")


def _imports_behind(declared: Code) -> Iterator[Code]:
    if is_imported(declared):
        yield declared
    declarator = declared.enclosing(("variable_declarator",))
    value = declarator.field("value") if declarator else None
    if value and value.kind not in FUNCTIONS:
        yield from filter(_comes_from_outside, value.walk())


def _comes_from_outside(code: Code) -> bool:
    """A framework may import a function for the script."""
    if code.kind != "identifier":
        return False
    name = binding(code)
    return is_imported(name) if name else code.parent.kind in CALLS
