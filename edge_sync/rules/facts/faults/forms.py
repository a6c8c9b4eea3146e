"""Where a form disagrees with the code that it is submitted to."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.diff import diff
from edge_sync.contract.model import Contract, Fields, Path
from edge_sync.report.difference import Difference
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.faults.fault import Fault, address_fault
from edge_sync.syntax.code import Code
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.readers import exchanges_like, exchanges_of
from edge_sync.tools.forms.controls import kind_of
from edge_sync.tools.forms.tool import FormTool

_Keys = list[Difference]
# A control with one of these can be read with no regard to its name.
_REACHED_BY = {"id", "ref", "this", "onchange", "oninput", "v-model", "formcontrolname", "ngmodel"}


def form_faults(tool: FormTool, facts: Facts) -> Iterator[Fault]:
    for exchange in exchanges_of(tool):
        for one in exchange.differences:
            if one.part == "address":
                yield address_fault(tool, exchange, one)
            elif one.keyword != "field" and one.breaking and _is_input(one, exchange):
                yield Fault("schema-mismatch", tool, exchange, (one,), _control(one, exchange))
        yield from _name_faults(tool, exchange, facts)


def _name_faults(tool: FormTool, exchange: Exchange, facts: Facts) -> Iterator[Fault]:
    unread, unsent = _names_of_one_side(exchange)
    renamed = _parted(unread, unsent, tool, exchange, facts)
    missing = [one for one in unsent if one.breaking] or renamed
    if missing and exchange.tool.inputs.complete:
        yield _lacking(missing, unread, tool, exchange)
    elif wasted := [one for one in unread if renamed or _is_wasted(one, tool, exchange)]:
        yield _wasted(wasted, unsent, tool, exchange)


def _lacking(missing: _Keys, unread: _Keys, tool: FormTool, exchange: Exchange) -> Fault:
    verb = "requires" if missing[0].breaking else "reads"
    said = f"{exchange.app.address} {verb} {_names(missing)}, for which {tool.label} has no control"
    at = tool.member("name")
    if unread:
        said, at = f"{_ignored(unread, tool, exchange)}; {said}", _control(unread[0], exchange)
    return Fault("schema-mismatch", tool, exchange, (*unread, *missing), at, said=said)


def _wasted(unread: _Keys, unsent: _Keys, tool: FormTool, exchange: Exchange) -> Fault:
    rule = "schema-mismatch" if any(one.breaking for one in unread) else "unread-input"
    hint = f"the app also takes {_names(unsent)}" if unsent else ""
    at, said = _control(unread[0], exchange), _ignored(unread, tool, exchange)
    return Fault(rule, tool, exchange, tuple(unread), at, hint, said=said)


def _names_of_one_side(exchange: Exchange) -> tuple[_Keys, _Keys]:
    """The form's inputs that the app does not read, and the app's that no known control has."""
    sent = exchange.tool.inputs.known
    known = Contract(inputs=Fields(sent, frozenset(path for path in sent if len(path) == 1)))
    keys = [one for one in diff(known, exchange.app) if one.keyword == "field"]
    unread = [one for one in keys if one.new is None and _is_input(one, exchange)]
    return unread, [one for one in keys if one.old is None]


def _ignored(unread: _Keys, tool: FormTool, exchange: Exchange) -> str:
    app = exchange.app.address
    return f"{tool.label} has a control for {_names(unread)}, which {app} does not read"


def _parted(
    unread: _Keys, unsent: _Keys, tool: FormTool, exchange: Exchange, facts: Facts
) -> _Keys:
    """The names that the app reads since one side was renamed and the other was not."""
    for snapshot in facts.history.earlier(exchange.site, True) if unread and unsent else ():
        old = snapshot.tool(tool)
        for then in exchanges_like(exchange, old) if old else ():
            if renamed := _renamed_since(then, {one.path for one in unread}, unsent):
                return renamed
    return []


def _renamed_since(then: Exchange, unread: set[Path], unsent: _Keys) -> _Keys:
    sent, taken = then.tool.inputs.known.keys(), then.app.inputs.known.keys()
    if unread & sent & taken:  # in the app
        return [one for one in unsent if one.path not in taken]
    return [one for one in unsent if one.path in sent] if unread - sent else []


def _is_wasted(one: Difference, tool: FormTool, exchange: Exchange) -> bool:
    """A consent box or a repeated password does its job in the browser."""
    if one.breaking:
        return True
    control = tool.controls.by_name[one.path[-1]][0]
    if kind_of(control) == "password" or (
        kind_of(control) == "checkbox" and control.has("required")
    ):
        return False
    if tool.submission.listener:
        is_bound = any(not value.is_literal for value in control.attributes.values())
        is_named = exchange.code and any(exchange.code.module.names(one.path[-1], exchange.code))
        return not is_bound and not is_named and _REACHED_BY.isdisjoint(control.attributes)
    return True


def _is_input(one: Difference, exchange: Exchange) -> bool:
    """A hidden control, such as a token, may be for code that we do not see."""
    return one.path in exchange.origins and exchange.origins[one.path].input is not None


def _control(one: Difference, exchange: Exchange) -> Code:
    return exchange.origins[one.path].key or exchange.site


def _names(found: _Keys) -> str:
    return some([one.path[-1] for one in found])
