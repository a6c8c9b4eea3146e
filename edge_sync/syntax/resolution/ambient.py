"""The modules that `declare module "name"` vouches for, with no file behind them."""

from __future__ import annotations

from edge_sync.syntax.module import Module
from edge_sync.syntax.parsing import reason_to_skip
from edge_sync.syntax.resolution.aliases import Alias
from edge_sync.workspace.files import Files

_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts")


def declared_modules(files: Files) -> list[Alias]:
    found = []
    for path in sorted(path for path in files.paths if path.endswith(_DECLARATIONS)):
        data = files.read(path) or b""
        if b"declare module" in data and not reason_to_skip(data):
            found += [Alias(name, ()) for name in _names(Module(path, data))]
    return found


def _names(module: Module) -> list[str]:
    if not module.is_classic:  # there the same words add to a module that must exist
        return []
    found = []
    for statement in module.root.children:
        declared = statement.child("module") if statement.kind == "ambient_declaration" else None
        name = declared.children[0].string if declared else None
        # `*.svg` gives the types of files, which must still be there.
        if name and name != "*" and not name.startswith("*."):
            found.append(name)
    return found
