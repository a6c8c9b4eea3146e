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
from collections.abc import Container, Iterable
from dataclasses import dataclass
from pathlib import Path

from edge_sync.engines import warden
from edge_sync.engines.environment import child_env
from edge_sync.git import literal
from edge_sync.report.generated import Edits
from edge_sync.rules.run import Analysis
from edge_sync.sync.stage import Stage, staged
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.packages import Packages
from edge_sync.workspace.app import App
from edge_sync.workspace.file_kinds import SCRIPTS, is_typescript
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
    "tsBuildInfoFile": None,
}  # fmt: skip
# Before 5.6, TypeScript refuses `generateTrace` in a config file, even to turn it off.
_OPTIONS = ("--generateTrace", "null", "--pretty", "false", "--listFiles")
_SYNTAX = re.compile(r"TS1[01]\d\d")
_ONLY_JAVASCRIPT = "the edited files are not TypeScript"


class _Unchecked(Exception):
    """The compiler gave no answer that can be used."""


@dataclass(frozen=True)
class CompilerError:
    file: str
    line: int
    code: str
    message: str

    def marks(self, files: Files) -> set[tuple[str, str | bytes]]:
        """An error is an old one if it says the same, or stands on the same line of code."""
        source = (files.read(self.file) or b"").splitlines()[self.line - 1 : self.line]
        return {(self.code, self.message), *((self.code, line.strip()) for line in source)}


@dataclass(frozen=True)
class TypeCheck:
    errors: tuple[CompilerError, ...] = ()  # those that the change adds
    unchecked: str | None = None  # why some or all of the change was not checked


def check_types(before: Analysis, edits: Edits) -> TypeCheck:
    project = before.index.project
    configs = sorted({config for path in edits for config in _configs(project.packages, path)})
    try:
        if not configs:
            typed = any(map(is_typescript, edits))
            raise _Unchecked("there is no tsconfig.json" if typed else _ONLY_JAVASCRIPT)
        errors, read = _new_errors(before, edits, configs)
    except _Unchecked as reason:
        return TypeCheck((), str(reason))
    return TypeCheck(errors, _left_out(project, edits, configs, read))


def _new_errors(
    before: Analysis, edits: Edits, configs: list[str]
) -> tuple[tuple[CompilerError, ...], list[str]]:
    """With the files that the compiler read."""
    app, project = before.app, before.index.project
    old, new = project.files, Overlay(project.files, edits)
    compiler, shown = _compiler(app), Overlay(new, _unaffected(project, edits))
    with staged(app, shown, project.workspace_folders(), for_compiler=True) as stage:
        _link_packages(app, stage, new)
        errors, read = _compile(compiler, stage, new, configs)
        if not errors:
            return (), read
        stage.show({path: old.read(path) for path in edits})
        earlier, _ = _compile(compiler, stage, old, configs)
    known = {mark for error in earlier for mark in error.marks(old)}
    added = tuple(error for error in errors if not error.marks(new) & known)
    if not added and all(_SYNTAX.fullmatch(error.code) for error in errors):
        raise _Unchecked(f"the compiler stops at a syntax error in {errors[0].file}")
    return added, read


def _left_out(project: Project, edits: Edits, configs: list[str], read: list[str]) -> str | None:
    """Why a compiler that ran has passed over an edited file."""
    checks_js = _checks_javascript(project, configs)
    for path, content in sorted(edits.items()):
        if content is None:
            continue
        if not path.endswith(SCRIPTS):
            return f"the compiler does not read {path}"
        if not (is_typescript(path) or checks_js or b"@ts-check" in content):
            return f"{path} is JavaScript, and `checkJs` is off"
        if not any(file.endswith(f"/{path}") for file in read):
            return f"{configs[0]} does not include {path}"
    return None


def _checks_javascript(project: Project, configs: list[str]) -> bool:
    options = (project.packages.json(config).get("compilerOptions") for config in configs)
    return any(isinstance(each, dict) and each.get("checkJs") for each in options)


def _affected(project: Project, edits: Edits) -> Container[str]:
    """The edited files and all that import them, however indirectly; or else every file."""
    affected, pending = set(edits), list(edits)
    while pending:
        if len(affected) > _MOST_AFFECTED:
            return project.files.paths
        found = {module.path for module, _ in project.importers(pending.pop())} - affected
        affected |= found
        pending += found
    return affected


def _unaffected(project: Project, edits: Edits) -> Edits:
    """The scripts that import no edited file, however indirectly, marked as not to be checked.

    Checking is most of the compiler's time. It still reads them, so their types hold.
    """
    affected = _affected(project, edits)
    others = (path for path in project.sources if path.endswith(SCRIPTS))
    texts = {path: project.files.read(path) for path in others if path not in affected}
    return {p: b"// @ts-nocheck\n" + t for p, t in texts.items() if t and not t.startswith(_FIRST)}


def _install(app: App, top: Path) -> Path | None:
    """The nearest `node_modules` that has TypeScript."""
    for folder in (app.root, *app.root.parents):
        if folder.is_relative_to(top) and (folder / "node_modules/typescript/bin/tsc").is_file():
            return folder / "node_modules"
    return None


def _compiler(app: App) -> list[str]:
    top = app.repo.top if app.repo else app.root
    install = _install(app, top)
    node = shutil.which("node", path=child_env(os.environ)["PATH"])
    if not install:
        raise _Unchecked("TypeScript is not installed")
    if not node:
        raise _Unchecked("there is no `node` on the PATH to run TypeScript")
    script = (install / "typescript/bin/tsc").resolve()
    # The compiler loads other packages too, so nothing beside it may come from the repository.
    code = [str(path) for path in (install, script) if path.is_relative_to(top)]
    if not app.repo or app.repo.run("ls-files", "--", *map(literal, code)):
        raise _Unchecked(f"git does not show {install.name} to be untracked, so it is not run")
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
) -> tuple[list[CompilerError], list[str]]:
    """The errors, and the files that were read."""
    errors, read = [], []
    for config in configs:
        if config not in files.paths:
            raise _Unchecked(f"{config} is not a file that git shows")
        folder, name = posixpath.split(config)
        ours = posixpath.join(folder, "tsconfig.edge-mcp.json")
        stage.show({ours: json.dumps({"extends": f"./{name}", "compilerOptions": _QUIET}).encode()})
        output = _run([*compiler, "-p", f"./{ours}", *_OPTIONS], stage)
        read += output.splitlines()
        for file, line, code, message in _DIAGNOSTIC.findall(output):
            if not file or file.endswith(".json"):
                raise _Unchecked(f"the compiler could not run: {code}: {message}")
            if code not in _MISSING_MODULE:
                errors.append(CompilerError(file, int(line), code, message))
    return errors, read


def _run(command: list[str], stage: Stage) -> str:
    # The warden ends the compiler, and the program that it launches, when its stdin closes.
    guarded = [sys.executable, "-I", "-S", warden.__file__, str(stage.top), os.devnull]
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [*guarded, *command],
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
                raise _Unchecked(
                    f"the compiler gave no answer within {TIMEOUT_SECONDS} s"
                ) from None
        output.seek(0)
        text = output.read().decode(errors="replace")
    if code and not _DIAGNOSTIC.search(text):
        raise _Unchecked(f"the compiler ended with code {code}")
    return text
