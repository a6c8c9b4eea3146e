"""Where the Copilot CLI's credentials come from, and how a login gets into a fresh home."""

from __future__ import annotations

import json
import os
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any

from edge_sync.engines.task import EngineError

SETUP = (
    "run `copilot login`, or set COPILOT_GITHUB_TOKEN to a fine-grained personal access token"
    ' with the "Copilot Requests" permission'
)
_TOKENS = ("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN")  # as the CLI ranks them
_UNUSABLE = {"ghs_": "the GitHub Actions token", "ghp_": "a classic personal access token"}
_PROVIDER = "the COPILOT_PROVIDER_* variables"
# Who is signed in, and the token itself where the system has no keychain. The same file lists
# trusted folders and plugins, which must stay behind.
_LOGIN_KEYS = {"loggedinusers", "lastloggedinuser", "copilottokens", "authtokens"}


def source(env: Mapping[str, str]) -> str | None:
    """The credentials that a run uses. An unusable token is an error if there is no other."""
    if env.get("COPILOT_PROVIDER_BASE_URL"):
        return _PROVIDER
    unusable = {name: kind for name in _TOKENS if (kind := _UNUSABLE.get(env.get(name, "")[:4]))}
    if _TOKENS[0] not in unusable and (found := _first_usable(env, unusable)):
        return found
    for name, kind in unusable.items():
        raise EngineError(f"{name} holds {kind}, which is not for the copilot engine; {SETUP}")
    return None


def _first_usable(env: Mapping[str, str], unusable: Container[str]) -> str | None:
    for name in _TOKENS:
        if env.get(name) and name not in unusable:
            return name
    if any(_stored_login(env).values()):
        return "the login of `copilot login`"
    return "the login of `gh auth login`" if _gh_hosts(env).is_file() else None


def hand_over(env: Mapping[str, str], home: Path) -> dict[str, str]:
    """The variables that sign the CLI in, with `home` in place of the user's own."""
    chosen = source(env)
    home.mkdir()
    login = {} if chosen in (*_TOKENS, _PROVIDER) else _stored_login(env)
    (home / "config.json").write_text(json.dumps(login))
    token = {_TOKENS[0]: env[chosen].strip()} if chosen in _TOKENS else {}
    return {"COPILOT_HOME": str(home), **token}


def _stored_login(env: Mapping[str, str]) -> dict[str, Any]:
    path = Path(env.get("COPILOT_HOME") or Path.home() / ".copilot", "config.json")
    if not path.is_file():
        return {}
    import pyjson5  # the CLI starts the file with a comment

    try:
        config = dict(pyjson5.decode(path.read_text("utf-8-sig", "replace").strip() or "{}"))
    except (pyjson5.Json5Exception, TypeError, ValueError):
        raise EngineError(f"{path} is not a JSON object; delete it and {SETUP}") from None
    # Older versions spell the keys in snake case.
    return {k: v for k, v in config.items() if k.replace("_", "").lower() in _LOGIN_KEYS}


def _gh_hosts(env: Mapping[str, str]) -> Path:
    if folder := env.get("GH_CONFIG_DIR"):
        return Path(folder, "hosts.yml")
    if os.name == "nt" and not env.get("XDG_CONFIG_HOME"):
        return Path(env.get("APPDATA", ""), "GitHub CLI", "hosts.yml")
    return Path(env.get("XDG_CONFIG_HOME") or Path.home() / ".config", "gh", "hosts.yml")
