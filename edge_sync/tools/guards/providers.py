"""Where the values come from that a condition asks about."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.infer.calls import mentions
from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.values import root_env
from edge_sync.plugins.callees import origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, declaration_of, is_top_level
from edge_sync.tools.guards.conditions import conditions_on

_MAX_DEPTH = 3


def sources_of(test: Code, depth: int = 0) -> Iterator[Code]:
    """The names and members that it reads, also through the variables of a function."""
    for code in test.walk(skip=("arguments", *FUNCTIONS)):
        value = _local_value(code) if depth < _MAX_DEPTH else None
        if value:
            yield from sources_of(value, depth + 1)
        elif code.kind in NAMES or code.kind == "member_expression":
            yield code


def _local_value(code: Code) -> Code | None:
    name = binding(code) if code.kind in NAMES else None
    if name is None or is_top_level(name):
        return None
    declarator = name.enclosing(("variable_declarator", *FUNCTIONS))
    return declarator.field("value") if declarator else None


def providers_of(test: Code, project: Project) -> set[str]:
    """The other files and the sign-in libraries whose state it reads."""
    found = {provider_of(one, project) for one in sources_of(test)} - {"", test.file}
    for passed in _passed_for(test, project):
        found |= {provider_of(one, project) for one in sources_of(passed)} - {"", passed.file}
    return found - {test.file}


def _passed_for(prop: Code, project: Project) -> Iterator[Code]:
    """What the parents of a component give for a prop that it tests."""
    name = binding(prop) if prop.kind == "identifier" else None
    component = (
        name.enclosing(FUNCTIONS)
        if name and definitions.is_parameter(declaration_of(name))
        else None
    )
    for tag in mentions(component, root_env(project)) if component else ():
        for attribute in tag.parent.children if tag.parent.kind.startswith("jsx") else ():
            if attribute.kind == "jsx_attribute" and attribute.children[0].text == prop.text:
                yield attribute.children[-1]


def provider_of(source: Code, project: Project) -> str:
    target = resolve(source, root_env(project)).code
    is_the_apps = target is not None and not definitions.is_type(target)
    return sign_in_library_of(source, project) or (target.file if target and is_the_apps else "")


def sign_in_library_of(source: Code, project: Project) -> str:
    """Other libraries give a component its own state, such as whether a request is under way."""
    packages = (value.root.package for value in origins(source, root_env(project)))
    return next((one for one in packages if is_sign_in(one, project)), "")


def is_sign_in(specifier: str, project: Project) -> bool:
    return specifier.startswith(project.once(_sign_in_imports))


def _sign_in_imports(project: Project) -> tuple[str, ...]:
    return tuple(one for plugin in project.plugins.active(Plugin) for one in plugin.sign_in_imports)


def is_a_gate(tag: Code, project: Project) -> bool:
    """Whether a component shows its children only if some state beyond its own file allows."""
    if sign_in_library_of(tag, project):
        return not tag.text.endswith("Provider")
    target = resolve(tag, root_env(project)).code
    function = definitions.function_in(target) if target else None
    body = function.field("body") if function else None
    shown = body.module.names("children", body) if body else []
    shown = [one for one in shown if not definitions.is_declaration(one)]
    return bool(shown) and all(_is_held_back(one, project) for one in shown)


def _is_held_back(children: Code, project: Project) -> bool:
    terms = (term for condition in conditions_on(children) for term in condition)
    return any(providers_of(term.code, project) for term in terms)
