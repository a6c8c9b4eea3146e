import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import edge_sync
from edge_sync.report import formats, markdown
from edge_sync.report.difference import Difference
from edge_sync.report.findings_text import findings_text
from edge_sync.report.generated_text import generate_text
from edge_sync.report.results import AppChange, CheckResult, Finding, Place
from tests.apps import cart_app

CHANGE = AppChange("3f2a91c0" * 5, "Cap lines", "src/cart.ts", ("- add(n)", "+ add(min(n, 5))"))


def review(tool, says="relies on addLine, which changed", **more):
    evidence = (Place("src/cart.ts", 3, "addLine"),)
    said = f"{tool} {says}", evidence, None, "check it", "c1"
    return replace(Finding("code-changed", "review", tool, f"{tool}.ts", 7, *said), **more)


def test_the_reviews_of_one_cause_are_one_entry():
    found = [review(name, change=CHANGE) for name in ("add", "add.all", "buy")]
    found.append(review("view", "relies on total, which changed", change=CHANGE))
    assert findings_text(found).splitlines() == [
        "review[code-changed] add relies on addLine, which changed",
        "  --> add.ts:7",
        "   = the same goes for add.all, buy",
        "   = also: view relies on total, which changed (view.ts:7)",
        "   = see src/cart.ts:3 addLine",
        '   = src/cart.ts changed in 3f2a91c "Cap lines"',
        "   | - add(n)",
        "   | + add(min(n, 5))",
        "   = check it",
        "",
    ]


def test_one_command_accepts_a_cause_for_all_its_tools(shop):
    shop.replace("src/store/cart.ts", "cart.set({ lines,", "cart.set({ lines: lines.slice(0, 9),")
    result = edge_sync.check(shop.commit().root)
    (command,) = re.findall(r"`edge-mcp (accept .*)`", findings_text(result.findings))
    assert len(result.findings) > 1
    assert shop.cli(*command.split()).returncode == 0
    assert edge_sync.check(shop.root).findings == ()


@pytest.mark.parametrize("causes", [("c1", "c2"), ("", "")])
def test_findings_that_share_no_cause_stay_apart(causes):
    found = [review(name, cause=cause) for name, cause in zip("ab", causes, strict=True)]
    assert findings_text(found).count("review[") == 2


def test_an_error_names_every_place_and_its_lines_are_shown_once():
    broken = [review(name, severity="error", change=CHANGE) for name in ("add", "buy")]
    other = review("view", "reads n", severity="error", change=CHANGE)
    shown = findings_text([*broken, other, review("pay", change=CHANGE)])
    assert "  --> add.ts:7\n  --> buy.ts:7 (buy)\n" in shown
    assert [shown.count(words) for words in ("error[", "review[", "+ add(min")] == [2, 1, 1]


def test_an_error_of_many_tools_points_at_the_first_few():
    found = [review(f"t{number}", severity="error") for number in range(9)]
    lines = findings_text(found).splitlines()
    assert sum("-->" in line for line in lines) == 5
    assert "   = and 4 more, which `--format json` lists: t5, t6, t7, t8" in lines


def test_differences_take_the_place_of_lines_and_are_told_once():
    lower = (Difference("input", ("body", "n"), "maximum", 10, 5, None),)
    words = "n was at most 10, and is now at most 5"
    for says in ("uses addLine", f"uses addLine: {words}"):
        shown = findings_text([review("add", says, change=CHANGE, differences=lower)])
        assert (shown.count(words), shown.count("add(n)")) == (1, 0)


def test_a_line_is_cited_once():
    places = (Place("cart.ts", 3, "addItem"), Place("cart.ts", 3, "addLine"))
    assert "= see cart.ts:3 addItem\n" in findings_text([replace(review("add"), evidence=places)])


def test_a_safe_repair_needs_no_changed_lines():
    for repair, shown in (("safe", 0), ("suggested", 1)):
        found = [review("add", severity="error", change=CHANGE, repair=repair)]
        assert findings_text(found).count("+ add(min") == shown


def test_annotations_and_the_comment_show_a_cause_once_and_json_every_finding(tmp_path):
    result = CheckResult(tuple(review(name, change=CHANGE) for name in ("add", "buy")), 2, (), None)
    annotation, _ = formats.render("github", result, tmp_path).splitlines()
    comment = markdown.findings(result.findings)
    for shown in (annotation, comment):
        assert [shown.count(words) for words in ("buy", "3f2a91c", "+ add(min")] == [1, 1, 1]
    assert len(result.to_json()["findings"]) == 2


def test_a_changed_line_stays_inside_its_fence():
    change = replace(CHANGE, subject="<img> @ann", lines=("+ ```\r<img>", "- ````"))
    page = MarkdownIt().render(markdown.findings([review("add", change=change)]))
    assert "<img" not in page and "@ann" not in page
    assert "<li>check it</li>" in page


def test_generate_counts_the_warnings_that_it_did_not_bring_about(repo):
    cart_app(repo, more="annotations: { destructiveHint: true },")
    repo.replace("src/cart.ts", "addLine", "addItem")
    result = edge_sync.generate(repo.root, engine="builtin")
    assert [one["rule"] for one in result.to_json()["findings"]] == ["missing-consequential-hint"]
    assert "warning[" not in generate_text(result)
    assert "shows the 1 warning that" in generate_text(result)
