import re

import pytest
from typer.testing import CliRunner

from edge_sync import config
from edge_sync.commands import COMMANDS, app
from edge_sync.rules.elsewhere import OF_VERIFY, UNLINKED
from edge_sync.rules.table import RULES
from tests.scratch import PROJECT

PAGES = [PROJECT / "README.md", PROJECT / "CHANGELOG.md", *sorted((PROJECT / "docs").glob("*.md"))]
GROUPS = {"error": "Errors", "review": "Reviews", "warning": "Warnings"}


def sections(page):
    parts = re.split(r"(?m)^## (.*)\n", (PROJECT / "docs" / page).read_text())
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def documented_commands():
    pages = sections("commands.md").items()
    return {title.strip("`").split()[1]: text for title, text in pages if "edge-mcp" in title}


def test_the_reference_has_every_command_and_no_other():
    assert list(documented_commands()) == list(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_has_the_options_and_choices_of_help(command):
    shown = CliRunner().invoke(app, [command, "--help"]).output.partition("Options:")[2]
    assert "--help" in shown
    options = re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)(?: <(.*?)>)?", shown)
    rows = documented_commands()[command].replace("\\|", "|")
    documented = re.findall(r"(?m)^\| (?:`-\w`, )?`(--[\w-]+)(?: ([a-z|]+))?", rows)
    assert sorted([*documented, ("--help", "")]) == sorted(options)


def test_the_reference_has_every_setting():
    keys = re.findall(r"(?m)^\| `([a-z_]+)` ", sections("commands.md")["Settings"])
    assert sorted(keys) == sorted(config.KEYS)


def test_each_rule_has_a_section_under_its_severity():
    found = sections("rules.md")
    listed = {
        rule: severity
        for severity, title in GROUPS.items()
        for rule in re.findall(r"(?m)^### `(.*)`", found[title])
    }
    assert listed == {rule.id: rule.severity for rule in (*RULES.values(), UNLINKED)}


def test_each_rule_of_verify_has_a_row_with_its_severity():
    page = (PROJECT / "docs/verify.md").read_text()
    rows = re.findall(r"(?m)^\| `([\w-]+)` \| (error|warning)", page)
    assert rows == [(rule.id, rule.severity) for rule in OF_VERIFY]


def test_the_architecture_page_has_every_package():
    listed = re.findall(r"`(\w+)(?:/|\.py)`", sections("architecture.md")["Layers"])
    parts = {path.stem for path in (PROJECT / "edge_sync").glob("[a-z]*") if path.stem != "py"}
    assert set(listed) - {"edge_sync"} == parts


def test_each_core_type_is_where_the_architecture_page_says():
    rows = re.findall(r"(?m)^\| (`.*?) \| (.*?) \|", sections("architecture.md")["Core types"])
    assert rows
    for names, places in rows:
        patterns = [re.sub("/$", "/**/*.py", one) for one in re.findall("`(.*?)`", places)]
        files = [path for one in patterns for path in (PROJECT / "edge_sync").glob(one)]
        source = "".join(path.read_text("utf-8") for path in files)
        for name in re.findall("`(.*?)`", names):
            assert re.search(rf"(?m)^(class {name}\b|{name} =)", source), name


def test_the_readme_leads_to_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)\)", PAGES[0].read_text()))
    assert linked == {page.name for page in (PROJECT / "docs").glob("*.md")}


def anchors(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
