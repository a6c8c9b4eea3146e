"""When a model runs, and when it does not."""

import pytest

from edge_sync import check, generate, undo
from edge_sync.sync.agent.review import review_digest
from edge_sync.workspace.app import open_app
from tests.model_server import edit
from tests.sync.samples import CART_ADD, CHECKOUT, rename_add_line

CART = "src/store/cart.ts"
LIMIT = edit(CART_ADD, "minimum: 1", "minimum: 1, maximum: 10")


def calls_a_model(scratch, **options):
    return generate(scratch.root, **options).usage is not None


def touch_up(shop):
    shop.replace(CART, "  const { lines } =", "  // A comment.\n\tconst  {lines}  =")
    files = {"README.md": "Prose.", "src/style.css": "a {}", "src/cart.test.ts": "test('x', f);"}
    return shop.commit(files)


def test_prose_comments_formatting_styles_and_tests_call_none(shop, agent):
    result = generate(touch_up(shop).root)
    assert (agent.requests, result.reviewed) == ([], False)
    assert not any("hub" in notice for notice in result.notices)


@pytest.mark.parametrize("since", [None, "HEAD~1"])
def test_a_second_run_calls_none_until_the_code_changes_again(drifted, agent, since):
    drifted.replace(CART, "quantity > 10", "quantity > 20")
    agent.script(LIMIT)
    assert calls_a_model(drifted, since=since)
    again = generate(drifted.root, since=since)
    assert (again.usage, again.reviewed, again.edits, again.findings) == (None, True, {}, ())
    assert not calls_a_model(touch_up(drifted))
    assert calls_a_model(drifted.replace(CART, "quantity > 20", "quantity > 30"))


def test_an_error_that_the_agent_left_is_not_sent_again(shop, agent):
    shop.replace(CART_ADD, "'cart.add'", "'cart add'")
    assert calls_a_model(shop)
    again = generate(shop.root)
    assert (again.usage, again.exit_code) == (None, 1)


def test_a_dry_run_is_no_review_and_undo_takes_one_back(drifted, agent):
    agent.script(LIMIT)
    result = generate(drifted.root, dry_run=True)
    assert ("maximum: 10" in result.diff, result.reviewed, drifted.status()) == (True, True, [])
    agent.script(LIMIT)
    assert calls_a_model(drifted)
    assert not check(drifted.root).findings
    undo(drifted.root)
    assert check(drifted.root).findings


def test_a_full_audit_runs_once_for_a_tree(shop, agent):
    assert [calls_a_model(shop, full=full) for full in (False, True, True)] == [False, True, False]


def test_a_review_of_one_file_does_not_pass_for_the_others(drifted, agent):
    assert calls_a_model(drifted, files=[CHECKOUT])
    assert not calls_a_model(drifted, files=[CHECKOUT])
    assert calls_a_model(drifted)


def test_the_digest_follows_the_code_and_not_the_commits(shop):
    base = shop.git("rev-parse", "HEAD")

    def digest(edits=None):
        return review_digest(open_app(shop.root), base, edits)

    digests = [digest()]
    rename_add_line(shop)
    digests.append(digest())
    touch_up(shop)
    assert digest() == digests[1]
    digests.append(digest(generate(shop.root, dry_run=True).edits))
    generate(shop.root)
    assert digest() == digests[2]
    assert len(set(digests)) == 3


def test_a_change_too_large_to_parse_twice_is_still_reviewed_once(shop, agent):
    shop.write({f"src/new{n}.ts": f"export const n = {n};" for n in range(120)})
    assert [calls_a_model(shop), calls_a_model(shop.commit())] == [True, False]
