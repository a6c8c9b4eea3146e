"""A form as a tool. It has no handler of its own: the browser fills it in and submits it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.json_value import InputSchema
from edge_sync.infer.values import Const, Member, Struct, Value, ready, root_env, unknown
from edge_sync.syntax.markup import forms_in
from edge_sync.syntax.markup.element import Attribute, Element
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.find_objects import FoundObject
from edge_sync.tools.forms.controls import Controls
from edge_sync.tools.forms.schema import schema_of
from edge_sync.tools.linking.trace import Trace

if TYPE_CHECKING:
    from edge_sync.tools.linking.linker import Linker


class FormTool(Tool):
    is_form = True

    def __init__(self, form: Element, project: Project, linker: Callable[[], Linker]) -> None:
        self.form, self.project = form, project
        members = {}
        for key in ("name", "description"):
            if attribute := form.attributes.get(f"tool{key}"):
                members[key] = Member(key, attribute.code, ready(value_of(attribute, project)))
        struct = Struct(members, False, form.code)
        made = FoundObject(struct, form.code, form.code, root_env(project))
        super().__init__(made, Member("execute", None, unknown), linker)

    @cached_property
    def controls(self) -> Controls:
        return Controls(self.form)

    @cached_property
    def schema(self) -> InputSchema:
        return schema_of(self.controls)

    @property
    def submits_itself(self) -> bool:
        """Whether an agent's call may submit it with nobody's click."""
        return "toolautosubmit" in self.form.attributes

    @property
    def lacks_description(self) -> bool:
        """Unlike a descriptor's, an empty one is accepted."""
        return self.form.has("tooldescription") is False and not self.form.is_component

    @cached_property
    def described(self) -> Trace:
        return Trace(self.owns)

    @property
    def is_stub(self) -> bool:
        return False


def value_of(attribute: Attribute, project: Project) -> Value:
    if attribute.script and not attribute.is_literal:
        return evaluate(attribute.script, root_env(project))
    return Const(attribute.value, attribute.code)


def find_forms(
    project: Project, paths: Collection[str], linker: Callable[[], Linker]
) -> list[FormTool]:
    found = (form for path in paths for form in forms_in(project, path))
    return [FormTool(form, project, linker) for form in found if "toolname" in form.attributes]
