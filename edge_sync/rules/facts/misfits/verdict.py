"""Whether a value meets one need of a use."""

from __future__ import annotations

from collections.abc import Callable

from edge_sync.frozen import Frozen
from edge_sync.infer.values import Value, options, present
from edge_sync.rules.facts.misfits.precautions import last_name
from edge_sync.syntax.code import CALLS, Code
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.trace import Use


class Verdict(Frozen):
    state: str  # what the value is
    places: tuple[Code | None, ...] = ()  # the declarations that it follows from
    said: str = ""  # empty where it fits; it goes on from the tool's name
    given: str = ""  # where `state` is of a place for a value, what is put there

    def change_from(self, then: Verdict) -> tuple[str, str] | None:
        pairs = (then.state, self.state), (then.given, self.given)
        return next((pair for pair in pairs if pair[0] != pair[1]), None)


# None where the need does not apply to the use, or the value is not known.
Need = Callable[[Use, Tool], Verdict | None]


def written_at(value: Value) -> Code | None:
    return options(present(value))[0].code


def named(expression: Code) -> str:
    name = last_name(expression).text
    return f"the result of {name}" if expression.unwrapped().kind in CALLS else name
