"""Functions: their parameters, who calls them, and what a call gives back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from edge_sync.infer import bindings, builtins, classes, evaluate, foreign, objects, passed, types
from edge_sync.infer.types import signatures
from edge_sync.infer.values import (
    UNKNOWN,
    Class,
    Env,
    Foreign,
    Function,
    Input,
    Items,
    Lazy,
    Missing,
    Parameter,
    Primitive,
    Struct,
    Unknown,
    Value,
    either,
    options,
    present,
    unknown,
)
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, Code
from edge_sync.syntax.scopes import PARAMETERS, declarations, references
from edge_sync.workspace.file_kinds import is_typescript

_MAX_CALL_DEPTH = 5
_MAX_RETURNS = 6
_NO_RETURNS = (
    FUNCTIONS | CLASSES | {"expression_statement", "lexical_declaration", "return_statement"}
)


def parameter_list(function: Code) -> list[Code]:
    if lone := function.field("parameter"):
        return [lone]
    listed = function.field("parameters")
    found = [code for code in listed.children if code.kind in PARAMETERS] if listed else []
    return [code for code in found if not code.child("this")]


def function(code: Code, env: Env) -> Function:
    parameters = []
    for one in parameter_list(code):
        pattern = one.field("pattern") or one
        rest = pattern.kind == "rest_pattern"
        optional = rest or one.kind == "optional_parameter" or one.field("value") is not None
        name = pattern.text if pattern.kind == "identifier" else ""
        declared = types.annotation(one, env) or unknown
        parameters.append(Parameter(name, one, declared, optional, rest))
    exact = is_typescript(code.file) and not code.node.has_error
    return Function(code, env, parameters, exact)


def callee_of(call: Code) -> Code:
    return call.field("function") or call.field("constructor") or call


def arguments_of(call: Code) -> list[Code]:
    listed = call.field("arguments")
    return listed.children if listed and listed.kind == "arguments" else []


def call_of(name: Code) -> Code | None:
    """The call whose callee is, or ends in, `name`."""
    is_key = name.parent.kind in evaluate.ACCESSES and name.parent.children[-1] is name
    callee = (name.parent if is_key else name).wrapped()
    return (
        callee.parent
        if callee.parent.kind in CALLS and callee_of(callee.parent) is callee
        else None
    )


def given(call: Code, env: Env) -> list[Lazy]:
    """The arguments, up to the first whose position is not known."""
    loads: list[Lazy] = []
    for code in arguments_of(call):
        if code.kind == "spread_element":
            return loads + [unknown] * 8
        loads.append(evaluate.later(code, env))
    return loads


def entered(callee: Function, arguments: Sequence[Lazy]) -> Env:
    """The environment inside a call."""
    listed = parameter_list(callee.code) if callee.code else []
    left_out = [partial(Primitive, "undefined")] * len(listed)
    return callee.env.inner(dict(zip(listed, [*arguments, *left_out], strict=False)))


def argument(parameter: Code, env: Env) -> Value:
    pattern = parameter.field("pattern")
    declared = types.annotation(parameter, env)
    if pattern and pattern.kind == "rest_pattern":
        return declared() if declared else Unknown(parameter)
    if load := env.lookup(parameter):
        return passed.as_received(load(), parameter, declared, env)
    value = _supplied(parameter, env, declared)
    if default := parameter.field("value"):
        value = present(either([value, objects.widened(evaluate.evaluate(default, env))]))
    return types.annotated(value, declared)


def _supplied(parameter: Code, env: Env, declared: Lazy | None) -> Value:
    """What the app passes for a parameter, where we came to the function from inside."""
    owner = parameter.enclosing(FUNCTIONS)
    if owner is None or parameter not in (listed := parameter_list(owner)):
        return Unknown(parameter)
    index = listed.index(parameter)
    if items := iterated(owner, env, index):
        return objects.element(items)
    if index == 0 and (first := _callback_argument(owner, env)):
        return first
    if declared and not isinstance(present(declared()), Function | Unknown):
        return Unknown(parameter)
    return _by_its_use(owner, index, env) or Unknown(parameter)


def _by_its_use(function: Code, index: int, env: Env) -> Value | None:
    found = _as_called_back(function, index, env) or _as_expected(function, index, env.root)
    return found or _from_only_caller(function, index, env)


def _as_called_back(callback: Code, index: int, env: Env) -> Value | None:
    """By the type of the parameter that it is given for."""
    is_given = callback.parent.kind == "arguments" and callback.file in env.project.tool_files
    found = _parameter_type(present(_wanted(callback, env)), index) if is_given else None
    return None if isinstance(found, Unknown) else found


def _as_expected(method: Code, index: int, env: Env) -> Value | None:
    """By the type that is wanted of its object. The first parameter may be a tool's input."""
    entry = method.parent if method.parent.kind == "pair" else method
    is_wanted = index and entry.parent.kind == "object"
    shape = as_struct(_wanted(entry.parent, env)) if is_wanted else None
    member = shape.members.get(entry.children[0].key) if shape else None
    return _parameter_type(member.load(), index) if member else None


def _wanted(literal: Code, env: Env) -> Value:
    holder = literal.wrapped().parent
    if holder.kind != "arguments":
        return (types.annotation(holder, env) or unknown)()
    callee = evaluate.evaluate(callee_of(holder.parent), env)
    return _parameter_type(callee, holder.children.index(literal.wrapped())) or UNKNOWN


def _parameter_type(function: Value, index: int) -> Value | None:
    listed = (function.parameters if isinstance(function, Function) else None) or []
    return listed[index].type() if index < len(listed) else None


def _from_only_caller(function: Code, index: int, env: Env) -> Value | None:
    found = callers(function, env) if function.file in env.project.tool_files else []
    arguments = given(found[0], env.root) if len(found) == 1 else []
    return objects.widened(arguments[index]()) if index < len(arguments) else None


def _callback_argument(callback: Code, env: Env) -> Value | None:
    """What `then` or a store passes to `callback`."""
    call = callback.parent.parent
    if callback.parent.kind != "arguments" or call.kind != "call_expression":
        return None
    callee = callee_of(call)
    if callee.kind == "member_expression" and callee.children[-1].text == "then":
        value = evaluate.evaluate(callee.children[0], env)
        if isinstance(value, bindings.Namespace):
            return value
        return builtins.promised(value) if arguments_of(call)[0] is callback else None
    return foreign.selected_store(callee, env) or foreign.set_store(callee, env)


def iterated(callback: Code, env: Env, position: int = 0) -> Value | None:
    """The array whose `map`, `find` or the like gives its items to a parameter of `callback`."""
    call = callback.parent.parent
    callee = callee_of(call) if call.kind == "call_expression" else call
    method = callee.children[-1].text if callee.kind == "member_expression" else ""
    if position in builtins.GIVES_ITEMS.get(method, ()):
        value = present(evaluate.evaluate(callee.children[0], env))
        return value if any(isinstance(one, Items | Input) for one in options(value)) else None
    return None


def callers(function: Code, env: Env) -> list[Code]:
    """The calls of a named function or a method, in its own file and in those that import it."""
    known = env.progress.callers
    if function not in known:
        known[function] = list(filter(None, map(call_of, mentions(function, env))))
    return known[function]


def mentions(function: Code, env: Env) -> list[Code]:
    """Where a function is named, in its own file and in those that import it."""
    holder = function.wrapped().parent
    name = function.field("name") or (holder.field("name") if "declarator" in holder.kind else None)
    if name is None:
        return []
    if function.kind == "method_definition":
        return function.module.names(name.text)
    return [*references(name), *_mentions_elsewhere(name, env)]


def _mentions_elsewhere(name: Code, env: Env) -> Iterator[Code]:
    exports = name.module.exports
    public = {key for key, export in exports.items() if name in declarations(export.code)}
    for _, found in env.project.importers(name.file) if public else ():
        for local in found.names:
            is_default = local.parent.kind == "import_clause" and "default" in public
            if is_default or bindings.imported_name(local).text in public:
                yield from references(local)


def result(call: Code, env: Env) -> Value:
    target = callee_of(call).unwrapped()
    arguments = given(call, env)
    if target.kind == "import" or (target.text == "require" and not declarations(target)):
        source = next(iter(arguments_of(call)), call)
        return bindings.whole_module(source, env) if source.string else Unknown(call)
    if target.kind == "member_expression":
        receiver = present(evaluate.evaluate(target.children[0], env))
        if built_in := builtins.method_result(receiver, target.children[-1].text, arguments, call):
            return built_in
    callee = present(evaluate.evaluate(target, env))
    if isinstance(callee, Foreign):
        return foreign.call_result(callee, arguments, types.type_arguments(call, env), call, env)
    return _own_result(callee, arguments, call, env)


def _own_result(callee: Value, arguments: Sequence[Lazy], call: Code, env: Env) -> Value:
    if isinstance(callee, Missing | bindings.Unreadable):
        return bindings.Unreadable(callee.home if isinstance(callee, Missing) else callee.path)
    if isinstance(callee, Class):
        return classes.of_class(passed.constructed(callee, call, arguments))
    functions = [one for one in options(callee) if isinstance(one, Function)]
    if functions:
        value = _as_overloaded(functions[0], arguments, call, env)
        return value if len(options(callee)) == 1 else objects.widened(value)
    return callee if isinstance(callee, Primitive) else Unknown(call)


def _as_overloaded(callee: Function, arguments: Sequence[Lazy], call: Code, env: Env) -> Value:
    """The body's own type covers all of the overloads, of which a call gets one."""
    generics = types.type_arguments(call, env)
    if not signatures.overloads_of(callee):
        return returned(callee, arguments, generics)
    if picked := signatures.overload_for(callee, call):
        return returned(picked, [], generics)
    return present(returned(callee, arguments, generics))


def returned(callee: Function, arguments: Sequence[Lazy], generics: Sequence[Lazy] = ()) -> Value:
    code, progress = callee.code, callee.env.progress
    if code is None:
        return UNKNOWN
    env = entered(callee, arguments)
    env = types.generic(code, generics, env) if generics else env
    written = code.field("return_type")
    declared = (lambda: types.awaited(types.read_type(written, env))) if written else None
    value: Value = Unknown(code)
    expressions = [] if code.has("*") else return_expressions(code)  # a generator gives an iterator
    if 0 < len(expressions) <= _MAX_RETURNS and progress.calls < _MAX_CALL_DEPTH:
        progress.calls += 1
        try:
            value = either(_checked(evaluate.evaluate(one, env), declared) for one in expressions)
        finally:
            progress.calls -= 1
    return types.annotated(value, declared)


def _checked(value: Value, declared: Lazy | None) -> Value:
    found = []
    for one in options(value):
        if isinstance(one, Input):
            parser = None if one.path else one.parser  # a single value may have been clamped
            one = Input(one.path, True)
            one.declared, one.parser = declared, parser
        found.append(one)
    return either(found)


def return_expressions(function: Code) -> list[Code]:
    body = function.field("body")
    if body is None or body.kind != "statement_block":
        return [body] if body else []
    returns = (code for code in body.walk(skip=_NO_RETURNS) if code.kind == "return_statement")
    return [code.children[0] for code in returns if code.children]


def as_struct(value: Value) -> Struct | None:
    value = classes.of_class(value) if isinstance(value, Class) else present(value)
    return value if isinstance(value, Struct) else None


def has_spread(call: Code) -> bool:
    listed = call.field("arguments")
    return (
        listed is None or listed.kind != "arguments" or listed.child("spread_element") is not None
    )
