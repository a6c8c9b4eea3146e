"""What a user's action calls, once it leaves the component that handles it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES, evaluate, resolve
from edge_sync.infer.values import Foreign, Function, Member, Value, options, root_env
from edge_sync.plugins.callees import written_names
from edge_sync.plugins.calling import holds_server_actions, loaded_fields
from edge_sync.plugins.mounting import HOOK, is_hook
from edge_sync.rules.operations import stores
from edge_sync.rules.operations.reads import gives_a_result
from edge_sync.rules.operations.sent import Target, declared_behind, sent_by
from edge_sync.rules.operations.sites import calls_a_hook, is_an_option, is_from_elsewhere, sites_in
from edge_sync.rules.operations.triggers import WAITS, Trigger, is_async_export
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CLASSES, FUNCTIONS, Code
from edge_sync.syntax.globals import BUILT_IN_METHODS, GLOBALS
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding, declaration_of, names_in
from edge_sync.syntax.search import defined_anywhere
from edge_sync.tools.linking import templates
from edge_sync.workspace.file_kinds import COMPONENTS

_MAX_PIECES = 40  # of the code that one handler runs inside its component
_MAX_DEPTH = 3  # of its functions. Further on, it is drawing itself again.
_MAX_FILES_WITH_NAME = 30
_EVENT_PROP = re.compile(r"on[A-Z]")


class Follower:
    def __init__(self, project: Project, trigger: Trigger) -> None:
        self.project, self.trigger, self.env = project, trigger, root_env(project)
        self.targets: list[Target] = []
        self.pieces: list[Code] = []  # the component's code that the action runs
        self.lost: set[tuple[str, str]] = set()  # the owner and the name of what was not followed
        self._depth = 0

    @cached_property
    def script(self) -> Module | None:
        return templates.script_of(self.project, self.trigger.file)

    def start(self) -> None:
        for code in self.trigger.code:
            self._enter(code)
        for chain in self.trigger.names:
            self._use_in_template(chain)

    def _use_in_template(self, chain: str) -> None:
        names = chain.removeprefix("this.").removesuffix("(").split(".")
        member = templates.look_up(self.script, names, self.env) if self.script else None
        if self.trigger.is_showing and not chain.endswith("("):
            self._take_state(member)
        elif not member or not self._follow(member, None):
            declared = names_in(self.script.root).get(names[0], []) if self.script else []
            if not any(self._enter_wrapped(_value_of(one)) for one in declared):
                self._lose(*["", *names][-2:])

    def follow_by_name(self) -> None:
        """A prop is what the parent gives under its name; anything else, its one definition."""
        for owner, name in sorted(self.lost):
            if len(self.project.search.files(name)) > _MAX_FILES_WITH_NAME:
                continue
            found = defined_anywhere(self.project, name) or []
            if method := _method_of(owner, found):
                self._reach(method, None)
            if method or self.trigger.is_showing:
                continue
            for prop in filter(self._is_given_to_component, found):
                self._enter(prop.children[-1])
            if only := _only_function(found, name):
                self._reach(only, None)

    def _is_given_to_component(self, code: Code) -> bool:
        module = self.project.module(self.trigger.file)
        if code.kind != "jsx_attribute" or module is None:
            return False
        return bool(definitions.definitions(module, code.parent.children[0].text))

    def _enter(self, piece: Code) -> None:
        if piece in self.pieces or len(self.pieces) >= _MAX_PIECES + len(self.trigger.code):
            return
        self.pieces.append(piece)
        if self.trigger.is_showing and piece.file == self.trigger.file:
            self._show(piece)
        else:
            self._run(sites_in(piece))

    def _show(self, piece: Code) -> None:
        """All of the file is gone through, so its own functions need no following."""
        made = [code for code in sites_in(piece) if code.kind == "call_expression"]
        self._run(filter(is_from_elsewhere, sites_in(piece)))
        for call in made:
            for member in stores.taken_from(call, self.env):
                self._take_state(member)

    def _run(self, sites: Iterable[Code]) -> None:
        sent: set[Code] = set()
        for code in sites:
            if code.kind != "call_expression":
                if calls.call_of(code) not in sent:
                    self._use(code)
            elif targets := sent_by(code, self.env):
                self.targets += targets
                sent.add(code)

    def _use(self, code: Code) -> None:
        root, last = (*code.children, code)[0].unwrapped(), (code, *code.children)[-1]
        made = _value_of(binding(root) if root.kind in NAMES else None)
        if self._take_action(made) or self._follow(resolve(code, self.env), code):
            return
        member = stores.provided(made, last.text, self.env) if made else None
        if (member and self._follow(member, code)) or self._enter_wrapped(made):
            return
        if calls.call_of(code) or code.parent.kind == "jsx_expression":
            self._lose(*["", *written_names(code)][-2:])

    def _take_action(self, made: Code | None) -> bool:
        """A server action is the operation, whatever the app's hook or wrapper does around it."""
        given = calls.arguments_of(made)[:1] if made and _is_of_a_hook(made) else []
        found = resolve(given[0], self.env).code if given and given[0].is_name else None
        actions = [Target(found)] if found and holds_server_actions(found.module) else []
        self.targets += actions
        return bool(actions)

    def _take_state(self, member: Member | None) -> None:
        if member and member.code and stores.is_shared_data(member, self.script):
            self.targets.append(Target(member.code, kind="state"))

    def _lose(self, owner: str, name: str) -> None:
        is_plain = name in BUILT_IN_METHODS or name in GLOBALS or _EVENT_PROP.match(name)
        is_injected = definitions.is_distinctive(owner) and not is_plain
        if is_injected or not (is_plain or self.trigger.is_showing):
            self.lost.add((owner, name))

    def _follow(self, member: Member, site: Code | None) -> bool:
        """Whether it is known what the member is."""
        value = member.load()
        if functions := list(_functions(value)):
            for function in functions:
                self._reach(_definition(function), site)
            return True
        if self._take_declared(value, site and calls.call_of(site)):
            return True
        if member.code and definitions.has_markup(member.code):  # a component in a wrapper
            return True
        for call in _library_calls(value):
            self._follow_made(call, member.code, site)
        return any(isinstance(one, Foreign) for one in options(value))

    def _follow_made(self, call: Code, holder: Code | None, site: Code | None) -> None:
        """`holder` defines something that a library made of `call`."""
        is_own = holder and (
            holder.parent.kind == "class_body" or definitions.named(call) is holder
        )
        if holder and HOOK.match(definitions.symbol(holder)):  # a whole store
            return
        if holder and is_own and not self._is_components(holder, site):
            self._take(holder, site)  # such as a thunk or a signal
        elif call.enclosing(FUNCTIONS | CLASSES) or call.file == self.trigger.file:
            self._enter_wrapped(call)  # elsewhere, it sets up a library for the whole app

    def _take_declared(self, value: Value, call: Code | None = None) -> bool:
        if target := declared_behind(value, self.env, call):
            self.targets.append(target)
        return target is not None

    def _enter_wrapped(self, call: Code | None) -> bool:
        """What a library's hook was given runs when the hook's result is called."""
        if call is None:
            return False
        sent = sent_by(call, self.env) if _is_of_a_hook(call) else []
        self.targets += sent
        if sent or self._take_declared(evaluate(call, self.env)):
            return True
        given = calls.arguments_of(call.unwrapped())
        if given and written_names(calls.callee_of(call))[-1] == "bind":
            given = [call]
        for argument in given:
            self._enter(argument)
        return bool(given)

    def _reach(self, definition: Code, site: Code | None) -> None:
        if definitions.has_markup(definition) or definitions.is_type(definition):
            return
        if not definitions.name_of(definition) or is_an_option(definition):
            self._enter(definition)
        elif self._is_only_a_way(definition):
            if self.trigger.is_showing and _may_load(definition):
                self._descend(definition)
        elif self._is_components(definition, site) or _belongs_to_its_caller(definition):
            self._descend(definition, is_handler=True)
        else:
            self._take(definition, site)

    def _take(self, definition: Code, site: Code | None) -> None:
        target = Target(definition, is_dispatched=_is_dispatched(site), label=_label(site))
        if stores.is_selector(definition, site):
            target = target._replace(kind="state")
        elif self.trigger.is_on_server:
            target = target._replace(kind="loaded")
        self.targets.append(target)

    def _descend(self, function: Code, is_handler: bool = False) -> None:
        if self._depth < _MAX_DEPTH:
            if is_handler:
                self.targets.append(Target(function, is_handler=True))
            self._depth += 1
            self._enter(function)
            self._depth -= 1

    def _is_only_a_way(self, definition: Code) -> bool:
        """A hook is no operation. Nor is a page's loader a look-up, or what gives nothing."""
        if self.trigger.is_showing and (_is_a_loader(definition) or not gives_a_result(definition)):
            return len(WAITS.findall(definition.raw)) != 1 or not loaded_fields(definition)
        return is_hook(definition)

    def _is_components(self, definition: Code, site: Code | None) -> bool:
        if definition.file.endswith(COMPONENTS):
            return True
        if site is None:
            return bool(definition.enclosing(CLASSES)) and definition.module is self.script
        owner = definition.enclosing(FUNCTIONS | CLASSES)
        if definition.text.startswith("this."):  # a constructor gives it to the instance
            owner = definition.enclosing(CLASSES)
        if owner is None:  # a private function, such as one that gives a query's options
            is_private = not definitions.is_exported(definition) and not site.module.is_classic
            is_a_handler = is_private and definitions.has_markup(site.module.root)
            return definition.module is site.module and (self.trigger.is_showing or is_a_handler)
        return owner.contains(site)


def follow(project: Project, triggers: Iterable[Trigger]) -> list[Follower]:
    followers = [Follower(project, trigger) for trigger in triggers]
    for follower in followers:
        follower.start()
    project.search.prepare(name for follower in followers for _, name in follower.lost)
    for follower in followers:
        follower.follow_by_name()
    return followers


def _is_of_a_hook(code: Code) -> bool:
    return code.kind == "call_expression" and calls_a_hook(code)


def _value_of(name: Code | None) -> Code | None:
    return declaration_of(name).field("value") if name else None


def _only_function(found: list[Code], name: str) -> Code | None:
    bodies = [code for code in found if definitions.body_of(code)]
    if len(bodies) == 1 and (bodies[0].module.is_classic or definitions.is_distinctive(name)):
        return bodies[0]
    return None


def _method_of(owner: str, found: list[Code]) -> Code | None:
    """What is injected as `$cartStore` or `cartStore` is the one `useCartStore` or `CartStore`."""
    wanted = owner.lstrip("$_").lower()
    methods = []
    for code in filter(definitions.body_of, found):
        holder, _, rest = definitions.qualified(code).lower().partition(".")
        if rest and definitions.is_member(code) and wanted in (holder, holder.removeprefix("use")):
            methods.append(code)
    return methods[0] if len(methods) == 1 else None


def _is_a_loader(definition: Code) -> bool:
    is_exported = is_async_export(definitions.statement_of(definition))
    return is_exported and definitions.has_markup(definition.module.root)


def _may_load(definition: Code) -> bool:
    return is_hook(definition) or bool(WAITS.search(definition.raw))


def _is_dispatched(site: Code | None) -> bool:
    call = calls.call_of(site) if site else None
    if call is None or call.parent.kind != "arguments":
        return False
    return written_names(calls.callee_of(call.parent.parent))[-1] == "dispatch"


def _label(site: Code | None) -> str:
    call = calls.call_of(site) if site else None
    given = calls.arguments_of(call) if call else []
    return (given[0].string or "") if given else ""


def _library_calls(value: Value) -> Iterator[Code]:
    for one in options(value):
        if isinstance(one, Foreign):
            yield from (link.code for link in one.chain if link.arguments and link.code)


def _functions(value: Value) -> Iterator[Code]:
    for one in options(value):
        if isinstance(one, Function) and one.code and one.code.field("body"):
            yield _wrapped_by(one) or one.code


def _wrapped_by(function: Function) -> Code | None:
    """For `(...args) => work(...args)`, what the function that made it was given as `work`."""
    assert function.code
    for parameter in function.parameters or ():
        for call in function.code.walk() if parameter.rest else ():
            if call.kind == "call_expression" and calls.has_spread(call):
                inner = evaluate(calls.callee_of(call), function.env)
                if isinstance(inner, Function) and calls.callee_of(call).kind in NAMES:
                    return inner.code
    return None


def _definition(function: Code) -> Code:
    """The definition that holds a function, or the function itself where it has no name."""
    holder = definitions.named(function)
    inner = function.enclosing(FUNCTIONS)
    is_its_own = holder.kind != "jsx_attribute" and not (inner and holder.contains(inner))
    return holder if is_its_own and definitions.name_of(holder) else function


def _belongs_to_its_caller(definition: Code) -> bool:
    """It takes the event, or it has no input but what one component gave to its hook."""
    if b".preventDefault(" in definition.raw:
        return True
    function, hook = definitions.function_in(definition), definition.enclosing(FUNCTIONS)
    if not function or not hook or calls.parameter_list(function):
        return False
    is_a_store = hook.parent.kind == "arguments"  # a library gives it its parameters
    return is_hook(definitions.named(hook)) and not is_a_store and bool(calls.parameter_list(hook))
