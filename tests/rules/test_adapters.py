from tests.apps import findings, rules
from tests.rules.histories import CART, TOOL, each, importing, play, register

PAGE = "src/page.tsx"
HOOK = f"export function useCartTools(box) {{\n{register('return box.current.putLine(id, n);')}}}"
FEE = "export function withFee(n) { return n + 1; }"
PUT = "putLine: (id, n) => { const cost = withFee(n); return [id, cost]; }"
WAYS = {
    "a box": f"const box = useRef(null);\nbox.current = {{ {PUT} }};\nuseCartTools(box);",
    "one member of a box": "const box = useRef({});\nuseCartTools(box);\n"
    + f"box.current.{PUT.replace(':', ' =')};",
    "an argument": f"useCartTools({{ current: {{ {PUT} }} }});",
    "a variable": f"const box = {{ current: {{ {PUT} }} }};\nuseCartTools(box);",
}
EDIT = ("[id, cost]", "[id, Math.round(cost)]")
DEARER = ("n + 1", "n + 2")


def shop(body=WAYS["a box"]):
    head = (
        importing("useRef", "react") + importing("withFee") + importing("useCartTools", "./tools")
    )
    return {
        CART: FEE,
        TOOL: HOOK,
        PAGE: f"{head}export function Page() {{\n{body}\nreturn <p />;\n}}",
    }


@each(WAYS)
def test_an_edit_to_a_function_that_exists_for_a_tool_is_no_review(repo, case):
    assert rules(play(repo, shop(case), {PAGE: EDIT}), "review") == []
    assert rules(repo.replace(CART, *DEARER), "review") == ["code-changed"]


def test_the_edit_answers_the_changes_before_it(repo):
    assert rules(play(repo, shop(), {CART: DEARER}), "review") == ["code-changed"]
    assert rules(repo.replace(PAGE, *EDIT), "review") == []
    assert rules(repo.commit(), "review") == []
    repo.replace(CART, "n + 2", "n + 3").commit()
    assert rules(repo, "review") == ["code-changed"]


def test_to_follow_a_name_answers_nothing(repo):
    renamed = {CART: FEE.replace("n + 1", "n + 2"), PAGE: ("[id, cost]", "[n, cost]")}
    (finding,) = findings(play(repo, shop(), renamed), "review")
    assert [place.symbol for place in finding.evidence] == ["withFee"]


def test_a_function_that_the_page_calls_too_is_the_apps(repo):
    body = WAYS["a box"] + "\nconst onClick = () => box.current.putLine('a', 1);"
    assert rules(play(repo, shop(body), {PAGE: EDIT}), "review") == ["code-changed"]


def test_a_store_that_is_handed_to_the_tools_is_the_apps(repo):
    files = shop("useCartTools(store);")
    files[PAGE] += f"\nconst store = {{ current: {{ {PUT} }} }};"
    assert rules(play(repo, files, {PAGE: EDIT}), "review") == ["code-changed"]


def test_to_empty_it_is_a_review(repo):
    assert rules(play(repo, shop(), {PAGE: (PUT, "putLine: () => {}")}), "review")


def test_a_new_effect_in_it_is_a_review(repo):
    saves = ("return [id", "localStorage.setItem(id, cost); return [id")
    assert rules(play(repo, shop(), {PAGE: saves}), "review") == ["contract-changed"]
