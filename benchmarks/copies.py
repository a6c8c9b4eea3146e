"""Scratch copies of apps, and an environment that holds no key and names no outside host."""

import os
import shutil
import sys
from pathlib import Path

from edge_sync import git
from examples.demo import GIT_ENV, commit

PROJECT = Path(__file__).parent.parent
PROGRAMS = (Path(sys.executable).parent, PROJECT / "node_modules" / ".bin")


def bare_env(home: Path) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in ("SYSTEMROOT", "TMPDIR") if name in os.environ},
        **GIT_ENV,
        "PATH": os.pathsep.join([*map(str, PROGRAMS), os.environ["PATH"]]),
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home / "cache"),
        "LANG": "C.UTF-8",
        "GIT_ALLOW_PROTOCOL": "file",
        "DO_NOT_TRACK": "1",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "EDGE_MCP_CATALOG": "off",
        "EDGE_MCP_SKILLS": str(PROJECT / "edge_sync" / "skills" / "builtin"),
    }


def copy_files(app: Path, top: Path) -> Path:
    """A repository of one commit."""
    unwanted = shutil.ignore_patterns(".git", "node_modules", "dist")
    shutil.copytree(app, top, symlinks=True, ignore=unwanted)
    git.run(top, "init", env=GIT_ENV)
    commit(top, "Start")
    return top


def copy_app(app: Path, top: Path, branch: str | None = None) -> Path:
    """The app's folder in a clone of what is committed, with its packages linked in."""
    app = app.resolve()
    found = git.run(app, "rev-parse", "--show-toplevel", ok=(0, 128)).rstrip(b"\r\n")
    if not found:
        return copy_files(app, top)
    source, chosen = Path(os.fsdecode(found)), ("-b", branch) if branch else ()
    git.run(source, "clone", "--shared", *chosen, ".", str(top), env=GIT_ENV)
    git.run(top, "config", "gc.auto", "0")
    (top / ".git/info").mkdir(exist_ok=True)
    (top / ".git/info/exclude").write_text("node_modules\n")
    for folder in (app, *app.parents):
        if folder.is_relative_to(source) and (folder / "node_modules").is_dir():
            link = top / folder.relative_to(source) / "node_modules"
            link.symlink_to(folder / "node_modules", target_is_directory=True)
    return top / app.relative_to(source)
