import pytest

from edge_sync.routing.patterns import from_colons
from edge_sync.routing.route import Handler, Route
from edge_sync.routing.table import RouteTable
from tests.routing.tables import leads_to


def pages(*paths):
    return RouteTable(lambda: [Route("page", from_colons(path), path) for path in paths])


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/a/new", "/a/new"),
        ("/a/new\0", "/a/new"),
        ("/a/7.json", "/a/:id.json"),
        ("/a/7", "/a/:id"),
        ("/a/\0", "/a/:id"),
        ("/a/7/8", "/a/*"),
        ("/a", "/a"),
        ("/a/index.html", "/a"),
        ("/b", "/:lang(en|de)?/b"),
        ("/de/b", "/:lang(en|de)?/b"),
        ("/z", "/:slug"),
    ],
)
def test_a_word_beats_a_parameter_which_beats_a_catch_all(path, expected):
    routes = pages("/:slug", "/a/*", "/a/:id", "/a/:id.json", "/a/new", "/a", "/:lang(en|de)?/b")
    assert leads_to(routes, path) == [expected]


@pytest.mark.parametrize(
    ("pattern", "taken", "refused"),
    [
        ("/a/:rest+", "/a/b/c", "/a"),
        ("/a/:rest*", "/a", "/b"),
        ("/a/*rest", "/a/b/c", "/a"),
        ("/a{/:id}", "/a", "/a/b/c"),
        ("/a/:id{[0-9]+}", "/a/1", "/a"),
        ("/a/(.*)", "/a/b/c", "/b/c"),
        ("/a/:path(.*)*/z", "/a/b/c/z", "/a/b/c"),
        ("/x/:lang(en|de)", "/x/en", "/x/fr"),
    ],
)
def test_each_spelling_of_a_parameter_is_understood(pattern, taken, refused):
    assert (leads_to(pages(pattern), taken), leads_to(pages(pattern), refused)) == ([pattern], [])


def test_many_catch_alls_do_not_multiply():
    assert leads_to(pages("/*" * 40 + "/end"), "/a" * 200) == []


def test_a_page_does_not_answer_for_an_endpoint():
    def get():
        return {"get": Handler(None)}

    page = Route("page", from_colons("/:locale/notes"), "page", read_handlers=get)
    endpoint = Route("endpoint", from_colons("/api/export"), "endpoint", read_handlers=get)
    routes = RouteTable(lambda: [page, endpoint])
    assert leads_to(routes, "/api/notes", "get") == []
    assert leads_to(routes, "/api/export", "post") == []
    assert leads_to(routes, "/api/export") == ["endpoint"]
