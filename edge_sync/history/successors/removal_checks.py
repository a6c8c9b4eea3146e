"""Signs that something which analysis no longer sees is still there. Not knowing is not "gone"."""

from __future__ import annotations

import re
from collections.abc import Collection

from edge_sync.history.diff import AppDiff
from edge_sync.history.snapshot import Snapshot
from edge_sync.history.successors.former_targets import Held
from edge_sync.history.successors.renamed_symbols import is_known
from edge_sync.history.timeline import History
from edge_sync.infer.evaluate import evaluate, resolve
from edge_sync.infer.values import Const, Foreign, Items, Missing, Primitive, root_env
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax import definitions, signatures
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import WINDOWS
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import IMPORTED, references
from edge_sync.syntax.tokens import markup, markup_fingerprint
from edge_sync.workspace.file_kinds import SOURCES, is_test

_PROSE = re.compile(r"(?i)(^|/)(readme|changelog)[^/]*$|\.(md|txt|lock|snap|css|svg)$|-lock\.")
_COMMENT = re.compile(rb"(//|/?\*|#\s|<!--)")
_MODULE_PATH = re.compile(rb"""["'][.@~$][^"'\s]*["']""")
# A line that can bring in code from where we cannot read it.
_BRINGS_CODE = re.compile(
    rb"\bfrom\s*[\"']|\brequire\(|\bimport\(|\bextends\b|<script\b[^<>]*\bsrc"
)
_PASSES_ON = re.compile(
    rb"export\s*\*|\brequire\(|\bextends\b|\.\.\.[\w$]+\(|Object\.assign|<script\b[^<>]*\bsrc"
)
_SCRIPT_TAG = re.compile(rb"<script\b[^<>]*\bsrc")
_CONFIG = re.compile(r"(^|/)([^/]*\.config\.\w+|(?>[^/]*?nginx)[^/]*)$")


def is_gone(name: str, held: Held, history: History) -> bool:
    """Whether a definition with no successor is certainly not part of the app any more."""
    old, diff = held.targets[0], history.diff(held.snapshot)
    if not definitions.name_of(old) or "@deprecated" in old.comment:
        return False
    modules = filter(None, map(diff.after.module, held.homes))
    if any(definitions.definitions(module, name) for module in modules):
        return False
    if any(is_out_of_sight(code.file, code, held.snapshot, history) for code in held.targets):
        return False
    if _is_still_used(name, old, history) or _has_new_function(old, diff):
        return False
    return not may_live_on(diff, name, held.homes, is_global=held.is_guessed)


def is_out_of_sight(path: str, old: Code | None, snapshot: Snapshot, history: History) -> bool:
    """Whether code that `path` held may be commented out, ignored, or kept where we cannot see."""
    diff, repo = history.diff(snapshot), history.repo
    files = diff.after.files
    if files.is_hidden(path) or (repo and repo.ignored([path])):
        return True
    if old and _is_commented_out(old, files.read(path) or b""):
        return True
    return _has_unseen_change(diff) or _has_new_package(diff)


def _has_unseen_change(diff: AppDiff) -> bool:
    """A new submodule, or a change outside a sparse checkout."""
    files = diff.after.files
    return any(
        files.is_hidden(path) or (path in files.paths and files.read(path) is None)
        for path in diff.all_paths
    )


def _has_new_package(diff: AppDiff) -> bool:
    manifests = (other for other in diff.all_paths if other.endswith("package.json"))
    folders = [other.rpartition("/")[0] for other in manifests]
    before, after = diff.before.packages, diff.after.packages
    return any(set(after.dependencies(f)) - set(before.dependencies(f)) for f in folders)


def _is_commented_out(old: Code, data: bytes) -> bool:
    """The parser no longer finds it, and yet the file has its first line."""
    return b"".join(old.raw.partition(b"\n")[0].split()) in b"".join(data.split())


def _has_new_function(old: Code, diff: AppDiff) -> bool:
    """One beside it may do the old one's job in another way, unless it takes no input for it."""
    for code in diff.turnover(old.file)[1]:
        could_serve = signatures.parameters_of(code) or not signatures.parameters_of(old)
        if definitions.body_of(code) and could_serve and not is_known(code, diff):
            return True
    return False


def _is_still_used(name: str, old: Code, history: History) -> bool:
    project = history.now.project
    for path in project.search.files(name):
        module = project.module(path)
        if module is None or _is_bound_in_markup(name, module):
            return True
        for site in _uses(module, name):
            is_tools = path in project.tool_files and history.now.is_own(site)
            if not is_tools and _may_mean(site, old, project):
                return True
    return False


def _uses(module: Module, name: str) -> list[Code]:
    sites = module.names(name)
    aliases = (site.parent.children[-1] for site in sites if site.parent.kind in IMPORTED)
    sites = [*sites, *(use for alias in aliases for use in references(alias))]
    return [site for site in sites if not _is_only_named(site)]


def _is_only_named(site: Code) -> bool:
    """Defined, or imported. An import matters only where it is used."""
    return definitions.name_of(site.parent) is site or site.parent.kind in IMPORTED


def _is_bound_in_markup(name: str, module: Module) -> bool:
    bindings = markup_fingerprint(markup(module))
    return name.encode(errors="replace") in bindings and not definitions.definitions(module, name)


def _may_mean(site: Code, old: Code, project: Project) -> bool:
    """Whether nothing shows that a name in the app is some other thing than `old`."""
    access = site.parent
    if access.kind != "member_expression" or access.children[0] is site:
        found = resolve(site, root_env(project))
        return found.code is None or isinstance(found.load(), Missing | Foreign)
    if resolve(access, root_env(project)).code:
        return False
    owner = evaluate(access.children[0], root_env(project))
    if isinstance(owner, Foreign):
        return bool(owner.package) or owner.name in WINDOWS
    return not isinstance(owner, Const | Items | Primitive) or definitions.is_member(old)


def may_live_on(diff: AppDiff, name: str, homes: Collection[str], *, is_global: bool) -> bool:
    """For a function or a member that `homes` defined."""
    word = re.compile(rb"(?<![\w$])%s(?![\w$])" % re.escape(name.encode(errors="replace")))
    for path, lines in _gains(diff, name, homes, is_global):
        if any(map(word.search, lines)) or _opens_up(diff, path, lines, path in homes, is_global):
            return True
        if (is_global and _is_config(path, diff)) or _could_hide(diff, path, [name], homes):
            return True
    return False


def _is_config(path: str, diff: AppDiff) -> bool:
    name = path.rpartition("/")[2]
    plugins = diff.after.plugins.active(Plugin)
    return bool(_CONFIG.search(path)) or any(name in plugin.host_files for plugin in plugins)


def _opens_up(diff: AppDiff, path: str, lines: list[bytes], is_home: bool, is_global: bool) -> bool:
    """Whether new lines bring in names from a source that the file did not have."""
    if not (is_home or is_global):
        return False
    pattern = _PASSES_ON if is_home else _SCRIPT_TAG
    return any(_is_new_source(diff, path, line, pattern) for line in lines)


def may_be_handled(diff: AppDiff, word: str, homes: Collection[str]) -> bool:
    """For an action type that was spelled `word`, and handled in `homes`."""
    pattern = _spelling(word)
    for path, lines in _gains(diff, "", homes, True):
        if _could_hide(diff, path, [word], homes) or _is_new_file_for(word, path, diff):
            return True
        if any(pattern.search(_MODULE_PATH.sub(b"", line)) for line in lines):
            return True
    return False


def may_be_served(
    diff: AppDiff,
    word: str,
    homes: Collection[str],
    is_page: bool,
    moved_to: str,
    read: Collection[bytes],
) -> bool:
    """For a route whose path ended in `word`: a server or a router that no plug-in reads has it.

    A page's word is all over an app's scripts and texts, so outside `homes` only a path counts.
    `read` are lines whose routes are in the table.
    """
    pattern, successor = _spelling(word), moved_to.encode(errors="replace")
    in_path = re.compile(rb"/%s(?![\w-])|(?<![\w-])%s/" % (_escaped(word), _escaped(word)))
    for path, lines in _gains(diff, "", homes, True):
        if _could_hide(diff, path, [word], homes) or _is_new_file_for(word, path, diff):
            return True
        sign = in_path if is_page and path not in homes else pattern
        rest = (_MODULE_PATH.sub(b"", line) for line in set(lines).difference(read))
        if word and any(sign.search(_without(successor, line)) for line in rest):
            return True
    return False


def _without(path: bytes, line: bytes) -> bytes:
    """Less the strings that start with `path`."""
    return re.sub(rb"""["'`}]%s(?![\w-])""" % re.escape(path), b"", line) if path else line


def _escaped(word: str) -> bytes:
    return re.escape(word.encode(errors="replace"))


def _spelling(word: str) -> re.Pattern[bytes]:
    return re.compile(rb"""(?:[/"'`|]|/\((?:\?:)?)%s(?![\w-])""" % _escaped(word))


def _is_new_file_for(word: str, path: str, diff: AppDiff) -> bool:
    """One that is no source, and is named for `word`."""
    is_new = path not in diff.before.files.paths and not path.endswith(SOURCES)
    return is_new and bool(word and _spelling(word).search(f"/{path}".encode(errors="replace")))


def has_new_sources(diff: AppDiff, homes: Collection[str]) -> bool:
    """Whether one of `homes` has begun to take code from a file or a package that it did not."""
    lines = ((path, line) for path in homes for line in diff.gained_lines(path))
    return any(_is_new_source(diff, path, line, _BRINGS_CODE) for path, line in lines)


def _gains(
    diff: AppDiff, name: str, homes: Collection[str], everything: bool
) -> list[tuple[str, list[bytes]]]:
    """The new lines of code, in any language, of the files that could matter."""
    needle, found = name.encode(errors="replace"), []
    for path in diff.all_paths:
        data = diff.after.files.read(path) if _is_app_code(diff, path, homes) else None
        if data is not None and (everything or path in homes or needle in data):
            found.append(
                (path, [line for line in diff.gained_lines(path) if not _COMMENT.match(line)])
            )
    return found


def _is_app_code(diff: AppDiff, path: str, homes: Collection[str]) -> bool:
    is_tools = path in diff.after.tool_files and path not in homes
    return not (is_tools or _PROSE.search(path) or is_test(path))


def _is_new_source(diff: AppDiff, path: str, line: bytes, pattern: re.Pattern[bytes]) -> bool:
    """An import that merely lost a name is not one."""
    before = diff.before.files.read(path) or b""
    sources = re.findall(rb"""["'][^"']+["']""", line)
    return bool(pattern.search(line)) and not (
        sources and all(source in before for source in sources)
    )


def _could_hide(diff: AppDiff, path: str, names: list[str], homes: Collection[str]) -> bool:
    module = diff.after.module(path) if path in homes else None
    return bool(module and any(map(module.could_hide, names)))
