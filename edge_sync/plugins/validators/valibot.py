"""Valibot 1."""

from __future__ import annotations

from functools import partial

from edge_sync.infer.validators import steps
from edge_sync.infer.validators.rules import Builder, Modifier, Rules, ValidatorLibrary
from edge_sync.infer.values import Foreign
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.state import same

_FORMATS = {
    **{name: name for name in ("email", "uuid", "ipv4", "ipv6")},
    "rfcEmail": "email",
    "url": "uri",
    "isoDate": "date",
    "isoTimestamp": "date-time",
}
_BOUNDS = {
    **dict.fromkeys(("minValue", "minLength"), "min"),
    **dict.fromkeys(("maxValue", "maxLength"), "max"),
    "gtValue": "gt",
    "ltValue": "lt",
    "length": "min max",
    "multipleOf": "multiple",
}
_OTHER_CHECKS = """
    base64 brand checkItems cuid2 decimal digits emoji endsWith everyItem examples excludes finite
    flavor forward hexadecimal hexColor includes ip isoDateTime isoTime isoTimeSecond maxBytes
    maxWords minBytes minWords nanoid notValue notValues partialCheck rawCheck readonly slug
    someItem startsWith trim trimEnd trimStart ulid
""".split()


def _with_rest(call: Foreign) -> Rules:
    return steps.with_members(None, call).replace(parts=(call.arguments or ())[1:2])


def _optional(rules: Rules, step: Foreign) -> Rules:
    """Its second argument is the default."""
    return steps.default(rules, step) if step.arguments else steps.optional(rules, step)


def _bound(sides: str, rules: Rules, step: Foreign) -> Rules:
    # `minValue` of a string compares it in the alphabet.
    is_order = step.name.endswith("Value") and rules.kind != "number" and not rules.to_number
    is_of_no_length = rules.to_number and step.name.lower().endswith("length")
    return rules if is_order or is_of_no_length else steps.bound(sides, rules, step)


_BUILDERS: dict[str, Builder] = {
    **{name: steps.plain(name) for name in ("string", "number", "boolean", "null", "bigint")},
    **{name: steps.plain(name) for name in ("undefined", "never")},
    **dict.fromkeys(("any", "unknown"), steps.plain("unknown")),
    **dict.fromkeys(("literal", "picklist", "enum", "enum_"), steps.one_of),
    "date": steps.plain("Date"),
    "object": partial(steps.with_members, None),
    "strictObject": partial(steps.with_members, False),
    "looseObject": partial(steps.with_members, True),
    "objectWithRest": _with_rest,
    "array": partial(steps.holding, "array", 1),
    "set": partial(steps.holding, "Set", 1),
    "record": partial(steps.holding, "record", 2),
    "strictTuple": partial(steps.listing, "tuple", 0),
    "tuple": partial(steps.listing, "tuple", 0),
    "union": partial(steps.listing, "union", 0),
    "variant": partial(steps.listing, "union", 1),
    "intersect": partial(steps.listing, "intersection", 0),
}
_MODIFIERS: dict[str, Modifier] = {
    **dict.fromkeys(_OTHER_CHECKS, steps.unchanged),
    **{name: partial(steps.keyword, "format", format) for name, format in _FORMATS.items()},
    **{name: partial(_bound, sides) for name, sides in _BOUNDS.items()},
    **{name: partial(steps.annotate, name) for name in ("description", "title")},
    **dict.fromkeys(("integer", "safeInteger"), partial(steps.keyword, "type", "integer")),
    **dict.fromkeys(("optional", "exactOptional"), _optional),
    **dict.fromkeys(("normalize", "toLowerCase", "toUpperCase"), steps.respell),
    "check": partial(steps.refine, ""),
    "nullable": steps.nullable,
    "nullish": lambda rules, step: steps.nullable(_optional(rules, step), step),
    "fallback": steps.fallback,
    "pick": partial(steps.select, True),
    "omit": partial(steps.select, False),
    "partial": partial(steps.mark_members, True),
    "required": partial(steps.mark_members, False),
    "nonEmpty": partial(steps.bound, "min", limit=1),
    "regex": steps.pattern,
    "metadata": partial(steps.annotate, "description"),
    "transform": steps.transform,
    "toNumber": lambda rules, step: rules.replace(
        transformed=True, to_number=not rules.transformed
    ),
    "number": lambda rules, step: rules if rules.to_number else steps.transform(rules, step),
    "pipe": partial(steps.checks, steps.transform),
}
_VALIBOT = ValidatorLibrary(
    _BUILDERS | {f"{name}Async": build for name, build in _BUILDERS.items()},
    _MODIFIERS | {f"{name}Async": modify for name, modify in _MODIFIERS.items()},
    parsers={"parse": "", "parseAsync": "", "safeParse": "output", "safeParseAsync": "output"},
    input_types=("InferInput",),
    output_types=("InferOutput",),
    shape="entries",
    worded={
        **dict.fromkeys((*_FORMATS, "string", "number", "boolean", "integer", "nonEmpty"), 0),
        **dict.fromkeys((*_BOUNDS, "regex", "check", "picklist"), 1),
    },
)

PLUGIN = Plugin(
    validators={"valibot": _VALIBOT},
    calls={("@valibot/to-json-schema", "toJsonSchema"): same},
    auto_imports={"v": ("valibot", "")},
)
