"""A type, a validator or what an expression gives, as fields that know where they are stated."""

from __future__ import annotations

from typing import Any

from edge_sync.contract.keywords import kinds_of
from edge_sync.contract.merge import any_of, with_variants
from edge_sync.contract.model import Field, Fields, Path
from edge_sync.infer.flow import is_changed
from edge_sync.infer.guards.demands import tightened
from edge_sync.infer.guards.predicates import demanded_by
from edge_sync.infer.schema import is_absent, outline
from edge_sync.infer.types.values import as_array, fits_other_sorts
from edge_sync.infer.validators.as_schema import without_null
from edge_sync.infer.validators.rules import Rules, Validator, rules_of
from edge_sync.infer.values import Const, Items, Member, Primitive, Struct, Value, either, options
from edge_sync.report.results import Place
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import place_of

_MAX_DEPTH = 5
_MAX_PARTS = 600
_LENGTHS = {"string": "Length", "array": "Items"}
_ONLY_WORDS = ("description", "title")


def declared_fields(value: Value, root: Path = (), code: Code | None = None) -> Fields:
    """`value` is at `root`, and `code` declares it. Of a validator, this is what it takes.

    Whether the root itself is required is left to the caller.
    """
    fields = _Reader(len(root) + _MAX_DEPTH).read(value, root, code or value.code)
    return _marked(fields, root, None)


def _place(code: Code | None) -> Place | None:
    return place_of(code) if code else None


def _marked(fields: Fields, path: Path, required: bool | None) -> Fields:
    return fields | Fields({path: fields.known[path].replace(required=required)})


def _alone(path: Path, schema: dict[str, Any], code: Code | None) -> Fields:
    return Fields({path: Field(schema, None, _place(code), complete=bool(schema))})


class _Reader:
    def __init__(self, longest: int) -> None:
        self.longest, self.parts = longest, _MAX_PARTS
        self._altered: set[Path] = set()  # where a predicate sees something else than was sent

    def read(self, value: Value, path: Path, code: Code | None) -> Fields:
        self.parts -= 1
        if isinstance(value, Validator):
            return self._validator(value.rules, path, code)
        each = [self._type(one, path, code) for one in options(value) if not is_absent(one)]
        return any_of(each) if each else _alone(path, {}, code)

    def _descends(self, path: Path) -> bool:
        return self.parts > 0 and len(path) < self.longest

    def _type(self, value: Value, path: Path, code: Code | None) -> Fields:
        if isinstance(value, Struct):
            return self._object(value, path, code)
        if not isinstance(value, Items):
            return _alone(path, outline(value, 0), code)
        fields, array = _alone(path, {"type": "array"}, code), as_array(value)
        loads = [*array.known, *filter(None, [array.rest])]
        if loads and self._descends(path):
            fields |= self.read(either(load() for load in loads), (*path, "*"), code)
        return fields

    def _object(self, value: Struct, path: Path, code: Code | None) -> Fields:
        if fits_other_sorts(value):
            return _alone(path, {}, code)
        fields = _alone(path, {"type": "object"}, code)
        if not self._descends(path):
            return fields
        for name, member in value.members.items():
            inner, loaded = (*path, name), member.load()
            found = self.read(loaded, inner, member.code or code)
            fields |= _marked(found, inner, _is_there(member, loaded))
        return fields | Fields(complete=frozenset([path] if _is_whole(value) else []))

    def _validator(self, rules: Rules, path: Path, code: Code | None) -> Fields:
        self.parts -= 1
        if rules.refuses_nothing or rules.respells or (rules.transformed and not rules.to_number):
            self._altered.add(path)
        if rules.refuses_nothing:
            return Fields({path: Field({}, False, _place(code))})
        fields = self._accepted(rules, path, code)
        if rules.nullable:
            fields = any_of([fields, _alone(path, {"type": "null"}, code)])
        stated = {**rules.places, **{name: one.code for name, one in rules.keywords.items()}}
        places = {_spelled(name): place_of(at) for name, at in stated.items() if at}
        field = fields.known[path].replace(required=_is_required(rules), places=places)
        fields |= Fields({path: field})
        return self._refined(fields, rules, path) if rules.predicates else fields

    def _refined(self, fields: Fields, rules: Rules, path: Path) -> Fields:
        """A predicate may also refuse by what we cannot read, so no bound is known to be absent."""
        known = {at: field.replace(complete=False) for at, field in fields.known.items()}
        altered = self._altered if rules.respells else self._altered - {path}
        for predicate in rules.predicates:
            for at, field in demanded_by(predicate, path).items():
                if at in known and not any(at[: len(one)] == one for one in altered):
                    known[at] = tightened(known[at], _limits_of(field, known[at]))
        return fields.replace(known=known)

    def _accepted(self, rules: Rules, path: Path, code: Code | None) -> Fields:
        if rules.kind == "union" and self._descends(path):
            each = [self.read(load(), path, code) for load in rules.parts]
            return with_variants(any_of(each), path, each)
        fields = _alone(path, _keywords(rules), code)
        if not self._descends(path):
            return fields
        if rules.kind == "array":
            item = (*path, "*")
            return fields | _marked(self.read(rules.parts[0](), item, code), item, None)
        return fields | self._members(rules, path, code) if rules.kind == "object" else fields

    def _members(self, rules: Rules, path: Path, code: Code | None) -> Fields:
        fields = Fields(complete=frozenset([path] if rules.complete and not rules.parts else []))
        for name, member in rules.members.items():
            fields |= self._validator(rules_of(member.load()), (*path, name), member.code or code)
        return fields


def _limits_of(demanded: Field, taken: Field) -> Field:
    kinds = kinds_of(taken.schema)
    units = ["imum", *(unit for kind, unit in _LENGTHS.items() if kind in kinds)]
    if kinds == kinds_of(demanded.schema) == {"string"}:  # anything else may have been converted
        units.append("enum")
    schema = {k: v for k, v in demanded.schema.items() if k.endswith(tuple(units))}
    return demanded.replace(schema=schema, required=None)


def _is_whole(value: Struct) -> bool:
    holder = value.code.wrapped().parent if value.code else None
    holder = holder.wrapped().parent if holder and holder.kind == "array" else holder
    if value.closed and value.env and holder and holder.kind == "variable_declarator":
        return not value.env.project.once_for(is_changed, holder.children[0], value.env)
    return value.closed


def _spelled(keyword: str) -> str:
    return "enum" if keyword == "const" else keyword


def _keywords(rules: Rules) -> dict[str, Any]:
    """Less those that hold other fields."""
    if rules.kind in ("Date", "bigint", "Set", "union", "intersection"):
        return {}
    kind = {"record": "object", "tuple": "array"}.get(rules.kind, rules.kind)
    bare = without_null(rules.replace(members={}, parts=()))
    schema = {k: v for k, v in bare.items() if k not in ("properties", *_ONLY_WORDS)}
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    if kind in ("object", "array"):
        schema["type"] = kind
    if rules.coerced:
        schema.pop("type", None)
    return schema


def _is_required(rules: Rules) -> bool | None:
    if not rules.is_required:
        return False
    # A missing value converts to a string or a boolean, and versions differ on `unknown`.
    may_pass = rules.coerced and rules.kind in ("string", "boolean")
    return None if may_pass or rules.kind in ("", "unknown", "undefined", "intersection") else True


def _is_there(member: Member, value: Value) -> bool | None:
    each = options(value)
    if member.optional or any(map(is_absent, each)):
        return False
    is_typed = member.code is not None and member.code.field("type") is not None
    return True if is_typed or all(map(_is_data, each)) else None


def _is_data(value: Value) -> bool:
    if isinstance(value, Primitive):
        return value.name in ("string", "number", "boolean")
    return isinstance(value, Const | Items | Struct)
