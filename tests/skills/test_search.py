import json
from pathlib import Path

import pytest

from edge_sync.errors import EdgeError
from edge_sync.skills import search
from edge_sync.skills.use import use_skill
from edge_sync.workspace.app import open_app
from tests.skills.stand_ins import age_cache, git_config, on_github, skill_files

TWENTY = {f"skill-{n}": f"Topic number{n}." for n in range(20)}


@pytest.fixture
def find(repo, catalog, monkeypatch):
    """Searches an app with one installed skill, and a hub folder with two."""
    repo.write(skill_files({"release": "Publish a version to the registry."}, ".agents/skills"))
    repo.write(skill_files({"phone": "Answer calls.", "kiosk": "Run in a lobby."}, "hub/skills"))
    monkeypatch.setenv("EDGE_MCP_SKILLS", "./hub")
    return lambda query, seconds=30: search.find_skill(open_app(repo.root), query, seconds)


def names(found):
    return [candidate.skill for candidate in found.candidates]


def test_all_three_places_are_ranked_together(find, catalog):
    catalog.offer({"cooking": "Bake bread.", "ivr": "Publish menus that answer calls &amp; texts."})
    found = find("answering calls, publishing menus")
    assert [(c.origin, c.source, c.skill) for c in found.candidates] == [
        ("catalog", "acme/skills", "ivr"),
        ("hub", "./hub", "phone"),
        ("installed", ".agents/skills", "release"),
        ("catalog", "acme/skills", "cooking"),
    ]
    assert found.candidates[0].description == "Publish menus that answer calls & texts."
    assert found.notices == ()


def test_a_skill_is_found_by_its_text_but_not_by_one_word_of_it(find, repo):
    path = "hub/skills/phone/SKILL.md"
    repo.write({path: repo.read(path) + "\nPoint the support hotline at the trunk."})
    assert names(found := find("route our support hotline")) == ["phone"]
    assert list(found.to_json()["candidates"][0]) == ["source", "skill", "description", "origin"]
    assert names(find("trunk of an elephant")) == []


def test_a_local_skill_wins_a_tie(find, catalog):
    catalog.offer({"alpha": "Answer calls!"})
    assert names(find("answer calls")) == ["phone", "alpha"]


def test_a_stray_word_does_not_outrank_the_topic_that_the_catalog_shares(find, catalog):
    catalog.offer({f"react-{n}": f"Make React fast, part {n}." for n in range(20)})
    assert names(find("react fast lobby"))[0] == "react-0"


def test_a_copy_of_a_local_skill_is_not_offered_again(find, catalog):
    catalog.offer({"phone": "Answer calls."})
    assert [c.origin for c in find("calls").candidates] == ["hub"]


def test_the_last_of_twenty_can_come_first_and_five_are_shown(find, catalog):
    catalog.offer(TWENTY | {"extra": "Topic number19 number19."})
    assert names(find("number19")) == ["skill-19", "skill-0", "skill-1", "skill-2", "skill-3"]
    assert catalog.paths[0] == "/api/search?q=number19&limit=20" and len(catalog.paths) == 21


def test_descriptions_are_cached_for_six_hours(find, catalog):
    for hours, text, expected in [
        (0, "Old.", "Old."),
        (5.9, "New.", "Old."),
        (6.1, "New.", "New."),
    ]:
        catalog.offer({"ivr": text})
        age_cache(hours)
        assert find("ivr").candidates[0].description == expected


def test_a_skill_with_no_page_is_described_from_its_repository(find, catalog):
    on_github("acme/skills", skill_files({"ivr": "Build menus."}))
    catalog.offer({"ivr": None, "gone": None})
    catalog.other = (200, "<![broken markup>")
    found = find("menus")
    assert [c.description for c in found.candidates] == ["Build menus.", ""]
    assert found.notices[0].startswith("1 of the catalog's 2 results gave no description")


def test_stalled_pages_are_asked_for_eight_at_a_time_and_names_still_come_back(find, catalog):
    catalog.offer(TWENTY)
    catalog.pages, catalog.other = {}, "stall"
    assert names(find("7", seconds=2))[0] == "skill-7"
    assert len(catalog.paths) == 1 + 8


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("trickle", "in time"),
        ((500, ""), "HTTP 500"),
        ((200, "[]"), "not a list"),
        ((200, '{"skills": 3}'), "not a list"),
        ((200, "[" * 100_000), "not a list"),
        ((200, '{"skills": [' + "0," * 1_000_000 + "0]}"), "not a list"),
    ],
    ids=["trickle", "500", "array", "number", "deep", "huge"],
)
def test_a_broken_catalog_leaves_the_local_results_and_a_note(find, catalog, answer, reason):
    catalog.search = answer
    found = find("calls", seconds=1 if answer == "trickle" else 30)
    assert names(found) == ["phone"] and reason in found.notices[0]


def test_a_row_that_names_no_repository_is_dropped(find, catalog):
    sources = ["../hub", "/etc", "--upload-pack=a/b", "https://git.test/a", "a/..", 7, None]
    rows = [None, "x", {"source": "acme/skills", "skillId": "../x"}]
    rows += [{"source": source, "skillId": "ivr"} for source in sources]
    rows += [{"source": "acme/skills", "name": "ivr", "description": "Menus."}] * 2
    catalog.search = (200, json.dumps({"skills": rows}))
    assert find("ivr").candidates == (search.Candidate("acme/skills", "ivr", "Menus.", "catalog"),)


def test_with_the_catalog_off_no_query_leaves(find, catalog, repo):
    repo.write({"edge-mcp.toml": "catalog = false"})
    found = find("calls")
    assert (names(found), found.notices, catalog.paths) == (["phone"], (), [])


def test_the_catalog_gets_no_stored_login(find, catalog):
    (Path.home() / ".netrc").write_text("default login me password s3cret\n")
    find("calls")
    assert "Authorization" not in catalog.headers[0]


def test_no_match_is_an_answer_but_no_query_is_not(find):
    found = find("how do I knit with the wool")
    assert found.candidates == () and "no skill matches" in found.notices[0]
    with pytest.raises(EdgeError, match="query is empty"):
        find(" \n")


def test_a_missing_hub_leaves_the_installed_skills_and_a_note(find, monkeypatch):
    monkeypatch.setenv("EDGE_MCP_SKILLS", "./absent")
    found = find("publish")
    assert names(found) == ["release"] and "the hub was not searched" in found.notices[0]


def test_a_hub_that_stalls_is_searched_in_the_cache(find, catalog, monkeypatch):
    on_github("acme/hub", skill_files({"ivr": "Build menus."}))
    monkeypatch.setenv("EDGE_MCP_SKILLS", "acme/hub")
    find("menus")
    age_cache(7)
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    git_config(f"url.{catalog.url}/.insteadOf", "https://github.com/acme/")
    catalog.other = "stall"
    found = find("menus", seconds=1)
    assert catalog.stalling.wait(30)  # the fetch must start while this test's git config holds
    assert names(found) == ["ivr"] and "cached copy was searched" in found.notices[-1]


def test_an_app_in_a_monorepo_can_load_what_it_finds_at_the_top(find, repo):
    app = open_app(repo.write({"apps/web/index.html": ""}).root / "apps/web")
    [found] = search.find_skill(app, "publishing").candidates
    assert found.source == "../../.agents/skills"
    assert use_skill(app, found.source, found.skill).skill.name == "release"
