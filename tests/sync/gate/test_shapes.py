"""The gate guards a tool of any shape, and the app's code around it."""

import pytest

from tests.plugins.test_shapes import CONTEXT, DECORATED, ELEMENT, SHAPES, SIGNAL_FORM, app
from tests.sync.gate.judging import edited, refusals

PATH = "src/buy.tsx"


@pytest.mark.parametrize("shape", SHAPES)
def test_a_description_may_change(repo, shape):
    app(repo, SHAPES[shape])
    assert not refusals(repo, edited(repo, PATH, "Adds a line.", "Adds one line."))


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (DECORATED, "@WebmcpTool(", "@Logged("),
        (SIGNAL_FORM, "experimentalWebMcpTool", "unused"),
        (ELEMENT, "onExecute", "onRun"),
        (CONTEXT, "useWebMCPContext('add'", "console.log('add'"),
    ],
)
def test_a_tool_may_not_be_taken_away(repo, source, old, new):
    assert "removes add" in refusals(app(repo, source), edited(repo, PATH, old, new))


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (ELEMENT, '<input name="id" />', "<p />"),
        (SIGNAL_FORM, "required(f.id);", ""),
        (SIGNAL_FORM, "wrap: false", "wrap: true"),
        (DECORATED, "  @Logged()\n", ""),
    ],
)
def test_what_people_use_beside_it_may_not_change(repo, source, old, new):
    assert "changes app code" in refusals(app(repo, source), edited(repo, PATH, old, new))
