import base64
from pathlib import Path

import pytest

from edge_sync.errors import EdgeError
from edge_sync.skills import fetch as fetching
from edge_sync.skills.fetch import fetch
from edge_sync.skills.methodology import BUILT_IN, load_methodology
from edge_sync.skills.skill import MAX_FILE_BYTES
from edge_sync.skills.sources import Remote
from edge_sync.workspace.app import open_app
from tests.skills.stand_ins import git_config, on_github, skill_files

PUBLIC = Remote("acme/skills", "https://github.com/acme/skills.git")
SECRET = "s3cret"


@pytest.fixture
def private_host(host, monkeypatch):
    """Stands in for https://git.test/, and asks every caller to log in."""
    host.other = (401, "")
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    git_config(f"url.{host.url}/.insteadOf", "https://git.test/")
    return host


def was_sent_the_secret(host):
    assert host.headers, "the host was never asked"
    basic = base64.b64encode(f"me:{SECRET}".encode()).decode()
    return any(SECRET in str(headers) or basic in str(headers) for headers in host.headers)


def store_credential(kind, host, monkeypatch):
    home = Path.home()
    if kind == "helper":
        git_config("credential.helper", f"!printf 'username=me\\npassword={SECRET}\\n' #")
    elif kind == "header":
        git_config(f"http.{host.url}/.extraHeader", f"Authorization: Bearer {SECRET}")
    elif kind == "netrc":
        (home / ".netrc").write_text(f"machine 127.0.0.1 login me password {SECRET}\n")
    elif kind == "cookie":
        (home / "cookies").write_text(f"127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t{SECRET}\n")
        git_config("http.cookieFile", str(home / "cookies"))
    elif kind == "askpass":
        (home / "ask").write_text(f"#!/bin/sh\ncase $1 in User*) echo me;; *) echo {SECRET};; esac")
        (home / "ask").chmod(0o755)
        monkeypatch.setenv("GIT_ASKPASS", str(home / "ask"))
    else:
        monkeypatch.setenv("GIT_CONFIG_PARAMETERS", f"'http.extraHeader=X-Token: {SECRET}'")


@pytest.mark.parametrize("kind", ["helper", "header", "netrc", "cookie", "askpass", "parameters"])
def test_only_a_source_that_the_user_names_gets_credentials(repo, private_host, monkeypatch, kind):
    store_credential(kind, private_host, monkeypatch)
    repo.commit({"edge-mcp.toml": 'skills = "https://git.test/hub.git"'})
    monkeypatch.delenv("EDGE_MCP_SKILLS")
    got = load_methodology(open_app(repo.root).settings, repo.root)
    assert got.origin == BUILT_IN and "only EDGE_MCP_SKILLS may name a private" in got.notices[0]
    assert not was_sent_the_secret(private_host)

    monkeypatch.setenv("EDGE_MCP_SKILLS", "https://git.test/hub.git")
    load_methodology(open_app(repo.root).settings, repo.root)
    assert was_sent_the_secret(private_host)


def test_a_rewrite_that_adds_a_login_is_not_applied_to_an_untrusted_source(host, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    host.other = (401, "")
    git_config(f"url.{host.url.replace('//', f'//me:{SECRET}@')}/.insteadOf", f"{host.url}/")
    with pytest.raises(EdgeError):
        fetch(Remote("hub", f"{host.url}/hub.git"), 20)
    assert not was_sent_the_secret(host)


def test_a_password_in_the_url_reaches_no_notice(host, monkeypatch, repo):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    host.other = (401, "")
    monkeypatch.setenv("EDGE_MCP_SKILLS", host.url.replace("//", f"//{SECRET}@") + "/hub.git")
    [notice] = load_methodology(open_app(repo.root).settings, repo.root).notices
    assert f"{host.url}/hub.git" in notice and SECRET not in notice


def test_the_users_proxy_still_serves_an_untrusted_source(host, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "http")
    git_config("http.proxy", host.url)
    with pytest.raises(EdgeError):
        fetch(Remote("hub", f"{host.url}/hub.git"), 20)
    assert host.paths[0].startswith(f"{host.url}/hub.git/")  # a proxy is given the whole URL


def test_a_host_that_stalls_is_given_up_on(private_host):
    private_host.other = "stall"
    with pytest.raises(EdgeError, match="no answer within"):
        fetch(Remote("hub", "https://git.test/hub.git"), 0.5)


def test_only_regular_skill_files_are_read():
    hub = on_github("acme/skills", {".env": "KEY=1", "skills/odd/notes.md": "Notes"})
    (hub.root / "skills/odd/SKILL.md").symlink_to("../../.env")
    hub.commit({**skill_files({"café": "Brew."}), "SKILL.md": "At the top."})
    got = fetch(PUBLIC, 20)
    assert [(s.name, s.path) for s in got.skills] == [
        ("café", "skills/café/SKILL.md"),
        ("skills", "SKILL.md"),
    ]


def test_a_server_with_no_filters_gives_the_same_skills():
    hub = on_github("acme/skills", skill_files({"one": "First.", "two": "Second."}))
    filtered = fetch(PUBLIC, 20)
    hub.git("config", "uploadpack.allowFilter", "false")
    assert fetch(PUBLIC, 20) == filtered and len(filtered.skills) == 2


def test_a_fetch_from_inside_a_git_hook_leaves_that_repository_alone(repo, monkeypatch):
    on_github("acme/skills", skill_files({"one": "First."}))
    before = sorted(repo.root.rglob("*"))
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    assert fetch(PUBLIC, 20).named("one")
    assert sorted(repo.root.rglob("*")) == before


def test_a_huge_skill_is_skipped_with_a_notice():
    huge = {"skills/huge/SKILL.md": b"x" * (MAX_FILE_BYTES + 1)}
    on_github("acme/skills", huge | skill_files({"small": "Fine."}))
    got = fetch(PUBLIC, 20)
    assert [skill.name for skill in got.skills] == ["small"]
    assert got.notices == ("skills/huge/SKILL.md is over 1,000,000 bytes, so is skipped",)


@pytest.mark.parametrize("limit", ["MAX_SKILLS", "MAX_TOTAL_BYTES"])
def test_a_repository_past_a_limit_is_refused(monkeypatch, limit):
    on_github("acme/skills", skill_files({"one": "First.", "two": "Second."}))
    monkeypatch.setattr(fetching, limit, 1)
    with pytest.raises(EdgeError, match="holds over 1 "):
        fetch(PUBLIC, 20)
