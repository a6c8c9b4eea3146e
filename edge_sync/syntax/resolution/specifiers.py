"""From a file to the specifier that another file would import it by."""

from __future__ import annotations

import posixpath
from posixpath import basename, dirname
from typing import TYPE_CHECKING

from edge_sync.syntax.resolution.aliases import Alias, without_script_ending
from edge_sync.syntax.resolution.file_lookup import find_file
from edge_sync.syntax.resolution.packages import package_name
from edge_sync.syntax.resolution.queries import without_query

if TYPE_CHECKING:
    from edge_sync.syntax.resolution.resolver import Resolver


def specifier_for(resolver: Resolver, importer: str, path: str, like: str) -> str:
    """The first spelling that resolves to `path`, of those that keep to the style of `like`."""
    style = without_query(like)
    query = like[len(style) :]
    forms = _forms(resolver, importer, path, style)
    options = _through_package(resolver, importer, path, forms, style)
    if not style.startswith("."):
        options += _aliased(resolver, importer, forms, style)
    options += _relative(resolver, importer, [*forms, path])
    for option in options:
        if resolver.resolve(importer, option) == ("file", path):
            return option + query
    return options[-1] + query


def _forms(resolver: Resolver, importer: str, path: str, like: str) -> list[str]:
    """The ways to spell `path` that keep to the ending of `like`, shortest first."""
    bare = without_script_ending(path)
    written, actual = like[len(without_script_ending(like)) :], path[len(bare) :]
    names = [*(bare.removesuffix(one) for one in _suffixes(resolver, importer)), bare]
    compiled = actual.removeprefix(".d").replace("tsx", "js").replace("ts", "js")
    if written and actual:
        return [name + (actual if "ts" in written else compiled) for name in names]
    if compiled in (".mjs", ".cjs"):  # the compiler never adds these endings
        return [name + compiled for name in names]
    return names if like.endswith("/index") else _folders(resolver, path, names, like) + names


def _suffixes(resolver: Resolver, importer: str) -> list[str]:
    """Such as `.web`, which an import leaves out along with the ending."""
    found = [one for project in resolver.projects.of(importer) for one in project.suffixes]
    found += map(without_script_ending, resolver.bundler(dirname(importer)).endings)
    return list(filter(None, found))


def _folders(resolver: Resolver, path: str, names: list[str], like: str) -> list[str]:
    """The folder that it is the index of, or the main file of if `like` names that folder."""
    folders = [dirname(name) for name in names if name.endswith("/index")]
    root = resolver.packages.root(dirname(path))
    if (
        like.endswith(f"/{basename(root)}")
        and find_file(resolver.packages, f"{root or '.'}/") == path
    ):
        folders.append(root)
    return folders


def _through_package(
    resolver: Resolver, importer: str, path: str, forms: list[str], like: str
) -> list[str]:
    provider = resolver.workspaces.provider(importer, path)
    if provider is None or provider == package_name(like):
        return []
    return _spelled(resolver.package_aliases(importer, provider), forms)


def _aliased(resolver: Resolver, importer: str, forms: list[str], like: str) -> list[str]:
    folder = dirname(importer)
    projects, bundler = resolver.projects.of(importer), resolver.bundler(folder)
    aliases = [alias for project in projects for alias in project.paths]
    aliases += resolver.package_aliases(importer, package_name(like))
    # These work for the file only if it is seen to use them.
    others = [alias for project in resolver.projects.near(folder) for alias in project.paths]
    others += [*resolver.own_aliases(importer), *bundler.aliases, *bundler.default_aliases]
    others += resolver.import_maps.matching(importer, like)
    others += [Alias("*", (f"{one.base_url}/*",)) for one in projects if one.base_url]
    others += [Alias("/*", ("*", "public/*"))]
    found = _spelled(aliases + [alias for alias in others if alias.matches(like)], forms)
    return sorted(found, key=lambda option: -len(posixpath.commonprefix([option, like])))


def _spelled(aliases: list[Alias], forms: list[str]) -> list[str]:
    return [specifier for alias in aliases for specifier in alias.specifiers(forms)]


def _relative(resolver: Resolver, importer: str, forms: list[str]) -> list[str]:
    """From its own folder, or from one that `rootDirs` merges with it; the nearest first."""
    files, folder = resolver.files, dirname(importer)
    folders = [folder]
    for project in resolver.projects.of(importer):
        folders += project.merged_with(folder)
    found = []
    for start in folders:
        for form in forms:
            relative = posixpath.relpath(f"/{files.to_top(form)}", f"/{files.to_top(start)}")
            found.append(relative if f"{relative}/".startswith(("../", "./")) else f"./{relative}")
    return sorted(found, key=lambda option: option.split("/").count(".."))
