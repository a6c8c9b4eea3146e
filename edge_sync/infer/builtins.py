"""What the platform and common libraries do with what they are given."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from edge_sync.infer import bindings, calls, evaluate, objects, types
from edge_sync.infer.values import (
    UNKNOWN,
    Class,
    Const,
    Env,
    Foreign,
    Function,
    Input,
    Items,
    Lazy,
    Member,
    Missing,
    Parameter,
    Primitive,
    Struct,
    Unknown,
    Value,
    either,
    options,
    present,
    ready,
    text_of,
    unknown,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import GLOBALS, WINDOWS
from edge_sync.syntax.scopes import names_in, references

ITERATORS = frozenset("map flatMap forEach filter find findLast findIndex some every".split())
_KEEP_ITEMS = frozenset("filter slice sort toSorted reverse toReversed concat".split())
_PICK_ITEM = frozenset("find findLast at pop shift".split())
_AUTO_IMPORTED = re.compile(r"(^|/)(composables|stores?|utils)/")
_AUTO_IMPORTS = ("defineStore", "storeToRefs", "computed", "useRouter", "useRoute", "navigateTo")
_MAX_WRAPPING = 4


def global_member(name: str, site: Code, env: Env, as_type: bool = False) -> Member:
    """A name that its file does not declare: the platform's, or another script's."""
    if name in GLOBALS or name in _RESULTS or name in _AUTO_IMPORTS or as_type:
        return Member(name, None, ready(Foreign(name, code=site)))
    root = env.project.env
    for module in env.project.modules_with(name):
        shared = module.is_classic or (
            name in module.exports and _AUTO_IMPORTED.search(module.path)
        )
        if shared and (names := names_in(module.root).get(name)):
            return bindings.declared(names, root)._replace(guessed=True)
        for code in module.names(name):
            access, write = code.parent, code.parent.parent
            is_target = write.kind == "assignment_expression" and write.children[0] is access
            if is_target and access.children[0].unwrapped().text in WINDOWS:
                return Member(name, write, partial(_published, write, root), guessed=True)
    return Member(name, None, partial(Unknown, site))


def _published(write: Code, env: Env) -> Value:
    # Any script may add to a global.
    return types.annotated(objects.widened(evaluate.evaluate(write, env)), unknown)


def foreign_member(value: Foreign, name: str, site: Code, env: Env) -> Member:
    if value.name in WINDOWS and not value.package:
        return global_member(name, site, env)
    # A store, a context or a slice offers the members of what it was made from.
    for struct in _wrapped(value, 0):
        if found := struct.members.get(name):
            return found._replace(load=partial(_offered, found, _keeps_signatures(value)))
    return Member(name, None, ready(Foreign(name, value.package, value, code=site)))


def _keeps_signatures(value: Foreign | None) -> bool:
    while value and not (value.name == "defineStore" or value.package.startswith("zustand")):
        value = value.owner
    return value is not None


def is_offered_by_app(value: Value) -> bool:
    """Whether this is a member that a store or a context of the app's was asked for in vain."""
    owner = value.owner if isinstance(value, Foreign) and value.arguments is None else None
    return owner is not None and any(struct.members for struct in _wrapped(owner, 0))


def _offered(found: Member, exact: bool) -> Value:
    value = found.load()
    if not isinstance(value, Function):
        return objects.widened(value)
    takes_state = bool(value.parameters) and (value.parameters or [])[0].name == "state"
    parameters = None if takes_state else value.parameters  # the library supplies that one
    return Function(value.code, value.env, parameters, exact and value.exact)


def _wrapped(value: Value, depth: int) -> Iterator[Struct]:
    if depth > _MAX_WRAPPING:
        return
    for one in options(present(value)):
        if isinstance(one, Foreign):
            if one.package or one.name not in GLOBALS:
                for load in (*one.types, *(one.arguments or ())):
                    yield from _wrapped(load(), depth + 1)
            if one.owner:
                yield from _wrapped(one.owner, depth)
        elif isinstance(one, Function) and one.code and one.code.field("body"):
            yield from _wrapped(one.env.memo.get(one.code) or _built(one), depth + 1)
        elif struct := calls.as_struct(one):
            for group in ("actions", "reducers", "getters", "methods", "state"):
                if group in struct.members:
                    yield from _wrapped(struct.members[group].load(), depth + 1)
            yield struct


def _built(factory: Function) -> Value:
    factory.env.memo[factory.code] = UNKNOWN
    value = factory.env.memo[factory.code] = calls.returned(factory, [unknown] * 3)
    return value


def call_result(
    callee: Foreign, arguments: Sequence[Lazy], generics: Sequence[Lazy], call: Code, env: Env
) -> Value:
    owner = callee.owner.name if callee.owner else ""
    name = f"{owner}.{callee.name}" if owner in ("Object", "Array") else callee.name
    made = Foreign(
        callee.name,
        callee.package,
        callee if callee.arguments is not None or callee.types else callee.owner,
        arguments,
        generics,
        call,
    )
    if callee.arguments is not None and arguments and _keeps_signatures(callee):
        selector = arguments[0]()
        if (
            isinstance(selector, Function)
            and selector.code
            and callback_argument(selector.code, env)
        ):
            return calls.returned(selector, [ready(callee)])
    if callee.arguments is None and name in ("useRef", "ref", "shallowRef"):
        return _box(cache(partial(_referenced, made, call, env)))
    if callee.arguments is None and (read := _RESULTS.get(name)):
        return read(made, arguments[0]() if arguments else UNKNOWN) or made
    return made


def generic_type(name: str, arguments: Sequence[Lazy], env: Env) -> Value | None:
    """The library types that stand for their argument."""
    if arguments and name in ("RefObject", "MutableRefObject", "Ref", "ShallowRef", "ComputedRef"):
        return _box(arguments[0])
    if arguments and name == "Dispatch":
        return _receiver(arguments[0], env)
    return None


def _box(load: Lazy) -> Struct:
    return Struct(
        {name: Member("", None, load) for name in ("current", "value")}, False, rest=unknown
    )


def _receiver(accepts: Lazy, env: Env) -> Function:
    return Function(None, env, [Parameter("action", None, accepts)], True)


def _held(made: Foreign, first: Value) -> Value:
    return types.annotated(objects.widened(first), made.types[0] if made.types else unknown)


def _referenced(made: Foreign, call: Code, env: Env) -> Value:
    """What a ref starts with, and what its file assigns to it."""
    name = call.parent.field("name") if call.parent.kind == "variable_declarator" else None
    writes = [code.parent.parent for code in references(name)] if name else []
    given = [
        w
        for w in writes
        if w.kind == "assignment_expression" and name and w.text.startswith(name.text)
    ]
    values = [load() for load in (made.arguments or ())[:1]] + [
        evaluate.evaluate(w, env) for w in given
    ]
    value = present(objects.widened(either(values)))
    return types.annotated(value, made.types[0] if made.types else None)


def _memoised(made: Foreign, first: Value) -> Value | None:
    return calls.returned(first, []) if isinstance(first, Function) else None


def _provided(made: Foreign, first: Value) -> Value | None:
    if isinstance(first, Class | Missing):
        return objects.of_class(first) if isinstance(first, Class) else first
    generics = made.types or (first.types if isinstance(first, Foreign) else ())
    return generics[0]() if generics else UNKNOWN


def _state(made: Foreign, first: Value) -> Value:
    return Items([ready(_held(made, first)), ready(Foreign("setState", "react"))])


def _reducer(made: Foreign, first: Value) -> Value | None:
    if isinstance(first, Function) and first.parameters and len(first.parameters) == 2:
        state, action = first.parameters
        return Items([state.type, ready(_receiver(action.type, first.env))])
    return None


def _listed(
    each: Callable[[Member], Lazy],
) -> Callable[[Foreign, Value], Value | None]:
    def read(made: Foreign, first: Value) -> Value | None:
        if not isinstance(first, Struct):
            return None
        whole = first.closed or (first.code is not None and first.code.kind == "object")
        return Items([each(one) for one in first.members.values()], None if whole else unknown)

    return read


def _same(made: Foreign, first: Value) -> Value | None:
    return None if isinstance(first, Unknown) else first


def _converted(made: Foreign, first: Value) -> Value | None:
    if isinstance(first, Input):
        return Input(first.path, checked=True)
    return first if made.name in ("String", "encodeURIComponent") and text_of(first) else None


def _key(one: Member) -> Lazy:
    return ready(Const(one.name, one.code))


_RESULTS: dict[str, Callable[[Foreign, Value], Value | None]] = {
    **dict.fromkeys(("Object.freeze", "Array.from", "Set", "useCallback", "markRaw"), _same),
    **dict.fromkeys(("structuredClone", "useEffectEvent", "cache"), _same),
    **dict.fromkeys(("reactive", "$state"), _held),
    **dict.fromkeys(("useContext", "inject", "getContext"), _provided),
    **dict.fromkeys(("String", "Number", "Boolean", "encodeURIComponent", "parse"), _converted),
    "useMemo": _memoised,
    "useState": _state,
    "useReducer": _reducer,
    "Object.keys": _listed(_key),
    "Object.values": _listed(lambda one: one.load),
    "Object.entries": _listed(lambda one: ready(Items([_key(one), one.load]))),
}


def method_result(
    receiver: Value, name: str, arguments: Sequence[Lazy], call: Code
) -> Value | None:
    """What a method of an array, a string or a function gives, where we can tell."""
    if isinstance(receiver, Function) and name == "bind":
        return receiver if len(arguments) == 1 else UNKNOWN
    if (text := text_of(receiver)) is not None and name == "trim":
        return Const(text.strip(), receiver.code)
    if not any(isinstance(one, Items) for one in options(receiver)):
        return None
    if name in _PICK_ITEM:
        return objects.element(receiver)
    if name in _KEEP_ITEMS:
        return Items([], partial(objects.element, receiver))
    if not isinstance(receiver, Items) or receiver.rest:
        return Primitive("any")
    first = arguments[0]() if arguments else Const(",")
    if name == "map" and isinstance(first, Function):
        return Items([partial(calls.returned, first, [load]) for load in receiver.known])
    if name == "join":
        parts = [part for load in receiver.known for part in (first, load())]
        return evaluate.concatenate(parts[1:], call)
    return Primitive("any")


def callback_argument(callback: Code, env: Env) -> Value | None:
    """What `import(…).then` or a store's hook passes to `callback`."""
    call = callback.parent.parent
    if callback.parent.kind != "arguments" or call.kind != "call_expression":
        return None
    callee = calls.callee_of(call)
    if callee.kind == "member_expression" and callee.children[-1].text == "then":
        value = evaluate.evaluate(callee.children[0], env)
        return value if isinstance(value, bindings.Namespace) else None
    store = evaluate.evaluate(callee, env) if callee.text.startswith("use") else None
    return store if isinstance(store, Foreign) and _keeps_signatures(store) else None
