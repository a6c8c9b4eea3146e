"""Definitions: where a name is given a meaning, and what that is called."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.report.results import Place
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, SIGNATURES, Code, per_piece
from edge_sync.syntax.module import Module
from edge_sync.syntax.scopes import PARAMETERS

_TYPES = frozenset(("interface_declaration", "type_alias_declaration"))
_FIELDS = frozenset(("public_field_definition", "property_signature", "enum_assignment"))
_NAMED = (
    FUNCTIONS
    | SIGNATURES
    | CLASSES
    | _TYPES
    | _FIELDS
    | {"variable_declarator", "enum_declaration"}
)
_MEMBER_LISTS = frozenset(("object", "class_body", "interface_body", "object_type"))
_CALLABLE = FUNCTIONS | SIGNATURES
_IN_TYPES = _TYPES | {"type_annotation", "object_type", "abstract_method_signature"}
_WRAPS = re.compile(rb"(\w+\.)?(use\w*(Callback|Event)|debounce|throttle|action)\b")
_CLOSES_TAG = re.compile(rb"</|/>")


def name_of(code: Code) -> Code | None:
    """The name that `code` defines, if it is a definition."""
    if code.kind in _NAMED:
        name = code.field("name")
        return name if name and "pattern" not in name.kind else None
    if code.kind in ("pair", "jsx_attribute"):
        return code.children[0]
    if code.kind == "shorthand_property_identifier":
        return code
    if code.kind == "assignment_expression" and code.children[0].kind == "member_expression":
        return code.children[0].children[-1]
    return None


def named(code: Code) -> Code:
    """The nearest definition at or around `code`, or else its top-level statement."""
    while code.parent.parent is not code.parent and not name_of(code):  # a root is its own parent
        code = code.parent
    return code


def symbol(code: Code) -> str:
    name = name_of(named(code))
    return name.key if name else ""


@per_piece
def qualified(code: Code) -> str:
    """`Class.method`, `store.actions.add`: the names around `code`, outermost first."""
    names = (name_of(piece) for piece in (code, *code.ancestors()))
    return ".".join(reversed([name.key for name in names if name]))


def definitions(module: Module, name: str, within: Code | None = None) -> list[Code]:
    found = []
    for code in module.names(name, within):
        holders = (code, code.parent, code.parent.parent)
        found += [holder for holder in holders if name_of(holder) is code][:1]
        if code.parent.kind == "array_pattern" and code.parent.parent.kind == "variable_declarator":
            found.append(code.parent.parent)
    return found


def function_in(definition: Code) -> Code | None:
    """The function or signature that a definition holds, also inside `useCallback` and the like."""
    code = definition if definition.kind in _CALLABLE else _held_by(definition)
    if code and code.kind in CALLS and (arguments := code.field("arguments")):
        wraps = _WRAPS.match(code.module.data, code.start, code.end)
        code = arguments.child(*FUNCTIONS) if wraps else None
    return code if code and code.kind in _CALLABLE else None


def _held_by(definition: Code) -> Code | None:
    """Its value or its type."""
    if not definition.children:
        return None
    last = definition.children[-1].unwrapped()
    if last.kind in ("type_annotation", "jsx_expression") and last.children:
        return last.children[0]
    return last


def body_of(definition: Code) -> Code | None:
    function = function_in(definition)
    return function.field("body") if function else None


def is_type(code: Code) -> bool:
    """Whether `code` is or lies in a type, and so does nothing at run time."""
    return code.kind in _IN_TYPES or code.enclosing(_IN_TYPES) is not None


def is_member(definition: Code) -> bool:
    return definition.parent.kind in _MEMBER_LISTS or definition.kind == "assignment_expression"


def is_data_member(code: Code) -> bool:
    """A member of a type or of an object literal that holds no function."""
    kinds = ("property_signature", "pair", "shorthand_property_identifier")
    return code.kind in kinds and not function_in(code)


def is_taken(name: Code) -> bool:
    """Whether a name is that of a member in an access or a pattern."""
    if name.parent.kind in ("object_pattern", "object_assignment_pattern", "pair_pattern"):
        return True
    return name.kind == "property_identifier" and name.parent.kind == "member_expression"


def is_write(definition: Code) -> bool:
    return definition.kind == "assignment_expression" and not function_in(definition)


def is_private(definition: Code) -> bool:
    modifier = definition.child("accessibility_modifier")
    return symbol(definition).startswith(("_", "#")) or bool(modifier and modifier.text != "public")


@per_piece
def is_exported(definition: Code) -> bool:
    name, module = name_of(definition), definition.module
    top = (
        definition.parent.parent if definition.kind == "variable_declarator" else definition.parent
    )
    if name is None or top.kind not in ("program", "export_statement"):
        return False
    return module.is_classic or any(e.code.text == name.text for e in module.exports.values())


def exported_as(definition: Code) -> str | None:
    names = (
        key for key, e in definition.module.exports.items() if e.code.text == symbol(definition)
    )
    return next(names, None) if is_exported(definition) else None


def top_level(module: Module) -> Iterator[Code]:
    """The file's definitions and other statements, without `export` and `const` around them."""
    for statement in module.root.children:
        code = (
            statement.field("declaration") or statement
            if statement.kind == "export_statement"
            else statement
        )
        if code.kind in ("lexical_declaration", "variable_declaration"):
            yield from code.children
        else:
            yield code


def siblings(definition: Code) -> list[Code]:
    """The definitions in the same class, object, interface, function or file."""
    holder = definition.parent
    if holder.kind in ("lexical_declaration", "variable_declaration"):
        holder = holder.parent
    if holder.kind in ("program", "export_statement"):
        pieces = list(top_level(definition.module))
    else:
        pieces = [
            d
            for c in holder.children
            for d in (c.children if c.kind == "lexical_declaration" else [c])
        ]
    return [piece for piece in pieces if name_of(piece)]


def statement_of(code: Code) -> Code:
    """A definition with the `const` and `export` that belong to it alone."""
    if code.kind == "variable_declarator" and len(code.parent.children) == 1:
        code = code.parent
    return code.parent if code.parent.kind in ("export_statement", "expression_statement") else code


def enclosing_function(code: Code) -> Code:
    """The nearest named function around `code`, or else its top-level statement."""
    for piece in code.ancestors():
        if (name_of(piece) and body_of(piece)) or piece.parent is code.module.root:
            return piece
    return code


@per_piece
def has_markup(code: Code) -> bool:
    """Whether there is JSX in `code`."""
    if code.file.endswith(".ts"):
        return False
    closings = _CLOSES_TAG.finditer(code.module.data, code.start, code.end)
    return any(code.module.at(match.start()).kind.startswith("jsx_") for match in closings)


def may_be_called(definition: Code) -> bool:
    """Not a literal or a type: an alias, a prop, or what a call gave."""
    value = definition.children[-1].unwrapped() if definition.children else definition
    literals = ("string", "number", "object", "array", "true", "false", "template_string")
    return not is_type(definition) and value.kind not in literals


def is_parameter(code: Code) -> bool:
    plain = code.kind in PARAMETERS and not code.child("accessibility_modifier")
    return plain or code.kind in ("arrow_function", "catch_clause", "for_in_statement")


def is_distinctive(name: str) -> bool:
    """Of two words or more, and so unlikely to mean two things in one app."""
    return bool(re.search(r"[a-z\d][A-Z]|[a-z]_[a-z]", name))


def is_declaration(name: Code) -> bool:
    """Whether a name is being defined, imported or exported here, as opposed to used."""
    listed = name.parent.kind in ("import_specifier", "export_specifier", "import_clause")
    return (
        listed or "pattern" in name.kind or name_of(name.parent) is name or name is name.module.root
    )


def title(code: Code) -> str:
    """What to call a piece of code: a case by its label, anything else by the name around it."""
    is_branch = code.kind in ("switch_case", "if_statement", "ternary_expression")
    label = (
        next((c.string for c in code.children[0].walk() if c.string), None) if is_branch else None
    )
    return label or (symbol(code) if code is not code.module.root else "")


@per_piece
def place_of(code: Code) -> Place:
    return Place(code.file, code.line, title(code))


def addressed(definition: Code) -> str:
    """`name`, or `store.name` for a member, whatever lies between the two."""
    names = qualified(definition).split(".")
    return ".".join(dict.fromkeys([names[0], names[-1]]))


def is_local(definition: Code) -> bool:
    return not is_member(definition) and definition.enclosing(FUNCTIONS) is not None


def is_assigned(definition: Code) -> bool:
    return definition.kind == "assignment_expression"
