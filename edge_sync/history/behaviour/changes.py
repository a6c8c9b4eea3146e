"""The changes in the app that can reach a tool's result or its effects."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, partial

from edge_sync.frozen import Frozen
from edge_sync.history.behaviour import shared, tables
from edge_sync.history.behaviour.arguments import Constants, Record, request_with
from edge_sync.history.behaviour.form import behaviour_of
from edge_sync.history.behaviour.handlers import answer_to
from edge_sync.history.behaviour.harmless import Harmless
from edge_sync.history.behaviour.relevance import Relevance, View, runs_in_the_call
from edge_sync.history.behaviour.sameness import constant_text, is_only_renamed_in
from edge_sync.history.behaviour.shared import Outline, outline_of
from edge_sync.history.behaviour.variables import Words
from edge_sync.history.reviews.edits import own_pieces
from edge_sync.history.revision import Revision, lines_of, revision_of
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.timeline import History
from edge_sync.infer.calls import call_of
from edge_sync.infer.evaluate import resolve
from edge_sync.infer.flow import follow_expression
from edge_sync.infer.values import Env, root_env
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.tools.descriptor import Subject
from edge_sync.tools.guards.conditions import value_of
from edge_sync.tools.linking import usage
from edge_sync.tools.linking.linker import ToolLink
from edge_sync.tools.linking.reach import does_the_work
from edge_sync.tools.linking.trace import Use

_MOST_VIEWS = 4  # of one definition, after which all of it counts
_MANY_CALLERS = 8  # from which on a function serves the whole app, and no one feature


class Changed(Frozen):
    code: Code
    old: Code | None
    revision: Revision
    operation: Code  # the linked code that it is, or lies behind
    helpers: tuple[Code, ...] = ()  # new code that it uses
    asks_nothing: bool = False  # of the tool, unless its contract shows a difference


class _Visit(Frozen):
    code: Code
    view: View
    way: tuple[Code, ...] = ()  # from the linked code to its user
    is_read: bool = True  # False where a call on the way drops its result
    is_last: bool = False  # it only holds a member, which has a visit of its own

    @property
    def user(self) -> Code | None:
        return self.way[-1] if self.way else None


class _Edit(Frozen):
    old: Code | None
    revision: Revision
    words: tuple[Words, Words]  # then and now


class Changes:
    """Since one snapshot. The tools that compare with it share what has been worked out."""

    def __init__(self, history: History, snapshot: Snapshot) -> None:
        self._history, self._snapshot = history, snapshot
        self._project = history.now.project
        self._uses = history.now.linker.uses
        self._edit = cache(self._find_edit)
        self._is_edited = cache(self._find_if_edited)
        self._outlines = cache(self._find_outlines)
        self._former = cache(self._find_former)
        self._has_callers = self._project.once(_caller_counts)
        self._view_at = self._project.once(_views)

    def behind(self, subject: Subject, reached: list[Code], suspects: set[Code]) -> list[Changed]:
        """`suspects` is the part of `reached` that may read differently."""
        found: dict[Code, Changed] = {}
        for visit in self._visits(subject.links, self._ways_to(suspects, reached)):
            code, user = visit.code, visit.user
            is_settled = code in found and not found[code].asks_nothing
            if code not in suspects or is_settled or not self._is_edited(code):
                continue
            if user in suspects and self._is_a_new_helper(code, user):
                # It was read as a part of its user.
                if user in found:
                    found[user] = found[user].replace(helpers=(*found[user].helpers, code))
            elif (edit := self._edit(code, visit.view)) and not self._answers_alike(subject, visit):
                changed = Changed(code, edit.old, edit.revision, (*visit.way, code)[0])
                asks_nothing = self._asks_nothing(subject, visit, edit, reached)
                found[code] = changed.replace(asks_nothing=asks_nothing)
        return list(found.values())

    def _answers_alike(self, subject: Subject, visit: _Visit) -> bool:
        """A route may move to another router, and its handler to a function of its own."""
        causes = (link.cause for link in subject.links if link.code is visit.code)
        sent = next((one for one in causes if not isinstance(one, Use)), None)
        if sent is None or sent.kind != "request":
            return False
        now = answer_to(sent, self._project, visit.view, self._is_new)
        then = answer_to(sent, self._snapshot.project, visit.view, self._is_gone)
        return bool(now) and now == then

    def _is_a_new_helper(self, code: Code, user: Code) -> bool:
        return self._former(code) is None and self._is_edited(user)

    def _asks_nothing(
        self, subject: Subject, visit: _Visit, edit: _Edit, reached: list[Code]
    ) -> bool:
        if edit.old is None:
            return False
        text = b" ".join(piece.raw for piece in own_pieces(subject)).lower()
        if grown := tables.grown_lists(edit.old, visit.code):
            return not any(tables.is_listed_in(text, one) for one in grown)
        is_helper = bool(visit.way) or _is_the_client(visit.code, subject)
        if not is_helper or not (shared.is_rework(*edit.words) or self._is_bookkeeping(visit)):
            return False
        if shared.spells_any(text, shared.changed_texts(*edit.words)):
            return False
        functions = filter(definitions.name_of, (*visit.way, visit.code))
        return any(shared.has_other_users(f, set(reached), self._project) for f in functions)

    def _is_bookkeeping(self, visit: _Visit) -> bool:
        outlines = None if visit.is_read else self._outlines(visit.code, visit.view)
        return outlines is not None and shared.is_bookkeeping(*outlines)

    def _find_outlines(self, code: Code, view: View) -> tuple[Outline, Outline] | None:
        edit = self._edit(code, view)
        if edit is None or edit.old is None:
            return None
        then, now = (
            Relevance(edit.old, view, self._snapshot.project),
            Relevance(code, view, self._project),
        )
        return outline_of(edit.old, edit.words[0], then), outline_of(code, edit.words[1], now)

    def _find_if_edited(self, code: Code) -> bool:
        has_changed = self._history.has_changed(code, self._snapshot)
        return has_changed and not is_only_renamed_in(code, self._former)

    def _ways_to(self, suspects: set[Code], reached: list[Code]) -> set[Code]:
        """The rest of what a tool reaches need not be read."""
        ways, size = set(suspects), 0
        while size < len(ways):
            size = len(ways)
            ways.update([c for c in reached if not ways.isdisjoint(self._uses(c))])
        return ways

    def _visits(self, links: list[ToolLink], ways: set[Code]) -> Iterator[_Visit]:
        """Each piece, nearest first, once for each way in which it is used."""
        pending = deque(self._starts(links, ways))
        seen: dict[tuple[Code, bool, bool], set[View]] = {}
        while pending:
            visit = pending.popleft()
            views = seen.setdefault((visit.code, visit.is_read, visit.is_last), set())
            if View() in views or visit.view in views or self._is_plumbing(visit):
                continue
            if len(views) == _MOST_VIEWS:
                visit = visit.replace(view=View())
            views.add(visit.view)
            yield visit
            pending += () if visit.is_last else self._next(visit, ways)

    def _starts(self, links: list[ToolLink], ways: set[Code]) -> Iterator[_Visit]:
        for link in links:
            if link.code and link.code in ways and self._leads_to_behaviour(link):
                is_dropped = isinstance(link.cause, Use) and shared.drops_result(link.cause.site)
                yield _Visit(link.code, self._view_of(link), (), not is_dropped)

    def _next(self, visit: _Visit, ways: set[Code]) -> Iterator[_Visit]:
        relevance = Relevance(visit.code, visit.view, self._project)
        uses = self._uses(visit.code)
        members = {site for one in uses if not definitions.is_type(one) for site in uses[one]}
        for target, sites in uses.items():
            for site in sites if target in ways else ():
                if not relevance.matters(site) or not self._is_followed(site, visit.code, target):
                    continue
                view = relevance.view_handed_on(site)
                view = view or self._view_at(site, _passed(call_of(site), relevance.constants))
                is_read = visit.is_read and not shared.drops_result(site)
                is_last = site.wrapped().parent in members and not call_of(site)
                yield _Visit(target, view, (*visit.way, visit.code), is_read, is_last)

    def _is_followed(self, site: Code, user: Code, target: Code) -> bool:
        call = call_of(site)
        if call and not definitions.function_in(user) and _makes_an_instance(call, target):
            return False  # it was made before the tool was called
        if site.kind != "member_expression" and call_of(site.wrapped().parent):
            method = _member_taken(site, root_env(self._project))
            if method and definitions.name_of(method) and definitions.body_of(method):
                return False
        return runs_in_the_call(site, user)

    def _leads_to_behaviour(self, link: ToolLink) -> bool:
        """Not a namesake that is new or is only read, nor a store on the way to its member."""
        use = link.cause
        if link.code and self._is_new_to_the_tool(link, link.code):
            return False
        if not isinstance(use, Use):
            return not (link.code and definitions.is_type(link.code))
        if use.arguments is not None:
            return True
        if link.place.kind == "named":
            return use.is_written and not _fills_its_own_object(use)
        member = _member_taken(use.expression, use.env)
        return member is None or definitions.is_type(member)

    def _is_new_to_the_tool(self, link: ToolLink, code: Code) -> bool:
        if link.place.kind != "named" and not self._was_taken_up(link):
            return False
        return self._is_edited(code) and not self._former(code) and not self._before_its_move(code)

    def _was_taken_up(self, link: ToolLink) -> bool:
        """Someone made the tools use it beside all that they imported, so it is no successor."""
        site = link.cause.site if isinstance(link.cause, Use) else None
        old = self._snapshot.project.module(site.file) if site else None
        if not site or not old or old.names(site.text) or site.kind != "identifier":
            return False
        imported = (name.text for one in old.imports for name in one.names)
        return not old.is_classic and all(map(site.module.names, imported))

    def _view_of(self, link: ToolLink) -> View:
        use = link.cause
        if not isinstance(use, Use):
            is_request = use.kind == "request"
            return View(request_with(use.method), is_request=True) if is_request else View()
        if link.place.kind != "resolved" or use.member.code is not link.code:
            return View()
        site = use.expression
        return self._view_at(site, _passed(call_of(site), Constants()))

    def _is_plumbing(self, visit: _Visit) -> bool:
        """A function that others share, far from the tool. Nearer, it must do more than compute."""
        body = definitions.body_of(visit.code)
        if not visit.way or body is None:
            return False
        if len(visit.way) > 1:
            return self._has_callers(visit.code, 2)
        is_pure = self._project.once(Harmless).is_harmless(body)
        return not is_pure and self._has_callers(visit.code, _MANY_CALLERS)

    def _find_edit(self, code: Code, view: View) -> _Edit | None:
        """None if it does for such a use what it did."""
        then, now = self._snapshot.project, self._project
        old = self._former(code) or self._before_its_move(code)
        if old and constant_text(old, then) == constant_text(code, now) != []:
            return None
        after = behaviour_of(code, now, view, self._is_new)
        before = behaviour_of(old, then, view, self._is_gone) if old else []
        if old and before == after:
            return None
        if old is None and code.file in now.tool_files:  # it came with a look at some tool
            return None
        new_lines = lines_of(code, _matters(code, view, now))
        old_lines = lines_of(old, _matters(old, view, then)) if old else {}
        revision = revision_of(self._snapshot, old_lines, new_lines, code, (old or code).file)
        return _Edit(old, revision, (before, after))

    def _find_former(self, code: Code) -> Code | None:
        then = self._snapshot.project
        home = then.module(code.file) or self._history.diff(self._snapshot).origin(code.file)
        return compare.counterpart(code, home)

    def _before_its_move(self, code: Code) -> Code | None:
        """Its namesake in a file that has lost it."""
        paths = self._snapshot.spelling(definitions.symbol(code))
        for module in map(
            self._snapshot.project.module, paths if definitions.name_of(code) else ()
        ):
            old = compare.counterpart(code, module)
            if old and not compare.counterpart(old, self._project.module(old.file)):
                return old
        return None

    def _is_new(self, name: Code, helper: Code) -> bool:
        return helper.file in self._snapshot.files.changed and self._former(helper) is None

    def _is_gone(self, name: Code, helper: Code) -> bool:
        if helper.file not in self._snapshot.files.changed:
            return False
        path = self._history.diff(self._snapshot).moved(helper.file) or helper.file
        return compare.counterpart(helper, self._project.module(path)) is None


def _views(project: Project) -> Callable[[Code, Record], View]:
    """These and the counts are of today's code alone, so they serve for every snapshot."""
    return cache(partial(_find_view_at, project))


def _caller_counts(project: Project) -> Callable[[Code, int], bool]:
    return cache(partial(_count_callers, project))


def _find_view_at(project: Project, site: Code, arguments: Record) -> View:
    result = follow_expression(call_of(site) or site, root_env(project))
    return View.of(arguments, result)


def _count_callers(project: Project, function: Code, enough: int) -> bool:
    name, callers = definitions.symbol(function), set[Code]()
    for module in project.users_of(function.module, name):
        callers.update(map(definitions.enclosing_function, usage.calls_named(module, name)))
        if len(callers - {function}) >= enough:
            return True
    return False


def _is_the_client(code: Code, subject: Subject) -> bool:
    """The tool hands it an address, so the operation is the endpoint."""
    requests = (one for one in subject.trace.messages if one.kind == "request")
    return any(code.contains(call) for one in requests for call in one.calls[1:])


def _fills_its_own_object(write: Use) -> bool:
    """Such as a request's body. Other code that sets this key shares no state with it."""
    owner = write.site.parent.children[0]
    made = value_of(owner) if owner.kind == "identifier" else None
    return bool(made and made.unwrapped().kind == "object" and made.enclosing(FUNCTIONS))


def _makes_an_instance(call: Code, target: Code) -> bool:
    """Of a class, or of a hook or a factory that gives back methods."""
    is_factory = definitions.body_of(target) is not None and not does_the_work(target)
    return is_factory or call.kind == "new_expression"


def _member_taken(owner: Code, env: Env) -> Code | None:
    access = owner.wrapped().parent
    is_owner = access.kind == "member_expression" and access.children[0] is owner.wrapped()
    return resolve(access, env).code if is_owner else None


def _passed(call: Code | None, constants: Constants) -> Record:
    return constants.passed_by(call) if call else Record()


def _matters(code: Code, view: View, project: Project) -> Callable[[Code], bool]:
    relevance = Relevance(code, view, project)
    return lambda part: part is code or not relevance.is_left_out(part)
