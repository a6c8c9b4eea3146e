"""Making a form a tool, by giving it and its controls the `tool*` attributes."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from edge_sync.edit.editor import Editor
from edge_sync.edit.tool_attributes import add_tool_attributes
from edge_sync.errors import EdgeError
from edge_sync.plugins.mounting import ComponentPlugin
from edge_sync.report.results import Level
from edge_sync.report.text import some
from edge_sync.rules.operations.forms import is_in_macro
from edge_sync.rules.operations.left_out.credentials import asks_for_password
from edge_sync.scaffold.definitions import Definition, camel_case, words
from edge_sync.scaffold.forms import wording
from edge_sync.scaffold.forms.repeated import is_one_of_many
from edge_sync.scaffold.validation import validate_tool
from edge_sync.syntax.markup import forms_in, symbol_of
from edge_sync.syntax.markup.element import Element
from edge_sync.syntax.project import Project
from edge_sync.tools.forms.tool import FormTool
from edge_sync.tools.index import ToolIndex
from edge_sync.workspace.file_kinds import stem

_SYMBOL = re.compile(r"form(?:#.+|@\d+)")
_NOT_POLYFILLED = "a form is a tool only in a browser that has WebMCP; the polyfill reads no forms"
_NEEDS_THE_RUNTIME = (
    "a script takes this form over, so the agent gets an answer only if that calls `respondWith`,"
    " or the page loads the runtime that `edge-mcp init` writes"
)


@dataclass(frozen=True)
class Marked:
    tool: Definition
    level: Level
    edits: dict[str, bytes | None]  # the form's file comes first
    notices: tuple[str, ...]


def is_form_symbol(symbol: str) -> bool:
    return bool(_SYMBOL.fullmatch(symbol))


def find_form(index: ToolIndex, path: str, symbol: str) -> tuple[Element, set[str]]:
    """The form, and the symbols by which it goes."""
    if path not in index.project.files.paths:
        raise EdgeError(f"{path} is not a file of this app, or git ignores it")
    forms = list(enumerate(forms_in(index.project, path), 1))
    for number, form in forms:
        symbols = {symbol_of(form, number), f"form@{number}"}
        if symbol in symbols:
            return form, symbols
    known = some([symbol_of(form, number) for number, form in forms]) or "no `<form>`"
    raise EdgeError(f"{path} has no {symbol}; it has {known}")


def mark(index: ToolIndex, element: Element, name: str | None, level: Level | None) -> Marked:
    form = FormTool(element, index.project, lambda: index.linker)
    refuse_unfit(element, index.project)
    level = level or _level(form)
    texts = _input_texts(form)
    tool: Definition = {
        "name": name if name is not None else _name(index, form),
        "description": element.get("tooldescription")
        or wording.description(form.controls, list(texts.values()), level == "read"),
        "inputSchema": form.schema.json,
    }
    _require_a_free_name(index, tool)
    editor = Editor()
    attributes = {"toolname": tool["name"], "tooldescription": tool["description"]}
    if level == "read":
        attributes["toolautosubmit"] = ""
    add_tool_attributes(editor, element, attributes)
    for holder, key in _to_describe(form):
        add_tool_attributes(editor, holder, {"toolparamdescription": texts[key]})
        tool["inputSchema"]["properties"][key]["description"] = texts[key]
    return Marked(tool, level, editor.result() | _types(index, form.file), _notices(form))


def refuse_unfit(form: Element, project: Project) -> None:
    if problem := _problem(form, project):
        raise EdgeError(f"{form.code.file}:{form.code.line}: the form {problem}")


def _problem(form: Element, project: Project) -> str | None:
    if "toolname" in form.attributes:
        return "is a tool already"
    if is_in_macro(form):
        return (
            "is in a macro, so each of its uses would be the same tool; write one out in its page"
        )
    if form.is_component and not _is_passed_on(form, project):
        return (
            "is a component, which may drop the attributes; add a tool for the function or the"
            " endpoint behind it"
        )
    if is_one_of_many(form):
        return (
            "is shown for each item of a list, and only the first would be a tool; add a tool for"
            " the function or the endpoint behind it"
        )
    if asks_for_password(form.code.raw):
        return "asks for a password, which is not for an agent to give"
    return None


def _is_passed_on(form: Element, project: Project) -> bool:
    """Whether a library's component gives its attributes to a `<form>`."""
    homes = {home for one in project.plugins.active(ComponentPlugin) for home in one.form_packages}
    name = form.tag.partition(".")[0]
    for one in form.code.module.imports:
        if one.specifier in homes and (name != "Form" or name in [n.text for n in one.names]):
            return True
    return False


def _level(form: FormTool) -> Level:
    """It only reads if the browser itself sends its inputs with a GET."""
    sent = form.submission
    for one in form.controls.by_name.get("_method", ()):
        if one.get("value").lower() == "delete":
            return "confirm"
    has_inputs = bool(form.schema.fields) or not form.schema.whole
    is_query = sent.method == "get" and has_inputs and sent.is_written_plainly
    return "read" if is_query and not (sent.action or sent.listener) else "reversible"


def _input_texts(form: FormTool) -> dict[str, str]:
    texts = {}
    for (name,) in form.schema.fields:
        texts[name] = wording.control_text(name, form.controls.usable(name), form.controls)
    return texts


def _to_describe(form: FormTool) -> Iterator[tuple[Element, str]]:
    """A group takes the description of its fieldset, which can serve only one."""
    seen = set()
    for name in form.undescribed:
        group = form.controls.usable(name)
        holder = group[0] if len(group) == 1 else wording.fieldset_of(group)
        if holder and holder not in seen and "toolparamdescription" not in holder.attributes:
            seen.add(holder)
            yield holder, name


def _name(index: ToolIndex, form: FormTool) -> str:
    """Two pages' forms may have the same button, and then the file tells them apart."""
    others = [tool.name or "" for tool in index.tools]
    spell = camel_case if any(one != one.lower() for one in others) else str
    own = wording.name_words(form.controls)
    longer = dict.fromkeys([*own, *words(stem(form.file))])
    names = [spell("_".join(one)) for one in (own, longer, [*longer, str(len(others) + 1)])]
    return next((one for one in names if one not in others), names[0])


def _require_a_free_name(index: ToolIndex, tool: Definition) -> None:
    if problems := validate_tool(tool):
        raise EdgeError(f"{problems[0]}; see `--name`")
    for other in index.tools:
        if other.name == tool["name"]:
            raise EdgeError(
                f"{other.file} has a tool {other.name} already; choose another with `--name`"
            )


def _types(index: ToolIndex, path: str) -> dict[str, bytes | None]:
    """A compiler refuses an attribute that the framework's types lack."""
    project = index.project
    plugins = project.plugins.active(ComponentPlugin)
    text = next(filter(None, (one.attribute_types(project, path) for one in plugins)), None)
    if text is None:
        return {}
    declarations = (one for one in project.files.paths if one.endswith(".d.ts"))
    is_declared = any(b"toolname?" in (project.files.read(one) or b"") for one in declarations)
    if is_declared or project.search.files("toolname?:"):
        return {}
    return {posixpath.join(_home(index, path), "tool-attributes.d.ts"): text.encode()}


def _home(index: ToolIndex, path: str) -> str:
    """The edge-mcp folder, or else the form's."""
    folders = index.layout.folders
    return posixpath.dirname(folders[0] if len(folders) == 1 else path)


def _notices(tool: FormTool) -> tuple[str, ...]:
    form = tool.form
    found = ["a form's description is made from its labels, so read it over", _NOT_POLYFILLED]
    if form.is_component or tool.submission.listener:
        found.append(_NEEDS_THE_RUNTIME)
    if any(one.is_conditional for one in (form, *form.ancestors())):
        found.append("where a page shows a form several times, only the first is a tool")
    return tuple(found)
