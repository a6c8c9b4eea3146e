"""A config file that does not parse is named, and gives no error."""

import pytest

import edge_sync
from tests.apps import tool_file
from tests.tools.test_openapi import TIGHTER, errors


@pytest.mark.parametrize(
    ("name", "text", "form"),
    [
        ("openapi.yaml", TIGHTER.replace("    put:", "\tput:"), "YAML"),
        ("openapi.json", '{"openapi": "3.0.3", "paths": {"/api/orders/{id}": {},}}', "JSON"),
    ],
)
def test_an_openapi_file(repo, name, text, form):
    assert not errors(repo, {f"web/{name}": text})
    notices = edge_sync.check(repo.root / "web").notices
    assert f"{name} is not valid {form}, so it was not read" in notices


def test_a_manifest_with_a_merge_conflict_makes_no_import_missing(repo):
    manifest = '{"imports": {"#pin": "./lib/pin.ts"}}'
    repo.commit(
        {
            "package.json": manifest,
            "tsconfig.json": '{"compilerOptions": {"baseUrl": "."}}',
            "lib/pin.ts": "export function pin() { return 1; }",
            "tools.ts": tool_file("import { pin } from '#pin';", "return pin();"),
        }
    )
    result = edge_sync.check(repo.write({"package.json": f"<<<<<<< HEAD\n{manifest}"}).root)
    assert [one.rule for one in result.findings if one.severity == "error"] == []
    assert "package.json is not valid JSON, so it was not read" in result.notices
