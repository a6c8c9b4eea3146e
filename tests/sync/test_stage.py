import os
import tempfile

from edge_sync.secrets.mask import MASK
from edge_sync.sync.stage import staged
from edge_sync.workspace.app import open_app


def listing(folder):
    return {p.relative_to(folder).as_posix() for p in folder.rglob("*") if not p.is_dir()}


def test_it_holds_the_app_and_its_packages_and_nothing_else(repo, tmp_path):
    shown = {"web/src/é.ts", "web/.gitignore", "packages/ui/a.ts", "tsconfig.base.json"}
    hidden = {
        "web/.env.example", "web/site.pem", "web/CLAUDE.md", "web/.claude/settings.json",
        "web/.mcp.json", "web/src/AGENTS.md", "web/logo.png", "packages/ui/.env", "admin/a.ts",
    }  # fmt: skip
    repo.write(dict.fromkeys(shown | hidden, "ignored.ts"))
    repo.write({"web/huge.json": b"1" * 2_000_000, "web/ignored.ts": "1"})
    (repo.root / "web/out.ts").symlink_to(tmp_path)
    repo.commit().write({"web/untracked.ts": "1"})
    app = open_app(repo.root / "web")
    with staged(app, app.tree, ["../packages/ui"]) as stage:
        assert listing(stage.top) == shown | {"web/untracked.ts"}
        assert stage.edits() == ({}, [])
    assert not stage.top.exists()


def test_a_held_key_is_masked_in_it_and_survives_an_edit(repo, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "held-value")
    app = open_app(repo.commit({"a.ts": "k = 'held-value'\nold\n"}).root)
    with staged(app, app.tree, []) as stage:
        assert (stage.cwd / "a.ts").read_text() == f"k = '{MASK}'\nold\n"
        (stage.cwd / "a.ts").write_text(f"k = '{MASK}'\nnew\n")
        assert stage.edits() == ({"a.ts": b"k = 'held-value'\nnew\n"}, [])


def test_a_link_or_a_pipe_is_neither_an_edit_nor_a_deletion(repo, tmp_path):
    app = open_app(repo.commit({"a.ts": "1", "tools/b.ts": "1", "c.ts": "1"}).root)
    with staged(app, app.tree, []) as stage:
        for name in ("a.ts", "tools/b.ts", "c.ts"):
            (stage.cwd / name).unlink()
        (stage.cwd / "tools").rmdir()
        (stage.cwd / "tools").symlink_to(tmp_path)
        os.mkfifo(stage.cwd / "a.ts")
        edits, irregular = stage.edits()
        assert (edits, sorted(irregular)) == ({"c.ts": None}, ["a.ts", "tools", "tools/b.ts"])
        stage.reset(sorted(irregular))
        assert stage.edits() == ({"c.ts": None}, [])
    assert not (tmp_path / "b.ts").exists()


def test_the_stage_of_a_killed_run_is_cleared_away_later(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    app = open_app(repo.root)
    with staged(app, app.tree, []) as killed, staged(app, app.tree, []) as running:
        os.utime(killed.top, (0, 0))
        with staged(app, app.tree, []):
            assert (killed.top.exists(), running.top.exists()) == (False, True)
