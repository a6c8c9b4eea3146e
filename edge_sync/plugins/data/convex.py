"""Convex. `api.notes.add` stands for the export `add` of `convex/notes.ts`."""

from __future__ import annotations

import re
from functools import partial

from edge_sync.infer import values
from edge_sync.infer.call_path import Access
from edge_sync.infer.types.values import Shape
from edge_sync.infer.values import Env, Foreign, Function, Items, Member, Primitive, Struct, Value
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject
from edge_sync.plugins.declaring import Declared
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import option
from edge_sync.routing import reading
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.workspace.file_kinds import is_typescript

_WAY = re.compile(r"\(\s*+(api\.[\w.]++)")
_KINDS = ("query", "mutation", "action")
_PLAIN = {"id": "string", "string": "string", "number": "number", "boolean": "boolean"}


def _declared(value: Foreign, env: Env) -> Declared | None:
    written = "".join(one.code.text for one in value.chain if one.arguments and one.code)
    for way in _WAY.findall(written)[:1]:
        *folders, name = way.split(".")[1:]
        ending = f"/convex/{'/'.join(folders)}."
        homes = (one for one in env.project.modules_with(name) if ending in f"/{one.path}")
        found = (one for home in homes for one in definitions.definitions(home, name))
        return next((_named(code, way) for code in filter(_kind, found)), None)
    return None


def _named(code: Code, way: str) -> Declared:
    return Declared(code, _kind(code) == "query", document=way, deletes=".db.delete(" in code.text)


def _kind(definition: Code) -> str:
    made = definition.field("value")
    name = made.children[0].text if made and made.kind == "call_expression" else ""
    return name if name in _KINDS and "/convex/" in f"/{definition.file}" else ""


def _runs(subject: Subject) -> Call | None:
    code, kind = subject.definition, _kind(subject.definition)
    if not kind:
        return None
    before, _, own = f"/{code.file}".rpartition("/convex/")
    api = Access("api", (), f"{before}/convex/_generated/api.js"[1:], "api")
    way = api.replace(steps=(*own.rpartition(".")[0].split("/"), definitions.symbol(code)))
    inputs = _fields(option(reading.argument(code.children[-1], subject.env), "args"), subject)
    taken = [values.Parameter("args", None, values.ready(inputs))] if inputs.members else []
    # The cast suits the type of an id, which is more than a string.
    given = f"Object({ARGUMENTS})" if is_typescript(code.file) else ARGUMENTS
    return Call(
        f"convex.{kind}({way.callee}, {given if taken else '{}'})",
        Function(None, subject.env, taken, True),
        (api,),
        {"useConvex": "convex/react"},
        in_component=("const convex = useConvex()",),
        gives_data=True,
        declared=_named(code, way.callee),
    )


def _fields(listed: Value, subject: Subject) -> Shape:
    if not isinstance(listed, Struct) and not values.is_nothing(listed):
        raise subject.declined("has arguments that cannot be read; list them in `args`")
    members = {}
    for name, member in listed.members.items() if isinstance(listed, Struct) else ():
        is_optional = getattr(member.load(), "name", "") == "optional"
        members[name] = Member(name, None, partial(_type, member.load(), subject), is_optional)
    return Shape(members)


def _type(made: Value, subject: Subject) -> Value:
    if not isinstance(made, Foreign):
        return Primitive("unknown")
    if made.name in ("optional", "union"):
        return values.either(_type(load(), subject) for load in made.arguments or ())
    if made.name == "array":
        return Items([], partial(_type, made.argument(0), subject))
    if made.name == "object":
        return _fields(made.argument(0), subject)
    plain = Primitive(_PLAIN.get(made.name, "unknown"))
    return made.argument(0) if made.name == "literal" else plain


PLUGIN = Plugin(declares=_declared, runs=_runs)
