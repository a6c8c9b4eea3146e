"""Why an operation is not to be proposed, if it is not."""

from __future__ import annotations

from collections.abc import Collection

from edge_sync.history.withheld import Withheld
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.values import root_env
from edge_sync.rules.operations.forms import Form
from edge_sync.rules.operations.glance import glance_at
from edge_sync.rules.operations.left_out import credentials, roles
from edge_sync.rules.operations.left_out.coverage import Coverage
from edge_sync.rules.operations.model import Operation
from edge_sync.rules.operations.targets import Follower
from edge_sync.rules.operations.weights import CHANGES_THE_SERVER, READS
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CLASSES, Code
from edge_sync.syntax.project import Project


def of_operation(
    operation: Operation, ways: Collection[Follower], coverage: Coverage, withheld: Withheld
) -> str:
    if not ways or _dismisses_a_notice(operation) or _is_the_apps_agent(operation):
        return "helper"
    if _is_withheld(operation, withheld):
        return "withheld"
    if coverage.covers(operation):
        return "covered"
    if _is_auth(operation, ways):
        return "auth"
    return "admin" if _is_admin(operation) else ""


def of_form(project: Project, form: Form, coverage: Coverage, withheld: Withheld) -> str:
    if withheld.holds(form.place.file, form.place.symbol):
        return "withheld"
    if form.is_tool or (form.path and coverage.covers_request(form.path, form.method)):
        return "covered"
    if _signs_in(form):
        return "auth"
    is_admin = any(map(roles.is_admin_template, (form.action, form.place.file)))
    return "admin" if is_admin or roles.is_for_admins(project, form.trigger) else ""


def _is_the_apps_agent(operation: Operation) -> bool:
    """A chat that calls the page's tools, or that talks to a model from the page."""
    around = operation.code.enclosing(CLASSES) or operation.code
    asks_a_model = operation.request is not None and operation.symbol.endswith("/chat/completions")
    return asks_a_model or b".executeTool(" in around.raw


def _dismisses_a_notice(operation: Operation) -> bool:
    """It takes from the page what a timer takes too, or what its controls say they dismiss."""
    point, code = operation.point, operation.code
    if point is None or point.medium != "state":
        return False
    if all(one.event.startswith("dismiss") for one in operation.triggers):
        return True
    is_a_removal = point.effect == "deletes" and len(glance_at(operation.project, code).acts) == 1
    uses = code.module.names(definitions.symbol(code)) if is_a_removal else []
    return any(one.raw.startswith(b"setTimeout(") for use in uses for one in use.ancestors())


def _signs_in(form: Form) -> bool:
    is_unread = form.by_hand or b"{{" in form.markup  # a server writes its fields
    if is_unread and credentials.is_sign_in_address(f"/{form.place.file.replace('_', '-')}"):
        return True
    return credentials.asks_for_password(form.markup) or credentials.is_sign_in_address(form.action)


def _is_withheld(operation: Operation, withheld: Withheld) -> bool:
    """Itself, or an endpoint that it requests."""
    place = operation.place
    if withheld.holds(place.file, place.symbol) or withheld.holds_code(operation.code):
        return True
    return any(map(withheld.holds_code, operation.handlers()))


def _is_auth(operation: Operation, ways: Collection[Follower]) -> bool:
    if any(credentials.is_sign_in_address(request.text) for request in operation.requests):
        return True
    if credentials.names_credentials(operation.document):
        return True
    if operation.weight in READS:
        return credentials.gives_a_credential(operation.symbol)
    if all(_is_a_step_of_signing_in(operation, way) for way in ways):
        return True
    pieces = [operation.code, operation.target.code, *operation.handlers()]
    return credentials.handles_credentials(code for code in pieces if code is not code.module.root)


def _is_a_step_of_signing_in(operation: Operation, way: Follower) -> bool:
    is_slight = operation.weight < CHANGES_THE_SERVER
    if (is_slight or way.trigger.event.endswith("submit")) and credentials.is_in_a_password_form(
        way.project, way.trigger
    ):
        return True
    if is_slight and credentials.commands_a_sign_in_library(operation.code, way.project):
        return True
    return is_slight and credentials.handles_credentials(way.pieces)


def _is_admin(operation: Operation) -> bool:
    project = operation.project
    if any(roles.is_admin_request(project, one.text) for one in operation.requests):
        return True
    if any(roles.is_admin_route(project, *endpoint) for endpoint in operation.endpoints()):
        return True
    if not operation.request and roles.checks_role(_its_value(operation.code, project)):
        return True
    return all(roles.is_for_admins(project, one) for one in operation.triggers)


def _its_value(code: Code, project: Project) -> Code:
    value = code.field("value")  # as in `save: saveSettings`
    return (resolve(value, root_env(project)).code if value and value.is_name else None) or code
