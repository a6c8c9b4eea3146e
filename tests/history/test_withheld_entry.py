import pytest

from edge_sync.history.withheld.entry import Entry

USERS = "src/admin/users.ts"


@pytest.mark.parametrize(
    "text",
    [
        "src/admin", "src/admin/", "./src/admin", "/src/admin/", "admin", "admin/", "users.ts",
        "*.ts", "**/admin/**", "src/**/users.ts", "src/admin/**/users.ts", "src//admin", ".",
        "src/{admin,billing}/**", "src/admin/*.{ts,tsx}", "src\\admin\\users.ts", ".\\src\\admin\\",
        "src\\admin\\**", "src/[ab]dmin", "src/*", "src/*.ts", "*admin*", " src/admin ",
        "src/admin:ban", "users.ts:{ban,wipe}", "*:b*", "./src/admin/**:*", f"{USERS}: ban",
    ],
)  # fmt: skip
def test_each_usual_spelling_holds(text):
    assert Entry(text).matches(USERS, "ban")


@pytest.mark.parametrize(
    "text", ["", "/admin", "src/adm", "src/admins/", "users", "lib/admin", "src/admin:wipe"]
)
def test_an_entry_holds_no_more_than_it_says(text):
    assert not Entry(text).matches(USERS, "ban")


@pytest.mark.parametrize(
    "text",
    [
        "app/(staff)/[org]/[...rest]/route.ts", "app/(staff)/[org]", "app/*/[org]/**/*.{ts,js}",
        "app/(staff)/\\[org\\]/**", "app\\(staff)\\[org]", "[org]",
    ],
)  # fmt: skip
def test_brackets_and_parentheses_match_themselves(text):
    assert Entry(text).matches("app/(staff)/[org]/[...rest]/route.ts", "POST")


@pytest.mark.parametrize("text", ["../packages/admin", "admin", "**/admin/**"])
def test_a_workspace_package_can_be_withheld(text):
    assert Entry(text).matches("../packages/admin/src/a.ts", "ban")


@pytest.mark.parametrize(
    ("symbol", "name"),
    [
        ("Admin", "Admin.ban"), ("store.ban", "store.actions.ban"), ("user:ban", "user:ban"),
        ("/api/[id]", "/api/[id]"),
    ],
)  # fmt: skip
def test_a_symbol_is_held_under_each_of_its_names(symbol, name):
    assert Entry(f"{USERS}:{symbol}").matches(USERS, name)
