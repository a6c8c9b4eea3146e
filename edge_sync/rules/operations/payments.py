"""Operations that are part of a payment, by a provider's library that they or their UI use."""

from __future__ import annotations

from collections.abc import Iterable

from edge_sync.infer import calls
from edge_sync.infer.values import root_env
from edge_sync.plugins.callees import origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.rules.operations.targets import follow
from edge_sync.rules.operations.triggers import Trigger, triggers_in
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project


def is_payment(project: Project, target: Code, runs: Iterable[Code]) -> bool:
    """`runs` is its own code, and that of the endpoints which it requests."""
    if not project.once(_names):
        return False
    return target in project.once(_run_by_controls) or any(_pays(project, one) for one in runs)


def _names(project: Project) -> dict[str, list[str]]:
    plugins = project.plugins.active(Plugin)
    return {package: names.split() for one in plugins for package, names in one.payments.items()}


def _pays(project: Project, code: Code) -> bool:
    made = (one for one in code.walk() if one.kind == "call_expression")
    return any(_is_a_providers(project, calls.callee_of(one)) for one in made)


def _is_a_providers(project: Project, code: Code) -> bool:
    for value in origins(code, root_env(project)):
        names = project.once(_names).get(value.root.package, ())
        if any(one.name in names for one in value.chain):
            return True
    return False


def _run_by_controls(project: Project) -> set[Code]:
    """What a provider's button runs, and what a handler runs beside a provider's call."""
    paths = {path for package in project.once(_names) for path in project.search.files(package)}
    triggers = [one for path in sorted(paths) for one in triggers_in(project, path)]
    found: set[Code] = set()
    for way in follow(project, triggers):
        if _is_on_a_button(project, way.trigger) or any(_pays(project, p) for p in way.pieces):
            found.update(target.code for target in way.targets)
    return found


def _is_on_a_button(project: Project, trigger: Trigger) -> bool:
    attributes = (code.parent for code in trigger.code if code.parent.kind == "jsx_attribute")
    return any(_is_a_providers(project, one.parent.children[0]) for one in attributes)
