"""Where the code that an entry names went in one commit, or in the uncommitted edits.

A repair follows only a proved successor. Here every plausible one counts, since to withhold too
much is the smaller harm.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.history.diff import AppDiff
from edge_sync.history.successors.renamed_symbols import Successor, successor_of
from edge_sync.history.withheld.entry import Entry
from edge_sync.syntax import compare, definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.workspace.file_kinds import stem

_ALIAS_BYTES = 200
_EXPORTED = re.compile(
    rb"\bexport (?:default )?(?:async )?(?:function\*?|const|let|class) ([\w$]+)"
)
_DECLARED = re.compile(
    rb"(?m)\b(?:function\*?|const|let|var|class) ([\w$]+)"
    rb"|^[ \t]*+(?:(?:async|static|public|private|protected) |[\w$]++\.){0,4}([\w$]++) ?[(:=<]"
    rb"|[{,] ?(?:async )?([\w$]++)[(:]"
)


def may_have_moved(entry: Entry, old: bytes, new: bytes | None) -> bool:
    """From the bytes alone, which spares parsing most versions of a file."""
    if not entry.may_be_in(old):
        return False
    if new is None:
        return True
    before, after = set(old.splitlines()), set(new.splitlines())
    removed, added = b"\n".join(before - after), b"\n".join(after - before)
    if entry.is_whole_file:
        return not {*_EXPORTED.findall(removed)} <= {*_EXPORTED.findall(added)}
    had, gained = _declared(removed).keys(), _declared(added).keys()
    if any(map(entry.has_part, had - gained)):
        return True
    return "*" not in entry.symbol and _may_be_alias(entry, new, gained - had)


def _may_be_alias(entry: Entry, data: bytes, new_names: set[str]) -> bool:
    for name, text in _declared(data).items() if new_names else ():
        if (
            name in entry.symbol
            and entry.has_part(name)
            and any(new.encode() in text for new in new_names)
        ):
            return True
    return False


def _declared(data: bytes) -> dict[str, bytes]:
    """What looks like a definition's name, with the text that follows it."""
    found = _DECLARED.finditer(data)
    return {b"".join(m.groups(b"")).decode(): data[m.end() : m.end() + _ALIAS_BYTES] for m in found}


def targets(entry: Entry, module: Module) -> list[Code]:
    """The definitions that an entry names. Of a whole file, what other files can call."""
    found = compare.all_definitions(module)
    if entry.is_whole_file:
        return _operations(found)
    name = entry.symbol.rpartition(".")[2]
    if name.isidentifier():  # which also finds a member that is no function
        found = [*found, *definitions.definitions(module, name)]
    return [code for code in dict.fromkeys(found) if _name_in(entry, code)]


def _operations(found: list[Code]) -> list[Code]:
    """The exports that are or hold a function. A constant may leave a withheld file freely."""
    functions = list(filter(definitions.function_in, found))
    exported = (c for c in found if definitions.is_exported(c) and not definitions.is_type(c))
    return [code for code in exported if any(map(code.contains, functions))]


def _name_in(entry: Entry, code: Code) -> bool:
    """Members are withheld with their owner, so they are no targets of their own."""
    full = definitions.qualified(code)
    if "." in full and entry.matches_symbol(full.rpartition(".")[0]):
        return False
    return entry.matches_symbol(definitions.symbol(code)) or entry.matches_symbol(full)


def successors(entry: Entry, path: str, diff: AppDiff) -> Iterator[Entry]:
    """Entries for what `entry` named in `path` before the change and no longer does."""
    module = diff.before.module(path)
    homes = _new_homes(path, diff)
    for home in homes:
        if not entry.matches_file(home):
            yield Entry.of(_renamed_folder(entry, path, home, diff) or home, entry.symbol)
    if module is None or (homes and entry.is_whole_file):
        return
    for old in targets(entry, module):
        for new in _successors_of(old, homes, diff, not entry.is_whole_file):
            if not _is_still_named(new, entry, homes) and not new.file.endswith(".d.ts"):
                yield Entry.of(new.file, definitions.addressed(new))


def _is_still_named(code: Code, entry: Entry, homes: list[str]) -> bool:
    in_place = entry.matches_file(code.file) or code.file in homes
    return in_place and (entry.is_whole_file or _name_in(entry, code))


def _new_homes(path: str, diff: AppDiff) -> list[str]:
    if path in diff.after.files.paths:
        return []
    if moved := diff.moved(path):
        return [moved]
    # Rewritten or split as it moved: a new file of its name, or in a folder of its name.
    added = [one for one in diff.paths if one not in diff.before.files.paths]
    return [one for one in added if _title(path) in (_title(one), one.split("/")[-2:][0])]


def _title(path: str) -> str:
    """A file's name, with its folder's where a framework prescribes the name."""
    name = stem(path)
    is_common = name.lstrip("+") in ("index", "route", "page", "server", "page.server")
    return path.split("/")[-2:][0] if is_common else name


def _renamed_folder(entry: Entry, old: str, new: str, diff: AppDiff) -> str | None:
    """The new name of a folder that was withheld whole, so that its later files are too."""
    found = None
    while "/" in old and "/" in new and old.rpartition("/")[2] == new.rpartition("/")[2]:
        old, new = old.rpartition("/")[0], new.rpartition("/")[0]
        existed = any(path.startswith(f"{new}/") for path in diff.before.files.paths)
        if existed or not entry.matches_file(f"{old}/any-file.ts"):
            break
        found = f"/{new}" if "/" not in new else new
    return found


def _successors_of(old: Code, homes: list[str], diff: AppDiff, is_named: bool) -> list[Code]:
    modules = [one for path in (old.file, *homes) if (one := diff.after.module(path))]
    kept = _namesakes(old, modules)
    if any(code.raw == old.raw for code in kept):
        return []
    successor = successor_of(old, diff)
    if kept:
        return _aliased(successor, kept)
    if successor.code:
        return [successor.code]
    return _suspects(old, successor, modules, is_named) or _copies(old, diff)


def _namesakes(old: Code, modules: list[Module]) -> list[Code]:
    name, full = definitions.symbol(old), definitions.qualified(old)
    found = (code for module in modules for code in definitions.definitions(module, name))
    return [code for code in found if definitions.qualified(code) == full]


def _aliased(successor: Successor, kept: list[Code]) -> list[Code]:
    """The old name may be left behind to forward to the new."""
    new = successor.code
    if new and any(definitions.symbol(new).encode() in code.raw for code in kept):
        return [new]
    return []


def _suspects(old: Code, successor: Successor, modules: list[Module], is_named: bool) -> list[Code]:
    """A withheld folder loses functions all the time, so there only a namesake is suspected."""
    if is_named:
        return list(successor.candidates) or _new_beside(old, modules)
    return [c for c in successor.candidates if definitions.symbol(c) == definitions.symbol(old)]


def _new_beside(old: Code, modules: list[Module]) -> list[Code]:
    """Renamed and rewritten at once, it is one of the functions that its file gained."""
    had = set(map(definitions.qualified, compare.all_definitions(old.module)))
    return [
        code
        for module in modules
        for code in compare.all_definitions(module)
        if definitions.qualified(code) not in had
        and definitions.function_in(code)
        and not definitions.is_local(code)
    ]


def _copies(old: Code, diff: AppDiff) -> list[Code]:
    """A move may take two commits: one that copies, and one that deletes."""
    name = definitions.symbol(old)
    holders = diff.after.modules_with(name) if name else []
    found = (code for module in holders for code in definitions.definitions(module, name))
    return [code for code in found if compare.is_unchanged(code, old.module)]
