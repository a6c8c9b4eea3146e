from tests.apps import rules
from tests.rules.histories import CART, app, each, play

HEAD = """
import { useCallback, useMemo, useState } from 'react';
import { v4 } from 'uuid';
const [busy, setBusy] = useState(false);
let isSaved = false;
function newId() { if (crypto.randomUUID) return crypto.randomUUID(); return String(Date.now()); }
function nextNumber() { return lines.length; }
"""
START = """
export function addLine(id, qty) {
  const stock = shelf[id];
  const price = stock.cents * qty;
  button.addEventListener('click', () => { show(id, 1); });
  lines.push({ key: crypto.randomUUID(), price });
  return qty > 9 ? 'bulk' : qty > 1 ? 'some' : 'one';
}
"""
PUSH = "lines.push({ key: crypto.randomUUID(), price });"
RETURN = "return qty > 9 ? 'bulk' : qty > 1 ? 'some' : 'one';"
IFS = "if (qty > 9) return 'bulk'; if (qty > 1) { return 'some'; } else { return 'one'; }"
PACKAGE = {"package.json": '{"dependencies": {"react": "19"}}'}


def reviews(repo, edit, start=START):
    return rules(play(repo, app(cart=HEAD + start) | PACKAGE, {CART: edit}), "review")


@each(
    {
        "a package's ids": ("key: crypto.randomUUID()", "key: v4()"),
        "the app's wrapper for ids": ("key: crypto.randomUUID()", "key: newId()"),
        "an `if` for a `? :`": (RETURN, IFS),
        "a remembered value": ("stock.cents * qty", "useMemo(() => stock.cents * qty, [qty])"),
        "a spinner": (PUSH, f"setBusy(true); {PUSH} setBusy(false);"),
        "an animation": (PUSH, f"setBusy(true); {PUSH} setTimeout(() => setBusy(false), 200);"),
        "what a later click does": ("show(id, 1)", "show(id, 2)"),
    }
)
def test_another_way_to_do_the_same_is_no_review(repo, case):
    assert reviews(repo, case) == []


@each(
    {
        "ids that are counted": ("key: crypto.randomUUID()", "key: nextNumber()"),
        "an `if` with another bound": (RETURN, IFS.replace("> 1", "> 2")),
        "an `if` with another order": (RETURN, IFS.replace("'some'", "'x'")),
        "another remembered value": ("stock.cents * qty", "useMemo(() => stock.cents, [qty])"),
        "a flag that stays up": (PUSH, f"setBusy(true); {PUSH}"),
        "a flag that depends on the input": (
            PUSH,
            f"isSaved = true; if (qty > 3) isSaved = false; {PUSH}",
        ),
        "a timer that does more": (
            PUSH,
            f"setBusy(true); {PUSH} setTimeout(() => {{ setBusy(false); lines.pop(); }}, 9);",
        ),
    }
)
def test_a_look_alike_that_does_something_else_is_a_review(repo, case):
    assert reviews(repo, case)


SUMS = """
import * as store from './store';
import { save } from './store';
import { toast } from 'sonner';
import * as Sentry from '@sentry/svelte';
enum Key { Cart = 'cart', Wishes = 'wishes' }
const NAMES = { cart: 'cart' } as const, names = { cart: 'cart' };
const RATES = { own: 1, other: 2 };
export function addLine(id, qty) {
  const found = load(id);
  let sum = 0;
  for (const line of lines) { sum += line.qty; }
  if (found) { keep(sum); } else { drop(RATES.own); }
  localStorage.setItem('cart', save(sum));
}
"""
LOOP = "for (const line of lines) { sum += line.qty; }"
WAYS = "{ keep(sum); } else { drop(RATES.own); }"
LOADS = "const found = load(id);"
TRIES = "let found; try { found = load(id); } catch (e) { Sentry.captureException(e); throw e; }"
FROZEN = ("{ own: 1, other: 2 }", "Object.freeze({ own: 1, other: 3 })")


@each(
    {
        "forEach": (LOOP, "lines.forEach((one) => { sum += one.qty; });"),
        "a sum in full": ("sum += line.qty", "sum = sum + line.qty"),
        "the other way first": (
            f"(found) {WAYS}",
            "(!found) { drop(RATES.own); } else { keep(sum); }",
        ),
        "the window": ("localStorage", "window.localStorage"),
        "a namespace": ("save(sum)", "store.save(sum)"),
        "brackets": ("line.qty", "line['qty']"),
        "an enum": ("setItem('cart'", "setItem(Key.Cart"),
        "a fixed table": ("setItem('cart'", "setItem(NAMES.cart"),
        "a frozen table's other key": FROZEN,
        "a toast": (LOADS, f"{LOADS} toast.success('Added');"),
        "an error that is logged": (LOADS, TRIES),
    }
)
def test_a_plainer_spelling_is_no_review(repo, case):
    repo.commit({"src/store.ts": "export function save(sum) { return post(sum); }"})
    assert reviews(repo, case, SUMS) == []


@each(
    {
        "a forEach that skips": (
            LOOP,
            "lines.forEach((one) => { if (!one.id) return; sum += one.qty; });",
        ),
        "a forEach that does not wait": (
            LOOP,
            "lines.forEach(async (one) => { sum += one.qty; });",
        ),
        "another sum": ("sum += line.qty", "sum = qty + line.qty"),
        "the opposite test": ("(found)", "(!found)"),
        "another member of the enum": ("setItem('cart'", "setItem(Key.Wishes"),
        "a table that may change": ("setItem('cart'", "setItem(names.cart"),
        "a frozen table's own key": (FROZEN[0], FROZEN[1].replace("1", "5")),
        "an error that is swallowed": (LOADS, TRIES.replace("throw e;", "")),
    }
)
def test_a_spelling_that_only_looks_plainer_is_a_review(repo, case):
    repo.commit({"src/store.ts": "export function save(sum) { return post(sum); }"})
    assert reviews(repo, case, SUMS)


TAKES = "export function addLine(id, qty) { const stock = shelf[id]; stock.left -= qty; keep(id); }"
USE = "stock.left -= qty;"


@each({"a test that only prevents a crash": (f"if (stock) {{ {USE} }}", False),
       "a test of something else": (f"if (qty) {{ {USE} }}", True),
       "a way out": (f"if (!stock) return; {USE}", True)})  # fmt: skip
def test_a_guard_is_a_review_unless_it_is_for_a_missing_value(repo, case):
    assert bool(reviews(repo, (USE, case[0]), TAKES)) == case[1]


def test_a_branch_may_become_a_helper_that_returns(repo):
    branch = "{ keep(id); return 1; }"
    start = f"export function addLine(id, n) {{ if (n) {branch} return 0; }}"
    edit = (branch, "return kept(id);", "export", f"function kept(id) {branch}\nexport")
    assert reviews(repo, edit, start) == []


def test_a_test_around_code_that_ran_without_the_value_is_a_review(repo):
    assert reviews(repo, ("keep(id);", "if (stock) keep(id);"), TAKES)


def test_a_function_may_be_remembered_either_way(repo):
    start = "export const addLine = useMemo(() => (id, n) => keep(id, n), []);"
    assert reviews(repo, ("= useMemo(() => (", "= useCallback(("), start) == []
    assert rules(repo.replace(CART, "keep(id, n)", "keep(id, -n)"), "review")


def test_a_key_that_a_table_lacks_does_not_make_the_others_count(repo):
    start = (
        "const SAID = { full: 'Full', old: 'Old' };\nexport const addLine = (id, n) => SAID.none;"
    )
    assert reviews(repo, ("'Old'", "'Older'"), start) == []
    assert rules(repo.replace(CART, "full:", "none:"), "review")
