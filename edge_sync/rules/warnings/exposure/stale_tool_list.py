"""A manifest, an `llms.txt` or a prompt names a tool that is gone."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator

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
    paths = (
        p for p in files.paths if "well-known" in p or "llms" in p or p.endswith(("md", "txt"))
    )
    texts = {path: files.read(path) or b"" for path in sorted(filter(_is_a_list, paths))}
    gone = _gone(texts, facts) if texts else set()
    found: dict[str, Named] = {}
    for path, data in texts.items():
        unknown = _unknown_entries(data, facts) if _MANIFEST.search(path) else []
        for word in sorted({*gone, *unknown}):
            for offset in _mentions(data, word):
                found.setdefault(path, {}).setdefault(word, offset)
    return found


def _is_a_list(path: str) -> bool:
    is_own = is_app_file(path) and not path.startswith("../")
    return is_own and bool(_LIST.search(path) or _PROMPT.search(path))


def _gone(texts: dict[str, bytes], facts: Facts) -> set[str]:
    """Former tools. Before the baseline, only names like today's are looked for."""
    names = {tool.name for tool in facts.index.tools if tool.name}
    recent = {word for word in former.gone_since_baseline(facts) if _is_distinctive(word)}
    words: set[str] = set()
    for data in texts.values():
        if any(name.encode() in data for name in names):
            words.update(former.LIKE_A_NAME.findall(data.decode(errors="replace")))
    older = sorted(word for word in words - names - recent if former.has_kin(word, names))
    facts.project.search.prepare([*older, *recent])
    unused = [word for word in older if not facts.project.search.files(word)][:_MOST_LOOKUPS]
    proved = {word for word in unused if former.was_a_tool(word, facts)}
    return proved | {word for word in recent if not _is_in_use(word, facts)}


def _is_distinctive(word: str) -> bool:
    """A tool called `search` is not what the word means in a sentence."""
    return len(former.parts(word)) > 1 or "-" in word


def _unknown_entries(data: bytes, facts: Facts) -> list[str]:
    """A manifest lists tools alone, so needs no history if every tool's name is known."""
    names = {tool.name for tool in facts.index.tools}
    try:
        listed = [str(entry["name"]) for entry in json.loads(data)["tools"]]
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    absent = [name for name in listed if name not in names]
    if not absent or None in names or facts.index.unread_calls:
        return []
    if len(absent) == len(listed):  # it may be of other pages than this app's
        return [name for name in absent if name in former.gone_since_baseline(facts)]
    return [name for name in absent if not _is_in_use(name, facts)]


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
