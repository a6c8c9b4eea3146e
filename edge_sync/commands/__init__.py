"""The command line. A command is one module with a `run` function, and one line in COMMANDS."""

from __future__ import annotations

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from edge_sync import garbage
from edge_sync.commands.options import HERE, Folder
from edge_sync.errors import EdgeError

COMMANDS = {
    "check": "check",
    "generate": "generate",
    "accept": "accept",
    "list": "list_tools",
    "undo": "undo",
    "init": "init",
    "suggest": "suggest",
    "add": "add",
    "scaffold": "scaffold",
    "verify": "verify",
    "install-hook": "install_hook",
    "uninstall-hook": "uninstall_hook",
    "doctor": "doctor",
    "mcp": "mcp",
}

# Rich's help and tracebacks would double the start-up time.
_PLAIN: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}


class _Commands(TyperGroup):
    """Loads only the command that was asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        single = typer.Typer(**_PLAIN)
        single.command(cmd_name)(import_module(f"{__name__}.{COMMANDS[cmd_name]}").run)
        return typer.main.get_command(single)


app = typer.Typer(cls=_Commands, name="edge-mcp", no_args_is_help=True, **_PLAIN)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"edge-mcp {version('edge-sync')}")
        raise typer.Exit


@app.callback()
def _root(
    folder: Folder = HERE,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Find and repair drift between a web app and its WebMCP tools."""
    os.chdir(folder)


def main() -> None:
    # For good, and at exit too: the process is ours.
    gc.set_threshold(*garbage.THRESHOLDS)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # A diff must keep its file's bytes, whatever Windows would make of a pipe.
        stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    try:
        app(prog_name="edge-mcp")
    except (EdgeError, OSError) as error:
        from edge_sync.secrets.mask import masked

        print(masked(f"edge-mcp: {error}"), file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        # Exit 1 would read as "drift found".
        print(f"edge-mcp: {_log_bug(error)}", file=sys.stderr)
        sys.exit(2)


def _log_bug(error: Exception) -> str:
    import tempfile
    import traceback

    from edge_sync.secrets.mask import masked

    with tempfile.NamedTemporaryFile(prefix="edge-mcp-", suffix=".log", delete=False) as log:
        log.write(masked("".join(traceback.format_exception(error))).encode(errors="replace"))
    return f"internal error ({type(error).__name__}); please report it with {log.name}"
