import pytest

from tests.sync.gate.judging import ERASE, edited, notes, refusals


def using(repo, code, files=None):
    notes(repo, files)
    return refusals(repo, edited(repo, ERASE, "return erase", f"{code}\nreturn erase"))


@pytest.mark.parametrize(
    "code",
    ["me.id;", "me();", "new me();", "`${me}`;", "({ me });", "[...me];", "me = 1;",
     "{ const me = 1; } me;", "(function me() {}); me;", "(() => { var me; }); me;"],
)  # fmt: skip
def test_a_name_that_nothing_declares_is_refused(repo, code):
    assert using(repo, code).startswith(f"{ERASE}:9 uses me, which nothing declares")


@pytest.mark.parametrize(
    "code",
    ["{ var me = 1; } me;", "try {} catch (me) { me; }", "(function me() { me(); });",
     "for (const [me] of []) me;", "({ me: 1 }).me;", "me: for (;;) break me;", "window.me;",
     "if (typeof me !== 'undefined') me;", "const { a: { me = 1 } } = {}; me;", "<me a={1} />;",
     "new ResizeObserver(() => requestIdleCallback(HTMLDialogElement)); Uint16Array; undefined;"],
)  # fmt: skip
def test_every_way_to_declare_a_name_counts(repo, code):
    assert not using(repo, code)


@pytest.mark.parametrize(
    "files",
    [
        {"src/env.d.ts": "declare const me: { id: string };"},
        {"src/env.d.ts": "export {};\ndeclare global { var me: { id: string }; }"},
        {"public/user.js": "var me = { id: 1 };"},
        {"index.html": "<script>const me = { id: 1 };</script>"},
        {"src/user.js": "export {};\nwindow.me = { id: 1 };"},
        {"src/page.js": "export const id = me.id;"},
    ],
)
def test_a_global_of_the_app_needs_no_import(repo, files):
    assert not using(repo, "me.id;", files)


def test_a_name_that_another_module_keeps_to_itself_is_refused(repo):
    assert "uses me" in using(repo, "me.id;", {"src/user.js": "const me = {};\nexport default me;"})


def test_an_import_that_is_still_needed_may_not_go(repo):
    edits = edited(notes(repo), ERASE, "MAX, eraseNote,", "MAX,")
    assert "uses eraseNote, and does not import it from src/notes.js" in refusals(repo, edits)


@pytest.mark.parametrize(
    ("code", "passes"), [("useToast();", True), ("theme.dark;", True), ("me.id;", False)]
)
def test_an_app_with_auto_imports_gets_its_composables_and_its_libraries(repo, code, passes):
    files = {
        "package.json": '{"dependencies": {"nuxt": "4"}}',
        "utils/a.js": "export const theme = {};",
    }
    assert (not using(repo, code, files)) == passes
