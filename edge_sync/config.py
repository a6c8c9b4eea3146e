"""Settings, strongest first: flag, environment, `.env.local`, `edge-mcp.toml`, default."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from edge_sync.errors import EdgeError
from edge_sync.git import Repo

CONFIG_FILE = "edge-mcp.toml"
ENV_FILE = ".env.local"

# Only our own and the engines' variables are read; the app's other secrets stay where they are.
_OUR_PREFIXES = ("EDGE_MCP_", "SKILLS_API_URL")
ENGINE_PREFIXES = ("ANTHROPIC_", "CLAUDE_CODE_", "COPILOT_", "GH_TOKEN", "GITHUB_TOKEN")
# An app has cloud keys of its own, so these count only once the switch before them is on.
CLOUD_PREFIXES = {
    "CLAUDE_CODE_USE_BEDROCK": ("AWS_",),
    "CLAUDE_CODE_USE_VERTEX": (
        "CLOUD_ML_REGION", "VERTEX_REGION_", "GOOGLE_APPLICATION_CREDENTIALS",
        "GOOGLE_CLOUD_PROJECT", "GCLOUD_PROJECT", "CLOUDSDK_CONFIG",
    ),
    "CLAUDE_CODE_USE_FOUNDRY": (
        "AZURE_CLIENT_", "AZURE_TENANT_ID", "AZURE_AUTHORITY_HOST", "AZURE_FEDERATED_TOKEN_FILE",
        "AZURE_CONFIG_DIR", "AZURE_TOKEN_CREDENTIALS", "IDENTITY_ENDPOINT", "IDENTITY_HEADER",
    ),
}  # fmt: skip
_ON, _OFF = ("true", "1", "on", "yes"), ("false", "0", "off", "no")


@dataclass(frozen=True)
class Settings:
    engine: str | None = None
    model: str | None = None
    files: tuple[str, ...] = ()
    skills: str | None = None
    catalog: bool = True
    max_turns: int = 40
    max_cost_usd: float = 5.0
    timeout_seconds: float = 600.0
    ignore: tuple[str, ...] = ()
    withhold: tuple[str, ...] = ()
    # The process's environment over what `.env.local` may add to it.
    env: Mapping[str, str] = field(default_factory=dict, repr=False)
    # Where each setting that is not a default came from, and each variable that a run reads.
    origins: Mapping[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()


def _text(value: object) -> str:
    if not isinstance(value, str) or not value:
        raise ValueError("a string")
    return value


def _model(value: object) -> str:
    # A tracked file may set it, and it goes on a command line.
    if not isinstance(value, str) or not re.fullmatch(r"\w[\w.:/@+\[\]-]*", value):
        raise ValueError("a model's name")
    return value


def _texts(value: object) -> tuple[str, ...]:
    items = [value] if isinstance(value, str) else value
    if not isinstance(items, list | tuple) or not all(isinstance(item, str) for item in items):
        raise ValueError("a list of strings")
    return tuple(items)


def _withheld(value: object) -> tuple[str, ...]:
    entries = _texts(value)
    if any(entry.lstrip().startswith("!") for entry in entries):
        raise ValueError("a list of what to withhold, with no `!` for exceptions")
    return entries


def _positive(kind: Callable[[str], float], expected: str) -> Callable[[object], float]:
    def read(value: object) -> float:
        try:
            number = kind(str(value))
        except ValueError:
            number = 0
        if not 0 < number < float("inf"):
            raise ValueError(expected)
        return number

    return read


def read_switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word not in _ON + _OFF:
        raise ValueError("true or false")
    return word in _ON


_READERS: dict[str, Callable[[object], object]] = {
    "engine": _text,
    "model": _model,
    "files": _texts,
    "skills": _text,
    "catalog": read_switch,
    "max_turns": _positive(int, "a whole number above 0"),
    "max_cost_usd": _positive(float, "a number above 0"),
    "timeout_seconds": _positive(float, "a number above 0"),
    "ignore": _texts,
    "withhold": _withheld,
}
KEYS = tuple(_READERS)
_VARIABLES = {
    key: f"EDGE_MCP_{key.upper()}"
    for key, how in _READERS.items()
    if how not in (_texts, _withheld)
}


def _clouds_in_use(env: Mapping[str, str | None]) -> list[str]:
    """The switches of CLOUD_PREFIXES that are on."""
    return [name for name in CLOUD_PREFIXES if str(env.get(name)).strip().lower() in _ON]


def nearest(word: str, known: list[str]) -> str:
    """The end of a message about a misspelt name."""
    from difflib import get_close_matches

    close = get_close_matches(word, known, n=1, cutoff=0.5)
    return f"did you mean `{close[0]}`?" if close else f"use one of {', '.join(known)}"


def load_settings(
    folder: Path, repo: Repo | None, flags: Mapping[str, object], config_ref: str | None = None
) -> Settings:
    """With `config_ref`, `edge-mcp.toml` is read from that commit and not from the disk."""
    local, notices = _read_env_file(folder, repo)
    layers: list[tuple[str, Mapping[str, object]]] = [
        (CONFIG_FILE, _read_config(folder, repo, config_ref)),
        (ENV_FILE, _variables(local)),
        ("environment", _variables(os.environ)),
        ("flag", {key: value for key, value in flags.items() if value not in (None, (), [])}),
    ]
    values: dict[str, Any] = {}
    origins, problems = {}, []
    for origin, layer in layers:
        for key, value in layer.items():
            if key not in _READERS:
                problems.append(f"{origin}: unknown key `{key}`; {nearest(key, list(_READERS))}")
                continue
            try:
                values[key], origins[key] = _READERS[key](value), origin
            except ValueError as expected:
                name = _VARIABLES[key] if origin in (ENV_FILE, "environment") else key
                problems.append(f"{origin}: `{name}` must be {expected}, not {value!r}")
    if problems:
        raise EdgeError("\n".join(problems))
    env = local | {k: v for k, v in os.environ.items() if v or k not in local}
    for name in sorted(_wanted(env)):
        if name not in _VARIABLES.values():
            origins[name] = "environment" if os.environ.get(name) else ENV_FILE
    return Settings(**values, env=env, origins=origins, notices=notices)


def _variables(env: Mapping[str, str]) -> dict[str, object]:
    return {key: value for key, name in _VARIABLES.items() if (value := env.get(name, "").strip())}


def _wanted(env: Mapping[str, str | None]) -> dict[str, str]:
    clouds = _clouds_in_use({**env, **{k: v for k, v in os.environ.items() if v}})
    prefixes = sum((CLOUD_PREFIXES[cloud] for cloud in clouds), _OUR_PREFIXES + ENGINE_PREFIXES)
    return {name: value for name, value in env.items() if value and name.startswith(prefixes)}


def _read_config(folder: Path, repo: Repo | None, ref: str | None) -> dict[str, object]:
    if ref:
        # Falling back on the defaults would quietly drop the `withhold` list.
        if not repo or not repo.commit(ref):
            raise EdgeError(f"{CONFIG_FILE} cannot be read from {ref}, no commit here; fetch it")
        content = repo.blob(f"{ref}:{repo.prefix}{CONFIG_FILE}")
    else:
        path = folder / CONFIG_FILE
        content = path.read_bytes() if path.is_file() else None
    if content is None:
        return {}
    import tomllib

    try:
        return tomllib.loads(content.decode("utf-8-sig", "replace"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise EdgeError(f"{CONFIG_FILE} is not valid UTF-8 TOML: {error}; fix that line") from None


def _read_env_file(folder: Path, repo: Repo | None) -> tuple[dict[str, str], tuple[str, ...]]:
    path = folder / ENV_FILE
    if not path.is_file():
        return {}, ()
    # Where the disk ignores case, a tracked `.ENV.local` is this file too.
    if repo and repo.run("ls-files", "--", f":(literal,icase){ENV_FILE}"):
        return {}, (f"{ENV_FILE} is tracked by git, so it is ignored; `git rm --cached` it",)
    from io import StringIO

    from dotenv import dotenv_values

    text = path.read_text("utf-8-sig", "replace")
    if "\0" in text:
        return {}, (f"{ENV_FILE} is not UTF-8, so it is ignored; save it as UTF-8",)
    return _wanted(dotenv_values(stream=StringIO(text), interpolate=False)), ()
