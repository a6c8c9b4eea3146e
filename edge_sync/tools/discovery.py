"""Finding descriptors by their shape, and telling WebMCP's from those that only look like them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator

from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import (
    Const,
    Items,
    Member,
    Primitive,
    Struct,
    options,
    root_env,
    text_of,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools import find_objects
from edge_sync.tools.descriptor import HANDLER_KEYS, SCHEMA_KEYS, first_of
from edge_sync.tools.find_objects import FoundObject
from edge_sync.tools.registrations import (
    WEBMCP,
    calls_a_model,
    is_a_librarys,
    is_a_servers,
    may_register,
    words,
)
from edge_sync.tools.shapes import declared

_HANDLER = find_objects.key_pattern(*HANDLER_KEYS)
_MARKS = (*HANDLER_KEYS, "inputSchema", "odelContext", "MCP", "Mcp", "mcp", "registerResource")
_FORM_MARKS = ("toolname", "toolName=", "tooldescription")
_URI = find_objects.key_pattern("uri")
_SERVER_PATH = re.compile(r"(^|/)(server|backend|api|functions|scripts|bin|cli|mcp[-_]server)[/.]")
_MAX_IMPORT_HOPS = 3


def candidates(project: Project) -> list[str]:
    """The files that could hold a descriptor, by their bytes alone."""
    project.search.prepare((*_MARKS, *_FORM_MARKS, *declared.marks(project), *words(project)))
    execute, handler, schema, *api = (set(project.search.files(mark)) for mark in _MARKS)
    about_webmcp = set().union(*api)
    found = []
    for path in sorted(execute | handler):
        if path.endswith(".d.ts"):  # a host's generated types are long, and hold no object
            continue
        data = project.search.content[path]
        looks_right = path in schema or (path in execute and b"description" in data)
        is_about = path in about_webmcp or WEBMCP.search(path.encode(errors="replace"))
        if (is_about or (looks_right and not _SERVER_PATH.search(path))) and find_objects.has_key(
            data, _HANDLER
        ):
            found.append(path)
    return found


def form_candidates(project: Project) -> list[str]:
    """The app's files in which a form could be a tool, by their bytes alone."""
    found = {path for mark in _FORM_MARKS for path in project.search.files(mark)}
    return sorted(path for path in found if not path.startswith("../"))


def find_tools(
    project: Project, paths: Collection[str], is_tool_file: Callable[[str], bool]
) -> list[tuple[FoundObject, Member]]:
    """Each descriptor in `paths`, with its handler. `is_tool_file` needs no further evidence."""
    found: list[tuple[FoundObject, Member]] = []
    for path in paths:
        module = project.module(path)
        if module and not path.rpartition("/")[2].startswith("_" if is_tool_file(path) else "\0"):
            shaped = list(_shaped(module, project))
            if shaped and not is_tool_file(path):
                shaped = [one for one in shaped if _is_for_the_page(one[0], project)]
            found += shaped
    return _without_repeats(found)


def _shaped(module: Module, project: Project) -> Iterator[tuple[FoundObject, Member]]:
    for code in find_objects.holders(module, _HANDLER):
        made = find_objects.made(code, root_env(project))
        if "inputSchema" in made.struct.members and b"Object.entries" in module.data:
            made = find_objects.named_by_its_key(made)
        copies = _named_copies(made, project)
        for one in copies or [made]:
            handler = _handler(one.struct)
            if handler and not _only_forwards(one) and not find_objects.is_not_reached(one):
                yield one, handler


def _named_copies(made: FoundObject, project: Project) -> list[FoundObject]:
    """Where a factory or a loop supplies the name, the object once for each name."""
    if _name(made) is not None or ("name" not in made.struct.members and made.struct.closed):
        return []
    project.tool_files.add(made.code.file)
    return find_objects.instances(made.code, root_env(project), lambda one: _name(one) is not None)


def _name(made: FoundObject) -> str | None:
    member = made.struct.members.get("name")
    return text_of(member.load()) if member else None


def _handler(struct: Struct) -> Member | None:
    handler = first_of(struct, HANDLER_KEYS)
    described = "description" in struct.members or "inputSchema" in struct.members
    if handler is None or "name" not in struct.members or not described:
        return None
    return None if isinstance(handler.load(), Const | Items | Primitive | Struct) else handler


def _only_forwards(made: FoundObject) -> bool:
    """An adapter that copies another descriptor's name and description is not a tool."""
    if _name(made) is not None:
        return False
    description = made.struct.members.get("description")
    texts = options(description.load()) if description else []
    if len(texts) > 1:  # its own template may give several, and so may a list of descriptors
        texts = [one for one in texts if one.code and made.code.contains(one.code)]
    return not any(isinstance(one, Const) for one in texts)


def _without_repeats(found: list[tuple[FoundObject, Member]]) -> list[tuple[FoundObject, Member]]:
    """A wrapper's copy of a descriptor takes its description from the very same string."""
    found.sort(key=lambda one: (one[0].site is not one[0].code, _is_a_copy(one[0])))
    literal = {_origin(made) for made, _ in found if made.site is made.code}
    kept: dict[object, tuple[FoundObject, Member]] = {}
    for made, handler in found:
        origin = _origin(made)
        if made.site is made.code:
            is_namesake = origin in kept and made.code.contains(origin[0])
            kept.setdefault(made.code if is_namesake else origin, (made, handler))
        elif origin not in literal and not any(made.site.contains(o[0]) for o in literal):
            kept.setdefault(origin, (made, handler))
    return sorted(kept.values(), key=lambda one: (one[0].site.file, one[0].site.start))


def _is_a_copy(made: FoundObject) -> bool:
    return not made.code.contains(_origin(made)[0])


def _origin(made: FoundObject) -> tuple[Code, str | None]:
    return made.struct.members["name"].load().code or made.code, _name(made)


def _is_for_the_page(made: FoundObject, project: Project) -> bool:
    """As opposed to a server's MCP tool, a tool of the app's own model, or some other object."""
    module = made.code.module
    if _goes_to_webmcp(made, project):
        return True
    is_registered = may_register(find_objects.receiver(made.code), project)
    if not first_of(made.struct, ("execute", *SCHEMA_KEYS)):  # many options have a `handler`
        return is_registered and _speaks_webmcp(module)
    uses_the_api = b".modelContext" in module.data
    if is_a_servers(module, project) and not uses_the_api:
        return False
    for_a_model = calls_a_model(module, project) and not is_registered
    if _speaks_webmcp(module) or _speaks_webmcp(made.site.module):
        return uses_the_api or not for_a_model
    return _is_registered_elsewhere(made, project, for_a_model)


def _is_registered_elsewhere(made: FoundObject, project: Project, for_a_model: bool) -> bool:
    """For a descriptor in a file that never mentions WebMCP."""
    module = made.code.module
    if _SERVER_PATH.search(module.path):
        return False
    is_standard = "inputSchema" in made.struct.members and not for_a_model
    if _has_registrar(module, project, _MAX_IMPORT_HOPS if is_standard else 1):
        return True
    for importer, _ in project.importers(module.path):
        if is_a_servers(importer, project) or calls_a_model(importer, project):
            return False
    return is_standard and "execute" in made.struct.members


def _goes_to_webmcp(made: FoundObject, project: Project) -> bool:
    """Whether it is handed to a function that is, by its name or its body, for WebMCP."""
    callee = find_objects.receiver(made.code)
    if callee is None:
        return False
    function = resolve(callee, root_env(project)).code
    if WEBMCP.search(callee.raw) or (function and b".modelContext" in function.raw):
        return True
    return is_a_librarys(callee, project)


def _speaks_webmcp(module: Module) -> bool:
    """By its path, an import or a name. Prose about WebMCP, in a string or a comment, is not."""
    texts = (module.path, *(one.specifier for one in module.imports))
    if any(WEBMCP.search(text.encode(errors="replace")) for text in texts):
        return True
    return any(code.is_name or code.text == "modelContext" for code in module.spells(WEBMCP))


def _has_registrar(module: Module, project: Project, hops: int) -> bool:
    """Whether a file that speaks WebMCP hands on what it imports from `module`."""
    for importer, found in project.importers(module.path):
        if _speaks_webmcp(importer) and find_objects.hands_on(found, project):
            return True
        is_barrel = not found.names or importer.path.rpartition("/")[2].startswith("index.")
        if (hops > 1 or is_barrel) and hops > 0 and _has_registrar(importer, project, hops - 1):
            return True
    return False


def find_resources(project: Project) -> list[tuple[FoundObject, list[Member]]]:
    found = []
    for module in project.modules_with("registerResource"):
        for code in find_objects.holders(module, _URI):
            made = find_objects.made(code, root_env(project))
            sources = [made.struct.members.get(key) for key in ("get", "subscribe")]
            if sources[0] and isinstance(made.struct.members["uri"].load(), Const):
                found.append((made, [one for one in sources if one]))
    return found
