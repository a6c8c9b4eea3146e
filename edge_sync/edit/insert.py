"""Adding an import, and the entry that uses it, the way that a file's other ones are written."""

from __future__ import annotations

from edge_sync.edit import remove, rename
from edge_sync.edit.editor import Editor, source_text
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.exports import export_of
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import references
from edge_sync.workspace.file_kinds import stem

_STATEMENTS = ("import_statement", "export_statement")


def is_static_import(statement: Code) -> bool:
    return statement.kind in _STATEMENTS


def add_entry(
    editor: Editor,
    project: Project,
    module: Module,
    models: list[Import],
    code: Code,
    taken: set[str],
) -> bool:
    """Import what holds `code` into `module` and list it. `taken` has the names added so far."""
    key, value = export_of(code) or ("", code)
    if f"{code.file}:{key}" in taken:
        return True
    models = [model for model in models if is_static_import(model.statement)]
    others = [one for one in module.imports if is_static_import(one.statement)]
    style = next(iter(models or others), None)
    like = style.specifier if style and models else _plain_specifier(project, code)
    specifier = project.resolver.specifier(module.path, code.file, like)
    following = next((m for m in models if m.specifier > specifier), None)
    if [m.specifier for m in models] != sorted(m.specifier for m in models):
        following = None
    model = following or (models[-1] if models else None)
    wanted = (
        key
        if key not in ("default", "tool", "tools")
        else code.file.split("/")[-2]
        if stem(code.file) == "index"
        else stem(code.file)
    )
    local = (
        wanted
        if wanted == key and not module.names(key) and key not in taken
        else rename.free_name(module, wanted, taken)
    )
    clause = (
        local if key == "default" else f"{{ {key} }}" if key == local else f"{{ {key} as {local} }}"
    )
    if not key:  # it registers itself
        statement = rename.import_like(style, "", specifier, "import")
    elif model and model.statement.kind == "export_statement":
        named = clause if key != "default" else f"{{ default as {local} }}"
        statement = rename.import_like(style, named, specifier, "export")
    elif _list(editor, module, model, following is not None, local, value):
        statement = rename.import_like(style, clause, specifier, "import")
    else:
        return False
    taken |= {local, f"{code.file}:{key}"}
    _place(editor, module, statement, following, (models or others)[-1:])
    return True


def _plain_specifier(project: Project, code: Code) -> str:
    """Without a bundler, a browser needs the file's ending."""
    siblings = (one.specifier for one in code.module.imports if one.specifier.startswith("."))
    bundled = project.packages.nearest(code.file.rpartition("/")[0], "package.json")
    return next(siblings, "./a" if bundled or not code.file.endswith("js") else "./a.js")


def _place(
    editor: Editor, module: Module, text: str, before: Import | None, last: list[Import]
) -> None:
    if before:
        editor.insert_before(before.statement, text)
    elif last:
        editor.insert_after(last[0].statement, text)
    else:
        editor.insert_first(module, text)


def _list(
    editor: Editor, module: Module, model: Import | None, before: bool, local: str, value: Code
) -> bool:
    uses = [use for name in (model.names if model else ()) for use in references(name)]
    entry = remove.removable(uses[0]) if uses else None
    many = value.kind == "array"
    is_factory = value.kind in FUNCTIONS
    if entry and entry.kind != "export_specifier":
        use, text = uses[0], source_text(entry)
        if is_factory != (use.parent.kind == "call_expression"):
            if is_factory or entry.parent.kind != "array":
                return False
            text = local
        else:
            data = module.data
            text = (
                data[entry.start : use.start] + local.encode() + data[use.end : entry.end]
            ).decode(errors="surrogateescape")
        if entry.parent.kind == "array":
            text = "..." * many + text.removeprefix("...")
        if before:
            editor.insert_before(entry, text)
        elif entry.kind == "expression_statement":
            editor.insert_after(entry, text)
        else:
            editor.append(entry.parent, text)
        return True
    arrays = [
        c
        for c in module.root.walk()
        if c.kind == "array"
        and "tool" in definitions.symbol(c).lower()
        and c.wrapped().parent.kind == "variable_declarator"
    ]
    if is_factory or not arrays:
        return False
    editor.append(arrays[0], "..." * many + local)
    return True
