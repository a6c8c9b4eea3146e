"""The text of the files that `init` writes."""

from __future__ import annotations

import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from string import Template

from edge_sync.workspace.runtime_copies import OldCopy

_FOLDER = Path(__file__).with_name("starter")


def shipped(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def script_runtime() -> str:
    """The runtime for a page with no bundler: a plain script that sets `window.EdgeMCP`."""
    header, body = re.split(r"(?m)^import .*\n", shipped("runtime.js"))
    body = re.sub(r"(?m)^export ", "", body)
    return f"{header}// Load the polyfill first.\n(() => {{\n'use strict';\n{body}}})();\n"


def runtime_types(is_old_compiler: bool) -> str:
    """Before version 5, TypeScript cannot parse the polyfill's own types."""
    text = shipped("runtime.d.ts")
    return re.sub(r"(?m)^import .*\n", shipped("few_types.txt"), text) if is_old_compiler else text


def renewed(copy: OldCopy) -> bytes:
    """Today's runtime, in the form of an unedited old copy and with its line ends and BOM."""
    text = (script_runtime() if copy.form == "script" else shipped("runtime.js")).encode()
    if b"\r\n" in copy.content:
        text = text.replace(b"\n", b"\r\n")
    return BOM_UTF8 + text if copy.content.startswith(BOM_UTF8) else text


def entry(specifiers: Sequence[str]) -> str:
    imports = "".join(f"import '{specifier}';\n" for specifier in specifiers)
    return f"// Import this file once, where the app starts in the browser.\n{imports}"


def resources(runtime: str | None) -> str:
    """`runtime` is the module that exports `registerResource`; None for the global."""
    source = f"import {{ registerResource }} from '{runtime}';"
    return _fill(
        "resources.txt", source=source if runtime else "const { registerResource } = EdgeMCP;"
    )


def note(places: Sequence[str]) -> str:
    return _fill("note.txt", places=", ".join(f"`{place}`" for place in places))


def _fill(name: str, **values: str) -> str:
    return Template(shipped(name)).substitute(values)
