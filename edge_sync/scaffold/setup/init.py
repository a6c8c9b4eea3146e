"""`init`: give an app the conventional folder, and say how to load it."""

from __future__ import annotations

import os
import posixpath
import shlex
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.plugins.mounting import major
from edge_sync.repair.registrar import empty_registrar
from edge_sync.report.text import one_line
from edge_sync.scaffold.setup import starter_files as starter
from edge_sync.scaffold.setup.frameworks import POLYFILL, Stack, setups, stack_of
from edge_sync.scaffold.setup.note import note_swaps
from edge_sync.sync import apply
from edge_sync.sync.journal import Swap
from edge_sync.tools.index import ToolIndex, index_tools
from edge_sync.workspace.app import App, open_app
from edge_sync.workspace.runtime_copies import MARK, old_copies

_WITH_RESOURCES = "@napster-corp/edge-mcp"
# Each installs `document.modelContext` itself, and would race with the polyfill that ours loads.
_RUNTIMES = (_WITH_RESOURCES, "@mcp-b/global", "@mcp-b/webmcp-polyfill")
_SELF_INSTALLING = _RUNTIMES[:2]
_SCRIPT_TAGS = (*_RUNTIMES, "edge-mcp.iife")
_NOTE_PLACES = 5
_NEXT_STEPS = (
    "  edge-mcp suggest          lists what to expose, each with its `add` command",
    "  edge-mcp add FILE:SYMBOL  writes a tool",
    "  edge-mcp verify URL       proves the tools in a browser",
)


@dataclass(frozen=True)
class InitResult:
    framework: str
    language: str
    created: tuple[str, ...]
    updated: tuple[str, ...]
    kept: tuple[str, ...]
    install: tuple[str, ...]  # commands for the user to run
    import_in: str | None  # None where there is nothing to import
    import_text: str | None
    notices: tuple[str, ...] = ()
    steps: tuple[str, ...] = ()  # what else the user has to do

    def to_json(self) -> dict[str, Any]:
        return vars(self).copy()


def init(folder: str | Path = ".", *, framework: str | None = None) -> InitResult:
    """Write the files that the app lacks, and renew an old runtime. `undo` takes it back."""
    app = open_app(folder)
    with apply.exclusive(app) as recovered:
        notices = [*app.settings.notices, *recovered]
        stack, index = stack_of(app.tree, framework), index_tools(app, app.tree)
        home = _home(stack, index)
        runtime = _other_runtime(stack, home)
        if runtime:
            notices.append(f"the app has a runtime already ({runtime}), so ours is left out")
        wanted = _files(stack, index, home, runtime)
        early = bool(index.script_tools and wanted) and not _keeps_registrar(stack, home)
        if early:
            notices.append("the tools stay where they are; put the import before them")
        notices += _about_the_address(stack, home)
        swaps, kept = _new_files(app, stack, wanted)
        swaps += _renewals(app, notices)
        notices += _about_kept(stack, home, wanted)
        swaps += note_swaps(app.root, starter.note(_places(index, home, wanted)), notices)
        apply.write(app, swaps)
    import_in, import_text, *steps = stack.loader(home, early=early) if wanted else (None, None)
    created, updated, same = _by_outcome(swaps)
    return InitResult(
        framework=stack.framework,
        language="TypeScript" if stack.is_typescript else "JavaScript",
        created=tuple(created),
        updated=tuple(updated),
        kept=tuple(path for path in kept + same if path not in updated),
        install=() if runtime else _install(stack, home),
        import_in=import_in,
        import_text=import_text,
        notices=tuple(notices),
        steps=tuple(filter(None, steps)),
    )


def _by_outcome(swaps: list[Swap]) -> tuple[list[str], list[str], list[str]]:
    """The paths that are created, updated, and left as they were."""
    created, updated, same = [], [], []
    for swap in swaps:
        if swap.before is None:
            created.append(swap.path)
        elif swap.before != swap.after:
            updated.append(swap.path)
        else:
            same.append(swap.path)
    return created, updated, same


def init_text(result: InitResult) -> str:
    lines = [f"{setups()[result.framework].title}, {result.language}"]
    for verb in ("created", "updated", "kept"):
        lines += (f"  {verb:8}{path}" for path in getattr(result, verb))
    if result.install:
        lines += ["", "Install the polyfill:", *(f"  {command}" for command in result.install)]
    if result.import_text:
        lines += ["", f"Put this in {result.import_in}:"]
        lines += (f"  {line}" for line in result.import_text.split("\n"))
    for step in result.steps:
        lines += ["", step]
    lines += ["", "Then:", *_NEXT_STEPS]
    return "\n".join(map(one_line, lines))


def _home(stack: Stack, index: ToolIndex) -> str:
    """The folder that holds the tools folder."""
    homes = sorted({posixpath.dirname(folder) for folder in index.layout.folders})
    homes = [home for home in homes if posixpath.basename(home) in ("edge-mcp", "webmcp")]
    if len(homes) > 1:
        raise EdgeError(f"tools lie in both {homes[0]} and {homes[1]}; pick one app with -C")
    return homes[0] if homes else stack.folder


def _other_runtime(stack: Stack, home: str) -> str | None:
    """A package or a file that does the runtime's job, apart from the file that we would write."""
    for package in _RUNTIMES:
        if package in stack.packages:
            return package
    ours = f"{home}/runtime.js"
    for path in sorted(stack.files.paths - {ours}):
        if found := _runtime_in(stack, path):
            return found
    return None if ours in stack.files.paths else stack.existing(f"{home}/runtime")


def _runtime_in(stack: Stack, path: str) -> str | None:
    if path.startswith("../") or not path.endswith((".js", ".mjs", ".html")):
        return None
    content = stack.files.read(path) or b""
    if path.endswith(".html") and any(tag.encode() in content for tag in _SCRIPT_TAGS):
        return f"loaded by {path}"
    return path if MARK in content else None


def _files(stack: Stack, index: ToolIndex, home: str, runtime: str | None) -> dict[str, str]:
    """The conventional files for this app, whether or not it has them yet."""
    # A new, empty tools folder would put tools that lie elsewhere out of `generate`'s reach.
    has_folder = not index.script_tools or _keeps_registrar(stack, home)
    if runtime and not has_folder:
        return {}
    files, imports = _runtime_files(stack, runtime)
    registrar, suffix = ("./tools", "") if stack.is_typescript else ("./tools/index.js", ".js")
    if has_folder:
        imports.append(registrar)
        files[f"tools/index.{stack.extension}"] = empty_registrar(stack.is_typescript)
    if runtime in (None, _WITH_RESOURCES):
        module = runtime or (None if stack.is_served else "./runtime.js")
        files[f"resources.{stack.extension}"] = starter.resources(module)
        imports.append(f"./resources{suffix}")
    files[f"index.{stack.extension}"] = starter.entry(imports)
    return {f"{home}/{name}": files[name] for name in sorted(files)}


def _keeps_registrar(stack: Stack, home: str) -> bool:
    return stack.existing(f"{home}/tools/index") is not None


def _runtime_files(stack: Stack, runtime: str | None) -> tuple[dict[str, str], list[str]]:
    """Our runtime's files, and what the entry file imports before the tools."""
    if runtime:
        return {}, [runtime] if runtime in _SELF_INSTALLING else []
    if stack.is_served:
        return {"runtime.js": starter.script_runtime()}, ["./polyfill.js", "./runtime.js"]
    files = {"runtime.js": starter.shipped("runtime.js")}
    if stack.is_typescript:
        files["runtime.d.ts"] = starter.runtime_types(0 < major(stack.versions, "typescript") < 5)
    # The entry loads the polyfill too, so that the tools outlive the runtime.
    return files, [f"{POLYFILL}/auto", "./runtime.js"]


def _new_files(app: App, stack: Stack, wanted: dict[str, str]) -> tuple[list[Swap], list[str]]:
    swaps, kept = [], []
    for path, text in wanted.items():
        twin = stack.existing(path.rpartition(".")[0])  # the same file in any language
        if twin or os.path.lexists(app.root / path):
            kept.append(twin or path)
        else:
            swaps.append(Swap(path, None, text.encode()))
    return swaps, kept


def _renewals(app: App, notices: list[str]) -> Iterator[Swap]:
    for copy in old_copies(app.tree):
        if copy.form and not (app.root / copy.path).is_symlink():
            yield Swap(copy.path, copy.content, starter.renewed(copy))
        else:
            notices.append(
                f"{copy.path} is an edited copy of an old runtime, which throws on a frozen"
                " modelContext; delete it and run again to renew it"
            )


def _about_the_address(stack: Stack, home: str) -> Iterator[str]:
    if stack.is_guessed:
        yield f"check that the server gives {home}/ at the script tag's address"


def _about_kept(stack: Stack, home: str, wanted: dict[str, str]) -> Iterator[str]:
    runtime, entry = f"{home}/runtime.js", stack.existing(f"{home}/index")
    if runtime not in wanted:
        return
    is_old = any(copy.path == runtime for copy in old_copies(stack.files))
    lines = (stack.files.read(runtime) or b"").removeprefix(BOM_UTF8).splitlines()
    if lines not in ([], wanted[runtime].encode().splitlines()) and not is_old:
        yield f"{runtime} differs from this release's; delete it and run again to renew it"
    if entry and b"./runtime" not in (stack.files.read(entry) or b""):
        yield f"{entry} does not load the runtime; start it with `import './runtime.js';`"


def _places(index: ToolIndex, home: str, wanted: dict[str, str]) -> list[str]:
    outside = {tool.file for tool in index.script_tools if not tool.file.startswith(f"{home}/")}
    if len(outside) > _NOTE_PLACES:
        outside = {f"{posixpath.commonpath(list(outside)) or '.'}/"}
    places = [*([f"{home}/"] if wanted else []), *sorted(outside)]
    return [one_line(place).replace("`", "'") for place in places]


def _install(stack: Stack, home: str) -> tuple[str, ...]:
    commands = () if POLYFILL in stack.packages else (stack.install_command(),)
    if not stack.is_served:
        return commands
    if f"{home}/polyfill.js" in stack.files.paths:
        return ()
    return (*commands, f"cp node_modules/{POLYFILL}/dist/polyfill.js {shlex.quote(home)}/")
