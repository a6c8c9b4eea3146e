"""Whether the package and the Action's pins install with no compiler, on each platform and Python.

It asks uv's resolver for wheels only, and runs nothing on those platforms. The wheels must be of
the versions that a plain install picks, or that install would compile a newer one.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parent.parent
UV = Path(sys.executable).with_name("uv")
PINS = "action-requirements.txt"
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SDK = "claude-agent-sdk"  # pure Python; its wheels only add Claude Code
YAML = "pyyaml"  # its C part is optional
# Each platform, with the packages that it may take as source. `builds` proves that they need
# no compiler.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": [],
    "aarch64-unknown-linux-gnu": [],
    "x86_64-unknown-linux-musl": [SDK],
    "aarch64-unknown-linux-musl": [SDK],
    "x86_64-apple-darwin": [],
    "aarch64-apple-darwin": [],
    "x86_64-pc-windows-msvc": [],
    "aarch64-pc-windows-msvc": [SDK, YAML],
}
# These have no wheel there, so the README asks for a C compiler.
COMPILED = {
    "aarch64-unknown-linux-musl": ["tree-sitter", "tree-sitter-html", "tree-sitter-typescript"]
}


def uv(*args: str, **env: str) -> subprocess.CompletedProcess[str]:
    command = [UV, "pip", *args, "--quiet"]
    return subprocess.run(command, cwd=ROOT, env=os.environ | env, capture_output=True, text=True)


def as_source(packages: list[str]) -> list[str]:
    return [f"--no-binary={package}" for package in packages]


def problem(requirements: str, platform: str, python: str) -> str:
    asked = ("compile", requirements, "--no-header", "--no-annotate")
    asked += ("--python-platform", platform, "--python-version", python)
    sources = as_source(PLATFORMS[platform] + COMPILED.get(platform, []))
    if requirements == PINS:  # exact versions, which the Action installs as they are
        done = uv(*asked, "--no-deps", "--only-binary=:all:", *sources)
        return done.stderr if done.returncode else ""
    plain, wheels = uv(*asked), uv(*asked, "--only-binary=:all:", *sources)
    if plain.returncode or wheels.returncode:
        return plain.stderr + wheels.stderr
    lacking = sorted(set(plain.stdout.split()) - set(wheels.stdout.split()))
    return f"no wheel of {', '.join(lacking)}" if lacking else ""


def builds(package: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        asked = ("install", package, "--no-deps", "--no-cache", "--constraints")
        asked += (PINS, "--python", sys.executable, "--target", folder)
        done = uv(*asked, *as_source([package]), CC="false")
    print(f"{package} from source, with no compiler: {done.stderr if done.returncode else 'ok'}")
    return not done.returncode


def resolves(requirements: str, platform: str) -> bool:
    with ThreadPoolExecutor() as pool:
        found = pool.map(partial(problem, requirements, platform), PYTHONS)
    problems = dict(zip(PYTHONS, found, strict=True))
    failures = [f"\n  {python}: {why}" for python, why in problems.items() if why]
    passed = f"compiles {', '.join(COMPILED[platform])}" if platform in COMPILED else "ok"
    print(f"{requirements} on {platform}: {''.join(failures) or passed}", flush=True)
    return not failures


def main() -> int:
    results = [builds(SDK), builds(YAML)]
    for requirements in ("pyproject.toml", PINS):
        results += [resolves(requirements, platform) for platform in PLATFORMS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
