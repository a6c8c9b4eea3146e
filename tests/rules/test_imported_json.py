"""Settings and records that the app's code imports from JSON."""

import json

import pytest

from tests.apps import findings, rules
from tests.rules.histories import CART, app, each, play

DATA = "src/shop.json"
SHOP = {"most": 9, "currency": "USD", "title": "Shop", "rows": [{"sku": "a", "price": 1}]}
CODE = """import shop from './shop.json';
export function addLine(id, n) {
  if (n > shop.most) throw new Error('Too many');
  return keep(id, n, shop.currency);
}
export const rows = () => shop.rows;"""
SCHEMA = (
    "{ type: 'object', properties: { id: { type: 'string' }, n: { type: 'number', maximum: 9 } } }"
)


def shop(name=DATA, text=None):
    body = "addLine(id, n); return rows().map((row) => row.sku);"
    code = CODE.replace("./shop.json", name.replace("src", "."))
    return app(body, "addLine, rows", code, schema=SCHEMA) | {
        name: text or json.dumps(SHOP, indent=2)
    }


@each(
    {
        "a bound": (": 9", ": 5", ["schema-mismatch"], []),
        "a field that the tool reads": ('"sku"', '"code"', ["missing-symbol"], []),
        "a value on the way": ("USD", "EUR", [], ["code-changed"]),
        "another key": ("Shop", "Store", [], []),
    }
)
def test_a_change_counts_as_it_would_in_a_script(repo, case):
    play(repo, shop(), {DATA: case[:2]})
    assert rules(repo, "error") == case[2]
    assert case[2] or rules(repo, "review") == case[3]


@pytest.mark.parametrize("save", ["\ufeff{}", "\r\n\t{}\r\n"])
def test_a_file_is_read_however_it_was_saved(repo, save):
    repo.commit(shop(text=save.replace("{}", json.dumps(SHOP | {"most": 5}))))
    assert rules(repo, "error") == ["schema-mismatch"]


def test_a_file_that_does_not_parse_proves_nothing(repo):
    assert not rules(play(repo, shop(), {DATA: '{"most": '}), "error")


def test_a_file_of_secrets_is_not_read(repo):
    play(repo, shop("src/credentials.json"), {"src/credentials.json": ("USD", "EUR", ": 9", ": 5")})
    assert not rules(repo, "error") + rules(repo, "review")


def test_an_untracked_file_is_not_read(repo):
    repo.commit({path: text for path, text in shop().items() if path != DATA})
    (repo.root / DATA).write_text(json.dumps(SHOP | {"most": 5}))
    assert not rules(repo, "error")


def test_a_key_that_changed_is_not_shown(repo):
    start = shop(text='{\n"most": 9,\n"apiKey": "f81d4fae7dec11d0a765"\n}')
    start[CART] = start[CART].replace("currency", "apiKey").replace("shop.rows", "load()")
    [found] = findings(play(repo, start, {DATA: ("f81d4", "9c1b7")}), "review")
    assert "apiKey" in str(found.change.lines)
    assert "fae7dec" not in json.dumps(found.to_json())
