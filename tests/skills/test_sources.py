import pytest

from edge_sync.errors import EdgeError
from edge_sync.skills.sources import parse_source

GITHUB = "https://github.com/acme/skills.git"


@pytest.mark.parametrize(
    ("text", "url", "ref", "subfolder"),
    [
        ("acme/skills", GITHUB, "HEAD", ""),
        ("acme/skills.git#release/1.0", GITHUB, "release/1.0", ""),
        ("acme/skills/web/react/", GITHUB, "HEAD", "web/react"),
        ("acme/skills@react#v2", GITHUB, "v2", ""),
        ("https://git.test/a/b.git#v2", "https://git.test/a/b.git", "v2", ""),
        ("git@git.test:a/b.git", "git@git.test:a/b.git", "HEAD", ""),
        ("ssh://git@git.test:22/a/b", "ssh://git@git.test:22/a/b", "HEAD", ""),
    ],
)
def test_each_way_to_name_a_repository_is_understood(tmp_path, text, url, ref, subfolder):
    source = parse_source(text, tmp_path, trusted=True)
    assert (source.url, source.ref, source.subfolder) == (url, ref, subfolder)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "--upload-pack=true",
        "-a/b",
        "ext::true",
        "fd::0",
        "helper://x/y",
        "ssh://-oProxyCommand=true/x",
        "acme/skills#--upload-pack=true",
        "acme/skills#main:refs/heads/x",
        "acme/skills#+main",
        "acme/..",
        "https://git.test/a\nb",
        "a\0b",
        "x" * 5000,
    ],
    ids=lambda text: text[:40],
)
def test_no_source_becomes_an_option_a_refspec_or_a_command(tmp_path, text):
    with pytest.raises(EdgeError, match="is not a source of skills"):
        parse_source(text, tmp_path, trusted=True)


@pytest.mark.parametrize(
    "text",
    [
        "git@git.test:a/b.git",
        "ssh://git.test/a/b",
        "http://git.test/a/b",
        "git://git.test/a/b",
        "file:///a/b",
        "./bare",
        "./bare#main",
        r"\\git.test\share",
    ],
)
def test_an_untrusted_source_is_a_plain_folder_or_https(tmp_path, text):
    (tmp_path / "bare/objects").mkdir(parents=True)
    (tmp_path / "bare/HEAD").touch()
    with pytest.raises(EdgeError, match="only when EDGE_MCP_SKILLS names it"):
        parse_source(text, tmp_path, trusted=False)


def test_a_folder_in_the_app_cannot_stand_in_for_a_pinned_repository(tmp_path):
    (tmp_path / "acme/skills").mkdir(parents=True)
    assert parse_source("acme/skills#v1", tmp_path, trusted=True).url == GITHUB
