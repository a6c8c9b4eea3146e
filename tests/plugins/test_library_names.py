import re
from pathlib import Path

import edge_sync
from edge_sync.plugins.table import TABLE
from edge_sync.workspace.file_kinds import OTHER_CODE, SOURCES

PACKAGE = Path(edge_sync.__file__).parent
# These are ordinary words too, so they count only when spelled as a package or its config.
WORDS = {"next", "ai", "solid"}
# Not a library: the `rel` of a link to GitHub's next page, and the start of IndexedDB's globals.
ALLOWED = {("github/client.py", '"next"'), ("sync/gate/browser_globals.py", "IDB")}


def library_names():
    names = set()
    for entry in TABLE:
        names.update(entry.packages)
        if entry.packages or entry.module.startswith("servers."):
            names.add(entry.name.partition("_")[0])
    # Our own subject, what apps call their own hooks, kinds of library, and a file format.
    return names - {"webmcp", "usewebmcp", "browser", "sql", "query", "openapi"}


def mentions(text):
    words = "|".join(WORDS)
    others = "|".join(map(re.escape, library_names() - WORDS))
    pattern = (
        rf"""(?<![a-z])(?:{others})(?![a-z])|["'](?:{words})["'/]|\b(?:{words})\.(?:config|js)"""
    )
    endings = "|".join(map(re.escape, SOURCES + OTHER_CODE))
    less_file_formats = re.sub(rf"(?<!next)(?:{endings})\b", "", text, flags=re.I)
    return re.findall(pattern, less_file_formats, re.I)


def test_a_name_is_seen_in_code_and_prose_but_not_in_a_files_ending():
    text = '_ZOD = "next/router"  # as in Next.js and Vue, for the next a.vue'
    assert mentions(text) == ["ZOD", '"next/', "Next.js", "Vue"]


def test_no_library_is_named_outside_the_plug_ins():
    found = set()
    for path in PACKAGE.rglob("*.py"):
        name = path.relative_to(PACKAGE).as_posix()
        if not name.startswith("plugins/"):
            found.update((name, one) for one in mentions(path.read_text(encoding="utf-8")))
    assert sorted(found - ALLOWED) == []
