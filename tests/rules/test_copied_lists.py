from tests.apps import findings, rules
from tests.rules.histories import app, each, play

FORM = "src/Form.tsx"
SIZES = ("small", "medium", "large")
SCHEMA = f"{{ type: 'object', properties: {{ id: {{ type: 'string' }}, n: {{ enum: {list(SIZES)} }} }}, required: ['id', 'n'] }}"
OPTION = '<option value="%s">Size</option>'
SELECT = "export const form = <select>%s</select>;"


def rows(row, values):
    return "".join(row % value for value in values)


def grown(repo, before, after):
    files = app(schema=SCHEMA, cart="export function addLine(id, n) { keep(id, n); }")
    return play(repo, files | {FORM: before}, {FORM: after})


@each(
    {
        "options": (SELECT, OPTION),
        "a column": ("export const sizes = [%s];", "\n  { value: '%s', label: 'Size' },"),
        "pairs": ("export const sizes = [%s];", "['%s', 1], "),
        "cases": ("export function f(n) { switch (n) { %s } }", "case '%s': return 1; "),
        "a list in markup": ("export const Form = () => <p>{[%s].map(button)}</p>;", "'%s', "),
    }
)
def test_a_value_that_the_apps_list_gains_is_a_review_in_any_notation(repo, case):
    whole, row = case
    grown(repo, whole % rows(row, SIZES), whole % rows(row, (*SIZES, "huge")))
    (finding,) = findings(repo, "review")
    assert finding.rule == "enum-behind"
    assert [(one.file, one.symbol) for one in finding.evidence] == [(FORM, "huge")]


def test_a_list_that_the_enum_was_only_a_part_of_may_grow(repo):
    all_sizes = (*SIZES, "tiny")
    grown(repo, SELECT % rows(OPTION, all_sizes), SELECT % rows(OPTION, (*all_sizes, "huge")))
    assert rules(repo, "review") == []


def test_the_list_next_to_it_may_grow(repo):
    both = SELECT % rows(OPTION, SIZES) + "\nexport const other = <select>%s</select>;"
    grown(repo, both % rows(OPTION, ["red"]), both % rows(OPTION, ["blue", "red"]))
    assert rules(repo, "review") == []
