import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from edge_sync.plugins.table import TABLE
from edge_sync.syntax.project import Project
from edge_sync.workspace.files import Files

KEYS = "compilerOptions paths baseUrl extends references path name exports imports dependencies"
words = st.sampled_from(
    [*KEYS.split(), "", ".", "..", "/", "*", "#/*", "./*", "lib", "\0", "\ud800"]
)
values = st.recursive(
    words | st.none() | st.integers(0, 1),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=4),
    max_leaves=8,
)


class InMemory(Files):
    prefix = ""

    def __init__(self, files):
        self.files = {"src/a.ts": b""} | {path: text.encode() for path, text in files.items()}

    @property
    def paths(self):
        return frozenset(self.files)

    def read(self, path):
        return self.files.get(path)


def options(**values):
    return json.dumps({"compilerOptions": values})


PATHS = options(paths={"x/*": ["./src/*"]})


@pytest.mark.parametrize(
    "files",
    [
        {"tsconfig.json": "\ufeff// a\r\n" + PATHS.replace("]", ",] /* b */,")},
        {"tsconfig.json": PATHS.replace("./src/", ".\\\\src\\\\")},
        {"jsconfig.json": options(baseUrl="src", paths={"x/*": ["no/*", "*"]})},
        {"tsconfig.json": '{"extends": ["./tsconfig.json", "./b"]}', "b.json": PATHS},
        {"tsconfig.json": '{"references": [{"path": "."}, {"path": "./b.json"}]}', "b.json": PATHS},
        {
            "tsconfig.json": '{"extends": "./configs/b.json"}',
            "configs/b.json": options(paths={"x/*": ["${configDir}/src/*"]}),
        },
        {"package.json": '{"name": "x", "exports": {"./*": {"import": "./dist/*.js"}}}'},
        {"vite.config.ts": "export default {\r\n\talias: {\r\n\t\tx: '/src',\r\n\t},\r\n}"},
    ],
)
def test_an_alias_is_followed_however_it_is_declared(files):
    project = Project(InMemory(files), table=TABLE)
    assert project.resolve("src/b.ts", "x/a") == ("file", "src/a.ts")
    assert not project.packages.unreadable


@pytest.mark.parametrize("text", ["", " \n", "// nothing yet\n"])
def test_an_empty_tsconfig_is_valid_as_it_is_to_the_compiler(text):
    project = Project(InMemory({"tsconfig.json": text}))
    assert project.resolve("src/b.ts", "@/a") == ("file", "src/a.ts")
    assert not project.packages.unreadable


@pytest.mark.parametrize("text", [PATHS[:-9], "[" * 100_000, "<<<<<<< HEAD\n{}"], ids=len)
def test_a_broken_tsconfig_is_named_and_proves_nothing_absent(text):
    project = Project(InMemory({"tsconfig.json": text}))
    assert project.resolve("src/b.ts", "#/gone").kind == "unknown"
    assert project.packages.unreadable == {"tsconfig.json"}


@pytest.mark.parametrize(
    ("manifest", "needs", "expected"),
    [
        ({"main": "src/a.ts"}, "@s/cart", "@s/cart"),
        ({"exports": {"./lines": "./dist/a.js"}}, "@s/cart", "@s/cart/lines"),
        ({"exports": {"./*": "./src/*.ts"}}, "@s/cart", "@s/cart/a"),
        ({"main": "index.js"}, "@s/cart", "@s/cart/src/a"),
        ({"exports": "./index.js"}, "@s/cart", "../cart/src/a"),
        ({"main": "src/a.ts"}, "other", "../cart/src/a"),
    ],
)
def test_a_file_in_another_package_is_named_as_that_package_offers_it(manifest, needs, expected):
    files = {
        "cart/package.json": json.dumps({"name": "@s/cart", **manifest}),
        "cart/src/a.ts": "",
        "package.json": '{"workspaces": ["*"]}',
        "web/package.json": json.dumps({"dependencies": {needs: "*"}}),
    }
    resolver = Project(InMemory(files)).resolver
    assert resolver.specifier("web/b.ts", "cart/src/a.ts", "@s/core") == expected


def test_a_file_that_only_ends_like_a_manifest_is_none():
    files = {"package.json": '{"workspaces": ["*"]}', "src/old-package.json": '{"name": "x"}'}
    assert Project(InMemory(files)).resolve("b.ts", "x/a").kind == "package"


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(config=values, inner=values, manifest=values, specifier=words)
def test_no_shape_of_config_makes_resolving_raise(config, inner, manifest, specifier):
    both = {"compilerOptions": dict.fromkeys(("paths", "baseUrl"), inner)}
    config = both | config if isinstance(config, dict) else config
    manifest = {"name": "lib"} | dict.fromkeys(("exports", "imports", "dependencies"), manifest)
    files = {"tsconfig.json": json.dumps(config), "package.json": json.dumps(manifest)}
    project = Project(InMemory(files))
    target = project.resolve("src/b.ts", specifier)
    assert target.kind != "file" or target.path in project.files.paths
    found = project.resolver.specifier("src/b.ts", "src/a.ts", specifier)
    assert project.resolve("src/b.ts", found) == ("file", "src/a.ts")
