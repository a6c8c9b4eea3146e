"""Where a user's action enters the code: event handlers, and components that are shown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from edge_sync.frozen import Frozen
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.paths import route_table
from edge_sync.workspace.file_kinds import SCRIPTS

# The browser's events that a person causes on purpose.
_ACTS = (
    rb"(?:dbl)?click|submit|change|input|key(?:down|up|press)|drop|paste|press|select|confirm"
    rb"|(?:pointer|mouse)(?:down|up)|touch(?:start|end)"
)
# A component names its own events, so for an attribute we can only list those that nobody causes.
_PASSIVE = re.compile(
    r"(?i)load\w*|error|success|scroll\w*|resize|focus\w*|(mouse|pointer)(enter|leave|move|over|out)"
    r"|(animation|transition)\w+|ready|mount\w*|ended|timeupdate|message|visible|intersect\w*"
)
_HEARD = rb"""\(\s*["'](?:\w+:)?(?P<event>%s)["'.]""" % _ACTS
# Each starts with a fixed text, which makes it many times faster than one pattern for all.
_IN_SCRIPT = (
    re.compile(rb"on(?<!\won)(?P<event>[A-Z]\w*+)\$?=\{"),
    re.compile(rb"on(?<!\won)(?P<event>(?i:%s))\b(?=\s*[:=,}(])" % _ACTS),
    re.compile(rb"on(?<!\won)" + _HEARD),
    re.compile(rb"Listener(?:(?<=\baddEventListener)|(?<=\bHostListener))" + _HEARD),
    re.compile(rb"ction(?:(?<=\baction)|(?<=\bformAction))=\{(?P<event>)"),
    re.compile(rb"Form(?<=<Form)\b(?P<event>)"),
)
_IN_TAGGED_TEMPLATE = re.compile(rb"""\s@(%s)=["']?(?=\$\{)""" % _ACTS)
_IN_MARKUP = re.compile(
    rb"""\s(?:@|[vx]-on:|on:?|["']?\((?=[\w.]++\)))(?P<event>\w[\w:-]*+)[\w.|]*+"""
    rb"""(?:\)?=|\)["']: ?)"""
    rb"""(?P<code>"[^"]*+"|'[^']*+'|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})"""
    rb"""|\s\{on(?P<short>[a-z]++)\}|\shref="javascript:(?P<link>[\w$.]++)"""
)
_SHOWS = re.compile(rb"</[A-Za-z>]|/>|\btemplate(?:Url)?:")
_DRAWS = (b"innerHTML", b"insertAdjacentHTML", b"html`")
_HAS_TEMPLATE = re.compile(rb"""template(?<!\wtemplate)(?:Url)?:\s{0,9}["'`]""")
_LOADS_NODE = re.compile(rb"""\A#!|(?:from |require\()["'](?:node:|fs["'/])""")
ACTION = re.compile(rb"export (?:async function|function|const) (action)\b")  # of a page's forms
WAITS = re.compile(rb"await |\.(?:then|subscribe)\(")
_LARGE_CLASS = 15_000  # bytes
_HEAD = 8000  # bytes, which hold a file's imports
_WITHOUT_JSX = (".ts", ".mts", ".cts", ".mjs", ".cjs")
_MEMBER = re.compile(r"(?<![\w$.])[\w$]++(?:(?:\.[\w$]++)++\(|\.[\w$]++)")  # with a call's bracket
_LISTED = re.compile(
    r"(?<![\w$.])([\w$]++)\s*+\.(?:map|filter|slice)\(|(?: in| of|#each) ([\w$]++)"
)
_CHAIN = re.compile(r"""'[^']*+'|"[^"]*+"|([A-Za-z_$][\w$]*+(?:[?!]?\.[\w$]++)*+)""")


class Trigger(Frozen):
    file: str
    offset: int
    event: str  # such as `click`
    code: tuple[Code, ...] = ()  # the handler, where it is script
    names: tuple[str, ...] = ()  # what a template spells, such as `cart.add`
    length: int = 0  # of that attribute
    is_on_server: bool = False

    @property
    def is_showing(self) -> bool:
        """It stands for a whole component, and counts only for what that looks up."""
        return not self.event


def showings(project: Project, paths: Iterable[str], with_controls: set[str]) -> Iterator[Trigger]:
    """One for each file of the UI, which is known by its markup or its controls."""
    for path in paths:
        data = project.search.content.get(path, b"")
        is_ui = path in with_controls or _shows_markup(path, data)
        module = project.module(path) if is_ui else None
        if module and not _is_an_endpoint(project, path):
            yield _showing(module)
            yield from _loaders(project, module)


def _showing(module: Module) -> Trigger:
    statements = (one for one in module.root.children if not is_async_export(one))
    shown = tuple(part for one in statements for part in _shown(one))
    return Trigger(module.path, 0, "", shown, tuple(dict.fromkeys(_names_shown(module))))


def _names_shown(module: Module) -> list[str]:
    """The members that a template spells, and the imports that are gone through as lists."""
    is_template = not module.is_all_script or b"template:" in module.data
    text = module.data.decode(errors="replace")
    names = _MEMBER.findall(text) if is_template else []
    listed = {one or other for one, other in _LISTED.findall(text)}
    return names + [
        name.text for one in module.imports for name in one.names if name.text in listed
    ]


def _loaders(project: Project, module: Module) -> Iterator[Trigger]:
    exported = filter(is_async_export, module.root.children)
    if found := tuple(one for one in exported if not ACTION.match(one.raw)):
        is_on_server = project.once(_renders_on_a_server) and b"use client" not in module.data
        yield Trigger(module.path, 0, "", found, is_on_server=is_on_server)


def _renders_on_a_server(project: Project) -> bool:
    return any(one.routes and one.server_only for one in project.plugins.active(Plugin))


def _shown(statement: Code) -> list[Code]:
    """Of a large class, only what waits for something. The rest is mostly drawing."""
    declared = statement.field("declaration") or statement
    if declared.kind in CLASSES and len(declared.raw) > _LARGE_CLASS:
        return [one for one in declared.children[-1].children if WAITS.search(one.raw)]
    return [statement]


def _shows_markup(path: str, data: bytes) -> bool:
    """Markup in a string counts where the file puts it on the page. Else it may be a mail's."""
    if path.endswith(_WITHOUT_JSX):
        shows = any(sign in data for sign in _DRAWS) or _HAS_TEMPLATE.search(data)
    else:
        shows = _SHOWS.search(data)
    return bool(shows) and not _is_for_node(path, data)


def _is_an_endpoint(project: Project, path: str) -> bool:
    """It may answer with a page of its own, but what it reads is not that page's."""
    routes = route_table(project).in_file(path)
    return bool(routes) and all(one.kind == "endpoint" for one in routes)


def _is_for_node(path: str, data: bytes) -> bool:
    """A build script or a server. A component that a server renders may load such modules too."""
    return path.endswith((".js", *_WITHOUT_JSX)) and bool(_LOADS_NODE.search(data, 0, _HEAD))


def is_async_export(statement: Code) -> bool:
    """Beside markup, it is a page's loader or a server's component."""
    if statement.kind != "export_statement" or not statement.file.endswith((".jsx", ".tsx")):
        return False
    function = next((one for one in statement.walk() if one.kind in FUNCTIONS), None)
    return function is not None and function.has("async")


def triggers_in(project: Project, path: str) -> Iterator[Trigger]:
    """Found in the bytes, so that a file with none is not parsed."""
    data = project.search.content.get(path, b"")
    if _is_for_node(path, data):
        return
    yield from _in_script(project, path, data)
    yield from _in_tagged_template(project, path, data)
    if not path.endswith(SCRIPTS) or any(sign in data for sign in (b"</", b"/>", b"host:")):
        yield from _in_markup(project, path, data)


def _in_markup(project: Project, path: str, data: bytes) -> Iterator[Trigger]:
    for match in _IN_MARKUP.finditer(data):
        event = (match["event"] or match["short"] or b"click").decode()
        if _PASSIVE.fullmatch(event) or not _is_markup(project, path, match.start() + 2):
            continue
        written = match["code"][1:-1] if match["code"] else match["link"] or b"on" + match["short"]
        text = written.decode(errors="replace")
        chains = (re.sub("[?!]", "", chain) for chain in _CHAIN.findall(text) if chain)
        names = tuple(dict.fromkeys(chains))
        yield Trigger(path, match.start() + 1, event.lower(), (), names, len(match[0]))


def _in_script(project: Project, path: str, data: bytes) -> Iterator[Trigger]:
    matches = (match for pattern in _IN_SCRIPT for match in pattern.finditer(data))
    for match in sorted(matches, key=re.Match.start):
        event = match["event"].decode() or "submit"
        module = None if _PASSIVE.fullmatch(event) else project.module(path)
        if module and module.is_script(match.start()):
            name = module.at(match.start())
            if name.is_name and (handler := _handler(name)):
                yield Trigger(path, name.start, event.lower(), (handler,))


def _in_tagged_template(project: Project, path: str, data: bytes) -> Iterator[Trigger]:
    for match in _IN_TAGGED_TEMPLATE.finditer(data) if b"html`" in data else ():
        if module := project.module(path):
            given = module.at(match.end() + 2).enclosing(("template_substitution",))
            code = tuple(given.children if given else ())
            yield Trigger(path, match.start(1), match[1].decode(), code)


def _handler(name: Code) -> Code | None:
    """What is given under an event's name, or to the call that listens for it; or a form's tag."""
    if name.kind == "shorthand_property_identifier" or name.parent.kind == "jsx_opening_element":
        return name
    holder = name.parent.parent if name.parent.kind == "member_expression" else name.parent
    if holder.kind in CALLS:
        return _listener(holder, name)
    is_given = holder.kind in ("jsx_attribute", "pair", "assignment_expression")
    return holder.children[-1] if is_given and not holder.children[-1].contains(name) else None


def _listener(call: Code, name: Code) -> Code | None:
    if call.parent.kind == "decorator":
        members = call.parent.parent.children
        return next((one for one in members if one.start >= call.end), None)
    return call.field("arguments") if name.text in ("addEventListener", "on") else None


def _is_markup(project: Project, path: str, offset: int) -> bool:
    """Outside a script, or in a string that holds a template."""
    module = project.module(path)
    if module and module.is_script(offset):
        return module.at(offset).kind == "string_fragment"
    return not is_commented_out(project.search.content[path], offset)


def is_commented_out(data: bytes, offset: int) -> bool:
    return data.rfind(b"<!--", 0, offset) > data.rfind(b"-->", 0, offset)
