"""What the functions of a validator library do. A plug-in gives each its name in that library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from edge_sync.infer.calls import callee_of, returned
from edge_sync.infer.json_value import COMPUTED, as_json
from edge_sync.infer.validators.rules import (
    Builder,
    Modifier,
    Predicate,
    Rules,
    Validator,
    rules_of,
)
from edge_sync.infer.values import (
    Const,
    Foreign,
    Function,
    Input,
    Items,
    Lazy,
    Member,
    Struct,
    Value,
    options,
    present,
    ready,
    text_of,
)
from edge_sync.syntax.code import Code

_LOWER = ("minimum", "exclusiveMinimum", "minLength", "minItems")
_UPPER = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
_TO_NUMBER = ("Number", "parseInt", "parseFloat")
_BOUNDS = {
    "number": {"min": "minimum", "max": "maximum", "gt": "exclusiveMinimum",
               "lt": "exclusiveMaximum", "multiple": "multipleOf"},
    "string": {"min": "minLength", "max": "maxLength"},
    "array": {"min": "minItems", "max": "maxItems"},
}  # fmt: skip


def place(step: Foreign) -> Code | None:
    """The function's name. A chain of calls starts long before it."""
    callee = callee_of(step.code) if step.code else None
    return callee.children[-1] if callee and callee.kind == "member_expression" else callee


def plain(kind: str, **keywords: object) -> Builder:
    def build(call: Foreign) -> Rules:
        coerced = call.owner is not None and call.owner.name == "coerce"
        rules = Rules(kind, call.code, coerced=coerced, places={"type": place(call)})
        for name, value in keywords.items():
            rules = rules.stating(name, value, place(call))
        return rules

    return build


def holding(kind: str, count: int, call: Foreign) -> Rules:
    """One that is made of the validators among its first `count` arguments."""
    parts = list(call.arguments or ())[:count]
    return plain(kind if parts else "")(call).replace(parts=parts)


def listing(kind: str, index: int, call: Foreign) -> Rules:
    """One that is made of the validators in an array."""
    listed = call.argument(index)
    if not isinstance(listed, Items) or listed.rest or not listed.known:
        return Rules(code=call.code)
    return _made_of(kind, listed.known, call)


def one_of(call: Foreign) -> Rules:
    """Of one value, an array of them, or an enum."""
    given = call.argument(0)
    loads = _listed(given)
    values = [load() for load in loads]
    if not all(isinstance(one, Const) and as_json(one) is not COMPUTED for one in values):
        return Rules(code=call.code)
    rules = plain("enum")(call).replace(values=loads)
    if isinstance(given, Const):
        return rules.stating("const", given.value, given.code)
    code = given.code if isinstance(given, Items) else place(call)
    return rules.stating("enum", list(map(as_json, values)), code)


def _listed(given: Value) -> Sequence[Lazy]:
    if isinstance(given, Items) and not given.rest:
        return given.known
    if isinstance(given, Struct) and given.closed:
        return [one.load for one in given.members.values()]
    return [ready(given)]


def _made_of(kind: str, parts: Sequence[Lazy], call: Foreign) -> Rules:
    rules = plain(kind)(call).replace(parts=parts)
    if kind != "union":
        return rules
    each = [rules_of(load()) for load in parts]
    return rules.replace(
        optional=any(one.optional or one.kind == "undefined" for one in each),
        filled=any(one.filled for one in each),
    )


def with_members(others: bool | None, call: Foreign) -> Rules:
    return other_members(others, extend(plain("object")(call), call), call)


def extend(rules: Rules, step: Foreign) -> Rules:
    given = step.argument(0)
    if isinstance(given, Validator):
        members, complete = given.rules.members, given.rules.complete and bool(given.rules.kind)
    elif isinstance(given, Struct):
        members, complete = given.members, given.closed
    else:
        members, complete = {}, False
    rules = _with_other(rules, {**rules.members, **members}, step)
    return rules.replace(complete=rules.complete and complete)


def _with_other(rules: Rules, members: Mapping[str, Member], step: Foreign) -> Rules:
    """Libraries, and versions of one, differ on whether the predicates stay."""
    return rules.replace(code=step.code, members=members, predicates=())


def names_in(mask: Value) -> set[str | None] | None:
    """Of `{ id: true }` or `["id"]`. None where some are computed."""
    if isinstance(mask, Struct) and mask.closed:
        return set(mask.members)
    if isinstance(mask, Items) and not mask.rest:
        names = {text_of(load()) for load in mask.known}
        return None if None in names else names
    return None


def select(keep: bool, rules: Rules, step: Foreign) -> Rules:
    names = names_in(step.argument(0))
    if names is None:
        return rules.replace(code=step.code, members={}, complete=False)
    members = {name: one for name, one in rules.members.items() if (name in names) == keep}
    return _with_other(rules, members, step)


def mark_members(optional: bool, rules: Rules, step: Foreign) -> Rules:
    """`partial` and `required`, which may name the members that they are for."""
    names = names_in(step.argument(0)) if step.arguments else set(rules.members)
    if names is None:
        return rules.replace(code=step.code, members={}, complete=False)
    members = dict(rules.members)
    for name in members.keys() & names:
        load = partial(_marked, members[name].load, optional, place(step))
        members[name] = members[name].replace(load=load)
    return _with_other(rules, members, step)


def _marked(load: Lazy, optional: bool, code: Code | None) -> Value:
    inner = load()
    if not isinstance(inner, Validator):
        return inner
    places = {**inner.rules.places, "required": code}
    marked = partial(inner.rules.replace, optional=optional, places=places)
    return Validator(inner, inner.library, marked)


def other_members(allowed: bool | None, rules: Rules, step: Foreign) -> Rules:
    """What becomes of the members that it does not name: kept, refused, or for None dropped."""
    keywords = {name: one for name, one in rules.keywords.items() if name != "additionalProperties"}
    rules = rules.replace(keywords=keywords, parts=())
    if allowed is None:
        return rules
    if allowed:
        return rules.replace(parts=[partial(Validator.of, Rules("unknown", place(step)))])
    return rules.stating("additionalProperties", False, place(step))


def optional(rules: Rules, step: Foreign) -> Rules:
    return rules.replace(optional=True, places={**rules.places, "required": place(step)})


def nullable(rules: Rules, step: Foreign) -> Rules:
    return rules.replace(nullable=True, places={**rules.places, "nullable": place(step)})


def nullish(rules: Rules, step: Foreign) -> Rules:
    return nullable(optional(rules, step), step)


def default(rules: Rules, step: Foreign) -> Rules:
    rules = optional(rules, step).replace(optional=False, filled=True)
    value = as_json(step.argument(0))
    return rules if value is COMPUTED else rules.stating("default", value, place(step))


def fallback(rules: Rules, step: Foreign) -> Rules:
    places = {**rules.places, "required": place(step)}
    return rules.replace(filled=True, refuses_nothing=True, places=places)


def transform(rules: Rules, step: Foreign) -> Rules:
    to_number = not rules.transformed and keeps_numbers(step.argument(0))
    return rules.replace(transformed=True, to_number=to_number)


def keeps_numbers(convert: Value) -> bool:
    """Whether a function gives the number that it is given or that a text spells, or nothing."""
    if isinstance(convert, Function):
        each = options(present(returned(convert, [ready(Input())])))
        return all(map(_is_what_was_given, each))
    return isinstance(convert, Foreign) and convert.name in _TO_NUMBER and not convert.arguments


def _is_what_was_given(value: Value) -> bool:
    if isinstance(value, Foreign) and value.name in _TO_NUMBER:
        value = value.argument(0)
    return isinstance(value, Input) and not value.path


def pipe(rules: Rules, step: Foreign) -> Rules:
    """The next validator's bounds hold too, if it is given the same number."""
    following = rules_of(step.argument(0))
    is_same = rules.to_number or not rules.transformed
    if is_same and following.kind == "number" and not following.refuses_nothing:
        bounds = {k: one for k, one in following.keywords.items() if k.endswith("imum")}
        rules = rules.replace(keywords={**bounds, **rules.keywords})
    return rules.replace(transformed=True, to_number=False)


def unchanged(rules: Rules, step: Foreign) -> Rules:
    """For a check that JSON Schema cannot state."""
    return rules


def respell(rules: Rules, step: Foreign) -> Rules:
    return rules.replace(respells=True)


def refine(complaint: str, rules: Rules, step: Foreign) -> Rules:
    if rules.transformed and not rules.to_number:
        return rules
    predicate = Predicate(partial(step.argument, 0), complaint)
    return rules.replace(predicates=(*rules.predicates, predicate))


def narrow(keep: bool, rules: Rules, step: Foreign) -> Rules:
    """An enum with only, or without, the listed values."""
    names = names_in(step.argument(0))
    if names is None or "enum" not in rules.keywords:
        return Rules(code=step.code)
    values = [load for load in rules.values if (text_of(load()) in names) == keep]
    listed = [as_json(load()) for load in values]
    return rules.replace(values=values).stating("enum", listed, place(step))


def keyword(name: str, value: object, rules: Rules, step: Foreign) -> Rules:
    """A check that follows a transform says nothing of what the validator takes."""
    return rules if rules.transformed else rules.stating(name, value, place(step))


def bound(sides: str, rules: Rules, step: Foreign, limit: object = None) -> Rules:
    """`sides` holds any of min, max, gt, lt and multiple. The limit defaults to the argument."""
    limit = as_json(step.argument(0)) if limit is None else limit
    if not isinstance(limit, int | float):
        return rules
    for side in sides.split():
        name = _BOUNDS.get("number" if rules.to_number else rules.kind, {}).get(side)
        if name and _is_tighter(name, limit, rules):
            rules = _without_looser(name, rules).stating(name, limit, place(step))
    return rules


def _is_tighter(name: str, limit: float, rules: Rules) -> bool:
    for names, sign in ((_LOWER, 1), (_UPPER, -1)):
        for other in rules.keywords.keys() & names if name in names else ():
            gain = sign * (limit - rules.keywords[other].value)
            if gain < 0 or (gain == 0 and not name.startswith("exclusive")):
                return False
    return rules.to_number or not rules.transformed


def _without_looser(name: str, rules: Rules) -> Rules:
    side = next((names for names in (_LOWER, _UPPER) if name in names), ())
    return rules.replace(keywords={n: one for n, one in rules.keywords.items() if n not in side})


def pattern(rules: Rules, step: Foreign) -> Rules:
    code = step.argument(0).code
    if code is None or code.kind != "regex":
        return rules
    source, _, flags = code.text[1:].rpartition("/")
    return rules if flags.strip("gu") else keyword("pattern", source, rules, step)


def annotate(name: str, rules: Rules, step: Foreign) -> Rules:
    """With a string, or with the member `name` of an object."""
    given = step.argument(0)
    if isinstance(given, Struct) and name in given.members:
        given = given.members[name].load()
    text = text_of(given)
    return rules.stating(name, text, place(step)) if text else rules


def around(kind: str, rules: Rules, step: Foreign) -> Rules:
    """An array of it, or its union or intersection with the argument."""
    others = [] if kind == "array" else list(step.arguments or ())[:1]
    return _made_of(kind, [partial(Validator.of, rules), *others], step)


def checks(other: Modifier, rules: Rules, step: Foreign) -> Rules:
    """Apply each argument, as in `pipe(schema, minLength(1))`. `other` is for an unknown one."""
    for load in step.arguments or ():
        check = load()
        if isinstance(check, Validator):
            rules = check.library.modifiers.get(check.name, other)(rules, check)
        else:
            rules = other(rules, step)
    return rules
