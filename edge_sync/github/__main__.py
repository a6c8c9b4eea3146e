import sys
from importlib import import_module

from edge_sync.errors import EdgeError
from edge_sync.github import runner
from edge_sync.report.annotations import command
from edge_sync.secrets.mask import masked


def main(step: str) -> int:
    """A step is a module whose `run` returns its exit code and its workflow commands."""
    try:
        with runner.commands_off():
            code, commands = import_module(f"edge_sync.github.{step}").run()
    except (EdgeError, OSError) as error:
        code, commands = 2, [command("error", masked(str(error)), title="edge-mcp")]
    for line in commands:
        print(line)
    return int(code)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
