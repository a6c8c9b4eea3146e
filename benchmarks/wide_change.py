"""What a brief costs when thousands of files have changed.

    python -m benchmarks.wide_change [--files 5000]

It adds files of 20 functions each to `examples/shop`, changes every function and one that a tool
calls, and runs `generate --show-prompt`. It needs Linux or macOS.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.brief import IDENTITY
from edge_sync import git

SHOP = Path(__file__).parent.parent / "examples/shop"
FUNCTION = """\
export function work{file}x{number}(items: number[], rate: number) {{
  const total = items.reduce((sum, item) => sum + item * rate, {number});
  if (total > {limit}) {{ return {{ total, label: "large {file}" }}; }}
  return {{ total, label: "small" }};
}}
"""


def commit_files(app: Path, count: int, limit: int) -> None:
    for file in range(count):
        path = app / f"src/part{file // 100}/work{file}.ts"
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            "".join(FUNCTION.format(file=file, number=n, limit=limit) for n in range(20))
        )
    git.run(app, "add", "--all")
    git.run(app, *IDENTITY, "commit", "--no-verify", "--no-gpg-sign", "-m", f"Limit at {limit}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--files", type=int, default=5000)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as top:
        app, output = Path(top, "shop"), Path(top, "prompt.txt")
        shutil.copytree(SHOP, app, ignore=shutil.ignore_patterns("node_modules"))
        git.run(app, "init")
        commit_files(app, count, 100)
        cart = app / "src/store/cart.ts"
        cart.write_text(cart.read_text().replace("quantity < 1)", "quantity < 2)"))
        commit_files(app, count, 200)
        command = [sys.executable, "-m", "edge_sync", "generate", "--show-prompt", "--since=HEAD~1"]
        env = {"PATH": os.environ["PATH"], "HOME": top, "EDGE_MCP_SKILLS": top}
        with output.open("w") as file:
            usage = os.wait4(subprocess.Popen(command, cwd=app, env=env, stdout=file).pid, 0)[2]
        if "quantity < 2" not in output.read_text():
            sys.exit("the brief lacks the change behind the tool")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{count} files: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
