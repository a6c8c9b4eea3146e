"""Tools that were last edited in different commits share the work on the app's past."""

from edge_sync.workspace.app import open_app
from edge_sync.workspace.files import Commit
from tests.apps import findings
from tests.rules.histories import importing, register


def operation(number, step="push", rest=""):
    return f"export function add{number}(id, n) {{ lines{number}.{step}([id, n]); }}\n{rest}"


def test_each_of_many_reviews_names_the_commit_that_changed_its_lines(repo):
    numbers, expected = range(20), {}
    repo.commit({f"src/app{n}.ts": operation(n) for n in numbers})
    for n in numbers:
        tool = importing(f"add{n}", f"./app{n}") + register(f"add{n}(id, n);", name=f"add.{n}")
        repo.commit({f"src/tool{n}.ts": tool})
    main = repo.git("branch", "--show-current")
    repo.git("switch", "-c", "side")
    for n in numbers:
        if n == 10:
            repo.git("switch", main)
        repo.commit({f"src/app{n}.ts": operation(n, f"step{n}")})
        expected[f"add.{n}"] = repo.git("rev-parse", "HEAD")
    repo.git("merge", "--no-edit", "side")
    repo.commit({f"src/app{n}.ts": operation(n, f"step{n}", "// Later.\n") for n in numbers})
    repo.write({"src/app19.ts": operation(19, "unshift")})

    found = {one.tool: one.change.commit for one in findings(repo, "review")}

    assert found == expected | {"add.19": None}


def test_a_commit_is_the_same_whichever_other_one_it_is_read_from(repo):
    states = [
        {"a.ts": "1", "b.ts": "1", "c.ts": "1"},
        {"a.ts": "2", "c.ts": "1", "d.ts": "2"},
        {"a.ts": "1", "b.ts": "3", "c.ts": "3"},
        {"a.ts": "2", "c.ts": "1", "e.ts": "4"},
    ]
    names, commits = {name for state in states for name in state}, []
    for state in states:
        gone = (name for name in names - state.keys() if (repo.root / name).exists())
        repo.commit(state | dict.fromkeys(gone))
        commits.append(repo.git("rev-parse", "HEAD"))
    repo.write({"c.ts": "edited", "d.ts": "untracked", "e.ts": None})
    app, near = open_app(repo.root), None

    for number in (0, 2, 1, 3, 0, 1):
        near = Commit(app.repo, commits[number], app.tree, near)

        assert {path: near.read(path).decode() for path in near.paths} == states[number]
        assert near.versions == Commit(app.repo, commits[number], app.tree).versions
