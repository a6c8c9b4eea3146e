"""Redux: its actions and thunks, and the slices of Redux Toolkit."""

from __future__ import annotations

from edge_sync.infer import calls
from edge_sync.infer.call_path import Access
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.foreign import export_of
from edge_sync.infer.hooks import Store
from edge_sync.infer.values import (
    UNKNOWN,
    Env,
    Foreign,
    Function,
    Parameter,
    Struct,
    Value,
    as_function,
    text_of,
    unknown,
)
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.calling import (
    Call,
    Subject,
    callers_of,
    exported,
    mentions_of,
    plain_call,
    reading_call,
)
from edge_sync.plugins.dispatching import dispatched, selected
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.sending import action
from edge_sync.routing import reading
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, Code
from edge_sync.syntax.scopes import references

# An action creator takes a payload, where its reducer takes the state and the action.
_SLICE = Store(
    bound=("reducers", "selectors"), payload=("payload",), prepared="prepare", hides_results=True
)


def _runs(subject: Subject) -> Call | None:
    definition = subject.definition
    group = definition.parent.parent
    if group.kind == "pair" and definitions.symbol(group) == "reducers":
        made = group.enclosing(CALLS)
        return _of_slice(subject, made) if made and _made(subject, made, "createSlice") else None
    value = definition.field("value")
    if thunk := _made(subject, value, "createAsyncThunk"):
        return _of_thunk(subject, thunk)
    if creator := _made(subject, value, "createAction"):
        return _of_created(subject, creator)
    return _of_selector(subject) or _of_function(subject)


def _of_selector(subject: Subject) -> Call | None:
    """Components give it to `useSelector`, or give that what it returns."""
    access = exported(definitions.name_of(subject.definition))
    if access is None:
        return None
    for use in mentions_of(subject.project, access.root):
        making = calls.call_of(use)
        if not _is_given_to_the_hook(making or use):
            continue
        if making is None:
            return selected(subject, reading_call(subject, access.root, UNKNOWN, access))
        if subject.function:
            return selected(subject, plain_call(access, subject.function).replace(reads=UNKNOWN))
    return None


def _is_given_to_the_hook(code: Code) -> bool:
    if code.parent.kind != "arguments" or code.parent.children[0] is not code:
        return False
    hook = written_names(calls.callee_of(code.parent.parent))[-1]
    return hook.startswith("use") and hook.endswith("Selector")


def _made(subject: Subject, code: Code | None, name: str) -> Foreign | None:
    value = evaluate(code, subject.env)
    if isinstance(value, Foreign) and value.arguments is not None:
        package, path = export_of(value, subject.env)
        if (package, path.partition(".")[0]) == ("@reduxjs/toolkit", name):
            return value
    return None


def _call(subject: Subject, access: Access | None, function: Function) -> Call:
    if access is None:
        raise subject.declined("is not exported; export it, so that a tool can import it")
    return plain_call(access, function)


def _of_slice(subject: Subject, made: Code) -> Call:
    definition, env = subject.definition, subject.env
    access = _action_creator(definitions.named(made), definitions.symbol(definition))
    prepare = reading.member(evaluate(definition.field("value"), env), "prepare")
    if isinstance(prepare, Function):
        return dispatched(subject, _call(subject, access, prepare).replace(gives_nothing=True))
    code = definitions.function_in(definition)
    if code is None:
        raise subject.declined("is not a reducer that can be read; write it as a function")
    payload = list(map(_payload, (calls.function(code, env).parameters or [])[1:2]))
    call = _call(subject, access, Function(code, env, payload, True))
    return dispatched(subject, call.replace(inside=("payload",), gives_nothing=True))


def _payload(action: Parameter) -> Parameter:
    """The type of an action is generic in its payload, or has it as a member."""
    written = action.type()
    if isinstance(written, Foreign) and written.types:
        return Parameter("payload", action.code, written.types[0])
    if isinstance(written, Struct) and "payload" in written.members:
        return Parameter("payload", action.code, written.members["payload"].load)
    return Parameter("payload", action.code, unknown)


def _action_creator(holder: Code, key: str) -> Access | None:
    """`export const { key } = slice.actions`, or a way through the slice or its actions."""
    name = definitions.name_of(holder)
    for use in references(name) if name else ():
        taken = use.parent.parent.field("name") if use.parent.text.endswith(".actions") else None
        if taken and (found := _taken_as(taken, key)):
            return found
    return exported(name, "actions", key)


def _taken_as(pattern: Code, key: str) -> Access | None:
    for entry in pattern.children:
        if (entry.field("key") or entry).text == key:
            return exported(entry.field("value") or entry)
    return exported(pattern, key)


def _of_thunk(subject: Subject, made: Foreign) -> Call:
    function = _takes_like(made, subject.env)
    if function is None:
        raise subject.declined("has no payload creator that can be read; write that in place")
    call = _call(subject, exported(definitions.name_of(subject.definition)), function)
    return dispatched(subject, call.replace(result_of=as_function(made.argument(1))), ".unwrap()")


def _of_created(subject: Subject, made: Foreign) -> Call:
    function = _creator(made, subject.env)
    call = _call(subject, exported(definitions.name_of(subject.definition)), function)
    return dispatched(subject, call.replace(gives_nothing=True))


def _creator(made: Foreign, env: Env) -> Function:
    payload = [Parameter("payload", None, made.types[0] if made.types else unknown)]
    return as_function(made.argument(1)) or Function(None, env, payload, True)


def _takes_like(made: Foreign, env: Env) -> Function | None:
    """A thunk's payload creator gets its second argument from the store."""
    name = made.name if made.arguments else ""
    if name == "createAction":
        return _creator(made, env)
    creator = as_function(made.argument(1)) if name == "createAsyncThunk" else None
    if creator is None or creator.parameters is None:
        return None
    taken = creator.parameters[:1]
    if taken and len(made.types) > 1:
        taken = [taken[0].replace(type=made.types[1])]
    return Function(creator.code, creator.env, taken, True)


def _of_function(subject: Subject) -> Call | None:
    """One that gives an action or a thunk does nothing until that is dispatched."""
    function, access = subject.function, subject.access
    if not function or not access or not function.code or function.parameters is None:
        return None
    given = [evaluate(code, subject.env) for code in calls.return_expressions(function.code)]
    call = _by_result(subject, plain_call(access, function), given)
    return dispatched(subject, call) if call else None


def _by_result(subject: Subject, call: Call, given: list[Value]) -> Call | None:
    if given and all(_is_action(subject, one) for one in given):
        return call.replace(gives_nothing=True)
    thunk = next((one for one in given if isinstance(one, Function)), None)
    takes_dispatch = thunk and thunk.parameters and thunk.parameters[0].name == "dispatch"
    if takes_dispatch or any(map(_is_dispatched, callers_of(subject))):
        return call.replace(result_of=thunk)
    return None


def _is_action(subject: Subject, value: Value) -> bool:
    """An object with a `type` that a reducer tests for."""
    kind = value.members.get("type") if isinstance(value, Struct) else None
    if kind is None or kind.code is None or not text_of(kind.load()):
        return False
    spelled = kind.code.children[-1] if kind.code.children else kind.code
    for module in subject.project.modules_with(spelled.key.rpartition(".")[2]):
        for offset in module.offsets(spelled.key.rpartition(".")[2]):
            test = module.at(offset).enclosing(("switch_case", "binary_expression", "pair"))
            if test and test.kind != "pair":
                return True
    return False


def _is_dispatched(call: Code) -> bool:
    outer = call.parent.parent
    return (
        call.parent.kind == "arguments" and written_names(calls.callee_of(outer))[-1] == "dispatch"
    )


PLUGIN = Plugin(
    runs=_runs,
    takes_like=_takes_like,
    stores={("@reduxjs/toolkit", "createSlice"): _SLICE},
    sends={
        ("@reduxjs/toolkit", "configureStore.dispatch"): action,
        ("redux", "createStore.dispatch"): action,
        ("redux", "legacy_createStore.dispatch"): action,
        ("react-redux", "useDispatch"): action,
        ("react-redux", "useStore.dispatch"): action,
    },
)
