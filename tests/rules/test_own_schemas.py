import pytest

from tests.apps import findings, tool_file

APP = """export function find(text: string, exact = false) { return { rows: [text], total: 1 }; }
export function run(query) { return send(query); }"""
SCHEMA = (
    "{ type: 'object', properties: { text: { type: 'string' }, NAME: { type: 'boolean' } },"
    " required: ['text'] }"
)


def found(repo, params, body, name="exact", more=""):
    schema = SCHEMA.replace("NAME", name)
    head = "import { find, run } from './app';"
    tools = tool_file(head, body, name="t", schema=schema, params=params, more=more)
    repo.write({"src/app.ts": APP, "src/tools.ts": tools})
    return [(one.rule, one.message) for one in findings(repo)]


def test_an_unread_input_is_an_error_only_if_the_operation_takes_it(repo):
    assert found(repo, "{ text }", "return find(text);") == [
        ("schema-mismatch", "t never reads exact, which find takes")
    ]
    assert found(repo, "{ text }", "return find(text);", name="fast") == [
        ("unread-input", "t offers fast, which nothing reads")
    ]


def test_a_required_input_that_is_read_under_another_name_is_one_error(repo):
    assert found(repo, "input", "return find(input.query, input.exact);") == [
        ("schema-mismatch", "t reads query, and its schema has text")
    ]


def test_an_input_that_the_schema_lacks_is_an_error_only_if_the_operation_needs_it(repo):
    assert found(repo, "{ text, exact, more }", "find(text, exact); return find(more);") == [
        ("schema-mismatch", "find requires more, and the schema of t lacks it")
    ]
    assert found(repo, "{ text, exact, more }", "return find(text, exact && more);") == [
        ("unadvertised-input", "t reads more, which its schema does not offer")
    ]


@pytest.mark.parametrize(
    ("params", "body"),
    [
        ("input", "return run(input);"),
        ("{ text, ...rest }", "return run({ text, ...rest });"),
        ("input", "return find(input.text ?? input.query, input.exact);"),
        ("input", "const all = input.arguments ?? input; return find(all.text, all.exact);"),
        ("context, input", "return context.find(input.text, input.exact);"),
        ("{ input }", "return find(input.text, input.exact);"),
    ],
)
def test_inputs_that_may_all_be_read_get_no_finding(repo, params, body):
    assert found(repo, params, body) == []


def output(properties):
    return f"  outputSchema: {{ type: 'object', properties: {{ {properties} }}, required: ['total'] }},\n"


CALL = "find(text, exact)"


@pytest.mark.parametrize(
    "body",
    [
        f"return {{ rows: {CALL}.rows }};",
        f"if (!text) return {{ error: 'empty' }}; return {{ rows: {CALL}.rows }};",
        f"return {{ content: [], structuredContent: {{ rows: {CALL}.rows }} }};",
    ],
)
def test_a_result_without_a_required_key_breaks_the_output_schema(repo, body):
    more = output("rows: { type: 'array' }, total: { type: 'integer' }")
    assert found(repo, "{ text, exact }", body, more=more) == [
        ("result-mismatch", "the outputSchema of t requires total, which the result lacks")
    ]
    assert found(repo, "{ text, exact }", f"return {CALL};", more=more) == []


def test_a_result_of_another_type_breaks_the_output_schema(repo):
    more = output("rows: { type: 'string' }, total: { type: 'integer' }")
    assert found(repo, "{ text, exact }", f"return {CALL};", more=more) == [
        ("result-mismatch", "the outputSchema of t has rows as string, and the result has array")
    ]
