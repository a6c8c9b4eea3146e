"""A tool takes a result for a list, a text, a number or an object, by what it reads of it."""

import pytest

from tests.apps import findings, tool_file


def errors(repo, app, body, ending="ts"):
    tool = tool_file("import { get } from './app';", body, schema="{ type: 'object' }", params="")
    repo.commit({f"src/app.{ending}": app, f"src/tools.{ending}": tool})
    return [one.message.partition(" reads ")[2] for one in findings(repo, "error")]


@pytest.mark.parametrize(
    ("gives", "body", "said"),
    [
        ("{ rows: string[] }", "const r = get(); return r.length === 0 ? 'None' : r;", "array, and get gives object"),
        ("{ rows: string[] }", "return get().join();", "array, and get gives object"),
        ("{ text: string }", "return get().toUpperCase();", "string, and get gives object"),
        ("string", "return get().toFixed(2);", "number, and get gives string"),
        ("string[]", "const r = get(); if (!r) return 'None'; return r.price;", "object, and get gives array"),
        ("number", "return get().id;", "object, and get gives number"),
    ],
)  # fmt: skip
def test_a_result_of_another_kind_is_an_error(repo, gives, body, said):
    (found,) = errors(repo, f"export const get = (): {gives} => load();", body)
    assert found.startswith(f"the result as {said}")


@pytest.mark.parametrize(
    ("app", "body"),
    [
        ("export const get = () => 'ab' + Date.now();", "for (const c of get()) log(c); return get().length;"),
        ("export const get = () => ({ find(test) { return rows.find(test); } });", "return get().find((r) => r);"),
        ("class Bag { *[Symbol.iterator]() {} }\nexport const get = () => new Bag();", "for (const r of get()) log(r);"),
        ("export const get = () => ({ then(go) { go({ id: 1 }); } });", "return (await get()).id;"),
        ("export const state = { data: [] };\nexport const get = () => state.data;", "return get().total;"),
        ("export const get = () => ({ rows: [] });", "const r = get(); return r.length ? r.join() : r.rows;"),
        ("export const get = () => ({ rows: [] });", "const r = get(); return typeof r === 'string' ? r.trim() : r;"),
    ],
)  # fmt: skip
def test_a_result_that_may_work_as_the_tool_reads_it_is_no_error(repo, app, body):
    assert errors(repo, app, body, "js") == []


@pytest.mark.parametrize(("item", "faults"), [("Line", 1), ("Product", 0), ("{ id: string }", 0)])
def test_what_one_function_gives_must_have_the_keys_that_the_next_requires(repo, item, faults):
    app = f"""interface Product {{ id: string; price: number }}
        interface Line {{ product: Product }}
        export const get = (): {item}[] => load();
        export const total = (products: Product[]) => sum(products);"""
    body = "return total(get().filter(isPriced));"
    repo.commit(
        {"src/app.ts": app, "src/tools.ts": tool_file("import { get, total } from './app';", body)}
    )
    assert [one.rule for one in findings(repo, "error")] == ["signature-mismatch"] * faults
