import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_sync.skills.skill import MAX_DESCRIPTION, parse, read_folder
from tests.scratch import Scratch
from tests.skills.stand_ins import skill_files, skill_text

CLEAN = skill_text("café", "Brew it strong.")


@pytest.mark.parametrize(
    "saved", [CLEAN.replace("\n", "\r\n"), CLEAN.replace("\n", "\r"), "\ufeff" + CLEAN]
)
def test_line_ends_and_a_byte_order_mark_change_nothing(saved):
    assert parse(saved.encode(), "p", "f") == parse(CLEAN.encode(), "p", "f")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('"Brew: strong"', "Brew: strong"),
        (">\n  Brew it\n  strong", "Brew it strong"),
        ("Use when: brewing", "Use when: brewing"),
        ("yes", "yes"),
        ("[a, b]", ""),
        ('"a\\e[2Jb"', "a [2Jb"),
        ("!!python/name:os.getcwd x", "x"),
        ("[" * 7000, "[" * MAX_DESCRIPTION),
    ],
    ids=lambda text: text[:20],
)
def test_a_description_is_one_line_of_plain_text(written, meant):
    skill = parse(skill_text("brew", written).encode(), "p", "f")
    assert (skill.name, skill.description) == ("brew", meant)


@settings(derandomize=True, database=None, deadline=None)
@given(st.binary() | st.text("name:descriptio -|>&*[]{}'\"\\\n\t#!").map(str.encode))
def test_any_front_matter_gives_a_skill_with_a_printable_name(content):
    skill = parse(b"---\nname: " + content + b"\n---\n", "p", "folder")
    assert skill.name and "\n" not in skill.name + skill.description


def test_a_linked_skill_counts_once_and_a_link_to_anything_else_not_at_all(tmp_path):
    Scratch(tmp_path).write({".env": "KEY=1", **skill_files({"brew": "Brew."}, ".agents/skills")})
    linked = tmp_path / ".claude/skills"
    (linked / "leak").mkdir(parents=True)
    (linked / "brew").symlink_to("../../.agents/skills/brew")
    (linked / "leak/SKILL.md").symlink_to("../../../.env")
    (linked / "loop").symlink_to("loop")
    assert [skill.path for skill in read_folder(tmp_path).skills] == [
        ".agents/skills/brew/SKILL.md"
    ]
