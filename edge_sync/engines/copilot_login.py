"""Where the Copilot CLI's credentials come from, and how a login gets into a fresh home."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from edge_sync.engines.task import EngineError

SETUP = (
    "run `copilot login`, or set COPILOT_GITHUB_TOKEN to a fine-grained personal access token"
    ' with the "Copilot Requests" permission, or to the token of a workflow or App that has it'
)
_TOKENS = ("COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN")  # as the CLI ranks them
_PROVIDER = "the COPILOT_PROVIDER_* variables"
# Who is signed in, and the token itself where the system has no keychain. The same file lists
# trusted folders and plugins, which must stay behind.
_LOGIN_KEYS = {"loggedinusers", "lastloggedinuser", "copilottokens", "authtokens"}


def source(env: Mapping[str, str]) -> str | None:
    """The credentials that a run uses. An unusable token is an error if there is no other."""
    if env.get("COPILOT_PROVIDER_BASE_URL"):
        return _PROVIDER
    faults = {name: _fault(name, env[name].strip()) for name in _TOKENS if env.get(name)}
    usable = [name for name, fault in faults.items() if not fault]
    if not faults.get(_TOKENS[0]) and (found := _first_of(usable, env)):
        return found
    for name, fault in faults.items():
        raise EngineError(f"{name} holds {fault}; {SETUP}")
    return None


def _fault(name: str, token: str) -> str | None:
    if token.startswith("ghp_"):
        return "a classic personal access token, which Copilot does not take"
    # Many a job sets these for other programs, with rights that an engine should not hold.
    if token.startswith("ghs_") and name != _TOKENS[0]:
        return f"the GitHub Actions token or an App's, which is passed on only from {_TOKENS[0]}"
    return None


def _first_of(tokens: list[str], env: Mapping[str, str]) -> str | None:
    # Codespaces sets GITHUB_TOKEN for everyone, so there it is nobody's choice.
    is_injected = tokens == ["GITHUB_TOKEN"] and env.get("CODESPACES") == "true"
    if tokens and not is_injected:
        return tokens[0]
    if any(_stored_login(env).values()):
        return "the login of `copilot login`"
    if tokens:
        return tokens[0]
    return "the login of `gh auth login`" if _gh_hosts(env).is_file() else None


def hand_over(env: Mapping[str, str], home: Path) -> dict[str, str]:
    """The variables that sign the CLI in, with `home` in place of the user's own."""
    chosen = source(env)
    home.mkdir(exist_ok=True)
    login = {} if chosen in (*_TOKENS, _PROVIDER) else _stored_login(env)
    (home / "config.json").write_text(json.dumps(login))
    token = {_TOKENS[0]: env[chosen].strip()} if chosen in _TOKENS else {}
    return {"COPILOT_HOME": str(home), **token}


def _stored_login(env: Mapping[str, str]) -> dict[str, Any]:
    path = Path(env.get("COPILOT_HOME") or Path.home() / ".copilot", "config.json")
    if not path.is_file():
        return {}
    import json5  # the CLI starts the file with a comment

    try:
        config = dict(json5.loads(path.read_text("utf-8-sig", "replace").strip() or "{}"))
    except (RecursionError, TypeError, ValueError):
        raise EngineError(f"{path} is not a JSON object; delete it and {SETUP}") from None
    # Older versions spell the keys in snake case.
    return {k: v for k, v in config.items() if k.replace("_", "").lower() in _LOGIN_KEYS}


def _gh_hosts(env: Mapping[str, str]) -> Path:
    if folder := env.get("GH_CONFIG_DIR"):
        return Path(folder, "hosts.yml")
    if os.name == "nt" and not env.get("XDG_CONFIG_HOME"):
        return Path(env.get("APPDATA", ""), "GitHub CLI", "hosts.yml")
    return Path(env.get("XDG_CONFIG_HOME") or Path.home() / ".config", "gh", "hosts.yml")
