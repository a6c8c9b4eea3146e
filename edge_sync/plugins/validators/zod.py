"""Zod 3, Zod 4 and Zod Mini."""

from __future__ import annotations

from functools import partial

from edge_sync.infer.validators import steps
from edge_sync.infer.validators.rules import Builder, Modifier, Rules, ValidatorLibrary, rules_of
from edge_sync.infer.values import Foreign
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.state import same

_FORMATS = {
    **{name: name for name in ("email", "uuid", "ipv4", "ipv6", "hostname", "duration", "date")},
    **dict.fromkeys(("guid", "uuidv4", "uuidv6", "uuidv7"), "uuid"),
    **dict.fromkeys(("url", "httpUrl"), "uri"),
    "datetime": "date-time",
}
_OTHER_STRINGS = """
    base64 base64url cidr cidrv4 cidrv6 cuid cuid2 e164 emoji hex ip jwt ksuid nanoid time ulid xid
""".split()
_OTHER_CHECKS = """
    brand endsWith finite includes lowercase readonly register startsWith trim uppercase
""".split()
_BOUNDS = {
    **dict.fromkeys(("min", "gte", "minimum", "minLength"), "min"),
    **dict.fromkeys(("max", "lte", "maximum", "maxLength"), "max"),
    **dict.fromkeys(("multipleOf", "step"), "multiple"),
    "gt": "gt",
    "lt": "lt",
    "length": "min max",
}
_SIGNS = {"positive": "gt", "negative": "lt", "nonnegative": "min", "nonpositive": "max"}


def _date(call: Foreign) -> Rules:
    if call.owner and call.owner.name == "iso":
        return steps.plain("string", format="date")(call)
    return steps.plain("Date")(call)


def _tuple(call: Foreign) -> Rules:
    has_rest = len(call.arguments or ()) > 1
    return Rules(code=call.code) if has_rest else steps.listing("tuple", 0, call)


def _preprocess(call: Foreign) -> Rules:
    inner = rules_of(call.argument(1))
    is_read = inner.kind == "number" and steps.keeps_numbers(call.argument(0))
    return inner.replace(coerced=True) if is_read else Rules(code=call.code)


def _catchall(rules: Rules, step: Foreign) -> Rules:
    return steps.other_members(None, rules, step).replace(parts=(step.arguments or ())[:1])


def _meta(rules: Rules, step: Foreign) -> Rules:
    return steps.annotate("title", steps.annotate("description", rules, step), step)


_BUILDERS: dict[str, Builder] = {
    **{name: steps.plain(name) for name in ("string", "number", "boolean", "null", "bigint")},
    **{name: steps.plain(name) for name in ("undefined", "never")},
    **{name: steps.plain("string", format=format) for name, format in _FORMATS.items()},
    **dict.fromkeys(_OTHER_STRINGS, steps.plain("string")),
    **dict.fromkeys(("any", "unknown"), steps.plain("unknown")),
    **dict.fromkeys(("literal", "enum", "nativeEnum"), steps.one_of),
    "int": steps.plain("number", type="integer"),
    "int32": steps.plain("number", type="integer", minimum=-(2**31), maximum=2**31 - 1),
    "uint32": steps.plain("number", type="integer", minimum=0, maximum=2**32 - 1),
    "stringbool": lambda call: steps.transform(steps.plain("string")(call), call),
    "date": _date,
    "preprocess": _preprocess,
    "object": partial(steps.with_members, None),
    "strictObject": partial(steps.with_members, False),
    "looseObject": partial(steps.with_members, True),
    "array": partial(steps.holding, "array", 1),
    "set": partial(steps.holding, "Set", 1),
    "record": partial(steps.holding, "record", 2),
    "intersection": partial(steps.holding, "intersection", 2),
    "tuple": _tuple,
    "union": partial(steps.listing, "union", 0),
    "discriminatedUnion": partial(steps.listing, "union", 1),
}
_MODIFIERS: dict[str, Modifier] = {
    **dict.fromkeys(_OTHER_CHECKS + _OTHER_STRINGS, steps.unchanged),
    **{name: partial(steps.keyword, "format", format) for name, format in _FORMATS.items()},
    **{name: partial(steps.bound, sides) for name, sides in _BOUNDS.items()},
    **{name: partial(steps.bound, side, limit=0) for name, side in _SIGNS.items()},
    **dict.fromkeys(("int", "safe"), partial(steps.keyword, "type", "integer")),
    **dict.fromkeys(("optional", "exactOptional"), steps.optional),
    **dict.fromkeys(("default", "_default", "prefault"), steps.default),
    **dict.fromkeys(("normalize", "overwrite", "toLowerCase", "toUpperCase"), steps.respell),
    "refine": partial(steps.refine, ""),
    "superRefine": partial(steps.refine, "addIssue"),
    "extract": partial(steps.narrow, True),
    "exclude": partial(steps.narrow, False),
    "transform": steps.transform,
    "pipe": steps.pipe,
    **dict.fromkeys(("extend", "safeExtend", "merge"), steps.extend),
    **dict.fromkeys(("passthrough", "loose"), partial(steps.other_members, True)),
    "strict": partial(steps.other_members, False),
    "strip": partial(steps.other_members, None),
    "catchall": _catchall,
    "pick": partial(steps.select, True),
    "omit": partial(steps.select, False),
    "partial": partial(steps.mark_members, True),
    "required": partial(steps.mark_members, False),
    "nullable": steps.nullable,
    "nullish": steps.nullish,
    "catch": steps.fallback,
    "nonempty": partial(steps.bound, "min", limit=1),
    "regex": steps.pattern,
    "describe": partial(steps.annotate, "description"),
    "meta": _meta,
    "check": partial(steps.checks, steps.unchanged),
    "array": partial(steps.around, "array"),
    "or": partial(steps.around, "union"),
    "and": partial(steps.around, "intersection"),
}
_ZOD = ValidatorLibrary(
    _BUILDERS,
    _MODIFIERS,
    parsers={"parse": "", "parseAsync": "", "safeParse": "data", "safeParseAsync": "data"},
    input_types=("input",),
    output_types=("infer", "output", "TypeOf"),
    shape="shape",
    converters=("toJSONSchema",),
    worded={
        **dict.fromkeys((*_FORMATS, *_SIGNS, "string", "number", "boolean", "int", "nonempty"), 0),
        **dict.fromkeys((*_BOUNDS, "regex", "refine", "enum"), 1),
        "describe": None,
    },
)
_PACKAGES = ("zod", "@hono/zod-openapi", "astro", "astro:schema", "astro:content")

PLUGIN = Plugin(
    validators=dict.fromkeys(_PACKAGES, _ZOD),
    calls={
        ("zod-to-json-schema", "zodToJsonSchema"): same,
        ("zod-to-json-schema", "default"): same,
        ("ai", "zodSchema"): same,
        ("ai", "jsonSchema"): same,
    },
    auto_imports={"z": ("zod", "z")},
)
