"""The pages and endpoints that an app serves, from its file names and its route tables."""

from __future__ import annotations

import re
from functools import cached_property
from posixpath import dirname

from edge_sync.infer.values import HOLE
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.addresses import as_path
from edge_sync.tools.linking.handlers import QUOTES, Mention, line_before, sending_call, spelled

ANY, REST = "*", "**"

_SCRIPT = r"\.[cm]?[jt]sx?"
# The file's path, and the frameworks that need to be in use for it to be a route.
_FILE_ROUTES = [
    (re.compile(pattern), frameworks)
    for pattern, frameworks in (
        (rf"(?:^|/)app/(.*?)/?(?:page|route){_SCRIPT}$", ()),
        (r"(?:^|/)routes/(.*?)/?\+(?:page|server)\.\w+$", ()),
        (r"(?:^|/)pages/(.*)\.(?:vue|astro)$", ("nuxt", "astro", "unplugin-vue-router")),
        (rf"(?:^|/)pages/([^_].*){_SCRIPT}$", ("next", "astro", "gatsby")),
        (r"^(?:server/|functions/)?(api/[^_]*?)(?:\.(?:get|post|put|patch|delete))?\.[jt]s$", ()),
        (r"^server/routes/(.*?)(?:\.(?:get|post|put|patch|delete))?\.[jt]s$", ("nuxt",)),
        (rf"(?:^|/)app/routes/([^/]*?)(?:/route)?{_SCRIPT}$", ("@remix-run/react",)),
        (r"^(?:public/)?(.*\.html)$", ()),
    )
]
_PAGE_TABLE = rb"(?:\bpath\s*[:=]\s*\{?\s*|\b(?:create\w*Route|route)\(\s*)"
_DECLARES_PAGE = re.compile(_PAGE_TABLE + rb"""["'`]([^"'`\n]*)["'`]""")
_DECLARES = {
    "page": re.compile(_PAGE_TABLE + b"$"),
    "request": re.compile(
        rb"\b(app|router|server|fastify|routes)\.(get|post|put|patch|delete|all)\(\s*$"
    ),
}
_ROUTING_CONFIG = re.compile(
    r"(^|/)((next|nuxt|astro)\.config|middleware|proxy|hooks\.server)[./]|redirect"
)
_HANDLES = re.compile(rb"(?<!axios)\.(get|post|put|patch|delete|all)\(\s*$")
_HANDLED = re.compile(rb"""\.(get|post|put|patch|delete)\(\s*["'`](/[^"'`]*)""")
_SERVER = re.compile(rb"\b(Router|express|Hono|Elysia|[fF]astify)\(")
_METHOD_IN_NAME = re.compile(r"\.(get|post|put|patch|delete)\.\w+$")
_HAS_HANDLERS = re.compile(r"/(route|\+server)\.\w+$")
_METHOD = re.compile(rb"\b(GET|POST|PUT|PATCH|DELETE)\b")
_MOUNTS = re.compile(rb"\b(app|router|server)\.(use|route)\(\s*$")
_TABLE_FILE = re.compile(r"(route|path|endpoint)s?\.\w+$", re.I)
_CONSTANT = re.compile(rb"\w\s*[:=]\s*$")
_ROUTERS = (
    "<Route", "createBrowserRouter", "createHashRouter", "createRouter(", "FileRoute(", ": Routes",
    "useRoutes(", "RouteObject", "RouteRecordRaw",
)  # fmt: skip
_LITERAL_TAIL = re.compile(rb"""(?:\$\{[^{}\n]*\}|[^"'`\s])*""")
_SUBSTITUTION = re.compile(r"\$\{[^{}]*\}")


def segments(path: str) -> tuple[str, ...]:
    """Each computed or parameter segment is ANY; a catch-all or an optional one is REST."""
    found = []
    for part in path.strip("/").split("/"):
        if part.startswith(("[...", "[[", "*")) or part == "$" or part.endswith(("?", "*")):
            found.append(REST)
        elif HOLE in part or "[" in part or part.startswith((":", "$", "{")):
            found.append(ANY)
        elif part and not part.startswith(("(", "@", "_")) and part != "index":
            found.append(part.removesuffix(".html"))
    return tuple(found[:-1] if found[-1:] == ["index"] else found)


def fits(used: tuple[str, ...], served: tuple[str, ...]) -> bool:
    if not served:
        return not used
    if served[0] == REST:
        return any(fits(used[skip:], served[1:]) for skip in range(len(used) + 1))
    same = bool(used) and (used[0] == served[0] or ANY in (used[0], served[0]))
    return same and fits(used[1:], served[1:])


def words(path: str) -> list[str]:
    return [part for part in segments(path) if part not in (ANY, REST)]


class Routes:
    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def files(self) -> dict[str, tuple[str, ...]]:
        """The route of each file that is one."""
        found = {}
        for path in self.project.sources:
            for pattern, frameworks in _FILE_ROUTES:
                if (match := pattern.search(path)) and self._uses(path, frameworks):
                    flat = "@remix-run/react" in frameworks
                    found[path] = segments(match[1].replace(".", "/") if flat else match[1])
                    break
        return found

    def _uses(self, path: str, frameworks: tuple[str, ...]) -> bool:
        return not frameworks or not self.project.packages.dependencies(dirname(path)).isdisjoint(
            frameworks
        )

    @cached_property
    def declared_pages(self) -> list[Mention]:
        """The entries of the app's client-side route tables."""
        search = self.project.search
        search.prepare(_ROUTERS)
        paths = sorted({path for marker in _ROUTERS for path in search.files(marker)})
        return [
            Mention(path, match.start(1), match[1].decode(errors="replace"), True)
            for path in paths
            for match in _DECLARES_PAGE.finditer(search.content[path])
        ]

    @cached_property
    def pages(self) -> list[Mention]:
        served = (
            Mention(path, 0, "/" + "/".join(route), True) for path, route in self.files.items()
        )
        framework = [
            m for m in served if not m.text.startswith("/api/") and not m.file.endswith(".html")
        ]
        return framework + self.declared_pages

    def mentions(self, path: str, kind: str) -> list[Mention]:
        """What serves `path`, then what else names it."""
        used = segments(path)
        found = [
            Mention(file, 0, "/" + "/".join(route), True, methods=self._methods(file))
            for word in words(path) or [""]
            for file in self._files_by_word.get(word, ())
            if _serves(route := self.files[file], used, kind)
        ]
        if not used:
            return found + [page for page in self.declared_pages if page.text in ("/", "")]
        for word in words(path):
            places = spelled(self.project, word)
            found += filter(None, (_mention(*place, used, kind) for place in places))
        return sorted(dict.fromkeys(found), key=lambda mention: not mention.serves)

    @cached_property
    def _files_by_word(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for file, route in self.files.items():
            for word in route or [""]:
                found.setdefault(word, []).append(file)
        return found

    def _methods(self, file: str) -> tuple[str, ...]:
        named = _METHOD_IN_NAME.search(file)
        data = self.project.files.read(file) or b"" if _HAS_HANDLERS.search(file) else b""
        exported = () if b"export *" in data else _METHOD.findall(data)
        return (named[1],) if named else tuple(word.decode().lower() for word in exported)

    def is_redirected(self, ends: list[Mention]) -> bool:
        return any(_ROUTING_CONFIG.search(end.file) for end in ends)

    def has_catch_all(self, path: str) -> bool:
        """Whether a page with no fixed segment, such as `[slug]`, would take `path`."""
        return any(
            r and set(r) <= {ANY, REST} and fits(segments(path), r) for r in self.files.values()
        )


def _serves(route: tuple[str, ...], used: tuple[str, ...], kind: str) -> bool:
    # A client's base address, or a locale, may supply the first segment.
    supplied = route[:1] == (("api",) if kind == "request" else (ANY,))
    return fits(used, route) or (supplied and fits(used, route[1:]))


def _mention(
    file: str, data: bytes, offset: int, used: tuple[str, ...], kind: str
) -> Mention | None:
    if data[offset - 1 : offset] not in QUOTES + b"/":
        return None
    before = line_before(data, offset)
    quote = max(map(before.rfind, QUOTES))
    start = offset - len(before) + quote + 1
    tail = _LITERAL_TAIL.match(data, start)
    if quote < 0 or not tail or tail.end() <= offset:
        return None
    text = _SUBSTITUTION.sub(HOLE, tail[0].decode(errors="replace"))
    route, lead = segments(text), data[max(start - 80, 0) : start - 1]
    in_table = text[0] == "/" and _TABLE_FILE.search(file) and _CONSTANT.search(lead)
    is_handled = kind == "request" and _HANDLES.search(lead) and _SERVER.search(data)
    if in_table or is_handled or _DECLARES[kind].search(lead):
        # Routers nest and are mounted, so a declaration may give only the end of the path.
        nests = kind == "request" or text[0] != "/"
        if _serves(route, used, kind) or (nests and used[-len(route) :] == route):
            verb = _HANDLES.search(lead)
            methods = (verb[1].decode(),) if verb and verb[1] != b"all" else ()
            return Mention(file, start, text, True, not fits(used, route), methods)
    if kind == "request" and _MOUNTS.search(lead) and used[: len(route)] == route:
        # A mount point such as `/api` says nothing of what lies below it.
        return Mention(file, start, text, len(route) > 1, True)
    path = as_path(text)
    return Mention(file, start, path) if path and segments(path) == used else None


def handled_in(module: Module | None) -> dict[str, Code]:
    """The endpoints that a server's file declares, as `POST /cart`, with their calls."""
    found = {}
    for match in _HANDLED.finditer(module.data) if module and _SERVER.search(module.data) else ():
        if module and (call := sending_call(module.at(match.start(2)))):
            found[f"{match[1].decode().upper()} {match[2].decode(errors='replace')}"] = call
    return found
