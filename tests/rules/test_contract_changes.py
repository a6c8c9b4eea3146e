import pytest

from tests.apps import findings, rules, tool_file

ROUTE = "app/api/walks/route.ts"
HANDLER = """
    import { z } from 'zod';
    const Walk = z.object({
      miles: z.number().max(20),
      pace: z.enum(['slow', 'brisk']),
      dogs: z.number().default(1),
      note: z.string().optional(),
    });
    export async function POST(request: Request) {
      const walk = Walk.parse(await request.json());
      return Response.json({ id: 'w1', legs: [1], hours: walk.miles / 3, price: 5 });
    }
"""
SCHEMA = """{ type: 'object', required: ['miles', 'pace'], properties: {
    miles: { type: 'number', maximum: 20 }, pace: { type: 'string', enum: ['slow'] } } }"""
SEND = "const reply = await fetch('/api/walks', { method: 'POST', body: JSON.stringify({ miles, pace }) });"
PICKS = "const data = await reply.json(); return { id: data.id, hours: data.hours };"
PASSES_ON = "return JSON.stringify(await reply.json());"
IGNORES = "return reply.ok ? 'booked' : 'failed';"


def walks(repo, rest=PICKS):
    tool = tool_file("", SEND + rest, name="book", schema=SCHEMA, params="{ miles, pace }")
    package = '{"dependencies": {"next": "*", "zod": "*"}}'
    return repo.commit({"package.json": package, ROUTE: HANDLER, "src/tools.ts": tool})


def changes(repo):
    found = [one for one in findings(repo) if one.severity != "warning"]
    return [one.message.partition("which changed: ")[2] or one.rule for one in found]


CHANGES = [
    (PICKS, "  note:", "  lead: z.boolean().optional(), note:", "lead is a new optional input"),
    (PICKS, "max(20)", "max(30)", "miles was at most 20, and is now at most 30"),
    (PICKS, "'brisk'", "'brisk', 'run'", "pace gained run"),
    (PICKS, "default(1)", "default(2)", "the default of dogs was 1, and is now 2"),
    (PICKS, "price: 5", "price: 5, route: 'a'", "route is a new result field"),
    (PASSES_ON, "price: 5", "price: 5, route: 'a'", "route is a new result field"),
    (PASSES_ON, ", price: 5", "", "the result field price is gone"),
    (PASSES_ON, "legs: [1]", "legs: { first: 1 }", "legs was array, and is now object"),
    (PICKS, ", price: 5", "", "code-changed"),
    (IGNORES, "price: 5", "price: 5, route: 'a'", "code-changed"),
]


@pytest.mark.parametrize(("rest", "old", "new", "words"), CHANGES)
def test_a_change_that_breaks_nothing_is_one_review_that_says_what_changed(
    repo, rest, old, new, words
):
    assert changes(walks(repo, rest).replace(ROUTE, old, new).commit()) == [words]


def test_the_review_has_its_differences_and_names_the_handler(repo):
    (found,) = findings(walks(repo).replace(ROUTE, "max(20)", "max(30)").commit(), "review")
    (one,) = found.differences
    assert (found.rule, one.path, one.old, one.new) == (
        "contract-changed",
        ("body", "miles"),
        20,
        30,
    )
    assert (found.evidence[0].file, found.evidence[0].symbol) == (ROUTE, "POST")


def test_a_bound_on_an_input_that_the_tool_does_not_send_is_no_difference(repo):
    walks(repo).replace(ROUTE, "z.string()", "z.string().max(9)").commit()
    assert "contract-changed" not in rules(repo)


def test_an_error_is_not_also_a_review(repo):
    walks(repo).replace(ROUTE, "  miles:", "  km:").replace(ROUTE, "walk.miles", "walk.km")
    assert changes(repo.commit()) == ["signature-mismatch"]


def test_an_ignored_error_hides_no_review(repo):
    walks(repo).write({"edge-mcp.toml": 'ignore = ["schema-mismatch"]\n'})
    assert changes(repo.replace(ROUTE, "max(20)", "max(9)").commit()) == ["code-changed"]


SHELF = """
    export interface Book { title: string; year: number }
    export const shelf: Book[] = [];
    export function first(): Book { return shelf[0]; }
    export function lend(book: Book) { return book.title; }
    export function search(options: { words: string }) {
      return shelf.filter((book) => book.title === options.words).length;
    }
"""


def library(repo, body):
    tool = tool_file("import { first, lend, search } from './shelf';", body)
    return repo.commit({"src/shelf.ts": SHELF, "src/tools.ts": tool})


def test_a_new_option_of_a_function_is_a_review(repo):
    library(repo, "return search({ words: id });")
    repo.replace("src/shelf.ts", "words: string", "words: string; year?: number").commit()
    assert changes(repo) == ["year is a new optional input"]


def test_a_new_parameter_and_a_changed_default_go_by_their_names(repo):
    library(repo, "return search({ words: id });")
    repo.replace("src/shelf.ts", "string })", "string }, most = 5)")
    repo.replace("src/shelf.ts", ".length", ".slice(0, most).length").commit()
    assert changes(repo) == ["most is a new optional input"]
    repo.replace("src/tools.ts", "Does a thing.", "Finds books.").commit()
    repo.replace("src/shelf.ts", "most = 5", "most = 9").commit()
    assert changes(repo) == ["the default of most was 5, and is now 9"]


def test_a_reducers_case_that_sets_less_of_the_state_is_a_review(repo):
    reducer = """export function reducer(state, action) {
      switch (action.type) { case 'LEND': return { ...state, lent: action.id, view: 'done' }; }
    }"""
    tool = tool_file("declare const dispatch: any;", "dispatch({ type: 'LEND', id });")
    repo.commit({"src/reducer.ts": reducer, "src/tools.ts": tool})
    repo.replace("src/reducer.ts", ", view: 'done'", "").commit()
    assert changes(repo) == ["it no longer writes view"]


def test_an_object_that_goes_from_the_app_to_the_app_may_gain_members(repo):
    library(repo, "lend(first()); return 'lent';")
    repo.replace("src/shelf.ts", "year: number", "year: number; pages?: number").commit()
    assert changes(repo) == []


@pytest.mark.parametrize(
    ("said", "expected"),
    [("Does a thing.", []), ("Gives title and year.", ["pages is a new result field"])],
)
def test_a_result_that_is_passed_on_gains_a_field_unless_the_tool_lists_them(repo, said, expected):
    library(repo, "return first();").replace("src/tools.ts", "Does a thing.", f"{said} ").commit()
    repo.replace("src/shelf.ts", "year: number", "year: number; pages?: number").commit()
    assert changes(repo) == expected


def test_a_result_that_is_passed_on_may_change_deep_inside(repo):
    library(repo, "return first();")
    repo.replace("src/shelf.ts", "year: number", "year: number; a: { b: { c: { d: string } } }")
    repo.replace("src/tools.ts", "Does a thing.", "Gives a book.").commit()
    assert changes(repo.replace("src/shelf.ts", "d: string", "d: string[]").commit()) == []
    repo.replace("src/shelf.ts", "year: number", "year: string").commit()
    assert changes(repo) == ["year was number, and is now string"]


def test_a_function_that_begins_to_write_is_a_review(repo):
    library(repo, "return search({ words: id });")
    saves = "localStorage.setItem(options.words, 'seen'); return shelf.filter"
    repo.replace("src/shelf.ts", "return shelf.filter", saves).commit()
    assert changes(repo) == ["it now writes"]


TYPES = "export interface Preset { bass: number; treble: number }\nexport const saved: Record<string, Preset> = {};"
APPLIES = "const preset = saved[id]; amp.bass = preset.bass; amp.treble = preset.treble;"
HEAD = "import { saved } from './types';\ndeclare const amp: any;\n"


@pytest.mark.parametrize(
    ("more", "expected"),
    [("amp.mid = preset.mid;", ["mid is a new result field"]), ("console.log(id);", [])],
)
def test_a_new_member_counts_where_the_ui_applies_it(repo, more, expected):
    panel = f"{HEAD}export function pick(id: string) {{ {APPLIES} }}"
    repo.commit(
        {"src/types.ts": TYPES, "src/panel.ts": panel, "src/tools.ts": tool_file(HEAD, APPLIES)}
    )
    repo.replace("src/types.ts", "bass: number;", "bass: number; mid: number;")
    repo.replace("src/panel.ts", "preset.treble;", f"preset.treble; {more}").commit()
    assert changes(repo) == expected
