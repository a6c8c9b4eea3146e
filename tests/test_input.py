"""One story of drift in the shop, told in every form that people keep their files in."""

import os
import re
import shutil
import subprocess
from typing import NamedTuple

import pytest

import edge_sync
from tests.scratch import Scratch
from tests.story import AFTER, BEFORE, TOOLS, drifted, story, swapped

BOM = b"\xef\xbb\xbf"


class Outcome(NamedTuple):
    tools: list
    findings: list
    edits: dict
    notices: tuple


def state_of(folder):
    # Git itself touches a pack, and leaves its content alone, when it unfolds a sparse index.
    stats = {path: path.lstat() for path in folder.rglob("*") if path.suffix != ".pack"}
    return {path: (stat.st_mtime_ns, stat.st_size, stat.st_ino) for path, stat in stats.items()}


def outcome(root, watched=None):
    """What the three commands give. On the way, it sees that the first two write nothing."""
    before = state_of(watched or root)
    tools = edge_sync.list_tools(root).to_json()["tools"]
    checked = edge_sync.check(root)
    assert state_of(watched or root) == before
    edits = edge_sync.generate(root, engine="builtin").edits
    on_disk = {p: (root / p).read_bytes() if (root / p).exists() else None for p in edits}
    assert on_disk == edits
    findings = [
        (f.rule, f.severity, f.tool, f.file, f.line, f.message, *map(repr, f.evidence))
        for f in checked.findings
    ]
    return Outcome(tools, findings, edits, checked.notices)


_TOLD = []  # a module's fixture would run outside `clean_env`


@pytest.fixture
def clean(tmp_path_factory):
    if not _TOLD:
        _TOLD.append(outcome(story(Scratch.create(tmp_path_factory.mktemp("clean"))).root))
    return _TOLD[0]


def test_the_clean_story_holds_each_kind_of_drift(clean):
    assert {finding[1:3] for finding in clean.findings} >= {
        ("error", "cart.add"),
        ("error", "orders.list"),
        ("error", "wishlist.add"),
        ("review", "cart.remove"),
    }
    assert b"const cart = addItem(" in clean.edits[f"{TOOLS}/cart-add.ts"]
    assert b"store/purchases'" in clean.edits[f"{TOOLS}/orders-list.ts"]
    assert b"'gear', 'cocoa']" in clean.edits[f"{TOOLS}/products-search.ts"]
    assert f"{TOOLS}/wishlist-add.ts" not in clean.edits
    assert clean.notices == ()


def saved(pattern, replacement, ending=""):
    return lambda files: {
        path: re.sub(pattern, replacement, data) if data and path.endswith(ending) else data
        for path, data in files.items()
    }


CRLF = saved(rb"\n", b"\r\n")
STYLES = {
    "crlf": CRLF,
    "byte-order mark": saved(rb"\A", BOM),
    "tabs": saved(rb"(?m)^(?:  )+", lambda match: b"\t" * (len(match[0]) // 2)),
    "no semicolons": saved(rb"(?m);$", b""),
    "no last line end": saved(rb"\n\Z", b""),
    "latin-1 comment": saved(rb"\A(.*)", b"\\1 // caf\xe9", ".ts"),
    "tsconfig comments": saved(rb"\] \} \}", b"], /* a */ }, }, // b", "tsconfig.json"),
    "import cycle": saved(
        rb"\Z", b"export * from './cart';\nexport * from './state';\n", "store/state.ts"
    ),
}


@pytest.mark.parametrize("name", STYLES)
def test_how_files_are_saved_changes_nothing(repo, clean, name):
    style = STYLES[name]
    assert style(BEFORE) != BEFORE
    assert outcome(story(repo, style).root) == clean._replace(edits=style(clean.edits))


def test_names_and_paths_may_be_in_any_script(repo, clean):
    words = {
        "addLine": "añadirLínea",
        "addItem": "添加商品",
        "removeLine": "удалить",
        "Category": "Catégorie",
        "store/": "boutique é [中]/",
        "cart-add": "cart-ädd",
    }

    def translated(files):
        for old, new in words.items():
            files = swapped(files, old, new)
        return files

    found = outcome(story(repo, translated).root)
    assert found.edits == translated(clean.edits)
    spoken = translated({"": "\n".join(map(str, clean.findings)).encode()})[""].decode()
    assert sorted(map(str, found.findings)) == sorted(spoken.split("\n"))


def test_a_path_that_is_not_utf8_is_no_obstacle(repo, clean):
    stray = {os.fsdecode(b"src/caf\xe9.ts"): b"export {};\n", "src/a\nb.ts": b"export {};\n"}
    assert outcome(story(repo.write(stray)).root) == clean


SETTINGS = """
    color.ui=always color.diff=always color.status=always core.quotepath=true core.abbrev=5
    core.pager=false core.untrackedCache=true core.splitIndex=true core.ignoreCase=true
    diff.noprefix=true diff.mnemonicPrefix=true diff.external=false diff.renames=copies
    diff.relative=true diff.algorithm=patience diff.submodule=log diff.orderFile=/no/such/file
    diff.odd.textconv=false diff.odd.binary=true format.pretty=oneline grep.patternType=perl
    i18n.logOutputEncoding=UTF-16 log.decorate=full log.abbrevCommit=true log.follow=true
    log.showRoot=false log.showSignature=true log.date=relative log.diffMerges=first-parent
    notes.displayRef=refs/notes/* status.short=true status.branch=true status.showStash=true
    status.showUntrackedFiles=no status.renames=copies status.relativePaths=true
""".split()


@pytest.mark.parametrize("committed", [True, False])
def test_a_users_git_config_changes_nothing(repo, clean, monkeypatch, committed):
    repo.commit(BEFORE).write(AFTER)
    if committed:
        repo.commit().git("notes", "add", "-m", "A note")
    repo.write({".git/info/attributes": "*.ts diff=odd\n"})
    with (repo.root / ".git/config").open("a") as config:
        for setting in SETTINGS:
            *section, key = setting.partition("=")[0].split(".")
            config.write(f"[{'.'.join(section)}]\n{key} = {setting.partition('=')[2]}\n")
    for name in ("GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_EXTERNAL_DIFF"):
        monkeypatch.setenv(name, "1")
    assert outcome(repo.root) == clean


def cloned(source, *options):
    source.git("clone", "-q", *options, source.root.as_uri(), "../clone")
    return Scratch(source.root.parent / "clone")


def test_a_checkout_with_autocrlf_keeps_its_line_ends(repo, clean):
    clone = cloned(story(repo), "--config", "core.autocrlf=true")
    assert outcome(clone.root) == clean._replace(edits=CRLF(clean.edits))


def test_link_loops_are_not_followed(repo, clean):
    (repo.root / "src").mkdir()
    for name, target in {"loop": "..", "a.ts": "b.ts", "b.ts": "a.ts", "gone.ts": "no"}.items():
        (repo.root / "src" / name).symlink_to(target)
    story(repo)
    (repo.root / "src/untracked").symlink_to(".")
    assert outcome(repo.root) == clean


def below(folder):
    return lambda files: {f"{folder}/{path}": data for path, data in files.items()}


def test_an_app_may_lie_in_a_subfolder(repo, clean):
    story(repo, below("apps/wéb [1]"))
    assert outcome(repo.root / "apps/wéb [1]", repo.root) == clean


def test_an_app_may_lie_in_a_linked_worktree(repo, clean, tmp_path):
    story(repo).git("worktree", "add", "-q", "../linked")
    assert outcome(tmp_path / "linked", tmp_path) == clean
    assert repo.status() == []


def add_submodule(repo, inner, path):
    repo.git("submodule", "add", "-q", inner.root.as_uri(), path)
    return repo.commit()


def test_an_app_may_be_a_submodule(repo, clean, tmp_path):
    add_submodule(repo, story(Scratch.create(tmp_path / "inner")), "web")
    assert outcome(repo.root / "web", repo.root) == clean


def test_a_submodule_that_tools_reach_is_read(repo, clean, tmp_path):
    state = "src/store/state.ts"
    inner = Scratch.create(tmp_path / "inner").commit({"index.ts": BEFORE[state]})
    add_submodule(repo, inner, "src/store/state")
    found = outcome(story(repo, lambda files: {p: files[p] for p in files if p != state}).root)
    assert (found.findings, found.edits) == (clean.findings, clean.edits)


@pytest.mark.parametrize("lack", ["submodule", "sparse"])
def test_code_that_is_not_checked_out_is_not_called_gone(repo, tmp_path, lack):
    store = {p.removeprefix("src/store/"): BEFORE[p] for p in BEFORE if "src/store/" in p}
    repo.commit({path: data for path, data in BEFORE.items() if "src/store/" not in path})
    if lack == "submodule":
        add_submodule(repo, Scratch.create(tmp_path / "inner").commit(store), "src/store")
        clone = cloned(repo)
    else:
        clone = cloned(repo.commit(below("src/store")(store)), "--sparse")
        clone.git("sparse-checkout", "set", "src/edge-mcp", "src/ui")
    found = outcome(clone.root)
    assert (errors(found), found.edits) == (set(), {})
    assert found.notices or edge_sync.check(clone.root).unlinked


def test_a_sparse_clone_of_the_app_alone_is_enough(repo, clean):
    repo.write({"other/package.json": "{}", "other/a.ts": "export {};"})
    clone = cloned(story(repo, below("web")), "--sparse")
    clone.git("sparse-checkout", "set", "--sparse-index", "web")
    assert outcome(clone.root / "web", clone.root) == clean


def test_a_shallow_clone_that_holds_the_change_is_enough(repo, clean):
    found = outcome(cloned(story(repo.commit()), "--depth=2").root)
    assert found._replace(notices=()) == clean


def test_a_clone_without_old_files_fetches_none(repo, clean):
    story(repo).git("config", "uploadpack.allowFilter", "true")
    found = outcome(cloned(repo, "--filter=blob:none").root)
    assert set() < errors(found) <= errors(clean)
    assert all(data == clean.edits[path] for path, data in found.edits.items())
    assert found.notices


def errors(found):
    return {finding[:5] for finding in found.findings if finding[1] == "error"}


def with_no_history(repo, how):
    if how == "shallow":
        return cloned(story(repo), "--depth=1").root
    files = drifted(BEFORE)
    if how == "ignored":
        return repo.commit({".gitignore": "web/\n"}).write(below("web")(files)).root / "web"
    if how == "no repository":
        shutil.rmtree(repo.root / ".git")
    return repo.write(files).root


@pytest.mark.parametrize("how", ["shallow", "no commit", "ignored", "no repository", "no git"])
def test_with_no_history_errors_are_still_proved(repo, clean, monkeypatch, how):
    root = with_no_history(repo, how)
    if how == "no git":
        monkeypatch.setenv("PATH", str(root))
    found = outcome(root)
    assert found.tools == clean.tools
    proved = {error[2:] for error in errors(clean) if error[2] != "products.search"}
    assert {error[2:] for error in errors(found)} >= proved
    assert any("skipped" in notice for notice in found.notices)
    assert all(data == clean.edits[path] for path, data in found.edits.items())


def conflict_in(repo, path):
    """Leave the story's last commit half merged with a branch, both having added to `path`."""
    repo.commit(BEFORE).git("switch", "-qc", "side")
    repo.commit({path: BEFORE[path] + b"console.log(1);\n"}).git("switch", "-q", "main")
    repo.commit(AFTER | {path: AFTER[path] + b"console.log(2);\n"})
    subprocess.run(["git", "merge", "side"], cwd=repo.root, capture_output=True)
    assert "<<<<<<<" in repo.read(path)
    return repo


def test_a_merge_in_progress_is_left_as_it_stands(repo, clean):
    found = outcome(conflict_in(repo, "src/ui/dom.ts").root)
    assert (found.findings, found.edits) == (clean.findings, clean.edits)
    assert "UU src/ui/dom.ts" in repo.status()


def test_conflict_markers_below_a_linked_function_hide_no_error(repo, clean):
    found = outcome(conflict_in(repo, "src/store/cart.ts").root)
    assert errors(found) == errors(clean)
    assert "src/store/cart.ts" not in found.edits


@pytest.mark.parametrize("path", [f"{TOOLS}/cart-add.ts", f"{TOOLS}/index.ts"])
def test_a_file_with_conflict_markers_is_named_and_not_edited(repo, clean, path):
    found = outcome(conflict_in(repo, path).root)
    assert path not in found.edits
    assert any(path in notice for notice in found.notices)
    assert errors(found) <= errors(clean)
    gone = f"{TOOLS}/wishlist-add.ts"
    assert (repo.root / gone).exists() == ("wishlist" in repo.read(f"{TOOLS}/index.ts"))


def test_check_leaves_a_stale_index_alone(repo):
    story(repo)
    for path in repo.root.glob("src/**/*.ts"):
        os.utime(path, (1, 1))
    before = state_of(repo.root), state_of(repo.root.home())
    assert repo.cli("check").returncode == 1
    assert (state_of(repo.root), state_of(repo.root.home())) == before
