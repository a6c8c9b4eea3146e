"""A change uses no name that nothing declares. This needs no compiler."""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import dirname

from edge_sync.infer.calls import call_of
from edge_sync.infer.hooks import InferPlugin
from edge_sync.plugins.plugin import Plugin
from edge_sync.sync.gate.browser_globals import is_browser_global
from edge_sync.sync.gate.proposal import Proposal
from edge_sync.sync.gate.refusal import Refusal
from edge_sync.syntax.code import FUNCTIONS, SIGNATURES, Code
from edge_sync.syntax.globals import WINDOWS
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declaration_of, declarations, names_in

_VALUES = ("identifier", "shorthand_property_identifier")
_NOT_RUN = SIGNATURES | {
    "import_statement", "import_alias", "ambient_declaration", "interface_declaration",
    "type_alias_declaration", "type_annotation", "type_arguments", "type_parameters",
    "nested_type_identifier", "type_predicate_annotation", "index_signature", "enum_body",
    "namespace_export", "jsx_closing_element", "jsx_namespace_name", "ERROR",
}  # fmt: skip
_TAGS = ("jsx_opening_element", "jsx_self_closing_element")


def undeclared_names(proposal: Proposal) -> Iterator[Refusal]:
    project = proposal.after.index.project
    for old, new in proposal.modules:
        known = _free_names(old) if old else {}
        for name, use in _free_names(new).items():
            if (
                name not in known
                and not _is_provided(name, new, proposal)
                and not _is_auto_imported(use, project)
            ):
                yield Refusal.at(use, _reason(name, project))


def _reason(name: str, project: Project) -> str:
    if homes := _homes(name, project):
        return f"uses {name}, and does not import it from {homes[0]}"
    return f"uses {name}, which nothing declares; for another script's global, write window.{name}"


def _free_names(module: Module) -> dict[str, Code]:
    """The first use of each value that neither the file nor the browser declares."""
    found: dict[str, Code] = {}
    for code in module.root.walk(skip=_NOT_RUN):
        if code.kind in _VALUES and code.text not in found and _is_free(code):
            found[code.text] = code
    return found


def _is_free(code: Code) -> bool:
    if not _is_read(code) or declarations(code) or is_browser_global(code.text):
        return False
    if code.parent.kind == "export_specifier" and declarations(code, as_type=True):
        return False
    return not any(_declares(other, code) for other in code.module.names(code.text))


def _is_read(code: Code) -> bool:
    parent = code.parent
    if parent.kind in _TAGS:
        return code.text[0].isupper()
    if parent.kind == "export_specifier":
        return parent.children[0] is code and not parent.parent.parent.field("source")
    return code.enclosing(_NOT_RUN) is None


def _declares(other: Code, use: Code) -> bool:
    """In the ways that scopes do not show: `var`, `declare`, a function's own name, `typeof`."""
    holder = declaration_of(other)
    if holder.field("name") is other and holder.kind in (*FUNCTIONS, "class"):
        return holder.contains(use)
    if holder.parent.kind == "variable_declaration" and holder.children[0].contains(other):
        return (other.enclosing(FUNCTIONS) or other.module.root).contains(use)
    if other.parent.kind in ("import_require_clause", "import_alias"):
        return True
    return _is_ambient(other) or (
        other.parent.kind == "unary_expression" and other.parent.has("typeof")
    )


def _is_ambient(name: Code) -> bool:
    is_declared = name.kind == "identifier" and name.parent.field("name") is name
    return is_declared and name.enclosing(("ambient_declaration",)) is not None


def _is_compiled_in(name: str, user: Module, project: Project) -> bool:
    is_component = not user.is_all_script or ".svelte." in user.path
    plugins = project.plugins.active(Plugin)
    return is_component and any(name.startswith(plugin.compiled_names) for plugin in plugins)


def _is_provided(name: str, user: Module, proposal: Proposal) -> bool:
    """By a compiler, a bundler, or another script."""
    if _is_compiled_in(name, user, proposal.after.index.project):
        return True
    for module in proposal.after.index.project.modules_with(name):
        if _shares(module, name):
            return True
    # Where the app uses it with no import, something that we cannot see provides it.
    for module in proposal.before.index.project.modules_with(name):
        if any(code.kind in _VALUES and _is_free(code) for code in module.names(name)):
            return True
    return False


def _is_auto_imported(use: Code, project: Project) -> bool:
    """Where imports are added for the app, we know its own exports and not its libraries'."""
    folders = {
        f for plugin in project.plugins.active(InferPlugin) for f in plugin.auto_import_folders
    }
    if not folders or not project.packages.nearest(dirname(use.file), "package.json"):
        return False
    if homes := _homes(use.text, project):
        return any(not folders.isdisjoint(path.split("/")) for path in homes)
    return call_of(use) is not None or use.text.startswith("$")


def _homes(name: str, project: Project) -> list[str]:
    return [module.path for module in project.modules_with(name) if name in module.exports]


def _shares(module: Module, name: str) -> bool:
    """Whether a file makes `name` a global."""
    if module.is_classic and not module.commonjs and name in names_in(module.root):
        return True
    for code in module.names(name):
        is_declared = _is_ambient(code) and (module.is_classic or _is_in_global_block(code))
        if is_declared or _is_set_on_window(code.parent):
            return True
    return False


def _is_set_on_window(access: Code) -> bool:
    if access.kind != "member_expression" or access.parent.field("left") is not access:
        return False
    return access.children[0].unwrapped().text in WINDOWS


def _is_in_global_block(code: Code) -> bool:
    return any(
        around.kind == "ambient_declaration" and around.has("global") for around in code.ancestors()
    )
