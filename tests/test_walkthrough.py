import pytest

from tests.manual import README, before, books, follow


def test_the_walkthrough_shows_what_its_commands_print(tmp_path):
    repo = books(tmp_path / "books")
    ran = follow(before("6. In a browser"), repo)
    assert [code for command, code in ran if command == "edge-mcp check"] == [0, 1, 0]
    assert [command for command, code in ran if code] == ["edge-mcp check"]
    assert repo.status() == []


def test_the_readme_shows_what_its_commands_print(tmp_path):
    repo = books(tmp_path / "books")
    follow(before("2. A drift"), repo)
    assert [code for _, code in follow(README, repo)] == [1, 0, 0]


def test_a_page_that_shows_other_output_fails(repo):
    with pytest.raises(AssertionError, match="echo"):
        follow("```console\n$ echo one; echo two\n…\nthree\n```", repo)
