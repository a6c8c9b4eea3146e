"""Finds and repairs drift between a web app and its WebMCP tools."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from edge_sync.api import accept as accept
    from edge_sync.api import check as check
    from edge_sync.api import generate as generate
    from edge_sync.api import list_tools as list_tools
    from edge_sync.api import suggest as suggest
    from edge_sync.api import undo as undo
    from edge_sync.browser.verify import verify as verify
    from edge_sync.errors import EdgeError as EdgeError
    from edge_sync.scaffold.adding.add import add_tool as add_tool
    from edge_sync.scaffold.adding.add import add_tools as add_tools
    from edge_sync.scaffold.definitions import parse_api as parse_api
    from edge_sync.scaffold.definitions import type_schema as type_schema
    from edge_sync.scaffold.generated import scaffold_api as scaffold_api
    from edge_sync.scaffold.setup.init import init as init
    from edge_sync.scaffold.validation import validate_tool as validate_tool

# Looked up on first use, so that no command pays for another's imports.
_HOMES = {
    "EdgeError": "errors",
    "add_tool": "scaffold.adding.add",
    "add_tools": "scaffold.adding.add",
    "init": "scaffold.setup.init",
    "verify": "browser.verify",
    "parse_api": "scaffold.definitions",
    "scaffold_api": "scaffold.generated",
    "type_schema": "scaffold.definitions",
    "validate_tool": "scaffold.validation",
    "accept": "api",
    "check": "api",
    "generate": "api",
    "list_tools": "api",
    "suggest": "api",
    "undo": "api",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
