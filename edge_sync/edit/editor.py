"""Small edits to source files, made the way that a careful person would make them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module

_BOM = b"\xef\xbb\xbf"
_BLOCKS = frozenset(("program", "statement_block", "switch_case"))
_ASIDE = rb"(?:[ \t]|/\*(?:(?!\*/).)*\*/)*+"  # spaces and comments within a line
_REST_OF_LINE = re.compile(_ASIDE + rb"[,;]?" + _ASIDE + rb"(?://[^\r\n]*)?(?:\r?\n|\Z)")
_FOLLOWER = re.compile(rb"[ \t]*+(?![\r\n}\])]|//|\Z)")
_BLANK_LINE = re.compile(rb"[ \t]*\r?\n")
_NEXT_LINES_GUARD = re.compile(rb"(?<=\S)[^\S\n]*\n\s*;\Z")
_CLOSER = re.compile(rb"\s*(?:[}\])]|</script|\Z)")
_HEADER = re.compile(
    rb"""(?:\xef\xbb\xbf)?(?:(?://|#!).*\n|/\*(?!\*)(?s:(?!\*/).)*\*/\r?\n"""
    rb"""|(?:\s|/\*(?s:(?!\*/).)*\*/)*["']use \w+["'];?\r?\n)*"""
)


class Splice(NamedTuple):
    start: int
    end: int
    text: bytes


class Editor:
    """Collects edits by piece of code, and works out commas, indentation and line ends."""

    def __init__(self) -> None:
        self._splices: dict[Module, list[Splice]] = {}
        self._removed: set[Code] = set()
        self._appended: dict[Code, list[str]] = {}
        self._whole: dict[str, bytes | None] = {}

    def replace(self, code: Code, text: str) -> None:
        self.splice(code.module, code.start, code.end, text)

    def splice(self, module: Module, start: int, end: int, text: str) -> None:
        self._splices.setdefault(module, []).append(Splice(start, end, _encoded(text, module)))

    def remove(self, entry: Code) -> None:
        """Take out a statement, or an entry of any list with its separator."""
        self._removed.add(entry)

    def append(self, holder: Code, text: str) -> None:
        """Add an entry at the end of a list in brackets."""
        self._appended.setdefault(holder, []).append(text)

    def insert_before(self, entry: Code, text: str) -> None:
        """Add an entry or a statement in front of another."""
        mark = "" if entry.parent.kind in _BLOCKS else ","
        gap = f"\n{indent(entry)}" if starts_line(entry) else " "
        self.splice(entry.module, entry.start, entry.start, text + mark + gap)

    def insert_after(self, statement: Code, text: str, apart: bool = False) -> None:
        rest = _REST_OF_LINE.match(statement.module.data, statement.end)
        end = len(statement.module.data[: rest.end()].rstrip(b"\r\n")) if rest else statement.end
        self.splice(statement.module, end, end, "\n" * (1 + apart) + indent(statement) + text)

    def insert_first(self, module: Module, text: str) -> None:
        """Add a first import: below a file's opening comment and directives, above all else."""
        header = _HEADER.match(module.data)
        start = header.end() if header else 0
        is_first = not any(splice.start == start for splice in self._splices.get(module, ()))
        if is_first and not _BLANK_LINE.match(module.data, start):
            self._splices.setdefault(module, []).append(
                Splice(start, start + 1, newline(module) + module.data[start : start + 1])
            )
        self.splice(module, start, start, f"{text}\n")

    def write(self, path: str, content: bytes | None) -> None:
        """Create a file, or with None delete one."""
        self._whole[path] = content

    def result(self) -> dict[str, bytes | None]:
        outermost = {code for code in self._removed if self._removed.isdisjoint(code.ancestors())}
        splices = {module: list(own) for module, own in self._splices.items()}
        for holder in {*(code.parent for code in outermost), *self._appended}:
            found = _edit_list(holder, outermost, self._appended.get(holder, []))
            splices.setdefault(holder.module, []).extend(found)
        edited = {module.path: _spliced(module.data, own) for module, own in splices.items()}
        return edited | self._whole


def newline(module: Module) -> bytes:
    return b"\r\n" if module.data.count(b"\r\n") * 2 > module.data.count(b"\n") else b"\n"


def _encoded(text: str, module: Module) -> bytes:
    return re.sub(rb"\r?\n", newline(module), text.encode(errors="surrogateescape"))


def source_text(code: Code) -> str:
    """Text that `Editor` turns back into the very same bytes."""
    return code.raw.decode(errors="surrogateescape")


def quoted(text: str, like: Code) -> str:
    """A string literal, in the quotes of the string `like`."""
    quote = like.text[0]
    special = rf"[\\{quote}\x00-\x1f\u2028\u2029]|(?<=<)/" + (r"|\$(?=\{)" if quote == "`" else "")
    escaped = re.sub(
        special, lambda m: f"\\{m[0]}" if m[0].isprintable() else f"\\u{ord(m[0]):04x}", text
    )
    return quote + escaped + quote


def _line_start(module: Module, offset: int) -> int:
    start = module.data.rfind(b"\n", 0, offset) + 1
    return start or (len(_BOM) if module.data.startswith(_BOM) else 0)


def starts_line(code: Code) -> bool:
    return not code.module.data[_line_start(code.module, code.start) : code.start].strip()


def indent(code: Code) -> str:
    line = code.module.data[_line_start(code.module, code.start) : code.start]
    return line[: len(line) - len(line.lstrip())].decode()


def _spliced(data: bytes, splices: list[Splice]) -> bytes:
    """An edit inside a part that is taken out is moot."""
    parts, position = [], 0
    for start, end, text in sorted(
        dict.fromkeys(splices), key=lambda s: (s.start, s.end > s.start, -s.end)
    ):
        if start >= position:
            parts += [data[position:start], text]
        position = max(position, end)
    return b"".join([*parts, data[position:]])


def _edit_list(holder: Code, removed: set[Code], appended: list[str]) -> Iterator[Splice]:
    entries = holder.children
    kept = [entry for entry in entries if entry not in removed]
    cuts = list(_cuts(entries, removed))
    if not kept and holder.kind not in ("program", "switch_case"):
        yield from _emptied(holder, cuts, appended)
        return
    yield from cuts
    if kept and holder.kind not in _BLOCKS:
        yield from _ended(kept[-1], entries[-1], appended)


def _cuts(entries: list[Code], removed: set[Code]) -> Iterator[Splice]:
    for is_cut, run in groupby(entries, removed.__contains__):
        if is_cut:
            yield from _cut(list(run))


def _separator(entry: Code) -> int | None:
    """Where the comma or semicolon after an entry stands."""
    node = entry.node.next_sibling
    while node and node.type == "comment":
        node = node.next_sibling
    return node.start_byte if node and node.type in (",", ";") else None


def _ended(last: Code, old_last: Code, appended: list[str]) -> Iterator[Splice]:
    """Give the list its new end, with a trailing comma if it had one."""
    module, mark, trailing = last.module, _separator(last), _separator(old_last) is not None
    if appended and (lines := _as_new_lines(last, appended, trailing)):
        yield from lines
        return
    yield Splice(last.end, last.end, _encoded("".join(f", {text}" for text in appended), module))
    if mark and not trailing and (module.data.startswith(b",", mark) or not starts_line(old_last)):
        yield Splice(mark, mark + 1, b"")


def _as_new_lines(last: Code, appended: list[str], trailing: bool) -> list[Splice]:
    """Nothing unless `last` has its line to itself."""
    mark, rest = _separator(last), _REST_OF_LINE.match(last.module.data, last.end)
    if not starts_line(last) or not rest or (mark or 0) >= rest.end():
        return []
    lines = ",\n".join(indent(last) + text for text in appended) + "," * trailing + "\n"
    return [
        Splice(last.end, last.end, b"" if mark else b","),
        Splice(rest.end(), rest.end(), _encoded(lines, last.module)),
    ]


def _emptied(holder: Code, cuts: list[Splice], appended: list[str]) -> Iterator[Splice]:
    """A list that keeps no entry. Its other comments stay."""
    module, start, end = holder.module, holder.start + 1, holder.end - 1
    left = _spliced(module.data[:end], cuts)[start:]
    on_own_line = bool(holder.children) and starts_line(holder.children[0])
    if appended:
        outer, step = indent(holder), "\t" if b"\n\t" in module.data else "  "
        inner = indent(holder.children[0]) if on_own_line else outer + step
        lines = "".join(f"\n{inner}{text}," for text in appended)
        yield Splice(start, end, left.rstrip() + _encoded(f"{lines}\n{outer}", module))
    elif left.strip() or (on_own_line and b"\n" in left):
        yield from cuts
    else:
        yield Splice(start, end, b"")


def _cut(run: list[Code]) -> Iterator[Splice]:
    """Take out neighbouring entries: whole lines where they fill them, and else each piece."""
    data = run[0].module.data
    spans: list[tuple[int, int]] = []
    for line in _by_line(run):
        # Where semicolons are left out, one that starts the next line is parsed as this line's.
        guard = _NEXT_LINES_GUARD.search(data, line[-1].start, line[-1].end)
        rest = _REST_OF_LINE.match(data, guard.start() if guard else line[-1].end)
        if starts_line(line[0]) and rest:
            start = _line_start(line[0].module, _comment_start(line[0], rest))
            if spans and not data[spans[-1][1] : start].strip():
                start = min(spans.pop()[0], start)
            spans.append((start, rest.end()))
        else:
            yield _cut_from_line(line)
        for mark in filter(None, map(_separator, line)):
            yield Splice(mark, mark + 1, b"")
    yield from (_with_blank_line(data, start, end) for start, end in spans)


def _by_line(run: list[Code]) -> list[list[Code]]:
    lines = [[run[0]]]
    for before, entry in pairwise(run):
        if b"\n" in entry.module.data[before.end : entry.start]:
            lines.append([])
        lines[-1].append(entry)
    return lines


def _cut_from_line(entries: list[Code]) -> Splice:
    """With the spaces after them where another entry follows on the line, and else those before."""
    data, start, end = entries[0].module.data, entries[0].start, entries[-1].end
    mark = _separator(entries[-1])
    if mark and not data[end:mark].strip(b" \t"):
        end = mark + 1
    following = _FOLLOWER.match(data, end)
    if following or starts_line(entries[0]):
        return Splice(start, following.end() if following else end, b"")
    return Splice(len(data[:start].rstrip(b" \t")), end, b"")


def _comment_start(entry: Code, rest: re.Match[bytes] | None) -> int:
    """Where the comment starts that is about this entry alone, or else the entry."""
    data, start, node = entry.module.data, entry.start, entry.node.prev_sibling
    is_one_unit = _ends_a_group(data, rest) or b"\n" in entry.raw
    if entry.kind == "import_statement":
        return start
    while node and node.type == "comment" and data.count(b"\n", node.end_byte, start) <= 1:
        line = _line_start(entry.module, node.start_byte)
        is_about_it = is_one_unit or data.startswith(b"/**", node.start_byte)
        if line <= len(_BOM) or not is_about_it or data[line : node.start_byte].strip():
            break
        start, node = node.start_byte, node.prev_sibling
    return start


def _ends_a_group(data: bytes, rest: re.Match[bytes] | None) -> bool:
    return bool(rest and (_BLANK_LINE.match(data, rest.end()) or _CLOSER.match(data, rest.end())))


def _with_blank_line(data: bytes, start: int, end: int) -> Splice:
    """Leave no double blank line, and none at the edge of a block."""
    above = data.rfind(b"\n", 0, max(start - 1, 0)) + 1
    previous = data[above:start].removeprefix(_BOM).strip()
    if (below := _BLANK_LINE.match(data, end)) and previous[-1:] in (b"", b"{", b"["):
        end = below.end()
    elif start > len(_BOM) and not previous and _CLOSER.match(data, end):
        start = above
    return Splice(start, end, b"")
