"""What a tool's path is linked to, through the public API."""

import pytest

from tests.apps import findings, links, tool_file
from tests.routing.tables import PAGE, manifest

REMIX = manifest("@remix-run/react") | {"app/routes/_index.tsx": PAGE}
ROUTES = "import { Routes } from '@angular/router';\nexport const routes: Routes = "
LINKED = {
    "a Remix page": ("navigate(`/notes/${id}`);", "app/routes/notes.$id.tsx", PAGE, REMIX),
    "a Remix folder": ("navigate('/notes');", "app/routes/_app.notes/route.tsx", PAGE, REMIX),
    "a Remix action": (
        "fetch('/api/notes', { method: 'POST' });",
        "app/routes/api.notes.ts",
        "export const action = () => 1;",
        REMIX,
    ),
    "Angular's array": (
        "router.navigate(['/product', id, 'reviews']);",
        "src/app.routes.ts",
        ROUTES + "[{ path: 'product/:id/reviews', component: Reviews }];",
        {},
    ),
    "a path whose locale the router adds": (
        "router.push('/cart');",
        "app/[locale]/cart/page.tsx",
        PAGE,
        manifest("next") | {"app/[locale]/page.tsx": PAGE},
    ),
    "a path with its locale": (
        "router.push(`/${locale}/cart`);",
        "app/[locale]/cart/page.tsx",
        PAGE,
        manifest("next"),
    ),
    "localePath": ("navigateTo(localePath('/cart'));", "pages/cart.vue", "<p/>", manifest("nuxt")),
}


@pytest.mark.parametrize(("body", "path", "content", "rest"), LINKED.values(), ids=LINKED)
def test_a_path_links_to_what_serves_it(repo, body, path, content, rest):
    repo.commit(rest | {path: content, "src/tools.ts": tool_file("", body)})
    assert [(kind, file) for kind, file, _ in links(repo)] == [("string", path)]
    assert findings(repo) == []
