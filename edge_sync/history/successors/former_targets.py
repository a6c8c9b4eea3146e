"""The app code that a tool's name led to before it led nowhere."""

from __future__ import annotations

from edge_sync.frozen import Frozen
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.infer import bindings
from edge_sync.infer.values import Missing, root_env
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import is_member, is_type
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking.linker import Linker
from edge_sync.tools.linking.trace import Use, import_uses


class Held(Frozen):
    """A state in which a name led to app code."""

    snapshot: Snapshot
    targets: list[Code]
    is_guessed: bool  # by its name alone
    was_closed: bool  # its owner had no members that we could not see

    @property
    def homes(self) -> set[str]:
        return {code.file for code in self.targets}


def last_held(tool: Tool | None, use: Use, history: History, *, is_proved: bool) -> Held | None:
    is_import = isinstance(use.value, Missing) and use.value.kind != "member"
    for snapshot in history.earlier(use.origin, is_proved):
        name = use.member.name
        if not (is_import or snapshot.spelling(name) or snapshot.content_losing(f'"{name}"')):
            continue
        if held := held_in(snapshot, tool, use):
            return held
    return None


def held_in(snapshot: Snapshot, tool: Tool | None, use: Use) -> Held | None:
    """The app code that the same name led to in `snapshot`."""
    paths = (tool.file, tool.code.file) if tool else ()
    for old in same_uses(snapshot, tool, use):
        if held := _held_by(old, snapshot, snapshot.index(*paths).linker):
            return held
    return None


def same_uses(snapshot: Snapshot, tool: Tool | None, use: Use) -> list[Use]:
    """Those that read most like `use` come first."""
    uses: list[Use] = []
    if old := tool and snapshot.tool(tool):
        uses += [*old.trace.uses, *old.described.uses]
    if module := snapshot.project.module(use.site.file):
        uses += import_uses(module, root_env(snapshot.project))
    same = [
        one for one in uses if (one.member.name, one.site.text) == (use.member.name, use.site.text)
    ]
    return sorted(same, key=lambda one: one.site.parent.raw != use.site.parent.raw)


def _held_by(use: Use, snapshot: Snapshot, linker: Linker) -> Held | None:
    links = list(linker.of_use(use))
    targets = [use.member.code]
    # A function that fills in a type's member may keep its own name when the member is renamed.
    is_apart = not any(one.code and is_member(one.code) for one in links)
    is_filled_in = is_apart and targets[0] and is_type(targets[0])
    if links and not bindings.import_source(use.origin) and not is_filled_in:
        targets = [link.code for link in links]
    if not any(targets):
        return None
    is_guessed = {link.place.kind for link in links} == {"named"}
    was_closed = bool(getattr(use.receiver, "closed", False))
    return Held(snapshot, list(filter(None, targets)), is_guessed, was_closed)
