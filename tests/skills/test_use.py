import pytest

from edge_sync.errors import EdgeError
from edge_sync.skills.skill import MAX_TEXT
from edge_sync.skills.use import use_skill
from edge_sync.workspace.app import open_app
from tests.skills.stand_ins import age_cache, on_github, skill_files, skill_text


@pytest.fixture
def use(repo):
    return lambda source, name: use_skill(open_app(repo.root), source, name)


def test_a_skill_comes_with_its_source_its_commit_and_a_warning(use, repo):
    hub = on_github("acme/skills", skill_files({"ivr": "Menus."}))
    header, _, text = use("acme/skills", "ivr").to_text("r1").partition("\n\n")
    assert header.splitlines()[:4] == [
        "Skill: ivr",
        "Source: acme/skills (skills/ivr/SKILL.md)",
        f"Commit: {hub.git('rev-parse', 'HEAD')}",
        "Request: r1",
    ]
    assert "third-party and unreviewed" in header
    assert text == skill_text("ivr", "Menus.")
    assert repo.status() == []


def test_a_skill_is_found_by_slug_by_folder_and_within_a_subfolder(use):
    files = {"web/rbp/SKILL.md": skill_text("React Tips"), "ios/x/SKILL.md": skill_text("swift")}
    on_github("acme/skills", files)
    assert use("acme/skills", "react-tips").skill == use("acme/skills/web", "rbp").skill
    with pytest.raises(EdgeError, match="has no skill `swift`"):
        use("acme/skills/web", "swift")


def test_a_repository_is_fetched_again_after_six_hours(use):
    hub = on_github("acme/skills", skill_files({"ivr": "Old."}))
    use("acme/skills", "ivr")
    hub.commit(skill_files({"ivr": "New."}))
    assert use("acme/skills", "ivr").skill.description == "Old."
    age_cache(6.1)
    assert use("acme/skills", "ivr").skill.description == "New."


def test_an_installed_skill_has_a_commit_only_while_it_matches_it(use, repo):
    repo.commit(skill_files({"ivr": "Menus."}, ".agents/skills"))
    assert use(".agents/skills", "ivr").commit == repo.git("rev-parse", "HEAD")
    repo.replace(".agents/skills/ivr/SKILL.md", "Menus", "Trees")
    assert use(".agents/skills", "ivr").commit is None


def test_a_long_skill_is_cut_and_says_so(use, repo):
    repo.write({"long/SKILL.md": "é" * (2 * MAX_TEXT)})
    loaded = use(".", "long")
    assert loaded.skill.text == "é" * MAX_TEXT and "is cut" in loaded.to_text()


@pytest.mark.parametrize(
    ("source", "name"),
    [(".", ".env"), (".env", "x"), ("skills", "../.env"), ("skills", "../other"), (".", "--help")],
)
def test_no_source_or_name_reaches_another_file(use, repo, source, name):
    repo.write({".env": "KEY=s3cret", "other/SKILL.md": "Other.", **skill_files({"ivr": "Menus."})})
    with pytest.raises(EdgeError, match=r"has no skill|is not a source") as refusal:
        use(source, name)
    assert "s3cret" not in str(refusal.value)


def test_a_misspelt_name_gets_the_nearest(use, repo):
    repo.write(skill_files({"deploy-phone": "Calls."}))
    with pytest.raises(EdgeError, match="did you mean `deploy-phone`"):
        use(".", "deploy-fone")


def test_only_the_users_own_hub_may_use_other_transports(use, monkeypatch):
    url = on_github("acme/skills", skill_files({"ivr": "Menus."})).root.as_uri()
    with pytest.raises(EdgeError, match="only when EDGE_MCP_SKILLS names it"):
        use(url, "ivr")
    monkeypatch.setenv("EDGE_MCP_SKILLS", url)
    assert use(url, "ivr").skill.description == "Menus."
