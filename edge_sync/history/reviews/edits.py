"""When a tool was last edited in more than a repair would write."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from posixpath import dirname

from edge_sync import git
from edge_sync.edit.substance import Substance
from edge_sync.history.log import Entry, Log
from edge_sync.history.timeline import History
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.tools.descriptor import Subject
from edge_sync.workspace.file_kinds import SOURCES
from edge_sync.workspace.state import digest


class Edits:
    def __init__(self, history: History) -> None:
        self._history, self._index = history, history.now
        self._substance = cache(Substance)
        self._changed_between = cache(self._list_changed)
        self._folder_log = cache(self._start_log)

    def version(self, tool: Subject) -> str:
        """A digest of the tool that formatting and repairs leave as it is."""
        return digest(*sorted(str(self._substance(piece)) for piece in self._pieces(tool)))

    def last(self, tool: Subject) -> str | None:
        """The commit of the last edit; None if that is not committed."""
        history, name = self._history, tool.label
        assert history.head
        pieces = []
        for piece in self._pieces(tool):
            committed = self.earlier(piece, name, history.head)
            if committed is None:
                return None
            pieces.append(committed)
        log = history.log
        if log is None or not log.covers(pieces[0].file):
            log = self._folder_log(dirname(pieces[0].file), history.head)
        return self._last_in(log, pieces, name) or history.head

    def _last_in(self, log: Log, pieces: list[Code], name: str) -> str | None:
        """The first piece is the descriptor, and the search goes on wherever that came from."""
        edit, site = self._walk(log, pieces[0], name, None)
        is_moved = edit is not None and site.file != pieces[0].file
        former = [site]
        for piece in pieces[1:]:
            newer, old = self._walk(log, piece, name, edit)
            if newer and old.file == piece.file:
                edit, is_moved = newer, False
            former.append(old)
        if edit and is_moved:
            earlier = self._folder_log(dirname(site.file), edit.parents[0])
            return self._last_in(earlier, former, name) or edit.commit
        return edit.commit if edit else None

    def _walk(
        self, log: Log, piece: Code, name: str, until: Entry | None
    ) -> tuple[Entry | None, Code]:
        """The commit that wrote a piece or moved it into its file, and the piece before it."""
        for entry in log.of(piece.file):
            if until and entry.position > until.position:
                break
            # A commit on a branch that had another version of it is not its history.
            if not self._in_file(piece, entry.commit, piece.file):
                continue
            found = (self.earlier(piece, name, parent, entry.commit) for parent in entry.parents)
            old = next(filter(None, found), None)
            if old is None or old.file != piece.file:
                return entry, old or piece
            piece = old
        return None, piece

    def earlier(self, piece: Code, name: str, commit: str, later: str | None = None) -> Code | None:
        """The piece at `commit`, if it has only been repaired, formatted or moved since.

        `piece` is today's, or that of the commit `later`. `name` is its tool's.
        """
        if later is None and self._history.is_unchanged_since(piece.file, commit):
            return piece
        if found := self._in_file(piece, commit, piece.file):
            return found
        word = _spelled_name(piece, name)
        if not word or self._spells(commit, piece.file, word, piece):
            return None
        for path in self._changed_between(commit, later):
            found = self._in_file(piece, commit, path) if self._spells(commit, path, word) else None
            if found:
                return found
        return None

    def _spells(self, commit: str, path: str, word: str, like: Code | None = None) -> bool:
        """With `like`, only in a piece of its kind: a registrar spells a tool's name too."""
        module = self._history.module(commit, path)
        if module is None or word.encode(errors="replace") not in module.data:
            return False
        return like is None or next(_around(module, word, like), None) is not None

    def _in_file(self, piece: Code, commit: str, path: str) -> Code | None:
        module = self._history.module(commit, path)
        if module is None:
            return None
        if path == piece.file and piece.raw in module.data:
            return piece
        own = self._substance(piece)
        if not all(word in module.data for word in own.words):
            return None
        for old in _candidates(piece, own, module):
            if own.may_come_from(self._substance(old)):
                return old
        return None

    def _list_changed(self, commit: str, later: str | None) -> list[str]:
        """The source files of `commit` that code may have left since."""
        repo, files = self._history.repo, self._index.project.files
        assert repo
        paths: Iterable[str]
        if later:
            asked = ("diff-tree", "-r", "-z", "--name-only", "--no-renames", "--diff-filter=DM")
            paths = map(files.from_top, git.records(repo.run(*asked, commit, later)))
        else:
            paths = sorted(self._history.snapshot(commit).files.changed)
        return [path for path in paths if path.endswith(SOURCES)]

    def _start_log(self, folder: str, tip: str) -> Log:
        assert self._history.repo
        return Log(self._history.repo, self._index.project.files, [folder or "."], tip)

    def _pieces(self, tool: Subject) -> list[Code]:
        """The descriptor, and the helpers and constants that serve no other tool."""
        alone = (piece for piece in own_pieces(tool) if self._users[piece] <= 1)
        pieces = dict.fromkeys([tool.site, *filter(self._is_in_tool_file, alone)])
        return [p for p in pieces if p is tool.site or pieces.keys().isdisjoint(p.ancestors())]

    def _is_in_tool_file(self, piece: Code) -> bool:
        return piece.file in self._index.tools_in or piece.file in self._index.layout.files

    @cached_property
    def _users(self) -> Counter[Code]:
        return Counter(piece for tool in self._index.tools for piece in own_pieces(tool))


def own_pieces(tool: Subject) -> list[Code]:
    """All the code in tool files that makes up a tool, less imports and types."""
    pieces = dict.fromkeys([tool.site, *tool.handlers, *tool.trace.pieces, *tool.described.pieces])
    return [piece for piece in pieces if piece is tool.site or _is_code(piece, tool.site)]


def _is_code(piece: Code, site: Code) -> bool:
    if site.contains(piece) or piece.contains(site) or definitions.is_type(piece):
        return False
    return not any(map(compare.is_import, (piece, *piece.ancestors())))


def _spelled_name(piece: Code, tool_name: str) -> str:
    """A word by which to find the piece in another file."""
    return tool_name if tool_name in piece.text else definitions.symbol(piece)


def _candidates(piece: Code, own: Substance, module: Module) -> Iterable[Code]:
    if own.words:
        rarest = min(sorted(own.words), key=module.data.count)
        return _around(module, rarest.decode(), piece)
    name = definitions.symbol(piece)
    named = _around(module, name, piece) if name else ()
    namesakes = dict.fromkeys(code for code in named if definitions.symbol(code) == name)
    return namesakes or [code for code in module.root.walk() if code.kind == piece.kind]


def _around(module: Module, word: str, like: Code) -> Iterator[Code]:
    """The pieces of the same kind as `like` that spell `word`."""
    needle = word.encode(errors="replace")
    offset = module.data.find(needle)
    while offset >= 0:
        inner = module.at(offset)
        yield from (code for code in (inner, *inner.ancestors()) if code.kind == like.kind)
        offset = module.data.find(needle, offset + 1)
