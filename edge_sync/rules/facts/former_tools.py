"""The names of tools that the app once had."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.history.snapshot import Snapshot
from edge_sync.rules.facts import Facts, fact

LIKE_A_NAME = re.compile(r"(?<![\w./-])[a-z][a-zA-Z\d]*+(?:[._-][a-zA-Z\d]++)*(?![\w/-])")


@fact
def gone_since_baseline(facts: Facts) -> Iterator[str]:
    snapshot = facts.history.at_baseline
    former = set(_names_in(snapshot, facts)) if snapshot else set()
    yield from sorted(former - {tool.name for tool in facts.index.tools})


def was_a_tool(word: str, facts: Facts) -> bool:
    """At any time. It reads the log of the tool files, so is for few words."""
    history, paths = facts.history, sorted({*facts.index.layout.paths, *facts.index.tools_in})
    commits = history.commits_touching(word, paths) if history.repo and paths else []
    parent = history.parent(commits[0]) if commits else None
    return bool(parent and word in _names_in(history.snapshot(parent), facts, word))


def _names_in(snapshot: Snapshot, facts: Facts, spelling: str = "") -> Iterator[str]:
    """Of the files that have changed since."""
    for path in snapshot.changed:
        is_of_tools = path in facts.index.tools_in or facts.index.layout.folder_of(path)
        if spelling and not is_of_tools:
            continue
        data = snapshot.files.read(path) or b""
        if (is_of_tools or b"toolname" in data) and spelling.encode() in data:
            yield from (tool.name for tool in snapshot.index(path).tools if tool.name)


def parts(name: str) -> list[str]:
    return re.split(r"[._]|(?<=[a-z])(?=[A-Z])", name)


def has_kin(word: str, names: set[str]) -> bool:
    """Whether a tool's name is built the same way, and starts or ends alike."""
    separator = re.sub(r"[^._]", "", word)[:1]
    first, last = parts(word)[0], parts(word)[-1]
    alike = (parts(name) for name in names if separator and separator in name)
    return any(one[0] == first or one[-1] == last for one in alike)
