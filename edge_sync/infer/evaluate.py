"""Expressions to values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import product

from edge_sync.infer import bindings, calls, classes, objects, types
from edge_sync.infer.types.values import spelling
from edge_sync.infer.values import (
    HOLE,
    UNKNOWN,
    Class,
    Const,
    Env,
    Items,
    Lazy,
    Member,
    Primitive,
    Unknown,
    Value,
    either,
    options,
    present,
    text_of,
)
from edge_sync.syntax.code import CLASSES, FUNCTIONS, Code, unescape
from edge_sync.syntax.scopes import binding

_MAX_DEPTH = 90
_MAX_SPELLINGS = 64
COMPARISONS = ("==", "===", "!=", "!==", "<", "<=", ">", ">=", "instanceof")
_ARITHMETIC = ("-", "*", "/", "%", "**")

NAMES = frozenset(("identifier", "shorthand_property_identifier"))
ACCESSES = frozenset(("member_expression", "subscript_expression"))


def evaluate(code: Code | None, env: Env) -> Value:
    return remembered(code, env, _READERS.get(code.kind, _unknown)) if code else UNKNOWN


def later(code: Code | None, env: Env) -> Lazy:
    return partial(evaluate, code, env)


def remembered(code: Code, env: Env, read: Callable[[Code, Env], Value]) -> Value:
    """`read`, once. What depends on itself, or lies too deep, is unknown."""
    if (value := env.values.get(code)) is not None:
        return value
    progress = env.progress
    if progress.depth > _MAX_DEPTH:
        return Unknown(code)
    env.values[code] = Unknown(code)
    progress.depth += 1
    try:
        value = env.values[code] = read(code, env)
    except RecursionError:  # some levels take a dozen of Python's frames
        value = Unknown(code)
    finally:
        progress.depth -= 1
    return value


def resolve(code: Code, env: Env) -> Member:
    """What a name or a property access leads to."""
    code = code.unwrapped()
    if (found := env.members.get(code)) is None:
        found = env.members[code] = Member("", None, partial(Unknown, code))
        if env.progress.resolving <= _MAX_DEPTH:  # else a long chain of aliases
            env.progress.resolving += 1
            try:
                found = env.members[code] = _resolve(code, env)
            finally:
                env.progress.resolving -= 1
    return found


def _resolve(code: Code, env: Env) -> Member:
    if code.kind in NAMES or code.kind == "type_identifier":
        return bindings.lookup(code, env)
    if code.kind not in ACCESSES or len(code.children) < 2:
        return Member("", None, later(code, env))
    receiver, key = evaluate(code.children[0], env), code.children[-1]
    if isinstance(receiver, Unknown):
        receiver = _as_tested(code.children[0], env) or receiver
    if code.kind == "member_expression":
        return objects.member(receiver, key.text, key, env)
    index = evaluate(key, env)
    if isinstance(index, Const) and HOLE not in str(index.value):
        return objects.member(receiver, str(index.value), key, env)
    return Member("", None, partial(objects.element, receiver))


def _as_tested(use: Code, env: Env) -> Value | None:
    """What was caught, where `error instanceof Own` has just come out true."""
    name = binding(use) if use.kind == "identifier" else None
    if name is None or name.parent.kind != "catch_clause":
        return None
    for around in use.ancestors():
        test = _first_test(around.children[0])
        taken = around.children[-1] if around.has("&&") else around.field("consequence")
        if taken and taken.contains(use) and test.text.startswith(f"{use.text} instanceof "):
            made = evaluate(test.children[-1], env)
            return classes.of_class(made) if isinstance(made, Class) else None
    return None


def _first_test(condition: Code) -> Code:
    condition = condition.unwrapped()
    return _first_test(condition.children[0]) if condition.has("&&") else condition


def _unknown(code: Code, env: Env) -> Value:
    return Unknown(code)


def _named(code: Code, env: Env) -> Value:
    return resolve(code, env).load()


def _number(code: Code, env: Env) -> Value:
    text = code.text.replace("_", "")
    try:
        return Const(int(text, 0), code)
    except ValueError:
        try:
            return Const(float(text), code)
        except ValueError:
            return Primitive("number", code)


def _unary(code: Code, env: Env) -> Value:
    operand = evaluate(code.field("argument"), env) if code.has("-") else None
    if isinstance(operand, Const) and isinstance(operand.value, int | float):
        return Const(-operand.value, code)
    return Primitive("boolean" if code.has("!") else "any", code)


def _string(text: str, code: Code) -> Const:
    string = Const(code.module.filled(text, HOLE), code)
    if string.value != text:
        string.holes = [UNKNOWN] * str(string.value).count(HOLE)
    return string


def _template(code: Code, env: Env) -> Value:
    parts: list[Value] = []
    data, position = code.module.data, code.start + 1
    for child in code.children:
        if child.kind == "template_substitution" and child.children:
            parts.append(
                _string(unescape(data[position : child.start].decode(errors="replace")), code)
            )
            parts.append(evaluate(child.children[0], env))
            position = child.end
    parts.append(_string(unescape(data[position : code.end - 1].decode(errors="replace")), code))
    return concatenate(parts, code)


def concatenate(parts: list[Value], code: Code) -> Value:
    spellings: list[list[tuple[str, Sequence[Value]]]] = []
    total = 1
    for part in parts:
        texts = _spellings(part)
        if total * len(texts) > _MAX_SPELLINGS:
            texts = {HOLE: [part]}
        total *= len(texts)
        spellings.append(list(texts.items()))
    return either(_joined(pieces, code) for pieces in product(*spellings))


def with_query(address: Value, writes: list[Code], env: Env) -> list[Value]:
    """The address with all that `+=` adds to it, if each of those is a key of its query."""
    added = [write.children[-1] for write in writes if write.has("+=")]
    if len(added) < len(writes) or any(code.raw[1:2] not in (b"?", b"&") for code in added):
        return []
    parts = [address, *(evaluate(code, env) for code in added)]
    return [concatenate(parts, address.code or writes[0])]


def _joined(pieces: Sequence[tuple[str, Sequence[Value]]], code: Code) -> Const:
    string = Const("".join(text for text, _ in pieces), code)
    string.holes = [value for _, holes in pieces for value in holes]
    return string


def _spellings(part: Value) -> dict[str, Sequence[Value]]:
    """Each text that `part` can give, with what stands at its holes."""
    found: dict[str, Sequence[Value]] = {}
    for one in options(part):
        text = _spelling(one)
        holes = one.holes if isinstance(one, Const) and one.value is not None else [part]
        found[text] = [part] * text.count(HOLE) if text in found else holes
    return found


def _spelling(value: Value) -> str:
    return spelling(value) if isinstance(value, Const) and value.value is not None else HOLE


def _binary(code: Code, env: Env) -> Value:
    if code.has("+"):
        return _sum(code, env)
    if any(map(code.has, ("??", "||", "??=", "||="))):
        first, fallback = evaluate(code.children[0], env), evaluate(code.children[-1], env)
        return first if text_of(first) else either([present(first), fallback])
    if code.has("&&"):
        return either([evaluate(code.children[-1], env), Primitive("undefined")])
    if any(map(code.has, COMPARISONS)):
        return Primitive("boolean", code)
    return Primitive("number" if any(map(code.has, _ARITHMETIC)) else "any", code)


def _sum(code: Code, env: Env) -> Value:
    operands, left = [], code
    while left.kind == "binary_expression" and left.has("+"):
        operands.append(evaluate(left.children[-1], env))
        left = left.children[0]
    parts = [evaluate(left, env), *reversed(operands)]
    for part in parts:
        if any(isinstance(one, Const) and isinstance(one.value, str) for one in options(part)):
            return concatenate(parts, code)
    return Primitive("any", code)


def _ternary(code: Code, env: Env) -> Value:
    return either(evaluate(branch, env) for branch in code.children[1:])


def _array(code: Code, env: Env) -> Value:
    known: list[Lazy] = []
    others: list[Lazy] = []
    for child in code.children:
        if child.kind != "spread_element":
            known.append(later(child, env))
            continue
        spread = evaluate(child.children[0], env)
        if isinstance(spread, Items) and not spread.rest:
            known += spread.known
        else:
            others.append(partial(objects.element, spread))
    return Items(known, (lambda: either(load() for load in others)) if others else None, code)


def _cast(code: Code, env: Env) -> Value:
    if len(code.children) < 2:  # as const
        return evaluate(code.children[0], env)
    inner, declared = code.children[:2]
    stated = None if declared.raw == b"never" else declared  # which only silences the compiler
    return types.annotated(evaluate(inner, env), partial(types.read_type, stated, env))


def _inner(code: Code, env: Env) -> Value:
    return evaluate(code.children[0], env) if code.children else Unknown(code)


_READERS: dict[str, Callable[[Code, Env], Value]] = {
    **dict.fromkeys(NAMES | ACCESSES, _named),
    **dict.fromkeys(FUNCTIONS, lambda code, env: calls.function(code, env)),
    **dict.fromkeys(CLASSES, Class),
    **dict.fromkeys(("parenthesized_expression", "satisfies_expression"), _inner),
    **dict.fromkeys(("jsx_expression", "computed_property_name"), _inner),
    **dict.fromkeys(("call_expression", "new_expression"), lambda c, env: calls.result(c, env)),
    "string": lambda code, env: _string(code.string or "", code),
    "template_string": _template,
    "number": _number,
    "true": lambda code, env: Const(True, code),
    "false": lambda code, env: Const(False, code),
    "null": lambda code, env: Const(None, code),
    "undefined": lambda code, env: Primitive("undefined", code),
    "regex": lambda code, env: Primitive("RegExp", code),
    "unary_expression": _unary,
    "binary_expression": _binary,
    "ternary_expression": _ternary,
    "array": _array,
    "object": lambda code, env: objects.literal(code, env),
    "this": lambda code, env: classes.this(code, env),
    "super": lambda code, env: classes.inherited(code, env),
    "as_expression": _cast,
    "type_assertion": lambda code, env: evaluate(code.children[-1], env),
    "non_null_expression": lambda code, env: present(_inner(code, env)),
    "await_expression": lambda code, env: types.awaited(_inner(code, env)),
    "augmented_assignment_expression": _binary,
    "assignment_expression": lambda code, env: evaluate(code.field("right"), env),
}
