"""Which declaration a name refers to, within one file."""

from __future__ import annotations

from edge_sync.syntax.code import CLASSES, FUNCTIONS, SIGNATURES, Code

# A name's declarations in order: overloads, merged interfaces, or a type and a value.
Scope = dict[str, list[Code]]

TYPE_DECLARATIONS = frozenset(
    ("interface_declaration", "type_alias_declaration", "type_parameter", "mapped_type_clause",
     "infer_type")
)  # fmt: skip
IMPORTED = frozenset(("import_specifier", "import_clause", "namespace_import"))
PATTERNS = frozenset(
    ("object_pattern", "array_pattern", "pair_pattern", "rest_pattern", "assignment_pattern",
     "object_assignment_pattern")
)  # fmt: skip
WRITES = frozenset(
    ("assignment_expression", "augmented_assignment_expression", "update_expression")
)
PARAMETERS = frozenset(("required_parameter", "optional_parameter"))

_BOTH = IMPORTED | CLASSES | {"enum_declaration", "internal_module"}
_BLOCKS = frozenset(
    ("program", "statement_block", "switch_case", "switch_default", "for_statement")
)
_GENERIC = FUNCTIONS | SIGNATURES | CLASSES | {"interface_declaration", "type_alias_declaration"}
_OTHER_SCOPES = frozenset(
    ("for_in_statement", "catch_clause", "index_signature", "conditional_type")
)
_SCOPES = _BLOCKS | _GENERIC | _OTHER_SCOPES
_NAMES = frozenset(("identifier", "type_identifier", "shorthand_property_identifier_pattern"))
_HOLDERS = frozenset(
    ("lexical_declaration", "variable_declaration", "ambient_declaration", "import_statement",
     "import_clause", "named_imports", "namespace_import", "object_pattern", "array_pattern",
     "rest_pattern", "formal_parameters", "type_parameters")
)  # fmt: skip
_NAME_FIELDS = {
    **dict.fromkeys(PARAMETERS, "pattern"),
    **dict.fromkeys(TYPE_DECLARATIONS | CLASSES - {"class"}, "name"),
    **dict.fromkeys(("function_declaration", "generator_function_declaration"), "name"),
    **dict.fromkeys(("function_signature", "enum_declaration", "internal_module"), "name"),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), "left"),
    "variable_declarator": "name",
    "pair_pattern": "value",
    "export_statement": "declaration",
}
_REFERENCES = frozenset(("identifier", "type_identifier", "shorthand_property_identifier"))


def declared_names(code: Code | None) -> list[Code]:
    """The names that a statement, a parameter list or a pattern binds."""
    if code is None:
        return []
    if code.kind in _NAMES:
        return [code]
    if code.kind in _NAME_FIELDS:
        return declared_names(code.field(_NAME_FIELDS[code.kind]))
    if code.kind == "import_specifier":
        return code.children[-1:]
    if code.kind in _HOLDERS:
        return [name for child in code.children for name in declared_names(child)]
    if code.kind == "expression_statement":
        return declared_names(code.child("internal_module"))
    return []


def names_in(scope: Code) -> Scope:
    known = scope.module.scopes
    if scope not in known:
        known[scope] = {}
        for name in _bound_by(scope):
            known[scope].setdefault(name.text, []).append(name)
    return known[scope]


def _bound_by(scope: Code) -> list[Code]:
    if scope.kind == "conditional_type":
        return [code.children[0] for code in scope.children[1].walk() if code.kind == "infer_type"]
    return [name for part in _declaring_parts(scope) for name in declared_names(part)]


def _declaring_parts(scope: Code) -> list[Code | None]:
    if scope.kind in _BLOCKS:
        return [child for child in scope.children if child.kind not in _NAMES]
    if scope.kind == "for_in_statement":
        return [scope.field("left")]
    if scope.kind == "index_signature":
        return [scope.child("mapped_type_clause")]
    return [scope.field(name) for name in ("parameters", "parameter", "type_parameters")]


def declarations(reference: Code, as_type: bool | None = None, name: str = "") -> list[Code]:
    """The names that declare `reference`, or would declare `name` there; none for a global."""
    if as_type is None:
        as_type = reference.kind == "type_identifier"
    if as_type or name:
        return _look_up(name or reference.text, reference, as_type)
    known = reference.module.declarations
    if reference not in known:
        known[reference] = _look_up(reference.text, reference, as_type)
    return known[reference]


def _look_up(name: str, site: Code, as_type: bool) -> list[Code]:
    scope = _scope_around(site)
    while scope:
        if found := names_in(scope).get(name):
            found = [
                code
                for code in found
                if code.parent.kind in _BOTH or (code.parent.kind in TYPE_DECLARATIONS) == as_type
            ]
            if found:
                return found
        scope = scope.enclosing(_SCOPES)
    return []


def binding(reference: Code) -> Code | None:
    """The name that declares `reference`. Of overloads, that is the one with the body."""
    found = declarations(reference)
    return found[-1] if found else None


def declaration_of(name: Code) -> Code:
    """The declarator, parameter, function or import specifier that binds `name`."""
    code = name.parent
    while code.kind in PATTERNS:
        code = code.parent
    return code


def is_top_level(name: Code) -> bool:
    return name in names_in(name.module.root).get(name.text, ())


def references(name: Code) -> list[Code]:
    """The other places in the file that mean the declaration `name`."""
    return [
        code
        for code in name.module.names(name.text, _extent(name))
        if code is not name
        and code.kind in _REFERENCES
        and code.parent.kind != "import_specifier"
        and name in declarations(code)
    ]


def _scope_around(code: Code) -> Code | None:
    scope = code.enclosing(_SCOPES)
    if scope is code.parent and scope.kind in _GENERIC and scope.field("name") is code:
        return scope.enclosing(_SCOPES)  # a function's name is not its parameter of that name
    return scope


def _extent(name: Code) -> Code | None:
    """The scope that declares `name`; None for the whole file."""
    scope = _scope_around(name)
    return scope if scope is not name.module.root else None


def assignments(name: Code) -> list[Code]:
    """The expressions that give the variable `name` a new value."""
    known = name.module.assignments
    if name not in known:
        known[name] = [
            code.parent
            for code in references(name)
            if code.parent.kind in WRITES and code.parent.children[0] is code
        ]
    return known[name]
