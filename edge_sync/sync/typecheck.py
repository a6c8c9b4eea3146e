"""The type errors that a change adds, by the TypeScript that the user has installed."""

from __future__ import annotations

import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tempfile
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable
from dataclasses import dataclass

from edge_sync.engines import warden
from edge_sync.engines.environment import child_env
from edge_sync.git import literal
from edge_sync.report.generated import Edits
from edge_sync.rules.run import Analysis
from edge_sync.sync.stage import Stage, staged
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.workspace.app import App
from edge_sync.workspace.file_kinds import SCRIPTS
from edge_sync.workspace.files import Files, Overlay

TIMEOUT_SECONDS = 120

_MOST_AFFECTED = 200  # past this, following importers costs more than it saves
_FIRST = (b"#!", BOM_UTF8, BOM_UTF16_LE, BOM_UTF16_BE)  # nothing may stand before these

_DIAGNOSTIC = re.compile(r"^(?:(.+?)\((\d+),\d+\): )?error (TS\d+): (.*?)\r?$", re.MULTILINE)
# Generated modules are not in the stage, and the gate checks imports for itself.
_MISSING_MODULE = ("TS2307", "TS2792")
# Whatever the app's config says, the compiler writes nothing outside the stage.
_QUIET = {
    "noEmit": True, "emitDeclarationOnly": False, "composite": False, "incremental": False,
    "tsBuildInfoFile": None, "generateTrace": None,
}  # fmt: skip


class Unchecked(Exception):
    """The compiler gave no answer that can be used."""


@dataclass(frozen=True)
class _TypeError:
    file: str
    line: int
    code: str
    message: str

    def marks(self, files: Files) -> set[tuple[str, str | bytes]]:
        """An error is an old one if it says the same, or stands on the same line of code."""
        source = (files.read(self.file) or b"").splitlines()[self.line - 1 : self.line]
        return {(self.code, self.message), *((self.code, line.strip()) for line in source)}


def new_type_errors(before: Analysis, edits: Edits) -> list[str]:
    """Empty where TypeScript is not installed. Raises Unchecked where it is, and cannot tell."""
    app, project = before.app, before.index.project
    old, new = project.files, Overlay(project.files, edits)
    configs = sorted({config for path in edits for config in _configs(project.packages, path)})
    if not configs or not (compiler := _compiler(app)):
        return []
    with staged(
        app, Overlay(new, _unaffected(project, edits)), project.workspace_folders()
    ) as stage:
        _link_packages(app, stage, new)
        errors = _compile(compiler, stage, new, configs)
        if not errors:
            return []
        stage.show({path: old.read(path) for path in edits})
        known = {mark for e in _compile(compiler, stage, old, configs) for mark in e.marks(old)}
    added = (error for error in errors if not error.marks(new) & known)
    return list(dict.fromkeys(f"{e.file}:{e.line} has a type error: {e.message}" for e in added))


def _unaffected(project: Project, edits: Edits) -> Edits:
    """The scripts that import no edited file, however indirectly, marked as not to be checked.

    Checking is most of the compiler's time. It still reads them, so their types hold.
    """
    affected, pending = set(edits), list(edits)
    while pending and len(affected) <= _MOST_AFFECTED:
        found = {module.path for module, _ in project.importers(pending.pop())} - affected
        affected |= found
        pending += found
    others = () if pending else (p for p in project.sources if p.endswith(SCRIPTS))
    texts = {path: project.files.read(path) for path in others if path not in affected}
    return {p: b"// @ts-nocheck\n" + t for p, t in texts.items() if t and not t.startswith(_FIRST)}


def _compiler(app: App) -> list[str] | None:
    top = app.repo.top if app.repo else app.root
    folders = (f for f in (app.root, *app.root.parents) if f.is_relative_to(top))
    installs = (folder / "node_modules" for folder in folders)
    install = next((each for each in installs if (each / "typescript/bin/tsc").is_file()), None)
    node = shutil.which("node", path=child_env(os.environ)["PATH"])
    if not install or not node:
        return None
    script = (install / "typescript/bin/tsc").resolve()
    # The compiler loads other packages too, so nothing beside it may come from the repository.
    code = [str(path) for path in (install, script) if path.is_relative_to(top)]
    if not app.repo or app.repo.run("ls-files", "--", *map(literal, code)):
        raise Unchecked(f"git does not show {install.name} to be untracked, so it is not run")
    return [node, str(script)]


def _configs(packages: Packages, path: str) -> list[str]:
    """The nearest config; or, where that only refers to others as Vite's does, those."""
    config = packages.nearest(posixpath.dirname(path), "tsconfig.json")
    if not config:
        return []
    content = packages.json(config)
    references = content.get("references") if content.get("files") == [] else None
    if not isinstance(references, list):
        return [config]
    names = (str(each.get("path")) for each in references if isinstance(each, dict))
    paths = (packages.files.join(posixpath.dirname(config), name) for name in names)
    return [path if path.endswith(".json") else f"{path}/tsconfig.json" for path in paths]


def _link_packages(app: App, stage: Stage, files: Files) -> None:
    manifests = (path for path in files.paths if posixpath.basename(path) == "package.json")
    for folder in {"", *map(posixpath.dirname, manifests)}:
        real, link = (root / folder / "node_modules" for root in (app.root, stage.cwd))
        if not real.is_dir() or not link.parent.is_dir():
            continue
        if sys.platform == "win32":
            import _winapi

            _winapi.CreateJunction(str(real), str(link))  # a symbolic link needs a privilege
        else:
            link.symlink_to(real)


def _compile(
    compiler: list[str], stage: Stage, files: Files, configs: Iterable[str]
) -> list[_TypeError]:
    errors = []
    for config in configs:
        if config not in files.paths:
            raise Unchecked(f"{config} is not a file that git shows")
        folder, name = posixpath.split(config)
        ours = posixpath.join(folder, "tsconfig.edge-mcp.json")
        stage.show({ours: json.dumps({"extends": f"./{name}", "compilerOptions": _QUIET}).encode()})
        for file, line, code, message in _run([*compiler, "-p", f"./{ours}"], stage):
            if not file or file.endswith(".json"):
                raise Unchecked(f"{code}: {message}")
            if code not in _MISSING_MODULE:
                errors.append(_TypeError(file, int(line), code, message))
    return errors


def _run(command: list[str], stage: Stage) -> list[tuple[str, str, str, str]]:
    # The warden ends the compiler, and the program that it launches, when its stdin closes.
    guarded = [sys.executable, "-I", "-S", warden.__file__, str(stage.top), os.devnull]
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [*guarded, *command, "--pretty", "false"],
            cwd=stage.cwd,
            env=child_env(os.environ),
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            try:
                code = process.wait(TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                raise Unchecked(f"no answer within {TIMEOUT_SECONDS} s") from None
        output.seek(0)
        found = _DIAGNOSTIC.findall(output.read().decode(errors="replace"))
    if code and not found:
        raise Unchecked(f"it ended with code {code}")
    return found
