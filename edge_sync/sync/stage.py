"""The temporary copy in which an engine or a compiler runs."""

from __future__ import annotations

import os
import posixpath
import re
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from edge_sync.errors import EdgeError
from edge_sync.secrets.files import ignored_files, is_secret_file, private_files
from edge_sync.secrets.mask import Secrets
from edge_sync.sync.lines import keep_unedited
from edge_sync.workspace.app import App
from edge_sync.workspace.files import MAX_FILE_BYTES, Files

_PREFIX = "edge-mcp-stage-"
_ABANDONED_AFTER_SECONDS = 24 * 60 * 60
_LEFT_OUT = re.compile(
    r"""(?:^|/)(?:
        # What an agent would take as instructions, hooks or servers.
        \.(?: claude | agents | cursor | codex | copilot | gemini | windsurf | github | vscode )
      | (?: CLAUDE | AGENTS | GEMINI )(?:\.\w+)?\.md | \.mcp\.json | \.(?:cursor|windsurf)rules
      | \.git | \.edge-mcp | node_modules
    )(?:/|$)
    # Media, which is large and says nothing about tools.
    | \.(?: png | jpe?g | gif | webp | avif | ico | mp[34] | webm | wav | ogg | woff2? | [ot]tf
          | pdf | zip | gz | wasm )$""",
    re.VERBOSE | re.IGNORECASE,
)
_SHARED_CONFIG = re.compile(r"(?:\.\./)+(?:package|[tj]sconfig[^/]*)\.json")


def may_be_staged(path: str) -> bool:
    return not (_LEFT_OUT.search(path) or is_secret_file(path))


class Stage:
    """Laid out as the repository is, so that paths between packages hold."""

    def __init__(self, app: App, top: Path, files: Files) -> None:
        self.top, self.cwd, self._files = top, top / files.prefix, files
        self._secrets = Secrets(app.settings.env)
        self._shown: dict[str, bytes] = {}
        self.cwd.mkdir(parents=True, exist_ok=True)

    def show(self, contents: Mapping[str, bytes | None]) -> None:
        """Put these files in the stage, in place of whatever is there."""
        for path, content in contents.items():
            full = self._full(path)
            if path in self._shown or os.path.lexists(full):
                _remove(full)
                self._shown.pop(path, None)
            if content is not None and len(content) <= MAX_FILE_BYTES:
                self._shown[path] = self._secrets.mask_bytes(content, path)
                _create(full, self._shown[path])

    def reset(self, paths: Iterable[str]) -> None:
        self.show({path: self._shown.get(path) for path in paths})

    def edits(self) -> tuple[dict[str, bytes | None], list[str]]:
        """How the regular files differ from what was shown, and what is there that is not one."""
        edits: dict[str, bytes | None] = dict.fromkeys(self._shown)
        irregular = []
        for path, entry in self._walk(str(self.top), ""):
            edits.pop(path, None)
            if not entry.is_file(follow_symlinks=False):
                irregular.append(path)
                continue
            with open(entry, "rb") as file:  # noqa: PTH123 - a Path for each is slow
                content = file.read(MAX_FILE_BYTES * 2)
            if content != self._shown.get(path):
                edits[path] = self._as_saved(path, content)
        linked = tuple(f"{path}/" for path in irregular)
        irregular += (path for path in edits if path.startswith(linked))
        for path in irregular:
            edits.pop(path, None)
        return {p: new for p, new in edits.items() if not self._is_resaved(p, new)}, irregular

    def _is_resaved(self, path: str, content: bytes | None) -> bool:
        return bool(content) and content == self._files.read(path)

    def _as_saved(self, path: str, content: bytes) -> bytes:
        original = self._files.read(path)
        if original is None or path not in self._shown:
            return content
        return keep_unedited(original, self._shown[path], content)

    def _full(self, path: str) -> str:
        return f"{self.top}/{self._files.to_top(path)}"

    def _walk(self, folder: str, prefix: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(entry.path, f"{prefix}{entry.name}/")
            else:
                yield self._files.from_top(prefix + entry.name), entry


@contextmanager
def staged(
    app: App, files: Files, workspace: Iterable[str], *, for_compiler: bool = False
) -> Iterator[Stage]:
    """`workspace` holds the folders outside the app that it depends on.

    A compiler sends nothing away, so it also gets untracked data, such as a new tsconfig.json.
    """
    paths = _belonging(files, workspace)
    left_out = ignored_files(app, paths) if for_compiler else private_files(app, paths)
    paths = sorted({*paths} - left_out)
    _sweep()
    with tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as top:
        try:
            stage = Stage(app, Path(top).resolve(), files)
            stage.show({path: files.read(path) for path in paths})
        except OSError as error:
            raise EdgeError(f"could not copy the app; free space or set TMPDIR: {error}") from None
        yield stage


def _belonging(files: Files, workspace: Iterable[str]) -> list[str]:
    shared = tuple(f"{folder}/" for folder in workspace)
    return [
        path
        for path in files.paths
        if not path.startswith("../") or path.startswith(shared) or _SHARED_CONFIG.fullmatch(path)
        if may_be_staged(path) and not files.is_hidden(path)
    ]


def _sweep() -> None:
    """Remove the stages that killed runs left behind."""
    for top in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if time.time() - top.lstat().st_mtime > _ABANDONED_AFTER_SECONDS:
                shutil.rmtree(top)


def _create(full: str, content: bytes) -> None:
    if not os.path.isdir(folder := posixpath.dirname(full)):  # noqa: PTH112
        Path(folder).mkdir(parents=True)
    with open(full, "xb") as file:  # noqa: PTH123
        file.write(content)


def _remove(full: str) -> None:
    path = Path(full)
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
