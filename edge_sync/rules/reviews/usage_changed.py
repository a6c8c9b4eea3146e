"""The UI's use of an operation changed, and the tool's did not."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from edge_sync.history.revision import Revision, lines_of, revision_of
from edge_sync.history.snapshot import Snapshot
from edge_sync.infer.calls import arguments_of, callee_of, return_expressions
from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.values import root_env
from edge_sync.report.difference import Difference
from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.routing import patterns
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts.added_guards import skipped_guards, skipped_limits, skipped_tests
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import CALLS, FUNCTIONS, STRINGS, Code
from edge_sync.syntax.definitions import place_of
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import WRITES, binding
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.effects import effects_of
from edge_sync.tools.guards.in_templates import has_more_tests
from edge_sync.tools.linking import handlers, templates, usage
from edge_sync.tools.linking.linker import ToolLink, messages_of
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Use, target_of

_LISTENS = ')="'  # as in `(click)="…"`, in a template that is a file of its own


def check(facts: Facts) -> Iterator[Diagnosis]:
    for tool, snapshot in facts.tools_with_news:
        yield from islice(_used_differently(tool, snapshot, facts), 1)
        yield from islice(_no_longer_used(tool, snapshot, facts), 1)


def _used_differently(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Diagnosis]:
    causes = [link.cause for link in tool.links if _is_call(link)]
    causes += [message for message in messages_of(tool) if message.kind in ("request", "action")]
    for cause in {_key(cause): cause for cause in causes}.values():
        for calls in _changed_callers(cause, snapshot, facts):
            if isinstance(cause, Use) and _only_logs(callee_of(calls.new[0]), facts):
                break
            yield from _other_guards(tool, cause, calls)
            yield from _other_arguments(tool, cause, calls)
            yield from _other_steps(tool, cause, calls, facts)
        if isinstance(cause, Use):
            yield from _guards_in_templates(tool, cause, snapshot)


class _Calls(NamedTuple):
    """Of one operation in one file, then and now."""

    old: list[Code]
    new: list[Code]
    snapshot: Snapshot

    def revisions(self, at: Code) -> list[Revision]:
        """Of the handler that `at` is in."""
        now = _handler(at if at.file == self.new[0].file else self.new[0])
        paired = zip(self.old, self.new, strict=False)
        before = next((_handler(old) for old, new in paired if now.contains(new)), None)
        before = before or compare.counterpart(definitions.named(now), self.old[0].module)
        return [revision_of(self.snapshot, lines_of(before), lines_of(now), now)]


def _handler(code: Code) -> Code:
    return code.enclosing(FUNCTIONS) or definitions.enclosing_function(code)


def _key(cause: Use | Message) -> str:
    return cause.member.name if isinstance(cause, Use) else cause.text.replace("\0", "*")


def _site(cause: Use | Message) -> Code:
    return cause.site if isinstance(cause, Use) else cause.code


def _is_call(link: ToolLink) -> bool:
    return isinstance(link.cause, Use) and link.is_operation and link.code is not None


def _is_telling(use: Use) -> bool:
    """A function whose calls can be told from others' by name."""
    target = target_of(use)
    return definitions.is_distinctive(use.member.name) or bool(
        target and definitions.is_exported(target)
    )


def _has_other_address(call: Code, own: Code | None) -> bool:
    """A client's one function serves many operations, which its first argument tells apart."""
    theirs, ours = _address(call), _address(own) if own else None
    return theirs is not None and theirs != ours


def _address(call: Code) -> tuple[str, ...] | None:
    given = arguments_of(call)[:1]
    if not given or given[0].kind not in STRINGS or "/" not in given[0].text:
        return None
    return tuple(part.text for part in given[0].children if part.kind == "string_fragment")


def _leads_to(call: Code, use: Use, project: Project) -> bool:
    target, wanted = resolve(callee_of(call), root_env(project)).code, target_of(use)
    return bool(target and wanted and compare.same_place(target, wanted))


def _changed_callers(cause: Use | Message, snapshot: Snapshot, facts: Facts) -> Iterator[_Calls]:
    """For each file that may use the operation differently, its calls then and now."""
    word = _key(cause)
    if isinstance(cause, Message):
        word = (patterns.words(cause.text) or [word])[-1]
    may_differ = (
        usage.may_call_differently if isinstance(cause, Use) else usage.may_send_differently
    )
    for path in snapshot.spelling(word, may_differ):
        old = _calls(cause, path, snapshot.project)
        new = [c for c in _calls(cause, path, facts.project) if not facts.index.is_own(c)]
        if old and new:
            yield _Calls(old, new, snapshot)


def _calls(cause: Use | Message, path: str, project: Project) -> list[Code]:
    module = project.module(path)
    if module is None:
        return []
    if isinstance(cause, Use):
        named = usage.calls_named(module, cause.member.name)
        calls = [call for call in named if not _has_other_address(call, cause.call)]
        return [call for call in calls if _is_telling(cause) or _leads_to(call, cause, project)]
    return usage.calls_sending(module, cause)


def _other_guards(tool: Tool, cause: Use | Message, calls: _Calls) -> Iterator[Diagnosis]:
    if _only_wraps(cause):
        return
    tests = {" and ".join(sorted(one.words)): one.code for one in skipped_guards(tool, *calls)}
    tests = tests or {" ".join(code.text.split()): code for code in skipped_limits(tool, *calls)}
    if tests:
        first, places = next(iter(tests.values())), list(map(place_of, tests.values()))
        yield _skipped(tool, cause, list(tests), places, calls.revisions(first))


def _only_wraps(cause: Use | Message) -> bool:
    """A function that only gives back its arguments, as `fail(code)` does, needs no guard."""
    target = target_of(cause) if isinstance(cause, Use) else None
    function = definitions.function_in(target) if target else None
    if function is None or not return_expressions(function):
        return False
    return not any(_reaches_out(code, function) for code in function.children[-1].walk())


def _reaches_out(code: Code, function: Code) -> bool:
    if code.kind in NAMES:
        name = binding(code)
        return name is None or not function.contains(name)
    return code.kind in CALLS | WRITES | {"this"}


def _guards_in_templates(tool: Tool, use: Use, snapshot: Snapshot) -> Iterator[Diagnosis]:
    operation = target_of(use)
    for path, script in _templates_with(_key(use), snapshot) if operation else ():
        assert operation
        if tests := skipped_tests(tool, operation, path, partial(_calls, use, script), snapshot):
            lines = (snapshot.now.project.files.read(path) or b"").split(b"\n")
            added = {test.line: lines[test.line - 1] for test in tests}
            places = [Place(path, test.line, test.word) for test in tests]
            revision = Revision(snapshot, path, "", {}, added, path)
            yield _skipped(tool, use, [test.word for test in tests], places, [revision])


def _templates_with(name: str, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Those that have gained a test, each with the file of its script."""
    project = snapshot.now.project
    yield from ((path, path) for path in snapshot.spelling(name, has_more_tests))
    for path in snapshot.spelling(_LISTENS, has_more_tests):
        script = templates.script_path(project, path)
        if script != path and name.encode() in project.search.content[script]:
            yield path, script


def _skipped(
    tool: Tool, cause: Use | Message, names: list[str], at: list[Place], revisions: list[Revision]
) -> Diagnosis:
    return RULE.diagnose(
        tool,
        _site(cause),
        f"the app now checks {some(names)} before {_key(cause)}; {tool.label} does not",
        at,
        "an agent can do what the page would refuse",
        differences=[_new_step("checks", name) for name in names],
        revisions=revisions,
    )


def _other_arguments(tool: Tool, cause: Use | Message, calls: _Calls) -> Iterator[Diagnosis]:
    before, now = set(map(usage.call_shape, calls.old)), set(map(usage.call_shape, calls.new))
    moved_on = now - before
    if own := cause.call if isinstance(cause, Use) else handlers.sending_call(cause.code):
        moved_on.discard(usage.call_shape(own))
    if moved_on and before - now:
        changed = [call for call in calls.new if usage.call_shape(call) in moved_on]
        yield RULE.diagnose(
            tool,
            _site(cause),
            f"the app now uses {_key(cause)} differently, and {tool.label} does not",
            map(place_of, changed),
            differences=_option_differences(before, moved_on),
            revisions=calls.revisions(changed[0]),
        )


def _option_differences(old: set[usage.Shape], new: set[usage.Shape]) -> Iterator[Difference]:
    had, has = ({key for shape in shapes for key in shape.keys} for shapes in (old, new))
    for key in sorted(has - had):
        yield Difference("input", (key,), "field", None, "present", None)


def _other_steps(
    tool: Tool, cause: Use | Message, calls: _Calls, facts: Facts
) -> Iterator[Diagnosis]:
    """App functions that a handler has begun to call, which the tool does not reach."""
    old, new, _ = calls
    before, now = _steps_beside(old), _steps_beside(new)
    if len(old) != len(new) or before.keys() - now.keys():  # one stands in for another
        return
    steps = {}
    for name, site in now.items():
        target = None if name in before else resolve(site, root_env(facts.project)).code
        if target and target not in tool.reached and not _only_logs(site, facts):
            steps[name] = site
    if steps and _only_reads(cause, facts):
        steps = {name: site for name, site in steps.items() if _prepares(site, new)}
    if steps:
        message = f"the app now calls {some(list(steps))} with {_key(cause)}; {tool.label} does not"
        yield RULE.diagnose(
            tool,
            _site(cause),
            message,
            map(place_of, steps.values()),
            differences=[_new_step("calls", name) for name in steps],
            revisions=calls.revisions(next(iter(steps.values()))),
        )


def _only_reads(cause: Use | Message, facts: Facts) -> bool:
    if isinstance(cause, Message):
        return cause.method == "get"
    target = target_of(cause)
    function = definitions.function_in(target) if target else None
    if not target or not function or not return_expressions(function):
        return False
    return effects_of(facts.project, target).known.keys() <= {"reads"}


def _prepares(step: Code, calls: list[Code]) -> bool:
    """Beside a read, the other steps are the handler's own use of the data."""
    is_run_for_itself = step.parent.wrapped().parent.kind == "expression_statement"
    return is_run_for_itself and any(step.start < call.start for call in calls)


def _new_step(verb: str, name: str) -> Difference:
    return Difference("effect", (name,), verb, False, True, None)


def _only_logs(callee: Code, facts: Facts) -> bool:
    from edge_sync.history.behaviour.harmless import Harmless  # only drift needs it

    return facts.project.once(Harmless).is_log(callee.parent)


def _steps_beside(calls: list[Code]) -> dict[str, Code]:
    return {name: site for call in calls for name, site in usage.steps_beside(call).items()}


def _no_longer_used(tool: Tool, snapshot: Snapshot, facts: Facts) -> Iterator[Diagnosis]:
    for link in tool.links:
        use = link.cause
        if not link.code or not isinstance(use, Use) or use.only_formats:
            continue
        if users := _former_users(link.code, snapshot, facts):
            name = link.place.symbol
            message = f"{tool.label} uses {name}, which the rest of the app no longer does"
            hint = f"{some(users, 3)} used to"
            yield RULE.diagnose(tool, use.site, message, [place_of(link.code)], hint)


def _former_users(definition: Code, snapshot: Snapshot, facts: Facts) -> list[str]:
    """The files that used a top-level definition, if none does now."""
    if not definitions.is_exported(definition):
        return []
    name = definitions.symbol(definition)
    dropped = snapshot.spelling_less(name)
    if not dropped or _is_used(definition, facts.project):
        return []
    # A tool that has moved, or was removed, was no part of the app.
    modules = filter(
        None, (snapshot.project.module(p) for p in dropped if not snapshot.index(p).tools)
    )
    return [module.path for module in modules if usage.takes_name(module, name)]


def _is_used(definition: Code, project: Project) -> bool:
    name = definitions.symbol(definition)
    if len(definition.module.names(name)) > 1:
        return True
    for path in project.search.files(name):
        if path != definition.file and path not in project.tool_files:
            module = project.module(path)
            if module and usage.takes_name(module, name):
                return True
    return False


RULE = Rule("usage-changed", "review", __doc__, check)
