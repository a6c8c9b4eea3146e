"""What a file is, judged from its path."""

import re
from functools import cache
from itertools import takewhile

SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs")
COMPONENTS = (".vue", ".svelte", ".astro")
PAGES = (".html", ".htm")
SOURCES = SCRIPTS + COMPONENTS + PAGES
# Markup that a server renders. Its scripts are parsed only where they register tools.
TEMPLATES = (".erb", ".ejs", ".hbs", ".njk", ".liquid", ".twig", ".php", ".jinja", ".j2", ".pug")
# Code for a server, and schemas, which we do not parse.
OTHER_CODE = tuple(".rb .py .go .rs .java .kt .cs .ex .graphql .gql .prisma".split())
CODE = (*SOURCES, *TEMPLATES, *OTHER_CODE, ".css", ".scss", ".less", ".sass")
ASSETS = tuple(
    ".css .scss .less .sass .svg .png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .wasm .md .mdx"
    " .txt .yaml .yml .gql .graphql".split()
)

_TEST_FOLDERS = frozenset("__tests__ __mocks__ __fixtures__ test tests spec e2e".split())
_TEST_FILE = re.compile(r"[.-](?:test|test-d|spec|stories|cy|bench)\.\w+$")
_OUTPUT_FOLDERS = frozenset(
    "node_modules bower_components dist .yarn .claude .agents .cursor".split()
)
_OUTPUT_OR_FEATURE = frozenset(("build", "out", "vendor", "coverage"))
_SOURCE_FOLDERS = frozenset(("src", "app", "pages", "routes", "components"))
_PAGE = re.compile(r"/(?:page|route|\+page|\+server)\.\w+$")
_GENERATED = re.compile(r"generated|(?:^|[./_-])gen(?:$|[./_-])|(?:^|/)[$+]types|(?:^|/)\.\w")

LARGEST_CONTENT = 200_000  # bytes
_NO_CONTENT = re.compile(r"(?i)(?:^|/)(?:\.|package|[tj]sconfig)|lock\.json|mcp|openapi|swagger")


def is_content(path: str) -> bool:
    """Translations and records, as opposed to settings and to descriptions of tools or an API."""
    return path.endswith(".json") and not _NO_CONTENT.search(path)


def is_output(path: str) -> bool:
    return path.endswith((".min.js", "-min.js", ".bundle.js")) or _holds_output(
        path.rpartition("/")[0]
    )


@cache
def _holds_output(folder: str) -> bool:
    parts = folder.split("/")
    # Among the sources, a folder called `build` is a feature or a page of the app.
    outside = takewhile(lambda part: part not in _SOURCE_FOLDERS, parts)
    return not (_OUTPUT_FOLDERS.isdisjoint(parts) and _OUTPUT_OR_FEATURE.isdisjoint(outside))


def is_app_file(path: str) -> bool:
    """Not a test, build output or a copy of someone else's code."""
    return not is_test(path) and not is_output(path)


def is_test(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return bool(_in_test_folder(folder) or _TEST_FILE.search(name)) and not _PAGE.search(path)


@cache
def _in_test_folder(folder: str) -> bool:
    return not _TEST_FOLDERS.isdisjoint(folder.split("/"))


def is_typescript(path: str) -> bool:
    return path.endswith((".ts", ".tsx", ".mts", ".cts"))


def looks_generated(path: str) -> bool:
    return bool(_GENERATED.search(path)) or is_output(path)


def stem(path: str) -> str:
    """`a/b.svelte.ts` is `b.svelte`."""
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


def declarations_beside(path: str) -> str:
    """The `.d.ts` file that would give a script's types."""
    return re.sub(r"\.([mc]?)jsx?$", r".d.\1ts", path)
