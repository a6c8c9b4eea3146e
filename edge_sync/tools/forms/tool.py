"""A form as a tool. It has no handler of its own: the browser fills it in and submits it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from functools import cached_property

from edge_sync.infer.json_value import InputSchema
from edge_sync.infer.values import Member, Struct, ready, root_env, unknown
from edge_sync.report.results import Link
from edge_sync.syntax.code import Code
from edge_sync.syntax.markup import forms_in
from edge_sync.syntax.markup.element import Element
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.readers import exchanges_of
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.find_objects import FoundObject
from edge_sync.tools.forms.controls import Controls
from edge_sync.tools.forms.schema import description_of, schema_of
from edge_sync.tools.forms.submission import Submission, value_of
from edge_sync.tools.linking.linker import Linker, ToolLink
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Trace

_MAKES_CONTROLS = re.compile(
    rb"""["'`]\s{0,80}+<(?:input|select|textarea)|createElement\(["'](?:input|select|textarea)"""
    rb"""|\.cloneNode\(|["']formdata["']"""
)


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
        return lacks(self.form, "tooldescription", self.project)

    @property
    def page(self) -> Element | None:
        """What it is always shown with: the markup around it, up to a branch or a component."""
        if self.form.is_conditional:
            return None
        around = list(self.form.ancestors())
        return next((one for one in around if one.is_conditional or one.is_component), around[-1])

    @property
    def undescribed(self) -> dict[str, Code]:
        """The inputs for which the browser finds no description, each with its first control."""
        found = {}
        for (name,), field in self.schema.fields.items():
            is_bare = field.schema and "description" not in field.schema
            if is_bare and not description_of(self.controls.usable(name), self.controls):
                found[name] = field.code or self.code
        return found

    @property
    def may_have_controls_elsewhere(self) -> bool:
        """In another file, with `form="id"`, or put there by a script that names the form."""
        search, name = self.project.search, self.form.get("id")
        if any(path != self.file for path in search.files(f'form="{name}"')):
            return True
        naming = (self.file, *search.files(name))
        return any(_MAKES_CONTROLS.search(search.content.get(path, b"")) for path in naming)

    @cached_property
    def submission(self) -> Submission:
        return Submission(self.form, self.project)

    @cached_property
    def trace(self) -> Trace:
        trace = Trace(self.owns)
        trace.messages += filter(None, [self.submission.request])
        return trace

    @cached_property
    def links(self) -> list[ToolLink]:
        """To what it is submitted to, and not to other places that name the same address."""
        found = []
        for exchange in exchanges_of(self):
            if place := exchange.app.address.place:
                is_function = exchange.kind == "function"
                link = Link(
                    place.file, place.line, place.symbol, "resolved" if is_function else "string"
                )
                cause = Message("request", place.symbol, exchange.site, self.submission.method)
                found.append(ToolLink(link, exchange.code, cause, True))
        return found

    @cached_property
    def described(self) -> Trace:
        return Trace(self.owns)

    @property
    def is_stub(self) -> bool:
        return False


def lacks(form: Element, attribute: str, project: Project) -> bool:
    """Whether nothing gives it the attribute: no component, and no script that names it."""
    if form.has(attribute) is not False or form.is_component:
        return False
    return not any(project.search.files(f"{quote}{attribute}{quote},") for quote in "'\"`")


def find_forms(
    project: Project, paths: Collection[str], linker: Callable[[], Linker]
) -> list[FormTool]:
    found = (form for path in paths for form in forms_in(project, path))
    return [FormTool(form, project, linker) for form in found if "toolname" in form.attributes]
