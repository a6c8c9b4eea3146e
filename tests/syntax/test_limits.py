"""Files past the stated limits, and files just inside them."""

import json
import subprocess
import sys

import pytest

import edge_sync
from edge_sync.syntax.parsing import reason_to_skip
from tests.apps import tool_file
from tests.scratch import Scratch

DEEP = "nests more than 200 levels deep"
HEAD = "import { addLine } from './cart';"


def linked(count, first, step, last):
    steps = "".join(step.replace("NEW", f"a{n + 1}").replace("OLD", f"a{n}") for n in range(count))
    return first + steps + last.replace("OLD", f"a{count}")


NESTED = {
    "brackets": lambda n: "return " + "(\n" * n + "id" + ")" * n,
    "objects": lambda n: "return " + "{ a:\n" * n + "id" + "}" * n,
    "sum": lambda n: "return fetch('/a'" + "\n+ id" * n + ")",
    "members": lambda n: "return id" + "\n.a" * n,
    "calls": lambda n: "return id" + "\n.a()" * n,
    "jsx": lambda n: "return " + "<a>\n" * n + "{id}" + "</a>" * n,
    "else if": lambda n: "if (id) f(); else\n" * n + "g()",
    "ternaries": lambda n: "return " + "id ? 1 :\n" * n + "0",
    "generics": lambda n: "return id as " + "Array<\n" * n + "string" + ">" * n,
}
PAST = {name: (make(10_000), DEEP) for name, make in NESTED.items()} | {
    "minified": ("f(a,[b]);" * 5_000, "is minified"),
    "dense": ("f(a, b);\n" * 40_000, "holds more than 150,000 punctuation marks"),
    "huge": ("f();\n" * 400_000, "is larger than 1.5 MB"),
}
WITHIN = {name: make(150) for name, make in NESTED.items()} | {
    "image": f"return 'data:image/png;base64,{'AAAA' * 50_000}'",
    "union": "return id as " + "".join(f"| 'a{n}'\n" for n in range(1_000)),
    "many uses": "console.log(id, n);\n" * 1_000,
    "aliases": linked(500, "const a0 = id;", "const NEW = OLD;\n", "return OLD"),
    "types": linked(500, "type a0 = {};", "type NEW = OLD;\n", "return id as OLD"),
    "classes": linked(500, "class a0 {}", "class NEW extends OLD {}\n", "return new OLD()"),
    "spreads": linked(99, "const a0 = {};", "const NEW = { ...OLD, ...OLD };\n", "return OLD"),
}


def app_with(bodies, function="addLine"):
    """For each body, a tool that holds it and a tool that imports it."""
    files = {}
    for n, body in enumerate(bodies):
        code = f"export function {function}(id: string, n: number) {{\n{{ f{n}(); }}\n%s\n}}\n"
        files |= {
            f"own{n}/cart.tsx": (code % "return id + n;").encode(),
            f"own{n}/tools.tsx": tool_file(HEAD, f"addLine(id, n);\n{body}", name=f"own{n}"),
            f"far{n}/cart.tsx": (code % body).encode(),
            f"far{n}/tools.tsx": tool_file(
                HEAD, "return (await addLine(id, n)).toString();", name=f"far{n}"
            ),
        }
    return files


def renamed_and_repaired(repo, bodies):
    """The report of `generate`, from a process whose memory is capped where the system can."""
    repo.commit(app_with(bodies)).commit(app_with(bodies, "addItem"))
    cap = "import resource as r; r.setrlimit(r.RLIMIT_DATA, (500 << 20, 500 << 20))\n"
    script = cap * (sys.platform == "linux") + "from edge_sync.commands import main; main()"
    command = [sys.executable, "-c", script, "generate", "--engine=builtin", "--format=json"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, timeout=120)
    assert done.returncode < 2 and done.stdout, done.stderr
    return json.loads(done.stdout)


def test_a_file_past_a_limit_is_named_and_left_alone(repo):
    report = renamed_and_repaired(repo, [body for body, _ in PAST.values()])
    assert report["notices"] and set(report["notices"]) >= {
        f"{path} {reason}, so it was not read"
        for n, (_, reason) in enumerate(PAST.values())
        for path in (f"own{n}/tools.tsx", f"far{n}/cart.tsx")
    }
    assert [one for one in report["findings"] if one["severity"] == "error"] == []
    assert repo.status() == []


def test_a_file_within_the_limits_is_repaired(repo):
    renamed_and_repaired(repo, WITHIN.values())
    tools = sorted(path for path in app_with(WITHIN.values()) if "tools" in path)
    assert [row[3:] for row in repo.status()] == tools


def test_a_long_chain_of_imports_is_no_crash(tmp_path):
    files = {f"m{n}.ts": f"export {{ addLine }} from './m{n + 1}';" for n in range(400)}
    files |= {f"s{n}.ts": f"export * from './s{n + 1}';" for n in range(400)}
    for name in "ms":
        files[f"{name}400.ts"] = "export function addLine(id, n) {}"
        head = HEAD.replace("cart", f"{name}0")
        files[f"{name}-tool.ts"] = tool_file(head, "return addLine(id, n);", name=name)
    Scratch(tmp_path).write(files)
    assert [one for one in edge_sync.check(tmp_path).findings if one.severity == "error"] == []


def test_a_tool_file_that_is_damaged_past_reading_is_named(tmp_path):
    damaged = tool_file("", "<< ) ` ${ => class ( ] ' \n" * 50)
    Scratch(tmp_path).write({"a.ts": damaged, "b.ts": tool_file("", "return 1;", name="b")})
    assert any(notice.startswith("a.ts:") for notice in edge_sync.check(tmp_path).notices)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32"])
def test_wide_text_is_skipped_by_name(encoding):
    assert reason_to_skip("export const a = 1;\n".encode(encoding)) == "is not UTF-8 text"
