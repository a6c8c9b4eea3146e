import shutil

import pytest

from edge_sync.rules.run import analyse
from edge_sync.workspace.app import open_app
from tests.apps import cart_app, rename

HOME = "src/admin/users.ts"
BAN = "export function banUser(id: string) {\n  return users.delete(id) && audit('ban', id);\n}\n"
LIST = "export function listUsers() {\n  return [...users.keys()].sort();\n}\n"


def app(repo, *entries):
    cart_app(repo)
    return repo.commit({HOME: BAN + LIST, "edge-mcp.toml": f"withhold = {list(entries)}"})


def withheld(root):
    opened = open_app(root)
    return analyse(opened, opened.tree).facts.history.withheld


def move(repo, old, new):
    (repo.root / new).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / old).rename(repo.root / new)
    return repo


@pytest.fixture(params=["uncommitted", "long ago"])
def settled(request, repo):
    def settle():
        if request.param == "long ago":
            repo.commit().commit({"src/other.ts": "1"})
            repo.replace("src/tools.ts", "Does a thing", "Adds")
            repo.commit({"edge-mcp.toml": repo.read("edge-mcp.toml") + "\nmax_turns = 9"})
        return withheld(repo.root)

    return settle


@pytest.mark.parametrize("entry", [f"{HOME}:banUser", "src/**:ban*", "users.ts:{banUser,listed}"])
def test_a_renamed_function_stays_withheld_and_its_neighbour_free(repo, settled, entry):
    rename(app(repo, entry), "banUser", "expel", HOME)
    found = settled()
    assert found.holds(HOME, "expel")
    assert not found.holds(HOME, "listUsers")


@pytest.mark.parametrize("entry", [HOME, "src/admin", "src/admin/**:*", f"{HOME}:banUser"])
def test_a_moved_file_stays_withheld(repo, settled, entry):
    move(app(repo, entry), HOME, "src/people.ts")
    found = settled()
    assert found.holds("src/people.ts", "banUser")
    assert not found.holds("src/cart.ts", "addLine")


@pytest.mark.parametrize("entry", ["admin", "src/admin/**"])
def test_a_renamed_folder_holds_the_files_that_come_later_too(repo, settled, entry):
    move(app(repo, entry), "src/admin", "src/staff")
    assert settled().holds("src/staff/later.ts", "wipe")


@pytest.mark.parametrize("entry", ["src/admin", f"{HOME}:banUser"])
def test_a_function_that_left_its_file_stays_withheld(repo, settled, entry):
    app(repo, entry).write({HOME: LIST, "src/ban.ts": BAN + "export const other = () => 1;"})
    found = settled()
    assert found.holds("src/ban.ts", "banUser")
    assert not found.holds("src/ban.ts", "other")


@pytest.mark.parametrize(
    "text",
    [
        "export async function expel(who: User, why = '') {\n  await api.post('/x', who, why);\n}",
        BAN.replace("banUser", "expel") + "export const banUser = expel;",
        BAN.replace("banUser", "expel") + "export { expel as banUser };",
    ],
)
def test_a_rename_holds_with_a_rewrite_or_an_alias(repo, settled, text):
    app(repo, f"{HOME}:banUser").write({HOME: f"{text}\n{LIST}"})
    assert settled().holds(HOME, "expel")


@pytest.mark.parametrize("symbol", ["Admin.ban", "ban", "Admin"])
def test_a_method_is_followed_and_so_is_its_class(repo, settled, symbol):
    app(repo, f"{HOME}:{symbol}")
    repo.commit({HOME: "export class Admin {\n  ban(id) {\n    return users.delete(id);\n  }\n}\n"})
    rename(repo, "ban(", "expel(", HOME).commit()
    rename(repo, "Admin", "Staff", HOME)
    found = settled()
    assert found.holds(HOME, "Staff.expel") or found.holds(HOME, "expel")


def test_it_is_followed_through_several_renames_and_moves(repo, settled):
    rename(app(repo, f"{HOME}:banUser"), "banUser", "expel", HOME).commit()
    move(repo, "src/admin", "lib/staff").commit()
    repo.commit({"lib/staff/users.ts": LIST, "ban.ts": BAN.replace("banUser", "expel")})
    rename(repo, "expel", "oust", "ban.ts")
    (stale,) = settled().stale
    assert [entry.text for entry in stale.moved] == ["/ban.ts:oust"]


def test_a_move_in_two_commits_is_followed(repo, settled):
    app(repo, "src/admin").commit({"src/ban.ts": BAN}).write({HOME: LIST})
    assert settled().holds("src/ban.ts", "banUser")


def test_an_app_in_a_subfolder_is_followed_too(repo):
    repo.commit({f"web/{HOME}": BAN, "web/edge-mcp.toml": "withhold = ['src/admin:banUser']"})
    rename(repo, "banUser", "expel", f"web/{HOME}").commit()
    assert withheld(repo.root / "web").holds(HOME, "expel")


def test_work_inside_a_withheld_folder_raises_nothing(repo, settled):
    rename(app(repo, "src/admin"), "banUser", "expel", HOME).commit()
    move(repo, HOME, "src/admin/people.ts").commit()
    repo.write({"src/admin/people.ts": LIST, "src/new.ts": "export const find = (id) => id;"})
    assert settled().stale == []


def test_a_constant_may_leave_a_withheld_folder(repo, settled):
    limits = "export const PAGE_SIZES = [10, 20, 50, 100];\n"
    app(repo, "src/admin").commit({HOME: BAN + limits}).write({HOME: BAN, "src/limits.ts": limits})
    assert settled().stale == []


def test_what_left_before_the_entry_was_written_is_free(repo):
    app(repo, "src/admin").commit({HOME: LIST, "src/ban.ts": BAN})
    repo.commit({"edge-mcp.toml": "withhold = ['src/admin/']"})
    assert not withheld(repo.root).holds("src/ban.ts", "banUser")


def test_a_deleted_function_takes_nothing_else_with_it(repo, settled):
    app(repo, f"{HOME}:banUser").write({HOME: LIST})
    assert not settled().holds(HOME, "listUsers")


@pytest.mark.parametrize("entry", [f"{HOME}:banUsers", "banUser", "src/users.ts:banUser"])
def test_a_misspelt_entry_holds_what_it_likely_means(repo, entry):
    found = withheld(app(repo, entry).root)
    assert (found.holds(HOME, "banUser"), found.holds(HOME, "listUsers")) == (True, False)


def test_without_a_history_the_whole_file_of_a_lost_symbol_is_withheld(repo):
    rename(app(repo, f"{HOME}:banUser"), "banUser", "expel", HOME)
    shutil.rmtree(repo.root / ".git")
    found = withheld(repo.root)
    assert (found.holds(HOME, "expel"), found.holds("src/cart.ts", "addLine")) == (True, False)


def test_without_a_history_a_file_of_the_same_name_is_withheld(repo):
    rename(app(repo, f"{HOME}:banUser"), "banUser", "expel", HOME)
    shutil.rmtree(move(repo, "src/admin", "src/staff").root / ".git")
    assert withheld(repo.root).holds("src/staff/users.ts", "expel")
