"""The `runs` hook: how a tool that `add` writes runs an operation which belongs to a library."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping

from edge_sync.errors import EdgeError
from edge_sync.frozen import Frozen
from edge_sync.infer import bindings, calls, objects
from edge_sync.infer.call_path import Access, top_level_value
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.foreign import export_of
from edge_sync.infer.hooks import Export
from edge_sync.infer.values import (
    Env,
    Foreign,
    Function,
    Member,
    Missing,
    Value,
    as_function,
    root_env,
)
from edge_sync.plugins.declaring import Declared
from edge_sync.routing.route import Route
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declarations

_EVENT = re.compile(r"on[A-Z][a-z]*+")  # `onSave` is the name of many things
_SESSION = re.compile(r"(?i)token|auth|session|password|user$")
_OWN_WRITE = re.compile(
    r"\bthis\.(?:\$state\.)?(\w++)(?: = (?!true|false)|\.(?:push|unshift)\(|\.set\([\w.]++,)"
)
ARGUMENTS = "\1"  # in an expression, where the arguments go

# The keys of the state that a function sets, each with its value.
Keys = Callable[[Code], Iterator[tuple[str, Code]]]


class Subject(Frozen):
    project: Project
    definition: Code
    function: Function | None  # None if it is no function, or only a library can make one of it
    access: Access | None  # None where no other file can import it
    label: str = ""  # where the definition's name is not the operation's

    @property
    def env(self) -> Env:
        return root_env(self.project)

    def declined(self, reason: str) -> EdgeError:
        """`reason` follows the name, and ends with what to do."""
        code = self.definition
        name = self.label or definitions.addressed(code)
        return EdgeError(f"{code.file}:{code.line}: {name} {reason}")


class Posting(Frozen):
    route: Route  # with only the handler that is meant
    query: str  # what picks that handler
    method: str = "post"


class Call(Frozen):
    """Statements have no semicolon, and their strings are JSON's; `add` restyles them."""

    expression: str
    function: Function  # its parameters are the tool's inputs
    imports: tuple[Access, ...] = ()  # of the app's files; the operation's own comes first
    packages: Mapping[str, str] = {}  # where other names are imported from
    type: str = ""  # of `function`, in TypeScript; without it, the schema gives the input's type
    fixed: Mapping[int, str] = {}  # the arguments that are no inputs
    in_component: tuple[str, ...] = ()  # statements that work only while a component is set up
    after: tuple[str, ...] = ()  # statements that follow the call, such as one that refreshes
    gives_data: bool = False  # the expression is to be awaited, and gives plain data
    declared: Declared | None = None
    is_dispatched: bool = False
    before: tuple[str, ...] = ()  # statements that precede the call
    result_of: Function | None = None  # the expression gives what this does, and not `function`
    gives_nothing: bool = False
    reads: Value | None = None  # the expression is no call, and gives this
    by_name: bool = False  # the arguments are the entries of an object
    inside: tuple[str, ...] = ()  # where in its parameter `function` finds the argument
    callers: tuple[Code, ...] = ()  # the app's calls with such arguments, under another name
    posts_to: Posting | None = None  # the argument is its address, and `form` holds its fields
    where: str = ""  # the component that is to mount it, where not any will do
    within: str = ""  # the provider that it needs, unless that is around the whole app
    given: tuple[str, ...] = ()  # the names that the component hands to the tool
    given_type: str = ""  # of an object that has them; $keys stands for their names
    type_import: Access | None = None  # what the types name

    @property
    def needs_mounting(self) -> bool:
        return bool(self.in_component or self.given)


def plain_call(access: Access, function: Function) -> Call:
    return Call(f"{access.callee}({ARGUMENTS})", function, (access,), type=access.type)


def with_state(call: Call, values: Mapping[str, str]) -> Call:
    """For a function that gives nothing, and leaves its result in these expressions."""
    entries = ", ".join(f"{name}: {value}" for name, value in values.items())
    expression = f"Promise.resolve({call.expression}).then(() => ({{ {entries} }}))"
    return call.replace(expression=expression, gives_data=True)


def reading_call(subject: Subject, expression: str, value: Value, *imports: Access) -> Call:
    return Call(expression, Function(None, subject.env, [], True), imports, reads=value)


def is_state(subject: Subject, value: Value) -> bool:
    """Of a member of a store or a hook. What the app calls is none, whatever it is made of."""
    uses = mentions_of(subject.project, definitions.symbol(subject.definition))
    return not isinstance(value, Function | Missing) and not any(map(calls.call_of, uses))


def store_call(subject: Subject, opening: tuple[str, ...], written: Keys) -> Call | None:
    """For state, or an action that loads it, in a store that `opening` leads into."""
    if subject.access:
        return _loading(subject, opening, written)
    code, key = subject.definition, definitions.symbol(subject.definition)
    name = definitions.name_of(outermost(code))
    access = exported(name, *opening, key)
    store = name and top_level_value(code.module, name.text, subject.project)
    if not (
        access and isinstance(store, Foreign) and store.store and store.store.access == opening
    ):
        return None
    value = objects.member(store, key, code, subject.env).load()
    return reading_call(subject, access.callee, value, access) if is_state(subject, value) else None


def outermost(definition: Code) -> Code:
    """The top-level definition that holds it."""
    return next(one for one in definitions.top_level(definition.module) if one.contains(definition))


def _loading(subject: Subject, opening: tuple[str, ...], written: Keys) -> Call | None:
    """An action that waits for data, and keeps it in the store."""
    access, function = subject.access, subject.function
    code = definitions.function_in(subject.definition)
    assert access
    if not function or not code or access.steps[:-1] != opening or not _only_waits(code):
        return None
    state = access.replace(steps=opening).callee
    keys = [key for key, value in written(code) if _is_worth_giving(key, value)]
    values = {key: f"{state}.{key}" for key in keys}
    return with_state(plain_call(access, function), values) if values else None


def loaded_fields(definition: Code) -> list[str]:
    """The public fields of its own object in which a method leaves what it waits for."""
    function = definitions.function_in(definition)
    if function is None or not definitions.is_member(definition):
        return []
    given = b"".join(one.raw for one in calls.return_expressions(function))
    is_a_chain = b".then(" in given and b"return " not in given
    writes = _OWN_WRITE.findall(function.text) if is_a_chain or _only_waits(function) else []
    hidden = set(
        map(definitions.symbol, filter(definitions.is_private, definition.parent.children))
    )
    return [key for key in dict.fromkeys(writes) if key not in hidden and not _SESSION.search(key)]


def _only_waits(function: Code) -> bool:
    return function.has("async") and not calls.return_expressions(function)


def _is_worth_giving(key: str, value: Code) -> bool:
    """Not a flag such as `isLoading`, nor what may hold the user's token."""
    return value.kind not in ("true", "false") and key.isidentifier() and not _SESSION.search(key)


def holds_server_actions(module: Module) -> bool:
    """The page gets only stubs of such a file's functions, which call the server."""
    first = module.root.children[:1]
    return any(one.children[0].string == "use server" for one in first if one.children)


def exported(name: Code | None, *steps: str) -> Access | None:
    """The way from another file to what `name` declares."""
    for public, export in name.module.exports.items() if name else ():
        if (
            name
            and not export.source
            and (export.code is name or name in declarations(export.code))
        ):
            return Access(name.text if public == "default" else public, steps, name.file, public)
    return None


def exports_made_by(project: Project, *makers: Export) -> Iterator[tuple[Access, Foreign]]:
    """What the app exports that is the result of one of a library's functions."""
    env, seen = root_env(project), set()
    for module in dict.fromkeys(one for _, name in makers for one in project.modules_with(name)):
        for access, value in _exports(module, env):
            if export_of(value, env) in makers and value.code not in seen:
                seen.add(value.code)
                yield access, value


def _exports(module: Module, env: Env) -> Iterator[tuple[Access, Foreign]]:
    """Its own that come from a library, with the default last."""
    for public, export in sorted(module.exports.items(), key=lambda one: one[0] == "default"):
        found = None if export.source else bindings.exported(module, public, env)
        value = found.load() if isinstance(found, Member) else None
        if isinstance(value, Foreign):
            own = export.code.text if export.code.is_name else "store"
            yield Access(own if public == "default" else public, (), module.path, public), value


def mentions_of(project: Project, name: str) -> Iterator[Code]:
    """Each expression in the app that is `name`, or a member called so."""
    for module in project.modules_with(name):
        for code in module.names(name):
            is_member = code.kind == "property_identifier"
            if not is_member or code.parent.kind == "member_expression":
                yield code.parent if is_member else code


def callers_of(subject: Subject) -> list[Code]:
    """Where no call is known to be its own, those that go by a name under which it is handed on."""
    found, name = [], definitions.symbol(subject.definition)
    aliases = {name}
    for code in mentions_of(subject.project, name):
        call = calls.call_of(code)
        if call and _is_subject(resolve(code, subject.env), subject.definition):
            found.append(call)
        elif code.parent.parent.kind == "jsx_attribute":
            aliases.add(code.parent.parent.children[0].text)
    return found or _unfollowed_calls(subject, sorted(aliases))


def _unfollowed_calls(subject: Subject, names: list[str]) -> list[Code]:
    found = []
    for name in names:
        if not definitions.is_distinctive(name) or _EVENT.fullmatch(name):
            continue
        for code in mentions_of(subject.project, name):
            call = calls.call_of(code)
            if call and not isinstance(resolve(code, subject.env).load(), Function):
                found.append(call)
    return found


def _is_subject(member: Member, definition: Code) -> bool:
    function = as_function(member.load())
    code = function.code if function else None
    return member.code is definition or (code is not None and definitions.named(code) is definition)


# Given a call that changes what a server holds, and the files that make such calls: the call with
# what makes the page fetch that data again.
Refresher = Callable[[Project, Call, set[str]], Call]
# None for what is not the library's. It raises `subject.declined(...)` where no tool would work.
Runner = Callable[[Subject], Call | None]
