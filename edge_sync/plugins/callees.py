"""Looking a callee up in a plug-in's table, by what it evaluates to and not by its spelling.

A key is a package ("" for a global) and the way from its export to the callee:

    ("next", "useRouter.push")
    ("nuxt", "$fetch*")     the export, and all that is made from it
    ("axios", ANY)          all that comes from the package
    (ANY, "querySelector")  a method of any object, for what the platform's objects all have
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Generic, TypeVar

from edge_sync.frozen import Frozen
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.foreign import export_of
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import Env, Foreign, options, present
from edge_sync.syntax.code import Code

ANY = "*"

T = TypeVar("T")


class Match(Frozen, Generic[T]):
    entry: T
    steps: list[Foreign]  # from the export to the callee; none where only its name matched


def origins(callee: Code, env: Env) -> list[Foreign]:
    """What `callee` can be that is a library's or the platform's."""
    return [one for one in options(present(evaluate(callee, env))) if isinstance(one, Foreign)]


def written_names(callee: Code) -> list[str]:
    """The last two names of `a.b.c`."""
    callee = callee.unwrapped()
    if callee.kind != "member_expression":
        return [callee.text]
    owner = callee.children[0].unwrapped()
    before = owner.children[-1] if owner.kind == "member_expression" else owner
    return [before.text, callee.children[-1].text]


def look_up(table: Mapping[Export, T], callee: Code, env: Env, ending: str = "") -> Match[T] | None:
    """`ending` is "=" for the target of an assignment."""
    found = origins(callee, env)
    for value in found:
        package, path = export_of(value, env)
        for way in (path, path.partition(".")[0] + ANY, ANY):
            if (package, way + ending) in table:
                return Match(table[package, way + ending], value.chain[::-1])
    names = written_names(callee)
    of_platform = next((value.chain[::-1] for value in found if not value.package), [])
    for path in (".".join(names), names[-1]):
        if (ANY, path + ending) in table:
            return Match(table[ANY, path + ending], of_platform)
    return None
