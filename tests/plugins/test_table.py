import pytest

from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.table import TABLE
from edge_sync.syntax.plugins import Entry
from edge_sync.syntax.project import Project
from edge_sync.workspace.files import WorkingTree

LINES = (
    Entry("platform.always"),
    Entry("frameworks.kit", ("kit", "@kit/core"), ("kit.config.*", "*.kit", "kit.json")),
    Entry("frameworks.usual", ("usual",), assumed=True),
)


def switched_on(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    project = Project(WorkingTree(folder, None), table=LINES)
    return [entry.name for entry in project.plugins.entries]


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": '{"devDependencies": {"kit": "1"}}'},
        {"web/package.json": '{"dependencies": {"@kit/core": "1"}}'},
        {"a.ts": "import { x } from 'kit/server';"},
        {"a.js": 'const kit = require("@kit/core");'},
        {"kit.config.mjs": ""},
        {"kit.json": ""},
        {"src/page.kit": ""},
    ],
)
def test_a_dependency_an_import_or_a_file_switches_a_plugin_on(tmp_path, files):
    assert switched_on(tmp_path, {"package.json": "{}"} | files) == ["always", "kit"]


def test_a_string_or_a_test_that_names_a_package_switches_nothing_on(tmp_path):
    files = {
        "package.json": "{}",
        "a.ts": "buy('kit'); import 'kitten'",
        "a.test.ts": "import 'kit'",
    }
    assert switched_on(tmp_path, files) == ["always"]


def test_an_app_without_a_manifest_gets_the_assumed_plugins(tmp_path):
    assert switched_on(tmp_path, {"a.js": ""}) == ["always", "usual"]


def test_every_line_of_the_table_leads_to_a_plugin_of_its_own():
    assert [entry.name for entry in TABLE if not isinstance(entry.load(), Plugin)] == []
    assert len({entry.module for entry in TABLE}) == len(TABLE)
