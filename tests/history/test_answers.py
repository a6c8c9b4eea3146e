"""What a review asks changes with the code behind it, and with nothing else."""

import pytest

from edge_sync.rules.run import analyse
from edge_sync.sync.agent.verdicts import open_reviews
from edge_sync.workspace.app import open_app

SHAPES = {
    "function": "function pin() { return 11; }\nfunction other() { return 77; }\n"
    "export const notes = { pin };",
    "arrow": "const pin = () => 11;\nconst other = () => 77;\nexport const notes = { pin };",
    "member": "export const notes = {\n  pin() { return 11; },\n  other() { return 77; },\n};",
    "one line": "export const notes = { pin: () => 11, other: () => 77 };",
    "method": "class Notes {\n  pin() { return 11; }\n  other() { return 77; }\n}\n"
    "export const notes = new Notes();",
    "constant": "const MOST = 11;\nexport const notes = { pin: () => MOST, other: () => 77 };",
}
TOOL = """
    import { notes } from './notes.js';
    document.modelContext.registerTool({ name: 'pin', description: 'Pins.', execute: () => notes.pin() });
"""


def question(scratch):
    app = open_app(scratch.root)
    [review] = open_reviews(analyse(app, app.tree))
    return review.question


@pytest.mark.parametrize("source", SHAPES.values(), ids=SHAPES)
def test_only_a_change_to_the_judged_code_makes_a_new_question(repo, source):
    repo.commit({"notes.js": source, "tools.js": TOOL}).replace("notes.js", "11", "12")
    first = question(repo)
    resaved = "\ufeff// Notes.\n\n" + repo.read("notes.js").replace("77", "78")
    assert question(repo.write({"notes.js": resaved.replace("\n", "\r\n").encode()})) == first
    assert question(repo.replace("notes.js", "12", "13")) != first
