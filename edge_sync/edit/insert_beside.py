"""Adding an object to a file in the way that another one stands there."""

from __future__ import annotations

from edge_sync.edit import remove, rename
from edge_sync.edit.editor import Editor, indent, quoted
from edge_sync.edit.insert import is_static_import
from edge_sync.frozen import Frozen
from edge_sync.infer.call_path import Access
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.exports import imported_as
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.ownership import entry_of, is_imported
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, is_top_level, references

_LISTS = ("array", "program", "statement_block")
_RUNNERS = ("expression_statement", "for_in_statement")
_PARTICULAR = ("string", "template_string", "type_arguments")


class NoPlace(Exception):
    """Why adding it takes judgement."""


class Seat(Frozen):
    """Where an object stands: as an item, in a call, or under a name that is then listed."""

    code: Code
    name: Code | None
    imports: list[Code]  # of that name, in other files
    mentions: list[Code]  # of the name, or else the object itself

    @property
    def lists(self) -> frozenset[Code]:
        """The arrays and blocks that decide whether it takes effect."""
        return frozenset(entry_of(code).parent for code in self.mentions)

    @property
    def can_be_repeated(self) -> bool:
        """Not where what stands around the object may be about that object alone."""
        if not self.mentions or (self.name and not self.name.is_name):
            return False
        listed = (entry_of(code) for code in self.mentions if code is not self.code)
        return not any(map(remove.names_bound, listed)) and all(
            map(_is_general, (self.code, *self.mentions))
        )

    def free_name(self, wanted: str, taken: str) -> str:
        for code in (self.code, *self.imports):
            wanted = rename.free_name(code.module, wanted, {taken})
        return wanted


def seat_of(code: Code, project: Project) -> Seat:
    holder = code.enclosing(("variable_declarator",))
    if not holder or not entry_of(code).contains(holder):
        return Seat(code, None, [], [code])
    name, key = holder.children[0], definitions.exported_as(holder)
    brought = (one for _, found in project.importers(code.file) for one in found.names)
    imports = [one for one in brought if key == name.text == imported_as(one)]
    return Seat(code, name, imports, [use for one in (name, *imports) for use in references(one)])


def _is_general(code: Code) -> bool:
    """Whether its entry would suit another object: only brackets and one call stand around it."""
    entry = entry_of(code)
    if entry.parent.kind not in _LISTS or remove.removable(code) is not entry:
        return False
    calls = [one for one in code.ancestors() if one.kind == "arguments" and entry.contains(one)]
    if code.wrapped().parent.kind in ("member_expression", "spread_element") or len(calls) > 1:
        return False
    return not any(one.kind in _PARTICULAR for one in entry.walk(FUNCTIONS, without=code))


def add_after(editor: Editor, seat: Seat, text: str, name: str) -> None:
    """`text` is the new object, and `name` is for it if the seat's has one."""
    parts = {seat.code: text.replace("\n", f"\n{indent(seat.code)}")}
    _repeat(editor, entry_of(seat.code), parts | ({seat.name: name} if seat.name else {}))
    for one in seat.imports:
        editor.append(one.parent.parent, name)
    for use in seat.mentions if seat.name else ():
        _repeat(editor, entry_of(use), {use: name})


def list_name_too(editor: Editor, module: Module, names: list[str], name: str) -> None:
    """Where all of `names` are listed as strings in order to unregister them."""
    found = [remove.listed_strings(module, one) for one in names]
    for entry in found[-1]:
        if all(any(other.parent is entry.parent for other in each) for each in found):
            if not _unregisters(entry):  # it may be the list of those that need no confirmation
                raise NoPlace(f"{module.path}:{entry.line} lists the tools by name")
            old = next(code for code in entry.walk() if code.string == names[-1])
            _repeat(editor, entry, {old: quoted(name, old)})


def _unregisters(entry: Code) -> bool:
    holder = entry.parent.wrapped().parent
    uses = references(holder.children[0]) if holder.kind == "variable_declarator" else [entry]
    users = [use if use.kind in _RUNNERS else use.enclosing(_RUNNERS) for use in uses]
    return bool(users) and all(one and "unregister" in one.text.lower() for one in users)


def _repeat(editor: Editor, entry: Code, parts: dict[Code, str]) -> None:
    data = bytearray(entry.raw)
    for code in sorted(parts, key=lambda code: -code.start):
        data[code.start - entry.start : code.end - entry.start] = parts[code].encode()
    text = data.decode(errors="surrogateescape")
    if entry.parent.kind == "array":
        editor.append(entry.parent, text)
    else:
        editor.insert_after(entry, text, apart="\n" in text)


def bring_in(editor: Editor, project: Project, module: Module, way: Access, line: str) -> None:
    """Make `way.root` mean in `module` what it does in its own file. `line` would import it."""
    theirs = _imports_of(project, module, way.file)
    spelled = (code for code in module.names(way.root) if code.kind != "property_identifier")
    bound = set(map(binding, spelled))
    if not all(_means(name, module, way, theirs) for name in bound):
        raise NoPlace(f"{module.path} has another {way.root}")
    if bound or way.file in (None, module.path):
        return
    if module.commonjs or (module.is_classic and not project.importers(module.path)):
        raise NoPlace(f"{module.path} may not be a module, so it cannot import {way.root}")
    _add_import(editor, module, way, theirs, line)


def _imports_of(project: Project, module: Module, path: str | None) -> list[Import]:
    """The static imports of values from a file."""
    static = (one for one in module.imports if is_static_import(one.statement))
    values = (one for one in static if not one.statement.has("type"))
    return [one for one in values if project.resolve(module.path, one.specifier).path == path]


def _means(name: Code | None, module: Module, way: Access, theirs: list[Import]) -> bool:
    """Whether a declaration, or with None a global, is the root of `way`."""
    if way.file == module.path:
        return name is not None and is_top_level(name)
    if name is None or way.file is None:
        return name is None and way.file is None
    is_value = is_imported(name) and not name.parent.has("type")
    return is_value and imported_as(name) == way.export and any(name in i.names for i in theirs)


def _add_import(
    editor: Editor, module: Module, way: Access, theirs: list[Import], line: str
) -> None:
    imports = [one for one in module.imports if is_static_import(one.statement)]
    named = next(filter(None, map(rename.named_imports, theirs)), None)
    if named and way.export != "default":
        editor.append(named, way.root)
    elif imports:
        editor.insert_after(imports[-1].statement, line)
    else:
        editor.insert_first(module, line)
