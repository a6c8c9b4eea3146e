"""Operations that are an administrator's."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import dirname

from edge_sync.infer.values import root_env
from edge_sync.routing.route import Route
from edge_sync.rules.operations.sent import sent_by
from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.module import Module, whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.tools.linking import handlers, paths
from edge_sync.workspace.file_kinds import stem

_MAX_PARENTS = 5  # from a component up to the pages that show it
_FEWEST_FOR_A_PREFIX = 20
_PATH_START = re.compile(rb"""["'`]/(?:api/(?=admin/))?([a-z][\w-]{0,40}+)/""")
_ROLE = rb"(?:(?:super_?)?admin|staff|super_?user|moderator)"
# It counts only where it decides whether code runs or is shown.
_ROLE_CHECK = re.compile(
    rb"""(?i)(?:\b|_)(?:is|require|ensure|assert|check|verify|with|only)_?%s"""
    rb"""|\b%s_?(?:guard|only|route|middleware|procedure|required)|\.%s\b(?![.(])"""
    rb"""|(?:role|middleware|guard|auth|permission)[^\n;]{0,40}?["'.:]%s\b|[(,]\s*%s\s*[,)]"""
    rb"""|\.env\.DEV\b|\bNODE_ENV [!=]==? ["']development"""  # a developer is one too
    % ((_ROLE,) * 5)
)
_CONDITION = re.compile(rb"""(?:v-(?:else-)?if|v-show|\*ngIf)="[^"]*+"|(?:[#@:]|\b)if\b[^\n]*+""")
_LEAVES = re.compile(rb"\b(?:return|throw|redirect|navigate\w*|goto|notFound|error)\b")


def checks_role(code: Code) -> bool:
    """Whether a function, or what wraps it, turns away those who lack a role."""
    function = next((one for one in code.walk() if one.kind in FUNCTIONS), None)
    body = function.field("body") if function else None
    if function is None or body is None:
        return bool(_ROLE_CHECK.search(code.raw))
    wrappers = code.module.data[code.start : function.start] if function.parent is not code else b""
    statements = [one for part in body.children for one in _with_attempts(part)]
    return bool(_ROLE_CHECK.search(wrappers)) or any(map(_turns_away, statements))


def _with_attempts(statement: Code) -> list[Code]:
    return statement.children[0].children if statement.kind == "try_statement" else [statement]


def _turns_away(statement: Code) -> bool:
    if statement.kind == "if_statement":
        condition, then = statement.children[:2]
        return bool(b"!" in condition.raw and _is_role(condition) and _LEAVES.search(then.raw))
    code = statement.children[0] if statement.children else statement
    if statement.kind == "lexical_declaration":  # one that is only read refuses nobody
        code = code.field("value") or code
        if not code.unwrapped().raw.startswith((b"require", b"ensure", b"assert")):
            return False
    code = code.unwrapped()
    return code.kind == "call_expression" and _is_role(code) and b"=>" not in code.raw


def _is_role(code: Code) -> bool:
    return bool(_ROLE_CHECK.search(code.raw))


def is_admin_route(project: Project, route: Route, method: str = "get") -> bool:
    handler = route.handler(method)
    if handler and any(map(_is_role, handler.middleware)):
        return True
    if handler and handler.code and route.kind == "endpoint" and checks_role(handler.code):
        return True
    if route.kind == "endpoint":
        return is_admin_request(project, route.path)
    return "admin" in route.path.split("/")


def is_admin_request(project: Project, path: str) -> bool:
    """The check itself is often out of sight, in a proxy or in a server in another language."""
    return "admin" in path.split("/") and not project.once(_is_the_usual_prefix)


def _is_the_usual_prefix(project: Project) -> bool:
    """What most of the app's addresses start with sets none of them apart."""
    starts = [one for data in project.search.content.values() for one in _PATH_START.findall(data)]
    count = starts.count(b"admin")
    return count >= _FEWEST_FOR_A_PREFIX and count * 2 > len(starts)


def is_admin_template(path: str) -> bool:
    """For a form's file or its action. The server that renders it holds the check."""
    return "admin" in re.split(r"[^a-z]", path.lower())


def is_for_admins(project: Project, trigger: Trigger) -> bool:
    """Whether the control is shown only behind a role check, or only on pages that are."""
    return _is_guarded(project, trigger.file, trigger.offset, _MAX_PARENTS)


def _is_guarded(project: Project, path: str, offset: int, parents: int) -> bool:
    if _is_guarded_in_its_file(project, path, offset) or _is_in_admin_page(project, path, offset):
        return True
    if parents and (inner := _uses_in_its_file(project, path, offset)):
        return all(_is_guarded(project, path, use.start, parents - 1) for use in inner)
    return _is_shown_only_to_admins(project, path, parents)


def _uses_in_its_file(project: Project, path: str, offset: int) -> list[Code]:
    """Of the component or the function around `offset`, if its file keeps it to itself."""
    module = project.module(path)
    if module is None or not module.is_all_script:
        return []
    for code in definitions.top_level(module):
        name = definitions.name_of(code)
        if name and code.start < offset < code.end and not definitions.is_exported(code):
            return [use for use in references(name) if not code.contains(use)]
    return []


def _is_shown_only_to_admins(project: Project, path: str, parents: int) -> bool:
    routes = paths.route_table(project).in_file(path)
    if pages := [one for one in routes if not one.code or len(routes) == 1]:
        is_theirs = all(project.once_for(_is_admin_page, project, one) for one in pages)
        return is_theirs or _has_guarded_layout(project, path)
    uses = list(_uses(project, path)) if parents else []
    return bool(uses) and all(_is_guarded(project, *use, parents - 1) for use in uses)


def _is_in_admin_page(project: Project, path: str, offset: int) -> bool:
    """In the entry of a router's table."""
    routes = paths.route_table(project).in_file(path)
    around = [one for one in routes if one.code and one.code.start <= offset < one.code.end]
    page = max(around, key=lambda one: len(one.pattern), default=None)
    if page is None or page.kind != "page":
        return False
    return project.once_for(_is_admin_page, project, page)


def _is_admin_page(project: Project, page: Route) -> bool:
    return is_admin_route(project, page) or _has_only_hidden_links(project, page)


def _has_only_hidden_links(project: Project, page: Route) -> bool:
    """The server may hold the check, and the app only keep others from finding the page."""
    is_hidden = False
    for link in paths.namings(project, page.path) if page.kind == "page" else ():
        code = link.code(project)
        call = handlers.sending_call(code) if code else None
        if not call or not sent_by(call, root_env(project)):  # a request is no link
            if not _is_guarded_in_its_file(project, link.file, link.offset - 1):
                return False
            is_hidden = True
    return is_hidden


def _is_guarded_in_its_file(project: Project, path: str, offset: int) -> bool:
    module = project.module(path)
    if module and not module.is_all_script and any(map(_turns_away, module.root.children)):
        return True
    if module and module.is_script(offset) and module.at(offset).kind != "string_fragment":
        return _is_guarded_code(module.at(offset))
    return _is_guarded_markup(project.search.content.get(path, b""), offset)


def _is_guarded_code(code: Code) -> bool:
    for around in code.ancestors():
        if any(map(_is_role, _conditions(around, code))):
            return True
        if around.kind == "statement_block":
            before = (one for one in around.children if one.end <= code.start)
            if any(map(_turns_away, before)):
                return True
    return False


def _conditions(around: Code, code: Code) -> list[Code]:
    """What `around` asks before it runs or shows `code`."""
    first = around.children[0]
    if around.kind in ("if_statement", "ternary_expression", "binary_expression"):
        is_met = around.children[1].contains(code) and not first.raw.lstrip(b"(").startswith(b"!")
        return [first] if is_met else []
    if around.kind == "jsx_element":
        return [first] if first.raw[1:2].isupper() and not first.contains(code) else []
    return _route_settings(around) if around.kind == "object" else []


def _route_settings(entry: Code) -> list[Code]:
    if any(one.raw.startswith(b"path") for one in entry.children):
        return [one for one in entry.children if not one.raw.startswith(b"children")]
    return []


def _is_guarded_markup(data: bytes, offset: int) -> bool:
    """By its own tag, and by the lines above it that are indented less."""
    start, end = data.rfind(b"<", 0, offset), data.find(b">", offset)
    lines = data[: max(start, 0)].split(b"\n")
    around, depth = [data[max(start, 0) : end], lines[-1]], _indent(lines[-1] + b"<")
    for line in reversed(lines[:-1]):
        if line.strip() and _indent(line) < depth:
            around.append(line)
            depth = _indent(line)
    conditions = (one for text in around for one in _CONDITION.findall(text))
    return any(_ROLE_CHECK.search(one) for one in conditions)


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())


def _has_guarded_layout(project: Project, page: str) -> bool:
    for path in project.once(_layouts):
        module = project.module(path) if page.startswith(f"{dirname(path)}/") else None
        if module and any(map(checks_role, _exported(module))):
            return True
    return False


def _layouts(project: Project) -> list[str]:
    names = ("layout", "_layout", "+layout", "+layout.server")
    return [path for path in project.sources if stem(path) in names]


def _exported(module: Module) -> list[Code]:
    return [one for one in module.root.children if one.kind == "export_statement"]


def _uses(project: Project, path: str) -> Iterator[tuple[str, int]]:
    """Where other files show or mount what this one exports."""
    for module, found in project.importers(path):
        if not found.names:
            yield module.path, found.source.start
        for name in found.names:
            offsets = (at for at in whole_offsets(module.data, name.text) if at > found.source.end)
            for at in offsets:  # a module declares all its components, and shows none
                if not module.at(at).parent.parent.raw.startswith(b"declarations:"):
                    yield module.path, at
