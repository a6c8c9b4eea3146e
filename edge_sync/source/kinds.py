"""What a file is, judged from its path."""

import re

SCRIPTS = (".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs")
COMPONENTS = (".vue", ".svelte", ".astro")
PAGES = (".html", ".htm")
SOURCES = SCRIPTS + COMPONENTS + PAGES
# Markup that a server renders. It is searched for selectors and events, and never parsed.
TEMPLATES = (".erb", ".ejs", ".hbs", ".njk", ".liquid", ".twig", ".php", ".jinja", ".j2", ".pug")
ASSETS = tuple(
    ".css .scss .less .sass .svg .png .jpg .jpeg .gif .webp .avif .ico .woff .woff2 .wasm .md .mdx"
    " .txt .yaml .yml .gql .graphql".split()
)

_TEST = re.compile(
    r"(?:^|/)(?:__tests__|__mocks__|__fixtures__|tests?|e2e|cypress|\.storybook)/"
    r"|(?:^|/)spec/|[.-](?:test|test-d|spec|stories|cy|bench)\.\w+$"
)
_OUTPUT = re.compile(
    r"(?:^|/)(?:node_modules|bower_components|vendor|dist|build|out|coverage|storybook-static"
    r"|\.(?:next|nuxt|output|svelte-kit|astro|angular|vercel|yarn|claude|agents|cursor))/"
    r"|[.-](?:min|bundle)\.js$"
)
# Below these, a folder called `build` or `test` is a feature or a page of the app.
_FEATURE = re.compile(r"(?:^|/)(?:src|app|pages|routes)/(?:[^/]+/)*?(?:build|out|vendor|coverage)/")
_PAGE = re.compile(r"/(?:page|route|\+page|\+server)\.\w+$")
_GENERATED = re.compile(r"generated|(?:^|[./_-])gen(?:$|[./_-])|(?:^|/)[$+]types|(?:^|/)\.\w")


def is_output(path: str) -> bool:
    found = _OUTPUT.search(path)
    if found and (feature := _FEATURE.search(path)) and feature.end() == found.end():
        return is_output(path[found.end() :])
    return bool(found)


def is_app_file(path: str) -> bool:
    """Not a test, build output or a copy of someone else's code."""
    return not is_output(path) and not (_TEST.search(path) and not _PAGE.search(path))


def is_source(path: str) -> bool:
    return path.endswith(SOURCES) and is_app_file(path)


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
