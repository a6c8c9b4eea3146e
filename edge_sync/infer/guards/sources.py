"""What an expression stands for: through variables, patterns, fallbacks and the app's functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from edge_sync.contract.model import Path
from edge_sync.frozen import Frozen
from edge_sync.infer import calls
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate
from edge_sync.infer.guards import complaints, conditions
from edge_sync.infer.guards.demands import Demands, both
from edge_sync.infer.guards.scene import OBJECT, UNDEFINED, Frame, Subject
from edge_sync.infer.values import HOLE, Const, text_of
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import PARAMETERS, assignments, binding

if TYPE_CHECKING:
    from edge_sync.infer.guards.paths import Paths

Steps = tuple[str, ...]  # members, and for a conversion its name with `()`

_CONVERTERS = {
    **dict.fromkeys(
        "Number parseInt parseFloat Number.parseInt Number.parseFloat".split(), "Number()"
    ),
    "String": "String()",
    "Object.keys": "keys()",
}
_TEXT_METHODS = ("trim", "toString", "toLowerCase", "toUpperCase")
_OF_TEXT: dict[str, Callable[[str], object]] = {
    "trim()": str.strip,
    "String()": str,
    "length": len,
    "toLowerCase()": str.lower,
    "toUpperCase()": str.upper,
}
_MAX_STEPS = 12


class Source(Frozen):
    demands: Demands  # under which it is this
    code: Code | None  # None for `undefined`
    frame: Frame
    steps: Steps = ()  # that are still to be taken from `code`
    subject: Subject | None = None


def sources(paths: Paths, code: Code | None, frame: Frame, steps: Steps = ()) -> list[Source]:
    code = code.unwrapped() if code else None
    if code is None or code.kind == "undefined":
        return [Source({}, None, frame, steps, _known(UNDEFINED, steps))]
    if subject := paths.scene.subject(code, frame):
        return [Source({}, code, frame, steps, _stepped(subject, steps))]
    read = _READERS.get(code.kind) if len(steps) < _MAX_STEPS and paths.has_time() else None
    found = read(paths, code, frame, steps) if read else None
    return (
        [Source({}, code, frame, steps, _literal(code, frame, steps))] if found is None else found
    )


def _under(demands: Demands, found: list[Source]) -> list[Source]:
    return [] if demands is None else [s.replace(demands=both(demands, s.demands)) for s in found]


def _stepped(subject: Subject, steps: Steps) -> Subject | None:
    if not subject.path:
        return _known(subject.value, steps)
    path = subject.path
    while steps and not steps[0].endswith("()") and (steps[0] != "length" or len(path) == 1):
        path, steps = (*path, steps[0]), steps[1:]
    return Subject(path, subject.value if path == subject.path else UNDEFINED, steps)


def _known(value: object, steps: Steps) -> Subject | None:
    for step in steps:
        if isinstance(value, str) and step in _OF_TEXT:
            value = _OF_TEXT[step](value)
        elif step == "Number()" and isinstance(value, str) and value.isdecimal():
            value = float(value)
        elif step != "Number()" or type(value) not in (int, float):
            return None
    return Subject((), value)


def _literal(code: Code, frame: Frame, steps: Steps) -> Subject | None:
    if code.kind in ("object", "array", "new_expression"):
        return _known(OBJECT, steps)
    is_literal = code.kind in ("string", "template_string", "number", "true", "false", "null")
    value = evaluate(code, frame.env) if is_literal or code.kind == "unary_expression" else None
    if not isinstance(value, Const):
        return None
    if HOLE in str(value.value):  # all that we know is that it is not empty
        return _known(OBJECT, steps) if str(value.value).strip(HOLE) else None
    return _known(value.value, steps)


def _name(paths: Paths, code: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    name = binding(code)
    if name is None:
        return None
    writes = assignments(name)
    if not writes:
        return _collected(paths, name, code, frame, steps) or _bound(paths, name, frame, steps)
    # `limit = Number(limit)`, where every way through the function passes it.
    is_plain = len(writes) == 1 and writes[0].kind == "assignment_expression"
    if not is_plain or writes[0].parent.parent is not frame.function.field("body"):
        return None
    if code.start < writes[0].end:
        return _bound(paths, name, frame, steps)
    return sources(paths, writes[0].children[-1], frame, steps)


def _collected(paths: Paths, name: Code, use: Code, frame: Frame, steps: Steps) -> list[Source]:
    """The size of a list or a table of complaints, which is 0 if no way has added one."""
    if steps[-1:] != ("length",) or not complaints.are_collected_in(name, use):
        return []
    empty = Source({}, use, frame, (), Subject((), 0))
    filled = empty.replace(subject=Subject((), 1))
    return [*_under(complaints.none_made(paths, name, frame), [empty]), filled]


def _converted(paths: Paths, code: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    return sources(paths, code.children[0], frame, ("Number()", *steps)) if code.has("+") else None


def _bound(paths: Paths, pattern: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    """What a name or a pattern is matched against."""
    owner = pattern.parent
    if owner.kind == "variable_declarator":
        return _initial(paths, owner.field("value"), frame, steps)
    if owner.kind == "for_in_statement" and owner.has("of"):
        return sources(paths, owner.field("right"), frame, ("*", *steps))
    if owner.kind in PARAMETERS or owner.kind == "arrow_function":
        return _argument(paths, pattern if owner.kind == "arrow_function" else owner, frame, steps)
    if owner.kind.endswith("assignment_pattern"):
        return _or_default(paths, _bound(paths, owner, frame, steps), owner, frame, steps)
    return _destructured(paths, pattern, frame, steps)


def _destructured(paths: Paths, pattern: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    owner = pattern.parent
    if owner.kind == "pair_pattern":
        return _bound(paths, owner.parent, frame, (owner.children[0].key, *steps))
    if owner.kind == "object_pattern":
        key = pattern.children[0] if pattern.children else pattern
        return _bound(paths, owner, frame, (key.key, *steps))
    return None


def item_path(paths: Paths, loop: Code, frame: Frame) -> Path:
    """Of the items that `for … of` goes through, if they are those of one part of the data."""
    found = {one.subject for one in sources(paths, loop.field("right"), frame, ("*",))}
    subject = found.pop() if len(found) == 1 else None
    return subject.path if subject and not subject.steps else ()


def _initial(paths: Paths, value: Code | None, frame: Frame, steps: Steps) -> list[Source] | None:
    """An object in a variable may be changed before it is tested."""
    if value is None or (steps and value.unwrapped().kind in ("object", "array")):
        return None
    return sources(paths, value, frame, steps)


def _argument(paths: Paths, parameter: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    given = _given_for(parameter, frame)
    if given is None or frame.caller is None:
        return None
    if not given:
        return sources(paths, parameter.field("value"), frame, steps)
    found = sources(paths, given[0], frame.caller, steps)
    return _or_default(paths, found, parameter, frame, steps)


def _given_for(parameter: Code, frame: Frame) -> list[Code] | None:
    """Its argument, or nothing if that is left out. None if we cannot tell."""
    listed = calls.parameter_list(frame.function)
    if not frame.caller or parameter not in listed or calls.has_spread(frame.calls[-1]):
        return None
    return calls.arguments_of(frame.calls[-1])[listed.index(parameter) :][:1]


def as_given(code: Code, frame: Frame) -> tuple[Code, Frame]:
    """For a parameter, its argument: the parameter's type often says less."""
    name = binding(code) if code.kind in NAMES else None
    given = _given_for(name.parent, frame) if name and not assignments(name) else None
    return as_given(given[0], frame.caller) if given and frame.caller else (code, frame)


def _or_default(
    paths: Paths, found: list[Source] | None, pattern: Code, frame: Frame, steps: Steps
) -> list[Source] | None:
    default = pattern.field("right") or pattern.field("value")
    if found is None or default is None:
        return found
    fallbacks = sources(paths, default, frame, steps)
    return found + _under(conditions.left_out(found, steps), fallbacks)


def _access(paths: Paths, code: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    key = code.children[-1]
    name = key.text if code.kind == "member_expression" else text_of(evaluate(key, frame.env))
    return None if name is None else sources(paths, code.children[0], frame, (name, *steps))


def _object(paths: Paths, code: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    entries = {(entry.field("key") or entry).key: entry for entry in code.children}
    is_plain = all(c.kind in ("pair", "shorthand_property_identifier") for c in code.children)
    if not steps or not is_plain or any(key.startswith("[") for key in entries):
        return None
    entry = entries.get(steps[0])
    return sources(paths, entry and (entry.field("value") or entry), frame, steps[1:])


def _ternary(paths: Paths, code: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    found = []
    for truth, branch in zip((True, False), code.children[1:], strict=False):
        demands = conditions.shown(paths, code.children[0], truth, frame)
        found += _under(demands, sources(paths, branch, frame, steps))
    return found


def _fallback(paths: Paths, code: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    first, second = code.children[0], code.children[-1]
    if code.has("??"):
        is_kept, is_not = (conditions.nullish(paths, first, t, frame) for t in (False, True))
    elif code.has("||"):
        is_kept, is_not = (conditions.shown(paths, first, t, frame) for t in (True, False))
    else:
        return None
    kept = [
        one for one in sources(paths, first, frame, steps) if one.code and one.code.kind != "null"
    ]
    return _under(is_kept, kept) + _under(is_not, sources(paths, second, frame, steps))


def _call(paths: Paths, code: Code, frame: Frame, steps: Steps) -> list[Source] | None:
    callee, given = calls.callee_of(code), calls.arguments_of(code)
    if callee.text in _CONVERTERS and given:
        return sources(paths, given[0], frame, (_CONVERTERS[callee.text], *steps))
    if callee.kind == "member_expression" and callee.children[-1].text in _TEXT_METHODS:
        return sources(paths, callee.children[0], frame, (f"{callee.children[-1].text}()", *steps))
    outcomes = paths.into(code, frame)
    if outcomes is None:
        return None
    found = []
    for one in outcomes:
        if one.kind == "return":
            found += _under(one.demands, sources(paths, one.code, one.frame or frame, steps))
    return found


_READERS: dict[str, Callable[[Paths, Code, Frame, Steps], list[Source] | None]] = {
    **dict.fromkeys(NAMES, _name),
    **dict.fromkeys(ACCESSES, _access),
    "object": _object,
    "unary_expression": _converted,
    "ternary_expression": _ternary,
    "binary_expression": _fallback,
    "call_expression": _call,
}
