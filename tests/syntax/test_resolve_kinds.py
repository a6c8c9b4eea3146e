"""Each way in which a project can say what an import means, forwards and backwards."""

import json

import pytest

from edge_sync.plugins.table import TABLE
from edge_sync.syntax.project import Project
from tests.syntax.test_resolve import InMemory

TOOL = "src/tools/t.ts"


def project_of(files, specifier="", importer=TOOL):
    texts = {p: text if isinstance(text, str) else json.dumps(text) for p, text in files.items()}
    return Project(InMemory({importer: f"import '{specifier}';"} | texts), table=TABLE)


def config(top=None, **options):
    return {"compilerOptions": options} | (top or {})


def at(folder, **top):
    return config(top, paths={"x/*": [f"./{folder}/*"]})


def refers(*names):
    return {"files": [], "references": [{"path": name} for name in names]}


def linked(wanted="*", **manifest):
    return {
        "package.json": {"workspaces": ["libs/*"], "dependencies": {"lib": wanted}},
        "libs/lib/package.json": {"name": "lib", **manifest},
    }


def page(content):
    return f'<script type="importmap">{json.dumps(content)}</script>'


def vite(alias, before=""):
    return {"vite.config.mts": f"{before}\nexport default {{ resolve: {{ {alias} }} }};"}


SUFFIXES = {"tsconfig.json": config(moduleSuffixes=[".web", ""])}
ROOTS = {"tsconfig.json": config(rootDirs=["src", "more/coast"])}
PROJECTS = {"tsconfig.json": refers("./a.json", "./b.json"), "no/m.ts": "", "b.json": at("yes")}
PNPM = {"pnpm-workspace.yaml": "packages:\r\n  - 'libs/**'\r\n"}
MAIN = "libs/lib/src/main.ts"
NUXT = {"package.json": {"dependencies": {"nuxt": "4"}}}
KIT = {"package.json": {"devDependencies": {"@sveltejs/kit": "2"}}}

# The specifier, the file that it means, and the other files.
FOUND = [
    ("x/m", "yes/m.ts", PROJECTS | {"a.json": at("no", include=["server"])}),
    ("x/m", "yes/m.ts", PROJECTS | {"a.json": at("no", include=["src/*.ts"])}),
    ("x/m", "yes/m.ts", PROJECTS | {"a.json": at("no", exclude=["**/tools"])}),
    ("x/m", "yes/m.ts", PROJECTS | {"a.json": at("no", files=["src/a.ts"])}),
    ("x/m", "yes/m.ts", PROJECTS | {"a.json": at("no", extends="./c"), "c.json": {"files": []}}),
    ("x/m", "yes/m.ts", {"tsconfig.json": at("yes"), "src/tsconfig.json": at("no", files=[])}),
    ("x/m", "yes/m.ts", {"tsconfig.json": at("yes", **refers("./b.json")), "b.json": {}}),
    ("x/m", "yes/m.ts", {"tsconfig.json": {}, "tsconfig.app.json": at("yes", files=["src/a.ts"])}),
    (
        "x/m",
        "yes/m.ts",
        linked(exports={"./base": "./c/base.json"})
        | {"tsconfig.json": {"extends": ["gone/x", "lib/base"]}}
        | {"libs/lib/c/base.json": config(paths={"x/*": ["${configDir}/yes/*"]})},
    ),
    ("store", "src/state/all.ts", {"tsconfig.json": config(paths={"store": ["./src/state/all"]})}),
    ("f/cart", "f/cart/api.ts", {"tsconfig.json": config(paths={"f/*": ["./f/*/api.ts"]})}),
    ("store", "src/store.ts", {"jsconfig.json": config(baseUrl="src")}),
    ("../m", "src/m.web.ts", SUFFIXES | {"src/m.ts": "", "src/m.native.ts": ""}),
    ("../m", "src/m/index.web.tsx", SUFFIXES),
    ("../m.js", "src/m.web.ts", SUFFIXES),
    ("../m", "src/m.web.ts", vite("extensions: ['.web.ts', '.ts']")),
    ("./m", "more/coast/tools/m.ts", ROOTS),
    ("..", "src/index.ts", {"src.ts": ""}),
    (".", "src/tools/index.ts", {"src/tools.ts": ""}),
    ("./index", "src/tools/index.ts", {}),
    ("../m", "src/m/entry.js", {"src/m/package.json": {"main": "entry"}, "src/m/index.js": ""}),
    ("../m.mjs", "src/m.mts", {"src/m.ts": ""}),
    ("../m.mjs", "src/m.d.mts", {"src/m.js": ""}),
    ("../m.cjs", "src/m.cts", {"src/m.mts": ""}),
    ("../m", "src/m.d.ts", {}),
    ("../m?worker", "src/m.ts", {}),
    ("../m.js?v=2", "src/m.js", {}),
    ("/src/m.js", "src/m.js", {"index.html": ""}),
    ("lib", MAIN, linked(exports={"node": "./n.ts", "default": "./src/main.ts"})),
    ("lib", MAIN, linked(exports={"require": "./n.ts", "browser": {"import": "./src/main.ts"}})),
    ("lib", MAIN, linked(exports={"types": "./dist/main.d.mts", "import": "./dist/main.mjs"})),
    ("lib", MAIN, linked(main="n.ts", browser={"./n.ts": "./src/main.ts"})),
    (
        "lib",
        MAIN,
        linked(exports={"own": "./src/main.ts", "default": "./n.ts"})
        | {"tsconfig.json": config(customConditions=["own"])},
    ),
    ("lib/s/main", MAIN, linked(exports={"./*": "./n.ts", "./s/*": "./src/*.ts"})),
    ("lib", MAIN, linked("^1.0.0", version="1.4.0", main="src/main.ts")),
    ("lib", MAIN, linked("workspace:^", main="src/main.ts") | PNPM),
    (
        "lib",
        MAIN,
        linked(main="src/main.ts") | PNPM | {".npmrc": "link-workspace-packages=true\n"},
    ),
    ("lib", MAIN, linked("workspace:real@*", name="real", main="src/main.ts")),
    ("lib", MAIN, linked("file:libs/lib", name="other", main="src/main.ts")),
    ("lib", MAIN, linked("link:./libs/lib/", name="other", main="src/main.ts")),
    (
        "lib",
        MAIN,
        linked(main="src/main.ts") | {"package.json": {"workspaces": {"packages": ["{a,libs}/*"]}}},
    ),
    (
        "#db",
        "w.ts",
        {"package.json": {"imports": {"#db": {"node": "./n.ts", "default": "./w.ts"}}}},
    ),
    ("#s/m.js", "src/m.ts", {"package.json": {"imports": {"#s/*": "./src/*"}}}),
    ("x/m", "yes/m.ts", vite("alias: { x: fileURLToPath(new URL('./yes', import.meta.url)) }")),
    (
        "x/m",
        "yes/z/m.ts",
        vite("alias: { x: path.join(top, 'yes', 'z') }", "const top = __dirname"),
    ),
    ("x/m", "yes/m.ts", vite("alias", "const alias = [{ find: /^x\\//, replacement: '/yes/' }];")),
    (
        "x/m",
        "yes/m.ts",
        vite("alias: {\n// x: '/no',\n'x': `${__dirname}/yes` }") | {"no/m.ts": ""},
    ),
    ("x", "yes/m.ts", {"webpack.config.cjs": "exports.resolve = { alias: { x$: './yes/m' } }"}),
    ("$lib/m", "src/lib/m.ts", KIT),
    ("$lib/m", "l/m.ts", KIT | {"svelte.config.js": "export default {kit: {files: {lib: 'l'}}}"}),
    ("~/m", "app/m.ts", NUXT | {"src/m.ts": ""}),
    ("~/m", "web/m.ts", NUXT | {"nuxt.config.ts": "export default f({ srcDir: 'web/' })"}),
    ("#shared/m", "shared/m.ts", NUXT),
    ("store", "js/all.js", {"index.html": page({"imports": {"store": "./js/all.js"}})}),
    ("app/m.js", "src/js/m.js", {"src/index.html": page({"imports": {"app/": "/js/"}})}),
    (
        "store",
        "new.js",
        {
            "a.html": page(
                {"imports": {"store": "/n.ts"}, "scopes": {"/src/": {"store": "/new.js"}}}
            )
        },
    ),
]
DECOYS = {"n.ts": "", "libs/lib/n.ts": ""}


@pytest.mark.parametrize(("specifier", "path", "files"), FOUND)
def test_an_import_leads_to_its_file_and_back(specifier, path, files):
    project = project_of(DECOYS | files | {path: ""}, specifier)
    assert project.resolve(TOOL, specifier) == ("file", path)
    assert [module.path for module, _ in project.importers(path)] == [TOOL]
    assert project.resolver.specifier(TOOL, path, specifier) == specifier


def test_an_importer_is_found_through_a_folder_with_an_apostrophe():
    project = project_of({"l'app/n.ts": "", "main.ts": 'import "./l\'app/n"; log("/n");'}, "x")
    assert [module.path for module, _ in project.importers("l'app/n.ts")] == ["main.ts"]


AMBIENT = {"tsconfig.json": at("src"), "env.d.ts": "declare module 'x/made' { const a: 1 }"}


@pytest.mark.parametrize(
    ("specifier", "kind", "files"),
    [
        ("../m.js", "absent", {"src/m.mjs": "", "src/m.vue": ""}),
        ("../m.mjs", "absent", {"src/m.ts": ""}),
        ("..", "absent", {"src.ts": ""}),
        ("../m?raw", "absent", {}),
        ("../m", "absent", SUFFIXES | {"src/m.native.ts": ""}),
        ("../m", "unknown", {"tsconfig.json": "{ broken"}),
        ("x/m", "absent", PROJECTS | {"a.json": at("no", include=["server"])}),
        ("x/m", "unknown", {"tsconfig.json": config({"extends": "p"}, paths={"x/*": ["a/*"]})}),
        ("x/m", "unknown", vite("alias: { x: fromSomewhere }")),
        ("x/made", "package", AMBIENT),
        ("x/made", "absent", AMBIENT | {"env.d.ts": "export {}; declare module 'x/made' {}"}),
        ("x/m.vue", "absent", AMBIENT | {"env.d.ts": "declare module '*.vue';"}),
        ("tools/m", "unknown", {"tsconfig.json": config(baseUrl="src")}),
        ("lib", "absent", linked(exports="./src/gone.ts")),
        ("lib", "unknown", linked(exports="./esm/index.js")),
        ("lib/n", "unknown", linked(exports={"./*": "./*.ts", "./n": None})),
        ("lib/n", "package", linked("^2.0.0", version="1.0.0")),
        ("lib/n", "package", linked("npm:other@1")),
        ("lib/n", "package", linked("file:lib.tgz")),
        ("lib/n", "package", linked("^1.0.0") | PNPM),
        ("lib/n", "package", linked() | {"package.json": {"workspaces": ["libs/*", "!libs/lib"]}}),
        ("lib/n", "package", linked() | {"package.json": {"dependencies": {"lib": "*"}}}),
        ("#id", "package", {"package.json": {"imports": {"#id": "uuid"}}}),
        ("#imports", "package", NUXT),
        ("#app/composables/router", "package", NUXT),
        ("$app/state", "package", KIT),
        ("virtual:a/b", "package", {}),
        ("lit", "package", {"a.html": page({"imports": {"lit": "https://cdn.test/lit.js"}})}),
        (
            "s",
            "unknown",
            {
                "a.html": page({"imports": {"s": "/n.ts"}}),
                "b.html": page({"imports": {"s": "/o.js"}}),
            },
        ),
    ],
)
def test_a_file_is_absent_only_where_the_search_was_complete(specifier, kind, files):
    assert project_of(DECOYS | files).resolve(TOOL, specifier).kind == kind


@pytest.mark.parametrize(
    ("like", "path", "expected"),
    [
        ("../old?worker", "src/jobs/new.ts", "../jobs/new?worker"),
        ("../old.js", "src/new.mts", "../new.mjs"),
        ("../old", "src/new.mts", "../new.mjs"),
        ("../old.js", "src/new.d.ts", "../new.js"),
        ("../old", "src/new.web.ts", "../new"),
    ],
)
def test_a_new_specifier_keeps_the_style_of_the_old(like, path, expected):
    assert project_of(SUFFIXES | {path: ""}).resolver.specifier(TOOL, path, like) == expected


def test_a_moved_file_is_still_named_across_root_dirs():
    resolver = project_of(ROOTS | {"more/coast/new.ts": ""}).resolver
    assert resolver.specifier(TOOL, "more/coast/new.ts", "../old") == "../new"


def test_a_new_specifier_uses_no_alias_of_another_project():
    project = project_of(PROJECTS | {"a.json": at("no", include=["server"])})
    assert project.resolver.specifier(TOOL, "no/m.ts", "x/old") == "../../no/m"


@pytest.mark.parametrize("folder", [".next", "web/.svelte-kit", "storybook-static", "cypress"])
def test_the_folders_of_a_framework_or_a_test_runner_are_not_the_apps(folder):
    assert project_of({f"{folder}/m.ts": ""}).sources == ["src/a.ts", TOOL]
