"""A tool's calls of procedures: functions on a server, which a library checks and carries."""

from __future__ import annotations

from collections.abc import Iterator

from edge_sync.contract.model import Address, Contract, Field, Fields
from edge_sync.infer import calls
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.guards.demands import both, narrowed
from edge_sync.infer.types import awaited
from edge_sync.infer.types.values import Shape
from edge_sync.infer.validators.as_type import as_type
from edge_sync.infer.validators.rules import Validator
from edge_sync.infer.values import Function, Input, Value, ready, unknown
from edge_sync.plugins.declaring import Procedure
from edge_sync.plugins.plugin import declared_by
from edge_sync.plugins.sending import CallSite, option
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of, symbol
from edge_sync.tools.contracts.declared import declared_fields
from edge_sync.tools.contracts.exchange import Exchange
from edge_sync.tools.contracts.functions.bodies import body_of
from edge_sync.tools.contracts.functions.results import given_fields, without_casts
from edge_sync.tools.contracts.offered import field_at
from edge_sync.tools.contracts.reachable import is_reachable
from edge_sync.tools.contracts.result_reads import result_reads
from edge_sync.tools.contracts.routes.inputs import as_text
from edge_sync.tools.contracts.routes.validation import parser_given
from edge_sync.tools.contracts.sent import sent_fields
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.addresses import as_data

_INPUT = ("body",)


def procedure_exchanges(tool: Tool) -> Iterator[Exchange]:
    for use in tool.trace.uses:
        found = declared_by(use.value, use.env) if use.call else None
        if use.call and found and found.procedure and is_reachable(use.call, use.env):
            yield _exchange(tool, CallSite(use.call, use.env), found.procedure, found.definition)


def _exchange(tool: Tool, call: CallSite, procedure: Procedure, code: Code) -> Exchange:
    given = option(call.argument(0), procedure.input_at) if procedure.input_at else call.argument(0)
    given, takes = as_data(given) if procedure.takes_form else given, _takes(procedure)
    sent = sent_fields(tool, {_INPUT: given}, [call.code], [call.code])
    takes = takes.replace(known=narrowed(takes.known, sent.fields))
    gives = Fields() if procedure.result_at is None else given_fields(_result(procedure), code)
    flow = without_casts(follow_expression(call.code, call.env))
    reads = result_reads(flow, procedure.result_at or (), gives, procedure.own_members)
    name = symbol(code)
    return Exchange(
        "endpoint",
        call.code,
        Contract(Address(name, place=place_of(call.code)), sent.fields, reads.fields),
        Contract(
            Address(name, place=place_of(code)),
            _of_form(takes) if procedure.takes_form else takes,
            gives,
        ),
        code,
        sent.origins,
        reads.sites,
    )


def _result(procedure: Procedure) -> Value:
    if procedure.output:
        return as_type(ready(procedure.output), False)
    return awaited(calls.returned(procedure.resolver, [unknown]))


def _takes(procedure: Procedure) -> Fields:
    """The validators of a procedure and of those that it is built on add up."""
    found, is_whole = Fields({_INPUT: field_at(procedure.resolver.code)}), True
    for given in procedure.validators:
        validator = _stated_by(given, procedure)
        fields = declared_fields(validator, _INPUT) if validator else Fields()
        if isinstance(validator, Validator) and not validator.rules.is_required:
            fields |= Fields({_INPUT: fields.known[_INPUT].replace(required=False)})
        found |= _guarded(fields, validator, procedure)
        is_whole &= _INPUT in fields.complete
    return found if is_whole else Fields(found.known)


def _guarded(fields: Fields, validator: Value | None, procedure: Procedure) -> Fields:
    """With what the resolver demands of the members that the validator hands on as they came."""
    if validator is None:
        return fields
    root, demands = ("argument", "1", *procedure.given_at), {}
    is_parsed = isinstance(validator, Validator)
    given = declared_fields(as_type(ready(validator), False), _INPUT) if is_parsed else fields
    for at, field in body_of(procedure.resolver, [Input()]).fields.known.items():
        path = (*_INPUT, *at[len(root) :])
        taken, handed = fields.known.get(path, Field()), given.known.get(path, Field())
        if at[: len(root)] == root and taken.schema and handed.schema and path != _INPUT:
            demands[path] = field.replace(required=field.required and not handed.required)
    return Fields(both(fields.known, demands) or {}, fields.complete)


def _stated_by(given: Value, procedure: Procedure) -> Value | None:
    """A validator, or the type that a function in its place takes."""
    if parser := parser_given(given):
        return parser.validator
    if not isinstance(given, Function) or given.code is procedure.resolver.code:
        return None
    wanted = given.parameters[0].type() if given.parameters else None
    return wanted if isinstance(wanted, Shape) else None


def _of_form(fields: Fields) -> Fields:
    """A missing entry is taken for false, null or an empty list. `a.b` is a member of `a`."""
    known = {path: as_text(one) for path, one in fields.known.items() if len(path) < 3}
    for path in known:
        if fields.known[path].schema.get("type") not in ("string", "number", "integer"):
            known[path] = known[path].replace(required=None)
    is_flat = all(path[2:] in ((), ("*",)) for path in fields.known)
    return Fields(known, fields.complete if is_flat else frozenset())
