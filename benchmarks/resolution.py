"""Our import resolution beside the compiler's: `python -m benchmarks.resolution APP...`.

It runs `tsc --traceResolution` on each project of each app, and asks our resolver about every
import that is relative, aliased or of a workspace package. Nothing is written to an app, so what
it has not installed or generated is missing for the compiler too.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from posixpath import dirname
from typing import NamedTuple

from edge_sync.plugins.table import TABLE
from edge_sync.syntax.project import Project
from edge_sync.syntax.resolution.packages import package_name
from edge_sync.syntax.resolution.queries import without_query
from edge_sync.syntax.resolution.resolver import Target
from edge_sync.workspace.app import open_app
from edge_sync.workspace.file_kinds import SCRIPTS, declarations_beside

TSC = Path(__file__).parent.parent / "node_modules/.bin/tsc"
SAME, NEITHER, UNEXPLAINED = "the same file", "no file for either", "UNEXPLAINED"
_ASKED = re.compile(r"======== Resolving module '(.*)' from '(.*)'\. ========")
_ANSWERED = re.compile(r"======== Module name '.*' was (?:successfully resolved to '(.*?)'|not)")


class Traced(NamedTuple):
    importer: str
    specifier: str
    file: str | None


def trace(tsc: Path, root: Path, project: Project, config: str) -> Iterator[Traced]:
    def inside(path: str) -> str:
        return Path(os.path.relpath(path, root)).as_posix()

    command = [str(tsc), "-p", config, "--traceResolution", "--listFilesOnly"]
    output = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False).stdout
    specifier = importer = ""
    for line in output.splitlines():
        if asked := _ASKED.match(line):
            specifier, importer = asked.groups()
        elif (answer := _ANSWERED.match(line)) and inside(importer) in project.files.paths:
            yield Traced(inside(importer), specifier, inside(answer[1]) if answer[1] else None)


def is_compared(project: Project, traced: Traced, ours: Target) -> bool:
    """Not an import that both take to be of an installed package."""
    return ours.kind != "package" or (traced.file or "") in project.files.paths


def outcome(project: Project, traced: Traced, ours: Target) -> str:
    if ours.kind != "file":
        return UNEXPLAINED if (traced.file or "") in project.files.paths else NEITHER
    if traced.file == ours.path:
        return SAME
    if traced.file == declarations_beside(ours.path):
        return "the compiler takes the declarations, and we the script that they describe"
    if traced.file is None:
        return _why_only_ours(project, traced, ours.path)
    return UNEXPLAINED


def _why_only_ours(project: Project, traced: Traced, path: str) -> str:
    resolver, specifier, folder = project.resolver, traced.specifier, dirname(traced.importer)
    if without_query(specifier) != specifier:
        return "the compiler takes a query for part of the name"
    if not path.endswith(SCRIPTS) and path.endswith(specifier.rpartition("/")[2]):
        return "the compiler reads no such file (a component, a style, an image)"
    if resolver.workspaces.linked(folder, package_name(specifier)) is not None:
        return "a workspace package that is not installed"
    bundler = resolver.bundler(folder)
    if any(specifier.partition("/")[0] in rules.aliases for rules in bundler.rules):
        return "an alias in a config that the framework has not generated"
    if any(alias.matches(specifier) for alias in bundler.aliases):
        return "an alias that only the bundler's config has"
    return UNEXPLAINED


def compare(tsc: Path, root: Path, verbose: bool) -> Counter[str]:
    project = Project(open_app(root).tree, table=TABLE)
    configs = [one.path for one in project.resolver.projects.near("")]
    traced = {one for config in configs for one in trace(tsc, root, project, config)}
    counts: Counter[str] = Counter()
    for one in sorted(traced, key=str):
        ours = project.resolve(one.importer, one.specifier)
        if is_compared(project, one, ours):
            found = outcome(project, one, ours)
            counts[found] += 1
            if found == UNEXPLAINED or (verbose and found != SAME):
                print(f"  {found}: {one.importer} {one.specifier}: {one.file} | {' '.join(ours)}")
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="+", type=Path, help="folders with a tsconfig.json")
    parser.add_argument("--tsc", type=Path, default=TSC, help="the compiler to compare with")
    parser.add_argument("--verbose", action="store_true", help="list explained differences too")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for app in arguments.apps:
        counts = compare(arguments.tsc, app.resolve(), arguments.verbose)
        print(f"{app.name}: {counts[SAME]} of {counts.total()} the same", flush=True)
        total += counts
    for found, count in total.most_common():
        print(f"{count:7,}  {found}")
    return int(total[UNEXPLAINED] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
