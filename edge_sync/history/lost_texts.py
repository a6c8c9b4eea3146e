"""Texts that the app spelled and no longer does, and what stands in their place."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

from edge_sync.frozen import Frozen
from edge_sync.history.revision import Lines, Revision
from edge_sync.history.snapshot import Snapshot
from edge_sync.report.results import Place
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.syntax.search import Search
from edge_sync.tools.index import ToolIndex
from edge_sync.tools.linking import handlers
from edge_sync.tools.linking.handlers import Mention
from edge_sync.workspace.file_kinds import ASSETS, is_content
from edge_sync.workspace.files import Files

_OPENS, _CLOSES = (b"'", b'"', b"`", b">"), (b"'", b'"', b"`", b"<")
_KEY = re.compile(rb"\s*+:")
_OPTION = re.compile(rb"""value=(?<=\svalue=)["']([^"'\n]{1,100}+)["']""")
_ESCAPES = {"/": r"\/", "&": r"\u0026", "'": r"\u0027"}
_HEX = re.compile(r"(?<=\\u)[\da-f]{4}")
_UNREAD = tuple({*ASSETS} - {".yaml", ".yml"})  # media, and prose that may tell of an old name
_CONTEXT = 24  # bytes on each side of a text, by which its place is known again
_LONGEST = 100
_MOST_TRIED = 20


class LostText(Frozen):
    place: Place  # in the snapshot
    successor: str  # empty where it is not known
    revision: Revision


class Copies(Frozen):
    """The places that do not speak for the app: the tools' code, and `also`."""

    tools: ToolIndex
    also: Sequence[Code] = ()

    def is_the_apps(self, mention: Mention) -> bool:
        near = [one for one in self.also if one.file == mention.file]
        if not near and not self.tools.may_own(mention.file):  # so it need not be parsed
            return True
        code = mention.code(self.tools.project)
        return not code or not (self.tools.is_own(code) or any(one.contains(code) for one in near))

    def mentions_by_the_app(self, text: str, snapshot: Snapshot) -> Iterator[Mention]:
        """Tool files and content are slow to read, so only if some file has lost the text."""
        project = self.tools.project
        yield from filter(self.is_the_apps, _mentions(text, self.tools.apart(text), project))
        if any(_losing(text, snapshot)):
            near = filter(self.tools.may_own, project.search.files(text))
            yield from filter(self.is_the_apps, _mentions(text, list(near), project))
            for one in _in_json(text):
                yield from _mentions(one, project.once(_content).files(one), project)


def _losing(text: str, snapshot: Snapshot) -> Iterator[tuple[str, str]]:
    """Each file that has lost it, with how the file spelled it."""
    yield from ((path, text) for path in snapshot.spelling_less(text))
    for one in _in_json(text) if snapshot.lost_content else ():
        yield from ((path, one) for path in snapshot.content_losing(one))


def _in_json(text: str) -> list[str]:
    """As it is, and with the escapes that Python, PHP, Go and .NET write."""
    found = [json.dumps(text, ensure_ascii=is_ascii)[1:-1] for is_ascii in (False, True)]
    found += [one.replace(mark, escape) for one in found for mark, escape in _ESCAPES.items()]
    found += [_HEX.sub(lambda digits: digits[0].upper(), one) for one in found]
    return list(dict.fromkeys([text, *found]))


def _content(project: Project) -> Search[str]:
    paths = filter(project.covers, filter(is_content, project.files.paths))
    return Search({path: project.files.read(path) for path in paths})


def lost_text(text: str, is_whole: bool, snapshot: Snapshot, copies: Copies) -> LostText | None:
    """With `is_whole`, it must have been all of a string, of an element's text or of a key."""
    if any(copies.mentions_by_the_app(text, snapshot)):
        return None
    return _former(text, is_whole, snapshot)


def has_only_moved(text: str, snapshot: Snapshot, is_exact: bool) -> bool:
    """Whether the changed files of any kind hold it as often, if wrapped or with other capitals."""
    word = _plain(text.encode(errors="replace"), is_exact).decode()
    now = snapshot.now
    paths = filter(now.project.covers, snapshot.files.changed)
    read = [path for path in paths if not path.endswith(_UNREAD) and not now.may_own(path)]

    def count(files: Files) -> int:
        return sum(now.project.once_for(_count, word, files.read(p) or b"", is_exact) for p in read)

    kept = count(now.project.files)
    return kept > 0 and 0 < count(snapshot.files) <= kept


def _count(word: str, data: bytes, is_exact: bool) -> int:
    if word.partition(" ")[0].encode() not in (data if is_exact else data.lower()):
        return 0
    return len(list(whole_offsets(_plain(data, is_exact), word)))


def _plain(data: bytes, is_exact: bool) -> bytes:
    return b" ".join((data if is_exact else data.lower()).split())


def lost_value(text: str, snapshot: Snapshot, copies: Copies) -> LostText | None:
    """A value is gone though a sentence still has the word in it."""
    kept = copies.mentions_by_the_app(text, snapshot)
    if any(_stands_alone(one, snapshot.now.project) for one in kept):
        return None
    return _former(text, True, snapshot)


def lost_option(text: str, values: list[str], snapshot: Snapshot) -> LostText | None:
    """One of `values` that a form offered with all the others, and no longer does."""
    for path in snapshot.spelling(text):
        old, new = snapshot.files.read(path) or b"", snapshot.now.project.files.read(path) or b""
        had, has = _options(old), _options(new)
        if had.keys() >= {*values} and text not in has and not has.keys().isdisjoint(values):
            place = Place(path, old.count(b"\n", 0, had[text]) + 1, text)
            return LostText(place, "", respelled(snapshot, place, ""))
    return None


def _options(data: bytes) -> dict[str, int]:
    return {match[1].decode(errors="replace"): match.start() for match in _OPTION.finditer(data)}


def _mentions(text: str, paths: list[str], project: Project) -> Iterator[Mention]:
    for path in paths:
        for offset in whole_offsets(project.files.read(path) or b"", text):
            if not handlers.is_in_a_comment(project, path, offset):
                yield Mention(path, offset, text)


def _stands_alone(mention: Mention, project: Project) -> bool:
    data = project.files.read(mention.file) or b""
    end = mention.offset + len(mention.text.encode(errors="replace"))
    before, after = data[max(mention.offset - 80, 0) : mention.offset], data[end : end + 80]
    if before.endswith(_OPENS) and after.startswith(_CLOSES):
        return True
    if before.rstrip().endswith(b">") and after.lstrip().startswith(b"<"):
        return True
    code = mention.code(project) if _KEY.match(after) else None
    return code is not None and code.parent.kind == "pair"


def _former(text: str, is_whole: bool, snapshot: Snapshot) -> LostText | None:
    then = snapshot.project
    spelled = (one for path, old in _losing(text, snapshot) for one in _mentions(old, [path], then))
    had = [one for one in spelled if Copies(snapshot.index(one.file)).is_the_apps(one)]
    first = next((one for one in had if not is_whole or _stands_alone(one, then)), None)
    if first is None:
        return None
    successors = [_successor(one, snapshot) for one in had[:_MOST_TRIED]]
    successor = max(filter(None, successors), key=successors.count, default="")
    place = Place(first.file, first.line(then), text)
    return LostText(place, successor, respelled(snapshot, place, successor))


def _successor(old: Mention, snapshot: Snapshot) -> str:
    """What is new between the same bytes, on a line of the same file."""
    data = snapshot.files.read(old.file) or b""
    today = snapshot.now.project.files.read(old.file) or b""
    end = old.offset + len(old.text.encode(errors="replace"))
    before = handlers.line_before(data, old.offset)[-_CONTEXT:].lstrip()
    after = data[end : end + 2].splitlines()[:1]
    if len(before) < 2 or not after or not after[0] or today.count(before) > data.count(before):
        return ""
    between = re.escape(before) + rb"([^\n]{1,%d}?)" % _LONGEST + re.escape(after[0])
    new = set(re.findall(between, today)) - set(re.findall(between, data))
    return new.pop().decode(errors="replace") if len(new) == 1 else ""


def respelled(snapshot: Snapshot, place: Place, successor: str | None) -> Revision:
    """The line at a place in the snapshot, and the first in today's file that has the successor."""
    old = (snapshot.files.read(place.file) or b"").split(b"\n")
    new = (snapshot.now.project.files.read(place.file) or b"").split(b"\n")
    added: Lines = {}
    for number, line in enumerate(new if successor else (), 1):
        if not added and (successor or "").encode(errors="replace") in line and line not in old:
            added[number] = line
    removed = dict(list(enumerate(old, 1))[place.line - 1 : place.line])
    return Revision(snapshot, place.file, place.symbol, removed, added, place.file)
