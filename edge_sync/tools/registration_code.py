"""The statements that only carry a registration: its effect, its guard, its clean-up."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from edge_sync.infer.calls import callee_of
from edge_sync.syntax.code import CALLS, FUNCTIONS, Code
from edge_sync.syntax.definitions import statement_of
from edge_sync.syntax.ownership import Ownership, whole_statement
from edge_sync.syntax.scopes import binding, declaration_of, declared_names, references

_FRAMES = frozenset(("expression_statement", "if_statement", "for_in_statement", "try_statement"))
_ACTS = frozenset(
    ("assignment_expression", "augmented_assignment_expression", "update_expression",
     "throw_statement", "break_statement", "continue_statement", "while_statement", "do_statement",
     "for_statement")
)  # fmt: skip
_PLUMBING = re.compile(
    rb"(?:\w+\.)?use(?:Layout)?Effect|on(?:Mount|Mounted|Unmounted|Destroy|Cleanup)|\$effect"
    rb"|AbortController|Promise\.\w+|console\.\w+|.*\.(?:forEach|then|catch)",
    re.DOTALL,
)
_NEW_REF = re.compile(rb"(?:\w+\.)?useRef\b")


def unframed(
    owned: Ownership, going: Collection[Code], staying: Collection[Code], is_deleted: bool
) -> Ownership:
    """`owned`, with the frames around the tools in `going`, and the refs that only tools read.

    A frame around a tool that stays may decide who gets it, so that one is still app code.
    """
    updates = list(_ref_updates(owned))
    owned = Ownership(owned.module, [*owned.roots, *updates])
    # A factory may go with its file, since nothing may still import that.
    factories = map(whole_statement, going) if is_deleted else ()
    owned = Ownership(owned.module, [*owned.roots, *(f for f in factories if _is_idle(f, owned))])
    lists = set(filter(None, map(_holder, going)))
    staying = _with_uses(staying)
    frames = _idle_frames([*_with_uses(going), *updates], staying, owned)
    owned = Ownership(owned.module, [*owned.roots, *frames])
    spare = [statement_of(held) for held in lists if _is_spare(held, staying, owned)]
    return Ownership(owned.module, [*owned.roots, *spare])


def _idle_frames(pieces: list[Code], staying: Collection[Code], owned: Ownership) -> Iterator[Code]:
    for piece in pieces:
        for frame in piece.ancestors():
            is_free = frame.kind in _FRAMES and not any(map(frame.contains, staying))
            if is_free and _is_idle(frame, owned):
                yield frame


def _is_spare(variable: Code, staying: Collection[Code], owned: Ownership) -> bool:
    """Whether it held only tools that go, for no other code."""
    if any(map(variable.contains, staying)):
        return False
    return not any(map(owned.serves_others, declared_names(variable))) and _is_idle(variable, owned)


def _holder(piece: Code) -> Code | None:
    """The variable that holds a tool, alone or in a list."""
    around = piece.enclosing(FUNCTIONS | {"variable_declarator"})
    return around if around and around.kind not in FUNCTIONS else None


def _with_uses(pieces: Collection[Code]) -> list[Code]:
    names = {name for piece in pieces for name in declared_names(_holder(piece))}
    return [*pieces, *(use for name in names for use in references(name))]


def _is_idle(frame: Code, owned: Ownership) -> bool:
    """Whether all that the app could notice of `frame` is the work of owned code."""
    return not any(_acts(code, frame, owned) and not owned.owns(code) for code in frame.walk())


def _acts(code: Code, frame: Code, owned: Ownership) -> bool:
    if code.kind == "return_statement":
        function = code.enclosing(FUNCTIONS)
        return not function or not frame.contains(function)
    if code.kind not in CALLS:
        return code.kind in _ACTS or code.has("delete")
    return _call_acts(callee_of(code), frame, owned)


def _call_acts(callee: Code, frame: Code, owned: Ownership) -> bool:
    # As in `controller.abort()`, or `stop()` where a registration gave `stop`.
    aborted = callee.field("object") if callee.raw.endswith(b".abort") else None
    name = aborted or callee
    if name.is_name and (declared := binding(name)) and frame.contains(declared):
        return not aborted and statement_of(declaration_of(declared)) not in owned.roots
    return not _PLUMBING.fullmatch(callee.raw)


def _ref_updates(owned: Ownership) -> Iterator[Code]:
    """Each `latest.current = value` that keeps a value fresh for tools alone."""
    updates: dict[Code, list[Code]] = {}
    for code in owned.module.root.walk():
        if name := _updated_ref(code):
            updates.setdefault(name, []).append(code)
    for name, writes in updates.items():
        reads = [use for use in references(name) if not any(w.contains(use) for w in writes)]
        if reads and all(map(owned.owns, reads)):
            yield from map(statement_of, writes)


def _updated_ref(code: Code) -> Code | None:
    """The ref that `code` assigns to, if it does nothing else."""
    if code.kind != "assignment_expression" or not code.children[0].raw.endswith(b".current"):
        return None
    target, value = code.children[0].children[0], code.children[-1]
    name = binding(target) if target.is_name else None
    if name is None or any(each.kind in CALLS | _ACTS for each in value.walk()):
        return None
    made = declaration_of(name).field("value")
    return name if made and _NEW_REF.match(made.raw) else None
