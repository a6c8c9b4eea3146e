"""Signs that something which analysis no longer sees is still there. Not knowing is not "gone"."""

from __future__ import annotations

import re
from collections.abc import Collection

from edge_sync.history.diff import AppDiff
from edge_sync.workspace.file_kinds import SOURCES, is_test

_PROSE = re.compile(r"(?i)(^|/)(readme|changelog)[^/]*$|\.(md|txt|lock|snap|css|svg)$|-lock\.")
_COMMENT = re.compile(rb"(//|/?\*|#\s|<!--)")
_MODULE_PATH = re.compile(rb"""["'][.@~$][^"'\s]*["']""")
# A line that can bring in code from where we cannot read it.
_BRINGS_CODE = re.compile(rb"\bfrom\s*[\"']|\brequire\(|\bimport\(|\bextends\b|<script\b[^>]*\bsrc")
_PASSES_ON = re.compile(
    rb"export\s*\*|\brequire\(|\bextends\b|\.\.\.[\w$]+\(|Object\.assign|<script\b[^>]*\bsrc"
)
_SCRIPT_TAG = re.compile(rb"<script\b[^>]*\bsrc")
_CONFIG = re.compile(
    r"(^|/)([^/]*\.config\.\w+|vercel\.json|netlify\.toml|_redirects|[^/]*nginx[^/]*)$"
)
_REROUTES = re.compile(rb"(?i)prox(y|ies)|rewrite|redirect|basename|basePath|\.static\(")


def may_live_on(diff: AppDiff, name: str, homes: Collection[str], *, is_global: bool) -> bool:
    """For a function or a member that `homes` defined."""
    word = re.compile(rb"(?<![\w$])%s(?![\w$])" % re.escape(name.encode(errors="replace")))
    for path, lines in _gains(diff, name, homes, is_global):
        opens_up = _PASSES_ON if path in homes else _SCRIPT_TAG if is_global else None
        if any(
            word.search(line) or (opens_up and _is_new_source(diff, path, line, opens_up))
            for line in lines
        ):
            return True
        if (is_global and _CONFIG.search(path)) or _is_unreadable(diff, path, homes):
            return True
    return False


def may_be_served(
    diff: AppDiff, words: list[str], homes: Collection[str], *, is_route: bool
) -> bool:
    """For a route or an action type that was spelled with `words`, and handled in `homes`."""
    spelled = b"|".join(re.escape(word.encode(errors="replace")) for word in words)
    pattern = re.compile(rb"""(?:[/"'`|]|/\((?:\?:)?)(?:%s)(?![\w-])""" % spelled)
    for path, lines in _gains(diff, "", homes, True):
        is_new = path not in diff.before.files.paths and not path.endswith(SOURCES)
        if (is_new and pattern.search(f"/{path}".encode(errors="replace"))) or _is_unreadable(
            diff, path, homes
        ):
            return True
        if any(
            pattern.search(_MODULE_PATH.sub(b"", line)) or (is_route and _REROUTES.search(line))
            for line in lines
        ):
            return True
    return False


def has_new_sources(diff: AppDiff, homes: Collection[str]) -> bool:
    """Whether one of `homes` has begun to take code from a file or a package that it did not."""
    lines = ((path, line) for path in homes for line in diff.gained_lines(path))
    return any(_is_new_source(diff, path, line, _BRINGS_CODE) for path, line in lines)


def _gains(
    diff: AppDiff, name: str, homes: Collection[str], everything: bool
) -> list[tuple[str, list[bytes]]]:
    """The new lines of code, in any language, of the files that could matter."""
    needle, found = name.encode(errors="replace"), []
    for path in diff.all_paths:
        is_tools = path in diff.after.tool_files and path not in homes
        data = (
            None
            if is_tools or _PROSE.search(path) or is_test(path)
            else diff.after.files.read(path)
        )
        if data is not None and (everything or path in homes or needle in data):
            found.append(
                (path, [line for line in diff.gained_lines(path) if not _COMMENT.match(line)])
            )
    return found


def _is_new_source(diff: AppDiff, path: str, line: bytes, pattern: re.Pattern[bytes]) -> bool:
    """An import that merely lost a name is not one."""
    before = diff.before.files.read(path) or b""
    sources = re.findall(rb"""["'][^"']+["']""", line)
    return bool(pattern.search(line)) and not (
        sources and all(source in before for source in sources)
    )


def _is_unreadable(diff: AppDiff, path: str, homes: Collection[str]) -> bool:
    module = diff.after.module(path) if path in homes else None
    return bool(module and module.syntax_errors)
