"""Which cloud serves Claude, by the `CLAUDE_CODE_USE_*` switches.

A switch that was passed over would send the app's code to Anthropic, or to another engine, when
the user chose someone else. So one that we do not know is an error.
"""

from __future__ import annotations

from collections.abc import Mapping

from edge_sync.config import CLOUD_PREFIXES, read_switch
from edge_sync.engines.task import EngineError

_PREFIX = "CLAUDE_CODE_USE_"
# Claude Code's switches that choose no provider.
_FEATURES = ("POWERSHELL_TOOL", "NATIVE_FILE_SEARCH", "COWORK_PLUGINS", "CCR_V2")


def chosen_cloud(env: Mapping[str, str]) -> str | None:
    """The switch that is on, or None for Anthropic's own API."""
    switches = [name for name in sorted(env) if _is_provider_switch(name) and _is_on(name, env)]
    for name in switches:
        if name not in CLOUD_PREFIXES:
            raise EngineError(
                f"{name} chooses a provider that edge-mcp does not support, so nothing was sent;"
                f" unset it, use one of {', '.join(CLOUD_PREFIXES)}, or pass `--engine builtin`"
            )
    if len(switches) > 1:
        raise EngineError(
            f"{' and '.join(switches)} choose different providers, so nothing was sent;"
            " unset all but one"
        )
    return switches[0] if switches else None


def _is_provider_switch(name: str) -> bool:
    return name.startswith(_PREFIX) and name.removeprefix(_PREFIX) not in _FEATURES


def _is_on(name: str, env: Mapping[str, str]) -> bool:
    try:
        return bool(env[name].strip()) and read_switch(env[name])
    except ValueError:
        raise EngineError(
            f"{name} is neither on nor off, so nothing was sent; set it to 1, or unset it"
        ) from None
