"""A manifest, an `llms.txt` or a prompt names a tool that is gone."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator

from edge_sync.report.results import Place
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.facts import former_tools as former
from edge_sync.rules.rule import Diagnosis, Rule
from edge_sync.syntax.code import STRINGS
from edge_sync.syntax.module import whole_offsets
from edge_sync.workspace.file_kinds import SOURCES, is_app_file

_LIST = re.compile(r"(?:^|/)(?:\.well-known/|llms(?:-full)?\.txt)")
_MANIFEST = re.compile(r"\.well-known/webmcp(?:\.json)?$")
_PROMPT = re.compile(r"prompts?(?:/[^/]{1,255})?\.(?:md|txt)$", re.I)
_OF_THE_PAST = re.compile(rb"renamed|removed|replaced|deprecated|formerly|no longer", re.I)
_MOST_LOOKUPS = 5  # in the log

Named = dict[str, int]  # names in a file, each with its offset


def check(facts: Facts) -> Iterator[Diagnosis]:
    if not facts.index.tools:
        return
    found = _in_lists(facts)
    for path, word, offset in _in_prompts(facts):
        found.setdefault(path, {}).setdefault(word, offset)
    for path, named in sorted(found.items()):
        line = (facts.project.files.read(path) or b"").count(b"\n", 0, min(named.values())) + 1
        message = f"{path} tells agents of {some(list(named))}, which is not a tool"
        yield RULE.diagnose(None, Place(path, line, ""), message, (), "update or remove the name")


def _in_lists(facts: Facts) -> dict[str, Named]:
    files = facts.project.files
    texts = {path: files.read(path) or b"" for path in sorted(filter(_is_a_list, files.paths))}
    if not texts:
        return {}
    gone = {*_lately_gone(facts), *_long_gone(texts.values(), facts)}
    found: dict[str, Named] = {}
    for path, data in texts.items():
        unknown = _unknown_entries(data, facts) if _MANIFEST.search(path) else []
        for word in sorted({*gone, *unknown}):
            for offset in _mentions(data, word):
                found.setdefault(path, {}).setdefault(word, offset)
    return found


def _is_a_list(path: str) -> bool:
    if "well-known" not in path and "llms" not in path and not path.endswith((".md", ".txt")):
        return False  # as most are, and quicker than the patterns
    is_own = is_app_file(path) and not path.startswith("../")
    return is_own and bool(_LIST.search(path) or _PROMPT.search(path))


def _lately_gone(facts: Facts) -> list[str]:
    words = filter(_is_distinctive, former.gone_since_baseline(facts))
    return [word for word in words if not _is_in_use(word, facts)]


def _long_gone(texts: Iterable[bytes], facts: Facts) -> list[str]:
    """The log is asked only about names like today's, in files that list today's tools."""
    names = {tool.name for tool in facts.index.tools if tool.name}
    words: set[str] = set()
    for data in texts:
        if any(name.encode() in data for name in names):
            words.update(former.LIKE_A_NAME.findall(data.decode(errors="replace")))
    unused = _unspelled(words - names, names, facts)
    return [word for word in unused[:_MOST_LOOKUPS] if former.was_a_tool(word, facts)]


def _unspelled(words: set[str], names: set[str], facts: Facts) -> list[str]:
    alike = sorted(word for word in words if former.has_kin(word, names))
    facts.project.search.prepare(alike)
    return [word for word in alike if all(map(_LIST.search, facts.project.search.files(word)))]


def _is_distinctive(word: str) -> bool:
    """A tool called `search` is not what the word means in a sentence."""
    return len(former.parts(word)) > 1 or "-" in word


def _unknown_entries(data: bytes, facts: Facts) -> list[str]:
    """A manifest lists tools alone, so needs no history if every tool's name is known."""
    names, listed = {tool.name for tool in facts.index.tools}, _entries(data)
    if listed <= names or None in names or facts.index.unread_calls:
        return []
    if listed.isdisjoint(names):  # it may be of other pages than this app's
        return list(listed.intersection(former.gone_since_baseline(facts)))
    return [name for name in listed if name not in names and not _is_in_use(name, facts)]


def _entries(data: bytes) -> set[str]:
    try:
        return {str(entry["name"]) for entry in json.loads(data)["tools"]}
    except (ValueError, LookupError, TypeError, RecursionError):
        return set()


def _is_in_use(word: str, facts: Facts) -> bool:
    """As a name or a whole string in code, where it may be a function, or a server's tool."""
    for module in facts.project.modules_with(word):
        if is_app_file(module.path) and not _LIST.search(module.path):
            is_quoted = any(f"{q}{word}{q}".encode() in module.data for q in "'\"")
            if is_quoted or module.names(word):
                return True
    return False


def _mentions(data: bytes, word: str) -> Iterator[int]:
    """Not as a part of a path or a longer name, and not on a line that says that it has gone."""
    for offset in whole_offsets(data, word):
        end = offset + len(word.encode())
        before, after = data[max(offset - 200, 0) : offset], data[end : end + 200]
        line = before.rpartition(b"\n")[2] + after.partition(b"\n")[0]
        is_a_part = before.endswith((b"/", b"-", b".", b"#")) or re.match(rb"[/-]|\.\w", after)
        if not is_a_part and not _OF_THE_PAST.search(line):
            yield offset


def _in_prompts(facts: Facts) -> Iterator[tuple[str, str, int]]:
    """Sentences in the app's strings. Those of a tool are `stale-description`'s."""
    for word in former.gone_since_baseline(facts):
        if len(former.parts(word)) < 2 or _is_in_use(word, facts):
            continue
        for module in facts.project.modules_with(word):
            for offset in _mentions(module.data, word) if _is_code(module.path) else ():
                code = module.at(offset).parent
                if code.kind in STRINGS and " " in code.text and not facts.index.is_own(code):
                    yield module.path, word, offset


def _is_code(path: str) -> bool:
    return path.endswith(SOURCES) and is_app_file(path) and not path.startswith("../")


RULE = Rule("stale-tool-list", "warning", __doc__, check)
