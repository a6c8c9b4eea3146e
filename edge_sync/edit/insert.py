"""Adding an import, and the entry that uses it, the way that a file's other ones are written."""

from __future__ import annotations

from edge_sync.edit import rename
from edge_sync.edit.editor import Editor
from edge_sync.edit.insert_entry import Entry, add_to_list, shape_of
from edge_sync.syntax.code import Code
from edge_sync.syntax.exports import export_of
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.project import Project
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
    models = _static(models)
    others = models or _static(module.imports)
    like = models[0].specifier if models else _plain_specifier(project, code)
    specifier = project.resolver.specifier(module.path, code.file, like)
    following = _following(models, specifier)
    model = following or next(reversed(models), None)
    local = _local_name(module, code.file, key, taken)
    keyword = _keyword(key, model)
    if key and keyword == "import":
        entry = Entry(local, shape_of(value, project))
        if not add_to_list(editor, project, module, entry, model, following is not None):
            return False
    style = next(iter(others), None)
    statement = rename.import_like(style, _clause(key, local, keyword), specifier, keyword)
    taken |= {local, f"{code.file}:{key}"}
    _place(editor, module, statement, following, others[-1:])
    return True


def _static(imports: list[Import]) -> list[Import]:
    return [one for one in imports if is_static_import(one.statement)]


def _following(models: list[Import], specifier: str) -> Import | None:
    """The import that the new one goes before, where they are in order."""
    specifiers = [model.specifier for model in models]
    if specifiers != sorted(specifiers):
        return None
    return next((model for model in models if model.specifier > specifier), None)


def _local_name(module: Module, path: str, key: str, taken: set[str]) -> str:
    if key in ("default", "tool", "tools"):
        wanted = path.split("/")[-2] if stem(path) == "index" else stem(path)
        return rename.free_name(module, wanted, taken)
    if module.names(key) or key in taken:
        return rename.free_name(module, key, taken)
    return key


def _keyword(key: str, model: Import | None) -> str:
    is_barrel = key and model and model.statement.kind == "export_statement"
    return "export" if is_barrel else "import"


def _clause(key: str, local: str, keyword: str) -> str:
    if not key:  # it registers itself
        return ""
    if key == "default" and keyword == "import":
        return local
    return f"{{ {key} }}" if key == local else f"{{ {key} as {local} }}"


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
