import pytest

import edge_sync
from edge_sync.report.listing import contracts_text, listing_text
from tests.apps import tool_file


def listed(repo, body, more=""):
    repo.commit({"src/tools.ts": tool_file("import { save } from 'a-package';", body, more=more)})
    return edge_sync.list_tools(repo.root)


@pytest.mark.parametrize(
    ("hints", "shown", "level"),
    [
        ("", "unmarked", "reversible"),
        ("readOnlyHint: false", "unmarked", "reversible"),
        ("consequentialHint: false", "reversible", "reversible"),
        ("readOnlyHint: true", "read", "read"),
    ],
)
def test_a_level_that_nobody_stated_is_shown_as_unmarked(repo, hints, shown, level):
    listing = listed(repo, "return id;", f"annotations: {{ {hints} }},")
    assert listing_text(listing).splitlines()[1].split()[1] == shown
    (tool,) = listing.to_json()["tools"]
    assert (tool["level"], tool["marked"]) == (level, shown != "unmarked")


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("return id;", "none"),
        ("save(id);", "unknown"),
        ("localStorage.removeItem(id);", "deletes (src/tools.ts:8)"),
        ("localStorage.setItem(id, save(n));", "writes (src/tools.ts:8), perhaps more"),
    ],
)
def test_effects_are_shown_with_how_much_of_them_is_known(repo, body, shown):
    assert contracts_text(listed(repo, body)).splitlines()[-1] == f"  effects {shown}"
