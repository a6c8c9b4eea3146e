"""One step of a value through each kind of syntax. Whatever is not listed lets it escape."""

from __future__ import annotations

from collections.abc import Callable

from edge_sync.infer import calls
from edge_sync.infer.builtins import GIVES_ITEMS
from edge_sync.infer.evaluate import COMPARISONS, evaluate
from edge_sync.infer.flow.events import ITEM, Carried, Kind
from edge_sync.infer.flow.walk import Walk
from edge_sync.infer.values import Function, as_function, is_spelled_out, options, text_of
from edge_sync.syntax.code import CLASSES, FUNCTIONS, WRAPPERS, Code
from edge_sync.syntax.scopes import WRITES

_KEEPS = frozenset("filter slice sort toSorted reverse toReversed catch finally".split())
_PICKS = frozenset("find findLast at pop shift".split())


def step(walk: Walk, one: Carried) -> None:
    _STEPS.get(one.code.parent.kind, _escape)(walk, one)


def _escape(walk: Walk, one: Carried) -> None:
    walk.note("escape", one)


def _noting(kind: Kind) -> Callable[[Walk, Carried], None]:
    return lambda walk, one: walk.note(kind, one)


def _wrapper(walk: Walk, one: Carried) -> None:
    around = one.code.parent
    if around.kind == "await_expression":
        walk.note("await", one)
        one = one.replace(is_awaited=True)
    elif around.kind in ("as_expression", "satisfies_expression") and len(around.children) > 1:
        walk.note("type", one.at(around.children[1]))
    walk.go(one.at(around))


def _access(walk: Walk, one: Carried) -> None:
    access = one.code.parent
    key = access.children[-1]
    if key is one.code:
        walk.note("use", one)
        return
    name = key.text if access.kind == "member_expression" else _subscript(key, one)
    call = calls.call_of(access)
    if name is None:
        _any_of_keys(walk, one, key)
    elif call and (name in GIVES_ITEMS or name in _KEEPS or name in _PICKS or name == "then"):
        _built_in_method(walk, one, name, call)
    elif access.parent.kind in WRITES and access.parent.children[0] is access:
        walk.note("write", one.replace(code=key, path=(*one.path, name)))
    elif part := walk.member(one, name, key):
        walk.go(part.at(access))
    elif call:  # a method of what holds the value
        walk.note("escape", one)


def _subscript(key: Code, one: Carried) -> str | None:
    return ITEM if key.kind == "number" else text_of(evaluate(key, one.env))


def _any_of_keys(walk: Walk, one: Carried, key: Code) -> None:
    """As in `for (const name of ["a", "b"]) check(body[name])`."""
    access, each = key.parent, options(evaluate(key, one.env))
    names = [text_of(value) for value in each if is_spelled_out(value)]
    if len(names) < len(each) or None in names or access.parent.kind in WRITES:
        walk.note("escape", one)
        return
    for name, value in zip(names, each, strict=True):
        if part := walk.member(one.replace(is_certain=False), str(name), value.code or key):
            walk.go(part.at(access))


def _property(walk: Walk, one: Carried) -> None:
    """`<Part name={value} />` gives the component an object that holds the value."""
    attribute = one.code.parent.parent
    tag = attribute.parent.field("name") if attribute.kind == "jsx_attribute" else None
    component = _with_body(tag, one) if tag and tag.text[0].isupper() else None
    if component is None:
        walk.note("escape", one)
    else:
        inside = (attribute.children[0].text, *one.inside)
        walk.enter(one.replace(inside=inside), component, 0, None)


def _built_in_method(walk: Walk, one: Carried, name: str, call: Code) -> None:
    given = calls.arguments_of(call)[:1]
    if name == "then":
        walk.note("await", one)
        _callback(walk, one.replace(is_awaited=True), given, (0,), call)
    elif name in GIVES_ITEMS and given and (item := walk.member(one, ITEM, call)):
        _callback(walk, item, given, GIVES_ITEMS[name], None)
    if name in _KEEPS:
        walk.go(one.at(call))
    elif name in _PICKS and (item := walk.member(one, ITEM, call)):
        walk.go(item.at(call))


def _callback(
    walk: Walk, one: Carried, given: list[Code], positions: tuple[int, ...], call: Code | None
) -> None:
    callee = _with_body(given[0], one) if given else None
    if callee is None:
        walk.note("escape", one)
        return
    for position in positions:
        walk.enter(one, callee, position, call)


def _with_body(code: Code, one: Carried) -> Function | None:
    callee = as_function(evaluate(code, one.env))
    return callee if callee and callee.code and callee.code.field("body") else None


def _called(walk: Walk, one: Carried) -> None:
    call = one.code.parent
    given = calls.arguments_of(call)
    text = text_of(evaluate(given[0], one.env)) if given else ""
    if text is None:
        walk.note("escape", one)
    elif part := walk.member(one, f"({text})", given[0] if given else call):
        walk.go(part.at(call))


def _argument(walk: Walk, one: Carried) -> None:
    call = one.code.parent.parent
    before = one.code.parent.children[: one.code.parent.children.index(one.code)]
    if any(code.kind == "spread_element" for code in before):
        walk.note("escape", one)
    elif callee := _with_body(calls.callee_of(call), one):
        walk.enter(one, callee, len(before), call)
    elif (path := walk.library(call, one) if walk.library else None) is None:
        walk.note("escape", one)
    elif isinstance(path, Carried):
        walk.note("escape", one)
        walk.go(path)
    elif path is not True:
        walk.go(one.replace(code=call, path=path))


def _declared(walk: Walk, one: Carried) -> None:
    declarator = one.code.parent
    if written := declarator.field("type"):
        walk.note("type", one.at(written))
    walk.bind(one.at(declarator.children[0]))


def _assigned(walk: Walk, one: Carried) -> None:
    target = one.code.parent.children[0]
    if target is not one.code:
        walk.bind(one.at(target))
        for use in _reads_of_field(target):  # markup may read it too, so it has also escaped
            walk.go(one.replace(code=use, is_certain=False))


def _reads_of_field(target: Code) -> list[Code]:
    """Each other `this.name` in the class."""
    owner = target.enclosing(CLASSES) if target.raw.startswith(b"this.") else None
    names = target.module.names(target.children[-1].text, owner) if owner else []
    return [
        one.parent for one in names if one.parent.raw == target.raw and one.parent is not target
    ]


def _binary(walk: Walk, one: Carried) -> None:
    around = one.code.parent
    is_left = around.children[0] is one.code
    if around.has("??") or around.has("||"):
        if is_left:
            walk.note("default", one)
        walk.go(one.at(around))
    elif around.has("&&") and not is_left:
        walk.go(one.at(around))
    elif around.has("in") and not is_left and around.children[0].string:
        walk.member(one.replace(is_certain=False), around.children[0].key, around.children[0])
    elif around.has("&&") or any(map(around.has, COMPARISONS)):
        walk.note("test", one)
    else:
        walk.note("use", one)


def _ternary(walk: Walk, one: Carried) -> None:
    around = one.code.parent
    if around.children[0] is one.code:
        walk.note("test", one)
    else:
        walk.go(one.replace(code=around, is_certain=one.is_certain and _only_decodes(around)))


def _only_decodes(choice: Code) -> bool:
    """`typeof a === "string" ? JSON.parse(a) : a` is the same data either way, if there is any."""
    texts = sorted((code.unwrapped().text for code in choice.children[1:]), key=len)
    plain = texts[0].partition(" ")[0]  # less a fallback
    if plain in ("null", "undefined", "{}"):
        plain = choice.children[0].text
    return texts[-1].startswith((f"JSON.parse({plain})", f"JSON.parse({plain} "))


def _unary(walk: Walk, one: Carried) -> None:
    around = one.code.parent
    if not around.has("void"):
        walk.note("test" if around.has("!") or around.has("typeof") else "use", one)


def _entry(walk: Walk, one: Carried) -> None:
    around = one.code.parent
    if around.kind == "array":
        walk.go(one.replace(code=around, inside=(ITEM, *one.inside), is_certain=False))
    elif around.kind == "object":
        walk.go(one.replace(code=around, inside=(one.code.text, *one.inside)))
    elif around.children[0].kind == "computed_property_name":
        walk.note("escape", one)
    else:
        walk.go(one.replace(code=around.parent, inside=(around.children[0].key, *one.inside)))


def _spread(walk: Walk, one: Carried) -> None:
    holder = one.code.parent.parent
    walk.note("spread", one)
    if holder.kind in ("object", "array"):
        is_certain = one.is_certain and len(holder.children) == 1
        walk.go(one.replace(code=holder, is_certain=is_certain))
    else:
        walk.note("escape", one)


def _loop(walk: Walk, one: Carried) -> None:
    loop = one.code.parent
    if not loop.has("of"):
        walk.note("escape", one)
    elif item := walk.member(one, ITEM, one.code):
        walk.bind(item.at(loop.children[0]))


def _returned(walk: Walk, one: Carried) -> None:
    function = one.code.enclosing(FUNCTIONS)
    if not one.callers:
        walk.note("return", one)
    elif (caller := one.callers[-1]).function is function and caller.call is not function:
        walk.go(one.replace(code=caller.call, env=caller.env, callers=one.callers[:-1]))
    else:  # to a callback's caller, which we do not follow
        walk.note("escape", one)


_STEPS: dict[str, Callable[[Walk, Carried], None]] = {
    **dict.fromkeys(WRAPPERS, _wrapper),
    **dict.fromkeys(("member_expression", "subscript_expression"), _access),
    **dict.fromkeys(("if_statement", "while_statement", "switch_statement"), _noting("test")),
    **dict.fromkeys(("template_substitution", "augmented_assignment_expression"), _noting("use")),
    **dict.fromkeys(
        ("expression_statement", "type_query", "type_predicate"), lambda walk, one: None
    ),
    **dict.fromkeys(("return_statement", "arrow_function"), _returned),
    **dict.fromkeys(("object", "pair", "array"), _entry),
    "call_expression": _called,
    "arguments": _argument,
    "variable_declarator": _declared,
    "assignment_expression": _assigned,
    "binary_expression": _binary,
    "ternary_expression": _ternary,
    "unary_expression": _unary,
    "spread_element": _spread,
    "for_in_statement": _loop,
    "jsx_expression": _property,
}
