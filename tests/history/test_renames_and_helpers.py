"""Local names and extracted helpers, also where a tool links to a piece inside a function."""

from tests.apps import rules
from tests.rules.histories import CART, app, each, play

VIEW = """
export function totalsOf(cart, coupon) {
  let sum = 0;
  for (const line of cart.lines) sum += line.cents;
  const count = cart.lines.length;
  const isEmpty = cart.lines.every((line) => !line.qty);
  const notes = [];
  if (isEmpty) notes.push('empty');
  return { sum, count, isEmpty, notes };
}
"""
READS = app("const t = totalsOf(id, n); return [t.sum, t.count, t.isEmpty];", "totalsOf", VIEW)
FACTORY = """
export function makeCart(state, other) {
  return {
    add(id, n) { state.lines.push({ id, n }); },
    clear() { other.lines.length = 0; },
  };
}
"""
ADDS = app("makeCart(window.a, window.b).add(id, n);", "makeCart", FACTORY)
SERVICE = """
export class Cart {
  add(id, n) { const line = { id, n }; this.lines.push(line); }
}
export const cart = new Cart();
"""
CALLS = app("cart.add(id, n);", "cart", SERVICE)
HEAD = "add(id, n) {"
EXTRACTS = (HEAD, "add(id, n) { return this.put(id, n); }\n  put(id, n) {")


def reviews(repo, start, edit):
    return rules(play(repo, start, {CART: edit}), "review")


@each(
    {
        "a sum": (READS, ("let sum", "let all", "sum +=", "all +=", "{ sum,", "{ sum: all,")),
        "a shorthand": (READS, ("const count", "const size", " count,", " count: size,")),
        "a parameter": (READS, ("cart", "basket")),
        "a factory's parameter, beside another edit": (ADDS, ("state", "own", "= 0", "= 1")),
        "a method that gives nothing, extracted": (CALLS, EXTRACTS),
    }
)
def test_another_local_name_is_no_review(repo, case):
    assert reviews(repo, *case) == []


@each(
    {
        "a sum that starts elsewhere": (
            READS,
            ("let sum = 0", "let all = 5", "sum +=", "all +=", "{ sum,", "{ sum: all,"),
        ),
        "another variable for a key": (READS, (" count,", " count: sum,")),
        "another parameter": (READS, ("cart.lines.every", "coupon.lines.every")),
        "the factory's other parameter": (ADDS, ("state.lines", "other.lines")),
        "an extracted method that does more": (CALLS, (*EXTRACTS, ".push(", ".unshift(")),
    }
)
def test_another_value_under_a_local_name_is_a_review(repo, case):
    assert reviews(repo, *case)


TRIES = "try { return keep(id, n); } catch { return null; }"
CHOOSES = "switch (id) { case 'a': return n; default: return 0; }"


@each({"a try": TRIES, "a switch": CHOOSES})
def test_a_body_that_returns_from_inside_may_become_a_helper(repo, case):
    start = app("return addLine(id, n);", cart=f"export function addLine(id, n) {{ {case} }}")
    edit = ("(id, n) {", "(id, n) { return put(id, n); }\nfunction put(id, n) {")
    assert reviews(repo, start, edit) == []
    assert rules(repo.replace(CART, "return put(id, n)", "return put(n, id)"), "review")


def test_a_class_that_is_handed_on_whole_may_gain_a_helper(repo):
    assert reviews(repo, app("start(new Cart(), id, n);", "Cart", SERVICE), EXTRACTS) == []
    assert rules(repo.replace(CART, ".push(", ".unshift("), "review")


def test_a_branch_that_now_returns_its_helper_skips_what_follows(repo):
    branch = "{ if (id) return 1; }"
    start = app(cart=f"export function addLine(id, n) {{ if (n) {branch} keep(id); }}")
    edit = (branch, "return put(id);", "export", f"function put(id) {branch}\nexport")
    assert reviews(repo, start, edit)


@each(
    {
        "it calls itself": "tick(n) { if (n) this.tick(n - 1); wipe(); }",
        "a comment names it": "// as this.tick() does\n  tick() { wipe(); }",
    }
)
def test_a_new_method_that_no_other_calls_still_changes_its_class(repo, case):
    start = app("start(new Cart(), id, n);", "Cart", SERVICE)
    assert reviews(repo, start, (HEAD, f"{case}\n  {HEAD}"))
