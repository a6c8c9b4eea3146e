import pytest

from tests.plugins.sent import plain, sent

ID = {"id": "<id>"}
PAGES = [
    ("", "location.href = `/cart?id=${id}`", ID),
    ("", "window.location = '/cart'", None),
    ("", "window.location.assign('/cart')", None),
    ("", "history.pushState({}, '', '/cart')", None),
    (
        "import { useRouter } from 'next/navigation'; const r = useRouter();",
        "r.push('/cart')",
        None,
    ),
    (
        "import { useRouter } from 'next/router';",
        "useRouter().push({ pathname: '/cart', query: { id } })",
        ID,
    ),
    ("import { useNavigate } from 'react-router'; const go = useNavigate();", "go('/cart')", None),
    (
        "import { useRouter } from 'vue-router'; const r = useRouter();",
        "r.push({ path: '/cart', query: { id } })",
        ID,
    ),
    (
        "import { useNavigate } from '@tanstack/react-router';",
        "useNavigate()({ to: '/cart', search: { id } })",
        ID,
    ),
    ("import 'nuxt';", "navigateTo(localePath('/cart'))", None),
    ("import 'nuxt';", "navigateTo(localePath({ path: '/cart', query: { id } }))", ID),
    (
        "import { inject } from '@angular/core'; import { Router } from '@angular/router';",
        "inject(Router).navigate(['/cart'], { queryParams: { id } })",
        ID,
    ),
]


@pytest.mark.parametrize(("head", "body", "query"), PAGES, ids=[row[0] + row[1] for row in PAGES])
def test_a_navigation_has_its_path_and_query(repo, head, body, query):
    (message,) = sent(repo, head, body, "page")
    assert (message.text, plain(message.query()), message.guessed) == ("/cart", query, False)


def test_a_renamed_goto_of_sveltekit_is_a_navigation(repo):
    manifest = {"package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}'}
    head = "import { goto as go } from '$app/navigation';"
    found = sent(repo, head, "go('/cart')", "page", manifest)
    assert {(one.text, one.guessed) for one in found} == {("/cart", False)}


@pytest.mark.parametrize("body", ["deps.navigate('/cart')", "routerRef.current.push('/cart')"])
def test_an_injected_router_is_guessed_from_its_name(repo, body):
    assert [(one.text, one.guessed) for one in sent(repo, "", body, "page")] == [("/cart", True)]


def test_a_routers_parameter_is_a_computed_segment(repo):
    head = "import { useNavigate } from '@tanstack/react-router'; const go = useNavigate();"
    (message,) = sent(repo, head, "go({ to: '/posts/$id', params: { id } })", "page")
    assert message.text == "/posts/\0"


ACTIONS = [
    (
        "import { useDispatch } from 'react-redux'; const go = useDispatch();",
        "go({ type: 'add', id })",
    ),
    ("import { useStore } from 'vuex'; const { commit: go } = useStore();", "go('add', { id })"),
    ("const worker = new Worker('w.js');", "worker.postMessage({ type: 'add', id })"),
]


@pytest.mark.parametrize(("head", "body"), ACTIONS)
def test_an_action_has_its_type_and_payload(repo, head, body):
    (message,) = sent(repo, head, body, "action")
    assert (message.text, plain(message.body())["id"], message.guessed) == ("add", "<id>", False)
