"""Finds and repairs drift between a web app and its WebMCP tools."""

from importlib import import_module

# Looked up on first use, so that no command pays for another's imports.
_HOMES = {
    "EdgeError": "errors",
    "add_tool": "scaffold.add",
    "init": "scaffold.init",
    "verify": "browser.verify",
    "parse_api": "scaffold.definitions",
    "scaffold_api": "scaffold.generated",
    "type_schema": "scaffold.definitions",
    "validate_tool": "scaffold.validation",
    "check": "api",
    "generate": "api",
    "list_tools": "api",
    "undo": "api",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
