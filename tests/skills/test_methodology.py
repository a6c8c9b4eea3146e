import shutil
from pathlib import Path

import pytest

from edge_sync.config import Settings
from edge_sync.skills import sources
from edge_sync.skills.methodology import BUILT_IN, load_methodology, outlook
from tests.scratch import Scratch
from tests.skills.stand_ins import METHODOLOGY, methodology_files, on_github, skill_text


@pytest.fixture
def hub(monkeypatch):
    """The default hub, one commit past the pin."""
    hub = on_github(sources.HUB, methodology_files("pinned"))
    monkeypatch.setattr(sources, "HUB_COMMIT", hub.git("rev-parse", "HEAD"))
    return hub.commit(methodology_files("newest"))


def load(skills=None, root=None):
    return load_methodology(Settings(skills=skills), root or Path.home())


def test_the_default_is_the_hub_at_its_pinned_commit(hub):
    got = load()
    assert [skill.name for skill in (got.task, *got.references)] == list(METHODOLOGY)
    assert got.task.text == skill_text("edge-mcp-sync", "Keep tools true.", "pinned")
    assert got.origin == f"{sources.HUB} at {sources.HUB_COMMIT[:7]}"
    assert (got.commit, got.notices) == (sources.HUB_COMMIT, ())


def test_a_cached_pin_is_not_fetched_again(hub):
    first = load()
    shutil.rmtree(hub.root)
    assert load() == first


def test_a_branch_is_fetched_on_every_run(hub):
    assert "newest" in load("#main").task.text
    hub.commit(methodology_files("newer still"))
    assert "newer still" in load("#main").task.text


def test_an_annotated_tag_gives_its_commit(hub):
    hub.git("tag", "-a", "v1", "-m", "v1", "HEAD~")
    assert load(f"{sources.HUB}#v1").commit == sources.HUB_COMMIT


def test_a_failed_fetch_says_so_and_uses_the_cache(hub):
    load("#main")
    shutil.rmtree(hub.root)
    got = load("#main")
    assert "newest" in got.task.text
    assert "could not fetch" in got.notices[0] and "cached copy" in got.notices[0]


def test_with_no_hub_and_no_cache_the_built_in_text_serves(hub):
    shutil.rmtree(hub.root)
    got = load()
    assert (got.origin, got.commit) == (BUILT_IN, None)
    assert all(len(skill.text) > 1000 for skill in (got.task, *got.references))
    assert "could not fetch" in got.notices[0] and BUILT_IN in got.notices[0]


def test_a_wrong_ref_is_named(hub):
    assert "it has no `mian`" in load("#mian").notices[0]


@pytest.mark.parametrize("damage", [b"", b'{"skills": [{"na', b"[]", b'{"skills": [{"x": 1}]}'])
def test_a_damaged_cache_is_fetched_again(hub, damage):
    first = load()
    [entry] = (file for file in (Path.home() / ".cache").rglob("*") if file.is_file())
    entry.write_bytes(damage)
    assert load() == first


def test_a_cache_that_cannot_be_written_costs_nothing(hub):
    (Path.home() / ".cache").write_text("not a folder")
    assert load().commit == sources.HUB_COMMIT


def test_a_url_and_a_clone_with_a_ref_are_fetched(hub):
    assert "newest" in load(hub.root.as_uri()).task.text
    assert "pinned" in load(f"{hub.root}#{sources.HUB_COMMIT}").task.text


def test_a_folder_is_relative_to_the_app_and_may_hold_only_some_skills(tmp_path):
    Scratch(tmp_path).write({"docs/guides/edge-mcp-sync/SKILL.md": "Our own way."})
    got = load("docs/guides", tmp_path)
    assert (got.task.text, got.origin) == ("Our own way.", "docs/guides")
    assert got.references == load("./absent").references
    assert len(got.notices) == 2 and "has no edge-mcp-plan" in got.notices[0]


def test_a_source_with_none_of_the_skills_is_named(tmp_path):
    got = load(str(tmp_path))
    assert got.origin == BUILT_IN
    assert "has no skills/edge-mcp-sync/SKILL.md" in got.notices[0]


def test_the_outlook_fetches_nothing(hub, tmp_path):
    for _ in range(2):
        assert "not fetched yet" in outlook(Settings(), tmp_path).summary
    load()
    after = outlook(Settings(), tmp_path)
    assert after.ok and after.summary == f"{load().origin}, cached"


def test_the_outlook_faults_a_setting_that_cannot_work(tmp_path):
    got = outlook(Settings(skills="./absent"), tmp_path)
    assert not got.ok and "`./absent` is not a source" in got.summary
