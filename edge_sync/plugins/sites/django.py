"""Django: it serves the folders of `STATICFILES_DIRS`, and each installed app's `static`."""

from __future__ import annotations

import posixpath
import re

from edge_sync.errors import EdgeError
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.setup import Places, Served, Setup, has_any, layout_in, own_files
from edge_sync.workspace.files import Files

_LISTED = re.compile(r"(?m)^STATICFILES_DIRS ?\+?= ?[\[(]([^\]=]{0,400})")
_NAME = re.compile(r"""["']/?([\w./-]{1,200})["']""")


def _places(files: Files) -> Places:
    settings = "\n".join(
        (files.read(path) or b"").decode(errors="replace")
        for path in own_files(files, ".py")
        if "settings" in path
    )
    page = layout_in(files, ".html")
    folder = _listed_folder(files, settings) or _app_folder(files, settings, page or "")
    if folder is None:
        raise EdgeError(
            "found no folder of static files; add one to `STATICFILES_DIRS`, put a file in it,"
            " and run again"
        )
    return Places(folder, served=Served(page, "{%% static '%s' %%}", "{% load static %}"))


def _listed_folder(files: Files, settings: str) -> str | None:
    """The first of `STATICFILES_DIRS`. It starts with a variable, so its end is looked for."""
    listed = _LISTED.search(settings)
    names = _NAME.findall(listed[1]) if listed else []
    for length in range(len(names), 0, -1):
        end = f"/{'/'.join(names[:length]).strip('/')}/"
        tops = {f"/{path}".partition(end)[0] for path in own_files(files, "") if end in f"/{path}"}
        if tops:
            return (min(sorted(tops), key=len) + end).strip("/")
    return None


def _app_folder(files: Files, settings: str, page: str) -> str | None:
    """Of an installed app: the layout's, or else one that has static files."""
    named = {part for name in _NAME.findall(settings) for part in name.split(".")}
    homes = map(posixpath.dirname, own_files(files, "/apps.py", "/models.py"))
    apps = [f"{home}/" for home in homes if posixpath.basename(home) in named]
    apps.sort(key=lambda app: (not page.startswith(app), not has_any(files, f"{app}static/")))
    return f"{apps[0]}static" if apps else None


def _is_used(files: Files) -> bool:
    return any(b"django" in (files.read(one) or b"") for one in own_files(files, "/manage.py"))


PLUGIN = Plugin(setup=Setup("django", "Django", "", _places, is_used=_is_used))
