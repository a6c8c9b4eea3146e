"""Which variables an engine's program gets."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path

# What any program needs to start, find its home, and get through a company's proxy.
_BASICS = (
    "HOME", "USER", "LOGNAME", "LANG", "LC_*", "TZ", "XDG_*", "LD_LIBRARY_PATH",
    "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY",
    "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "DO_NOT_TRACK",
    "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "USERPROFILE", "USERNAME",
    "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "PROGRAMFILES*",
)  # fmt: skip


def python_path() -> str:
    """The PYTHONPATH with which another process finds this package."""
    return os.pathsep.join(path for path in sys.path if Path(path).is_absolute())


def child_env(env: Mapping[str, str], *wanted: str) -> dict[str, str]:
    """The basics, and the variables that match a glob in `wanted`."""
    globs = _BASICS + wanted
    kept = {k: v for k, v in env.items() if v and any(fnmatchcase(k.upper(), g) for g in globs)}
    # A relative entry would find programs among the repository's files.
    folders = [folder for folder in os.get_exec_path(env) if Path(folder).is_absolute()]
    return kept | {"PATH": os.pathsep.join(folders)}
