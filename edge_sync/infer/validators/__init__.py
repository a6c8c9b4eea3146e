"""Validators that the app builds with a library, read into one form.

A plug-in lists its library's functions in a `ValidatorLibrary`. `rules` is the form, `steps` holds
what the functions do, and `as_type` and `as_schema` write it as a type and as JSON Schema.
"""

from __future__ import annotations

from functools import partial

from edge_sync.infer.validators.as_type import as_type
from edge_sync.infer.validators.rules import Rules, Validator, ValidatorLibrary
from edge_sync.infer.values import Foreign, Input, Lazy, Member, Struct, Value, ready, unknown


def call_result(made: Foreign, library: ValidatorLibrary) -> Value:
    subject, step = applied(made)
    if subject and made.name in library.converters:
        return subject
    if subject and made.name in library.parsers:
        return _parsed(subject, step.argument(0), library.parsers[made.name])
    if made.name in library.builders and not isinstance(made.owner, Validator):
        return Validator(made, library, partial(library.builders[made.name], made))
    if subject:
        return Validator(made, library, lambda: modified(subject.rules, step, library))
    if made.name in library.parsers or made.name in library.converters:
        return made
    return Validator(made, library, partial(Rules, code=made.code))


def applied(made: Foreign) -> tuple[Validator | None, Foreign]:
    """The validator that a call is about, and the call with its other arguments."""
    if isinstance(made.owner, Validator):
        return made.owner, made
    first = made.argument(0)
    if not isinstance(first, Validator):
        return None, made
    others = (made.arguments or ())[1:]
    return first, Foreign(made.name, made.package, None, others, code=made.code)


def modified(rules: Rules, step: Foreign, library: ValidatorLibrary) -> Rules:
    if step.name in library.modifiers:
        return library.modifiers[step.name](rules, step)
    return rules.replace(kind="", code=step.code)


def _parsed(validator: Validator, data: Value, key: str) -> Value:
    load: Lazy = partial(as_type, ready(validator), False)
    if isinstance(data, Input):
        parsed = Input(data.path, True)
        parsed.parser = None if data.cast or data.without else (validator, data.path)
        load = ready(parsed)
    return Struct({key: Member("", None, load)}, False, rest=unknown) if key else load()


def inferred_type(written: Foreign, library: ValidatorLibrary) -> Value | None:
    if written.name not in library.input_types + library.output_types:
        return None
    return as_type(written.types[0], written.name in library.input_types)
