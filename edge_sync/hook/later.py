"""A package script that will point git at another hooks folder when `npm install` runs it."""

from __future__ import annotations

import json
import re
from pathlib import Path

from edge_sync.hook import script

_ON_INSTALL = ("prepare", "postinstall", "install", "preinstall")
_SETS_PATH = re.compile(r"(?<!--unset )(?<!--get )\bcore\.hooksPath\b", re.I)
_MANAGER = re.compile(r"(?<![\w.-])(?:husky|vp config|vp hooks)(?![\w./-])")
_WORD = re.compile(r"[\w./:-]+")


def moving_script(folder: Path) -> str | None:
    """The name of such a script in this folder's `package.json`."""
    try:
        manifest = json.loads(script.read(folder / "package.json").lstrip("\ufeff"))
        scripts = {name: str(command) for name, command in manifest["scripts"].items()}
    except (ValueError, KeyError, TypeError, AttributeError):
        return None
    for name in _ON_INSTALL:
        own = scripts.get(name, "")
        # It may hand the work to another script, and either of them to a file.
        commands = "\n".join([own, *(scripts.get(word, "") for word in _WORD.findall(own))])
        files = [script.read(folder / word) for word in _WORD.findall(commands) if "." in word]
        if _MANAGER.search(commands) or any(map(_SETS_PATH.search, [commands, *files])):
            return name
    return None
