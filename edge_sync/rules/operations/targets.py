"""What a user's action calls, once it leaves the component that handles it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from edge_sync.infer import bindings, calls, objects
from edge_sync.infer.evaluate import ACCESSES, NAMES, evaluate, resolve
from edge_sync.infer.values import (
    HOLE,
    Class,
    Const,
    Env,
    Foreign,
    Function,
    Member,
    Struct,
    Value,
    options,
    root_env,
)
from edge_sync.rules.operations.triggers import Trigger
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, CLASSES, FUNCTIONS, Code
from edge_sync.syntax.globals import BUILT_IN_METHODS, GLOBALS
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, declaration_of, names_in
from edge_sync.syntax.search import defined_anywhere
from edge_sync.tools.linking import handlers, paths
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.messages import Message, messages
from edge_sync.workspace.file_kinds import COMPONENTS, stem

_MAX_PIECES = 40  # of the code that one handler runs inside its component
_EVENT_PROP = re.compile(r"on[A-Z]")
_INTERPOLATION = re.compile(r"\$?\{{1,2}[^{}]*+\}{1,2}|<%[^%]*+%>")


class Target(NamedTuple):
    """A function; or a request or an action that the component sends itself."""

    code: Code  # the function's definition, the action's case, or the call that sends the request
    message: Message | None = None
    is_handler: bool = False  # a function of the component's own


class Follower:
    def __init__(self, project: Project, trigger: Trigger) -> None:
        self.project, self.trigger, self.env = project, trigger, root_env(project)
        self.targets: list[Target] = []
        self.pieces: list[Code] = []  # the component's code that the action runs
        self.lost: set[str] = set()  # what is called and could not be followed

    def start(self) -> None:
        trigger = self.trigger
        if trigger.code:
            self._enter(trigger.code)
        module = _script_of(self.project, trigger.file)
        for chain in trigger.names:
            self._look_up(module, chain.removeprefix("this.").split("."))
        if trigger.action is not None:
            self._submit(trigger.action)

    def follow_by_name(self) -> None:
        """A prop is what the parent gives under its name; anything else, its one definition."""
        for name in sorted(self.lost):
            found = defined_anywhere(self.project, name) or []
            for prop in filter(self._is_given_to_component, found):
                self._enter(prop.children[-1])
            bodies = [code for code in found if definitions.body_of(code)]
            is_global = len(bodies) == 1 and bodies[0].module.is_classic
            if len(bodies) == 1 and (is_global or definitions.is_distinctive(name)):
                self._reach(bodies[0], None)

    def _is_given_to_component(self, code: Code) -> bool:
        module = self.project.module(self.trigger.file)
        if code.kind != "jsx_attribute" or module is None:
            return False
        return bool(definitions.definitions(module, code.parent.children[0].text))

    def _enter(self, piece: Code) -> None:
        if piece in self.pieces or len(self.pieces) >= _MAX_PIECES:
            return
        self.pieces.append(piece)
        sent: set[Code] = set()
        for code in piece.walk(skip=("jsx_element", "jsx_self_closing_element")):
            if code.kind == "call_expression" and self._send(code):
                sent.add(code)
            elif _may_run(code, piece) and calls.call_of(code) not in sent:
                self._use(code)

    def _send(self, call: Code) -> bool:
        """Whether the call spells an address or an action, and so its callee is only a client."""
        known = self.project.once(_sent_by_call)
        if call not in known:
            known[call] = _sent(call, self.env)
        self.targets += known[call]
        return bool(known[call])

    def _use(self, code: Code) -> None:
        name = code.children[-1].text if code.kind in ACCESSES else code.text
        if self._follow(resolve(code, self.env), code):
            return
        root = code.children[0].unwrapped() if code.kind in ACCESSES else code
        declared = binding(root) if root.kind in NAMES else None
        if declared and self._enter_wrapped(declaration_of(declared).field("value")):
            return
        if calls.call_of(code) or code.parent.kind == "jsx_expression":
            self._lose(name)

    def _lose(self, name: str) -> None:
        if name not in BUILT_IN_METHODS and name not in GLOBALS and not _EVENT_PROP.match(name):
            self.lost.add(name)

    def _follow(self, member: Member, site: Code | None) -> bool:
        """Whether it is known what the member is."""
        values = options(member.load())
        for value in values:
            if isinstance(value, Function) and value.code and value.code.field("body"):
                self._reach(_definition(value.code), site)
                return True
        made = [one for value in values if isinstance(value, Foreign) for one in value.chain]
        for call in (one.code for one in made if one.arguments and one.code):
            holder = definitions.named(call)
            if holder is member.code and not self._is_components(holder, site):
                self.targets.append(Target(holder))  # such as a thunk
            else:
                self._enter_wrapped(call)
        return bool(made)

    def _enter_wrapped(self, call: Code | None) -> bool:
        """What a library's hook was given runs when the hook's result is called."""
        given = calls.arguments_of(call.unwrapped()) if call else []
        for argument in given:
            self._enter(argument)
        return bool(given)

    def _reach(self, definition: Code, site: Code | None) -> None:
        if definitions.has_markup(definition) or definitions.is_type(definition):
            return
        if not definitions.name_of(definition):
            self._enter(definition)
        elif self._is_components(definition, site) or _takes_the_event(definition):
            self.targets.append(Target(definition, is_handler=True))
            self._enter(definition)
        else:
            self.targets.append(Target(definition))

    def _is_components(self, definition: Code, site: Code | None) -> bool:
        if definition.file.endswith(COMPONENTS):
            return True
        if site is None:
            owner = definition.enclosing(CLASSES)
            return bool(owner) and definition.module is _script_of(self.project, self.trigger.file)
        owner = definition.enclosing(FUNCTIONS | CLASSES)
        return owner is not None and owner.contains(site)

    def _look_up(self, module: Module | None, chain: list[str]) -> None:
        member = self._in_scope(module, chain[0]) if module else None
        for name in chain[1:]:
            if member and module:
                member = objects.member(member.load(), name, module.root, self.env)
        if not member or not self._follow(member, None):
            self._lose(chain[-1])

    def _in_scope(self, module: Module, name: str) -> Member | None:
        """A template sees its script's top level, and the members of its class or its options."""
        if declared := names_in(module.root).get(name):
            return bindings.declared(declared, self.env)
        for code in definitions.top_level(module):
            if code.kind in CLASSES:
                instance = objects.of_class(Class(code, self.env))
                if name in instance.members:
                    return instance.members[name]
        for code in filter(definitions.is_member, definitions.definitions(module, name)):
            if function := definitions.function_in(code):
                return Member(name, code, lambda: calls.function(function, self.env))
        return None

    def _submit(self, action: str) -> None:
        path = as_path(_INTERPOLATION.sub(HOLE, action))
        module = self.project.module(self.trigger.file)
        if path and module:
            message = Message("request", path, module.root, "post")
            self.targets.append(Target(module.root, message))
        elif not path:
            self.targets += _page_actions(
                self.project, self.trigger.file, action.removeprefix("?/")
            )


def follow(project: Project, triggers: Iterable[Trigger]) -> list[Follower]:
    followers = [Follower(project, trigger) for trigger in triggers]
    for follower in followers:
        follower.start()
    project.search.prepare(name for follower in followers for name in follower.lost)
    for follower in followers:
        follower.follow_by_name()
    return followers


def _sent_by_call(project: Project) -> dict[Code, list[Target]]:
    return {}


def _sent(call: Code, env: Env) -> list[Target]:
    given = calls.arguments_of(call)
    if not given or not any(map(_may_be_address, options(evaluate(given[0], env)))):
        return []
    cases: list[Target] = []
    requests: dict[tuple[Code, str], Target] = {}  # under the first base that it can have
    for message in messages(call, env).spelled:
        if message.kind == "request" and message.text and message.sure:
            requests.setdefault((message.code, message.method), Target(call, message))
        elif message.kind == "action":
            cases += _cases(env.project, message)
    return [*cases, *requests.values()]


def _may_be_address(value: Value) -> bool:
    if isinstance(value, Struct):
        return not value.members.keys().isdisjoint(("url", "path", "type"))
    return isinstance(value, Foreign) or (isinstance(value, Const) and isinstance(value.value, str))


def _may_run(code: Code, piece: Code) -> bool:
    """A name that is called, is the handler itself, or is handed to something that may call it."""
    if code.kind not in NAMES and code.kind != "member_expression":
        return False
    holder = code.parent
    if holder.kind == "member_expression":
        return holder.children[-1].text in ("bind", "call", "apply")
    if code is piece or holder.kind in CALLS:
        return holder.kind != "new_expression"
    return holder.kind in ("arguments", "jsx_expression", "pair", "object", "ternary_expression")


def _definition(function: Code) -> Code:
    """The definition that holds a function, or the function itself where it has no name."""
    holder = definitions.named(function)
    inner = function.enclosing(FUNCTIONS)
    is_its_own = holder.kind != "jsx_attribute" and not (inner and holder.contains(inner))
    return holder if is_its_own and definitions.name_of(holder) else function


def _takes_the_event(definition: Code) -> bool:
    return b".preventDefault(" in definition.raw


def _script_of(project: Project, path: str) -> Module | None:
    """The file itself, or the class that names it as its template."""
    folder, _, name = path.rpartition("/")
    beside = project.files.join(folder, f"{stem(path)}.ts")
    if beside != path and name.encode() in project.search.content.get(beside, b""):
        return project.module(beside)
    return project.module(path)


def _cases(project: Project, action: Message) -> Iterator[Target]:
    for mention in handlers.mentions(project, action):
        code = mention.code(project)
        case = handlers.handler(code, project) if code else None
        if case and not definitions.is_type(case):
            yield Target(case, action)


def _page_actions(project: Project, path: str, name: str) -> Iterator[Target]:
    for route in paths.route_table(project).in_file(path):
        handler = route.handlers.get("post")
        if handler and handler.code:
            found = definitions.definitions(handler.code.module, name or "default")
            yield Target(found[0] if found else definitions.named(handler.code))
