"""What has to go with a piece of code that is removed, and what may not."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.infer.evaluate import ACCESSES
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.module import Import, Module
from edge_sync.syntax.ownership import entry_of, is_dependency, list_entry
from edge_sync.syntax.scopes import PARAMETERS, binding, declaration_of, declared_names, references

_REGISTERS = re.compile(r"(?i)regist|provide|mcp|tool|expose|\.(push|add|set)$")


_REMOVABLE_FROM = (
    "array",
    "object",
    "program",
    "statement_block",
    "export_clause",
    "lexical_declaration",
)


def removable(code: Code) -> Code | None:
    """The entry or statement whose removal takes out `code` and nothing that serves others."""
    if code.parent.kind == "export_specifier":
        return code.parent
    if _is_one_of_several_pushed(code):
        return code
    entry = entry_of(code)
    between = filter(entry.contains, code.ancestors())
    if not all(_only_passes_on(one, code, entry) for one in between):
        return None
    factory = entry.enclosing(FUNCTIONS)
    if factory and (entry.parent.kind == "return_statement" or entry.parent is factory):
        return _whole_factory(factory, entry)
    is_free = entry.parent.kind in _REMOVABLE_FROM and not _is_picked_out(entry)
    return entry if is_free else None


def _is_one_of_several_pushed(code: Code) -> bool:
    if code.parent.kind != "arguments" or len(code.parent.children) < 2:
        return False
    return callee_of(code.parent.parent).text.endswith(".push")


def _whole_factory(factory: Code, returned: Code) -> Code | None:
    """The statement that defines a function, if all that it does is return."""
    body, holder = factory.field("body"), definitions.named(factory)
    is_all = body is returned or (body is not None and len(body.children) == 1)
    if is_all and definitions.function_in(holder) is factory:
        return definitions.statement_of(holder)
    return None


def _only_passes_on(around: Code, code: Code, entry: Code) -> bool:
    """Whether a piece between `code` and its entry does nothing but wrap or register it."""
    if around.kind == "variable_declarator":
        return around.children[0].is_name
    if around.kind != "call_expression":
        return True
    callee, arguments = callee_of(around), arguments_of(around)
    if callee.contains(code):  # `createTool(game)`, or `register(tool).catch(log)`
        return callee.unwrapped() is code or callee.text.endswith(".catch")
    if not arguments[0].contains(code) or any(map(_makes_a_call, arguments[1:])):
        return False
    is_outermost = entry.kind == "expression_statement" and not entry.contains(
        around.enclosing(("arguments",)) or entry.parent
    )
    return not is_outermost or bool(_REGISTERS.search(callee.text))


def _makes_a_call(code: Code) -> bool:
    return any(piece.kind == "call_expression" for piece in code.walk(skip=FUNCTIONS))


def _is_picked_out(entry: Code) -> bool:
    """Whether its array is read by position, or its object by this entry's key."""
    holder = entry.parent.wrapped().parent
    name = holder.field("name") if holder.kind == "variable_declarator" else None
    if name is None or entry.parent.kind not in ("array", "object"):
        return False
    users = [use.wrapped().parent for use in references(name)] if name.is_name else [holder]
    return any(_picks(user, entry) for user in users)


def _picks(user: Code, entry: Code) -> bool:
    if user.child("array_pattern", "object_pattern"):
        return True
    if user.kind not in ACCESSES:
        return False
    key = user.children[-1]
    return key.kind == "number" or key.key == definitions.symbol(entry)


def names_bound(entry: Code) -> list[Code]:
    return declared_names(entry) if not entry.is_name else []


def binding_entries(names: list[Code]) -> list[Code]:
    """What to remove for these imports, variables and pattern entries to go, leaving no husk."""
    gone, found = set(names), []
    for name in names:
        holder = name.enclosing(("import_statement",)) or declaration_of(name)
        entry = list_entry(name)
        if holder.kind not in PARAMETERS and gone.issuperset(declared_names(holder)):
            found.append(definitions.statement_of(holder))
        elif entry.parent.kind == "named_imports" and gone.issuperset(declared_names(entry.parent)):
            found.append(entry.parent)
        elif entry.parent.kind in ("named_imports", "import_clause", "object_pattern"):
            found.append(entry)
    return found


def reexports(found: Import, names: set[str]) -> list[Code]:
    clause = found.statement.child("export_clause")
    chosen = [s for s in clause.children if s.children[0].key in names] if clause else []
    return [found.statement] if clause and chosen == clause.children else chosen


def unreferenced(module: Module) -> Iterator[Code]:
    """The names that the file binds for itself and never uses."""
    holders = (
        "import_statement",
        "variable_declarator",
        "function_declaration",
        "object_pattern",
        "interface_declaration",
        "type_alias_declaration",
    )
    for code in module.root.walk():
        if (
            code.kind not in holders
            or definitions.is_exported(code)
            or code.parent.parent.kind == "export_statement"
        ):
            continue
        for name in declared_names(code):
            if not _is_used(name, code) and not _is_needed_unseen(name):
                yield name


def _is_used(name: Code, holder: Code) -> bool:
    for use in references(name):
        is_outside = not holder.contains(use) or holder.kind == "object_pattern"
        if is_outside and not is_dependency(use):
            return True
    return False


def _is_needed_unseen(name: Code) -> bool:
    """It keeps a key out of a `...rest`, or a component's markup reads it."""
    module = name.module
    if name.parent.kind != "import_specifier" and list_entry(name).parent.child("rest_pattern"):
        return True
    is_store = f"${name.text}".encode() in module.data  # how a `.svelte` file reads one
    return is_store or module.has_in_markup(name.text)


def is_inert(name: Code) -> bool:
    """Whether a declaration can go without changing what the file does when it runs."""
    holder = declaration_of(name)
    if any(map(references, set(declared_names(holder)) - {name})):
        return True  # the declaration stays, for its other names
    pieces = holder.walk(skip=FUNCTIONS) if holder.kind == "variable_declarator" else ()
    calls = [code.text for code in pieces if code.kind in ("call_expression", "await_expression")]
    return all(re.match(r"z\.|String\(|Number\(|Object\.|use[A-Z]", call) for call in calls)


def listed_strings(module: Module, text: str) -> list[Code]:
    """The entries that are just the string `text`: in an array, or in a call that unregisters."""
    strings = (module.at(offset).parent for offset in module.offsets(text))
    found = []
    for code in (code for code in strings if code.string == text):
        if code.parent.kind == "array":
            found.append(code)
        elif (
            code.parent.kind == "arguments"
            and "unregister" in code.parent.parent.children[0].text.lower()
        ):
            found += filter(None, [removable(code)])
    return found


def effects(module: Module) -> Iterator[Code]:
    """The top-level statements that do something, as opposed to declaring it."""
    kinds = (
        "expression_statement",
        "if_statement",
        "for_statement",
        "for_in_statement",
        "try_statement",
    )
    return (
        code for code in module.root.children if code.kind in kinds and not code.child("string")
    )


def passes_an_import(call: Code) -> bool:
    """As `log(addTool)` does, and `createTool(game)` does not."""
    names = (binding(code) for code in arguments_of(call) if code.is_name)
    sources = (name.enclosing(("import_statement",)) for name in names if name)
    return any(one and re.search(r"""["']\./""", one.text) for one in sources)
