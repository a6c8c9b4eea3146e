"""No regular expression of ours needs more than linear time, whatever text it meets."""

import importlib
import re
import signal

import pytest

from edge_sync.scaffold.adding.add import add_tool
from edge_sync.syntax.module import Module
from tests.patterns import finder, hostile
from tests.scratch import PROJECT

pytestmark = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a CPU timer")
PACKAGE = PROJECT / "edge_sync"


def our_sources():
    for path in sorted(PACKAGE.rglob("[!_]*.py")) + sorted(PACKAGE.rglob("__init__.py")):
        name = path.relative_to(PROJECT).with_suffix("").as_posix().removesuffix("/__init__")
        names = vars(importlib.import_module(name.replace("/", ".")))
        yield finder.Source(f"{name}.py", path.read_text("utf-8"), names)


def found_in(text):
    names = {}
    exec(text, names)
    return list(finder.uses([finder.Source("sample.py", text, names)]))


def test_every_pattern_in_the_package_is_linear():
    uses = list(finder.uses(list(our_sources())))
    assert len(uses) > 150
    slow = [(use, text) for use in uses if (text := hostile.slow_text(use))]
    assert not slow, "\n".join(f"{use} is slow on {text}" for use, text in slow)


def test_every_pattern_in_the_scripts_that_we_ship_is_linear(shop):
    """Python's engine backtracks as JavaScript's does."""
    shop.commit({"src/a.ts": "export const load = () => fetch('/a');"})
    scripts = {path.name: path.read_bytes() for path in PACKAGE.rglob("*.[jt]s")}
    scripts["added.ts"] = add_tool("src/a.ts:load", shop.root).source.encode()
    uses = []
    for name, data in scripts.items():
        assert b"RegExp(" not in data, f"{name} builds a pattern that this test cannot read"
        literals = (one for one in Module(name, data).root.walk() if one.kind == "regex")
        uses += (finder.Use(name, one.children[0].text, re.I, "finditer") for one in literals)
    assert uses and not any(map(hostile.slow_text, uses))


@pytest.mark.parametrize(
    ("pattern", "method"),
    [
        (r"/(?:[\w.-]+/?)*", "fullmatch"),
        (r"<!--.*?-->", "finditer"),
        (r"\s*[?!]?\s*:", "match"),
    ],
)
def test_an_exponential_or_quadratic_pattern_is_caught(pattern, method):
    assert hostile.slow_text(finder.Use("", pattern, 0, method))


def test_patterns_are_found_however_they_are_written():
    uses = found_in("""
import re
from functools import cache
A, kept = re.compile("a+", re.I), cache(re.compile)
B = re.compile(rb"b+")
TABLE = {"key": r"t+"}
def use(name, given):
    B.match(name), kept("k+").fullmatch(name), re.match(given, name)
    built = rb"%s c+" % re.escape(name.encode())
    re.sub(built, b"", name), re.search(f"(?:{'|'.join(re.escape(n) for n in name)})d+", name)
    return [re.fullmatch(one, name) for one in ("e+", "f+")]
""")
    assert {(use.pattern, use.method) for use in uses} == {
        ("a+", "finditer"),
        ("b+", "match"),
        ("k+", "fullmatch"),
        ("t+", "match"),
        ("word", "match"),
        ("word c+", "finditer"),
        ("(?:word|word|word)d+", "finditer"),
        ("e+", "fullmatch"),
        ("f+", "fullmatch"),
    }
