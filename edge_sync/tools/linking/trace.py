"""What a piece of code uses: each name that it follows, each call, each message."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from edge_sync.frozen import Frozen
from edge_sync.infer import bindings, calls, foreign
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate, resolve
from edge_sync.infer.types import signatures
from edge_sync.infer.values import (
    Choice,
    Const,
    Env,
    Function,
    Input,
    Lazy,
    Member,
    Missing,
    Value,
    as_function,
    present,
    ready,
)
from edge_sync.syntax.code import CALLS, FUNCTIONS, STRINGS, Code
from edge_sync.syntax.definitions import name_of, named
from edge_sync.syntax.module import Module
from edge_sync.syntax.ownership import is_injected
from edge_sync.syntax.scopes import WRITES, binding, declaration_of, declared_names
from edge_sync.tools.linking.messages import Message, messages

_MAX_HELPERS = 200
_SENDERS = CALLS | STRINGS | {"assignment_expression"}
_TEXT = frozenset(("template_substitution", "binary_expression"))


class Use(Frozen):
    site: Code  # the name, as spelled
    member: Member
    env: Env
    call: Code | None = None
    arguments: Sequence[Lazy] | None = None  # set where it is called
    is_set: bool = False  # as a key of what a store's setter is given

    @property
    def value(self) -> Value:
        value = present(self.member.load())
        return (as_function(value) or value) if isinstance(value, Choice) else value

    @property
    def callee(self) -> Function | None:
        """What it calls: a function, the overload that the call picks, or a constructor."""
        return signatures.called(self.value, self.call) if self.arguments is not None else None

    @property
    def receiver(self) -> Value | None:
        """What it is a member of, if it is written as one."""
        access = self.expression
        return None if access is self.site else present(evaluate(access.children[0], self.env))

    @property
    def expression(self) -> Code:
        """The name, with what it is a member of."""
        access = self.site.parent
        is_key = access.kind in ACCESSES and access.children[0] is not self.site
        return access if is_key else self.site

    @property
    def origin(self) -> Code:
        """Where the app's name for it is spelled: in an import or a pattern, if it comes by one."""
        value = self.value
        is_missing = isinstance(value, Missing) and (value.kind != "member" or not self.member.code)
        return (
            value.origin
            if isinstance(value, Missing) and is_missing
            else bindings.spelled_at(self.site)
        )

    @property
    def is_handed_in(self) -> bool:
        """Whether a helper or a factory was given it, and may be given others elsewhere."""
        name = binding(self.site) if self.site.kind in NAMES else None
        return name is not None and any(map(self.env.lookup, (name, declaration_of(name))))

    @property
    def leads_on(self) -> bool:
        """Whether a member is taken from it at once."""
        whole = self.expression.wrapped()
        return whole.parent.kind in ACCESSES and whole.parent.children[0] is whole

    @property
    def is_type(self) -> bool:
        return self.site.kind == "type_identifier"

    @property
    def is_written(self) -> bool:
        target = self.expression
        return self.is_set or (target.parent.kind in WRITES and target.parent.children[0] is target)

    @property
    def is_guarded(self) -> bool:
        """Called as `f?.()`, which allows for its absence."""
        return bool(self.call and (self.call.has("?.") or self.call.child("optional_chain")))

    @property
    def only_formats(self) -> bool:
        """Whether the call's result goes straight into a string."""
        around = self.call.wrapped().parent if self.call else self.site
        return around.kind in _TEXT and (around.kind != "binary_expression" or around.has("+"))


class Trace:
    """`is_own` says which declarations are followed as part of the code itself."""

    def __init__(self, is_own: Callable[[Code], bool]) -> None:
        self.uses: list[Use] = []
        self.messages: list[Message] = []
        self.requests_behind: list[Message] = []  # those that the app's functions send for it
        self.pieces: list[Code] = []
        self._is_own = is_own
        self._seen: set[object] = set()
        self._pending: list[tuple[Code, Env]] = []

    def of(self, code: Code, env: Env, without: Code | None = None) -> Trace:
        self._scan(code, env, without)
        while self._pending and len(self.pieces) < _MAX_HELPERS:
            self._scan(*self._pending.pop(0))
        return self

    def of_handler(self, entry: Code, env: Env) -> Trace:
        """Trace the member `entry` of an object as a function that is given the agent's input."""
        code = _value_of(entry)
        wrapped = [a for a in calls.arguments_of(code) if a.kind in FUNCTIONS]
        given = ready(Input(checked=code.kind in CALLS))
        for function in wrapped or [code]:
            env = env.inner(dict.fromkeys(calls.parameter_list(function)[:1], given))
        callee = calls.callee_of(code) if code.kind in CALLS else code
        is_bound = callee is not code and callee.text.endswith(".bind")
        if is_bound or code.kind in NAMES | ACCESSES:
            self._use(callee.children[0] if is_bound else code, env, [ready(Input())])
        return self.of(code, env)

    def _scan(self, piece: Code, env: Env, without: Code | None = None) -> None:
        self.pieces.append(piece)
        for code in piece.walk(without=without):
            kind = code.kind
            if kind in NAMES or kind in ACCESSES or kind == "type_identifier":
                self._use(code, env)
            elif kind in _SENDERS:
                self._send(code, env)
            elif kind == "object":
                self._set(code, env)
            elif kind == "shorthand_property_identifier_pattern":
                self._add(Use(code, bindings.declared([code], env), env))

    def _set(self, literal: Code, env: Env) -> None:
        """The keys of an object that a store's setter is given are members of its state."""
        given = literal.wrapped()
        if given.parent.kind in ("return_statement", "arrow_function"):
            given = given.enclosing(FUNCTIONS) or given
        is_first = given.parent.kind == "arguments" and given.parent.children[0] is given
        store = foreign.set_store(calls.callee_of(given.parent.parent), env) if is_first else None
        if store is None:
            return
        for key in filter(None, map(name_of, literal.children)):
            lack = Missing("member", key, key.file, False)
            lack.owner = store
            member = foreign.member(store, key.key, key, env)
            member = member if member.code else member.replace(load=ready(lack))
            self.uses.append(Use(key, member, env, is_set=True))

    def _send(self, code: Code, env: Env) -> None:
        sent = messages(code, env)
        for message in sent.spelled:
            # A helper's request is known already if its caller spelled the address.
            key = message.kind, message.text, message.calls[-1:]
            if len(message.calls) > 1:
                self._seen.add(key)
            if len(message.calls) != 1 or key not in self._seen:
                self.messages.append(message)
        self.requests_behind += sent.behind
        if code.kind == "call_expression" and code.children[0].kind == "import":
            self._load(code, env)

    def _load(self, call: Code, env: Env) -> None:
        if isinstance(value := evaluate(call, env), Missing):
            self.uses.append(Use(value.site, Member("", None, ready(value)), env))

    def _use(self, code: Code, env: Env, arguments: Sequence[Lazy] | None = None) -> None:
        name = binding(code) if code.kind not in ACCESSES else None
        if name is code or code.parent.kind == "nested_type_identifier":
            return
        site = code.children[-1] if code.kind in ACCESSES else code
        call = calls.call_of(code)
        arguments = calls.given(call, env) if call else arguments
        use = Use(site, resolve(code, env), env, call, arguments)
        if self._add(use):
            self._follow_both(name, use)

    def _follow_both(self, name: Code | None, use: Use) -> None:
        """The variable that a use names, and what that stands for."""
        if name and not is_injected(name) and not self._is_scanned(name):
            self._follow(declaration_of(name), use)
        elif name and use.call and (default := _default_of(name)):
            self._follow(default, use)
        if use.member.code and not self._is_scanned(use.member.code):
            self._follow(use.member.code, use)

    def _add(self, use: Use) -> bool:
        key = use.site, use.env
        if key in self._seen:
            return False
        self._seen.add(key)
        self.uses.append(use)
        return True

    def _is_scanned(self, code: Code) -> bool:
        return self.pieces[-1].contains(code) if self.pieces else False

    def _follow(self, declaration: Code, use: Use) -> None:
        if not self._is_own(declaration):
            return
        value, env = use.value, use.env
        if declaration.module is not use.site.module:
            env = env.root
        key: object = declaration
        if len(declared_names(declaration)) > 1:  # the other names in its pattern are not in use
            declaration = declaration.field("value") or declaration
        if isinstance(value, Function) and value.code and declaration.contains(value.code):
            # Once for each set of arguments that can change which message or input it uses.
            key = value.code, *_telling_arguments(use)
            declaration = value.code
            env = calls.entered(value, use.arguments) if use.arguments else value.env
        if key not in self._seen:
            self._seen.add(key)
            self._pending.append((declaration, env))


def _default_of(parameter: Code) -> Code | None:
    """A dependency that tests replace is often the default of a parameter."""
    holder = parameter.parent
    return holder.field("right") if holder.kind == "object_assignment_pattern" else None


def _value_of(entry: Code) -> Code:
    """What a member of an object or a JSX attribute holds."""
    if entry.kind == "jsx_attribute" and entry.children[-1].children:
        return entry.children[-1].children[-1].unwrapped()
    return (entry.field("value") or entry).unwrapped()


def _telling_arguments(use: Use) -> list[object]:
    """The constants and the inputs among a call's arguments."""
    if use.call:
        plain = [
            code for code in calls.arguments_of(use.call) if code.unwrapped().kind not in CALLS
        ]
        given = [evaluate(code, use.env) for code in plain]
    else:
        given = [load() for load in use.arguments or ()]
    found: list[object] = []
    for value in given:
        if isinstance(value, Const):
            found.append(value.code)
        elif isinstance(value, Input):
            found.append(value.path)
    return found


def target_of(use: Use) -> Code | None:
    """The declaration behind a use; for a call through a ref or a parameter, the callee's."""
    code = use.member.code
    if use.arguments is not None and isinstance(value := use.value, Function) and value.code:
        is_reference = code is None or not code.contains(value.code)
        if is_reference and value.code.field("body"):
            return named(value.code)
    return code


def import_uses(module: Module, env: Env) -> list[Use]:
    """A use for each name that the file imports, and for each import that binds none."""
    found = []
    for one in module.imports:
        found += [Use(name, bindings.declared([name], env), env) for name in one.names]
        if not one.names:
            whole = bindings.whole_module(one.source, env)
            found.append(Use(one.source, Member("", None, ready(whole)), env))
    return found
