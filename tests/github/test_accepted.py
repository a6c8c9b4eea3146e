"""The Action reads the records of `accept` as `check` does."""

from edge_sync import accept

STORE = "src/store/cart.ts"
STRICT = {"mode": "check", "strict": "true"}


def test_a_strict_job_passes_from_an_acceptance_until_the_next_change(pull):
    pull.author.replace(STORE, "l.quantity + quantity", "l.quantity + 2 * quantity")
    assert pull.push().run(STRICT).code == 1
    accept(pull.author.root, all=True)
    assert pull.push().run(STRICT).code == 0
    pull.author.replace(STORE, "2 * quantity", "3 * quantity")
    assert pull.push().run(STRICT).code == 1
