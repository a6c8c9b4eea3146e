"""What a step exchanges with the runner: inputs, outputs, the summary and the log."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from edge_sync.errors import EdgeError
from edge_sync.report.text import one_line
from edge_sync.secrets.mask import masked


def take_input(name: str) -> str:
    """It leaves the environment, so that no child process inherits it."""
    return os.environ.pop(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def variable(name: str) -> str:
    if not os.environ.get(name):
        raise EdgeError(f"{name} is not set; run this as a step of a GitHub workflow")
    return os.environ[name]


def set_outputs(outputs: Mapping[str, object]) -> None:
    _append("GITHUB_OUTPUT", "".join(f"{k}={one_line(str(v))}\n" for k, v in outputs.items()))


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


@contextmanager
def commands_off() -> Iterator[None]:
    """Whatever is logged meanwhile, the runner takes none of it for a workflow command."""
    token = os.urandom(16).hex()
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    except (EdgeError, OSError):
        raise
    except Exception as error:
        import traceback

        # A traceback may quote the repository, and stderr is not ordered with stdout.
        print(masked(traceback.format_exc()))
        raise EdgeError(
            f"internal error ({type(error).__name__}); please report this log"
        ) from None
    finally:
        print(f"\n::{token}::", flush=True)


def _append(name: str, text: str) -> None:
    with Path(variable(name)).open("a", encoding="utf-8", errors="replace") as file:
        file.write(text)
