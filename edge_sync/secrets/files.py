"""Which files no model may see."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Collection
from pathlib import Path

from edge_sync import git
from edge_sync.workspace.app import App
from edge_sync.workspace.file_kinds import CODE

_SECRET_FILE = re.compile(
    r"""(?:^|/)(?:
        (?: \.env[^/]* | \.ssh | \.aws | \.gnupg | \.kube | \.docker | \.secrets? )(?:/|$)
      | (?: [^/]*\.(?: env | pem | key | p8 | p12 | pfx | ppk | jks | keystore | kdbx | gpg
                     | tfvars | tfstate )
          | id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*
          | [._]netrc | \.npmrc | \.yarnrc(?:\.yml)? | \.pypirc | \.pgpass | \.htpasswd
          | \.git-credentials | \.dev\.vars[^/]* | \.sentryclirc | credentials | secrets?
          | (?> [^/]*? (?: credentials | secret | service[-_]?account | adminsdk ) )[^/]*
            \.(?: json | ya?ml | toml | ini | txt | csv | properties | enc )
        )$
    )""",
    re.VERBOSE | re.IGNORECASE,
)


def is_secret_file(path: str) -> bool:
    return bool(_SECRET_FILE.search(path))


def private_files(app: App, paths: Collection[str]) -> set[str]:
    """Those of `paths`, past or present, that hold keys, are ignored, or are untracked data."""
    data = {path for path in app.tree.untracked.intersection(paths) if not path.endswith(CODE)}
    return data | set(filter(is_secret_file, paths)) | ignored_files(app, paths)


def ignored_files(app: App, paths: Collection[str]) -> set[str]:
    if app.repo:
        # The tree shows no ignored file, but an earlier commit may.
        absent = [path for path in paths if path not in app.tree.paths]
        return app.repo.ignored(absent) if absent else set()
    # A `.gitignore` marks secrets even in an app that is in no repository, such as a download.
    if not any(path.endswith(".gitignore") for path in app.tree.paths):
        return set()
    with tempfile.TemporaryDirectory() as empty:
        git.run(Path(empty), "init", "--bare")
        env = {"GIT_DIR": empty, "GIT_WORK_TREE": str(app.root)}
        listed = git.run(app.root, "ls-files", "-z", "--others", "--exclude-standard", env=env)
    return {*app.tree.paths.intersection(paths)} - {*git.records(listed)}
