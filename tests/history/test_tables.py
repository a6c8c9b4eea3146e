import pytest

from tests.apps import rules
from tests.rules.histories import app, each, importing, play

TABLE = "src/table.ts"
KEYS = "{ own: 1, other: 2 }"


@pytest.mark.parametrize(("edit", "found"), [(("1", "7"), ["code-changed"]), (("2", "7"), [])])
@each(
    {
        "a class's fields": ("export class rates { static own = 1; static other = 2; }", "rates.own"),
        "an instance": ("class R { own = 1; other = 2; }\nexport const rates = new R();", "rates.own"),
        "an enum": ("export enum rates { own = 1, other = 2 }", "rates.own"),
        "a spread": (f"const base = {KEYS};\nexport const rates = {{ ...base }};", "rates.own"),
        "a factory": (f"const make = () => ({KEYS});\nexport const rates = make();", "rates.own"),
        "a getter": (f"const all = {KEYS};\nexport const rates = () => all;", "rates().own"),
        "a lookup": (f"const all = {KEYS};\nexport const rates = (k) => all[k] ?? 0;", "rates('own')"),
    }
)  # fmt: skip
def test_of_a_shared_table_only_the_key_that_is_read_counts(repo, case, edit, found):
    table, use = case
    cart = (
        importing("rates", "./table") + f"export function addLine(id, n) {{ keep(id, n * {use}); }}"
    )
    assert rules(play(repo, app(cart=cart) | {TABLE: table}, {TABLE: edit}), "review") == found


def test_every_key_counts_where_the_input_picks_one(repo):
    cart = importing("rate", "./table") + "export function addLine(id, n) { keep(n * rate(id)); }"
    table = f"const all = {KEYS};\nexport const rate = (key) => all[key];"
    assert rules(play(repo, app(cart=cart) | {TABLE: table}, {TABLE: ("2", "7")}), "review")
