"""Which variables an engine's program gets, and which of them are secret."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from edge_sync.config import CLOUD_PREFIXES, ENGINE_PREFIXES

# What any program needs to start, find its home, and get through a company's proxy.
_BASICS = (
    "HOME", "USER", "LOGNAME", "LANG", "LC_*", "TZ", "XDG_*", "LD_LIBRARY_PATH",
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
    "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "DO_NOT_TRACK",
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "USERNAME",
    "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES*",
)  # fmt: skip
_HELD = ENGINE_PREFIXES + sum(CLOUD_PREFIXES.values(), ())
_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSWORD|HEADERS")
_SHORTEST_SECRET = 8


def child_env(env: Mapping[str, str], *wanted: str) -> dict[str, str]:
    """The basics, and the variables that match a glob in `wanted`."""
    globs = _BASICS + wanted
    kept = {k: v for k, v in env.items() if v and any(fnmatchcase(k.upper(), g) for g in globs)}
    # A relative entry would find programs among the repository's files.
    folders = [folder for folder in os.get_exec_path(env) if Path(folder).is_absolute()]
    return kept | {"PATH": os.pathsep.join(folders)}


def held_secrets(env: Mapping[str, str]) -> frozenset[str]:
    """The values of the credentials in `env`, which must reach no prompt, log or report."""
    return frozenset(
        value.strip()
        for name, value in env.items()
        if name.startswith(_HELD)
        and _SECRET_NAME.search(name)
        and len(value.strip()) >= _SHORTEST_SECRET
    )


def without_secrets(text: str, env: Mapping[str, str]) -> str:
    for secret in sorted(held_secrets(env), key=len, reverse=True):
        text = text.replace(secret, "***")
    return text
