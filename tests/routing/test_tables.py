import pytest

from tests.routing.tables import listed, manifest, table

ANGULAR = """
    import { provideRouter, Routes } from '@angular/router';
    const routes: Routes = [
      { path: '', redirectTo: 'shop', pathMatch: 'full' },
      { path: 'shop', component: Shop, children: [{ path: ':id', component: Item }] },
      { path: 'a', loadChildren: () => import('./a').then((m) => m.ROUTES) },
      { path: 'b', loadChildren: () => import('./b') },
      { path: 'c', loadChildren: () => import('./c.module').then((m) => m.CModule) },
      { path: 'd', loadChildren: () => import('remote').then((m) => m.ROUTES) },
      { path: '**', component: NotFound },
    ];
    export const providers = [provideRouter(routes)];
"""
VUE = """
    import { createRouter, createWebHistory } from 'vue-router';
    const admin = [{ path: 'users', component: Users }, { path: '/top', component: Top }];
    export const router = createRouter({
      history: createWebHistory('/s/'),
      routes: [
        { path: '/admin', alias: '/staff', component: Admin, children: admin },
        ...(import.meta.env.DEV ? [{ path: '/debug', component: Debug }] : []),
        { path: '/old', redirect: '/admin' },
        { path: '/:all(.*)*', component: NotFound },
      ],
    });
    router.addRoute({ path: '/late', component: Late });
"""
ELEMENTS = """
    const PATHS = { cart: '/cart' };
    const Shop = lazy(() => import('./Shop'));
    export const App = () => (
      <Routes>
        <Route element={<Frame />}><Route index element={<Home />} /></Route>
        <Route path={PATHS.cart} element={<Cart />}><Route path="pay" element={<Pay />} /></Route>
        <Route path="/shop/*" element={<Shop />} />
        <Route path="/old" element={<Navigate to="/cart" />} />
        {/* <Route path="/off" /> */}
        <Route path="*" element={<NotFound />} />
      </Routes>
    );
"""
OBJECTS = """
    import { createBrowserRouter } from 'react-router';
    import { extra } from 'plugins';
    const tabs = ['x', 'y'].map((tab) => ({ path: tab, element: <Tab /> }));
    createBrowserRouter([{ path: '/a', children: tabs }, { path: '/b', children: extra }], { basename: '/s' });
"""
TANSTACK = """
    import { createFileRoute, createRootRoute, createRoute } from '@tanstack/react-router';
    createFileRoute('/_auth')({ component: Frame });
    createFileRoute('/_auth/(app)/posts_/$id/edit')({ component: Edit });
    createFileRoute('/{-$lang}/files/$')({ component: Files });
    createFileRoute('/api/ping')({ server: { handlers: { POST: () => 1 } } });
    const root = createRootRoute();
    const a = createRoute({ getParentRoute: () => root, path: 'a' });
    const frame = createRoute({ getParentRoute: () => a, id: 'frame' });
    createRoute({ getParentRoute: () => frame, path: '$id' });
"""
TABLES = {
    "Angular": (
        {
            "src/routes.ts": ANGULAR,
            "src/a.ts": "export const ROUTES = [{ path: 'x', component: X }];",
            "src/b.ts": "export default [{ path: 'y', component: Y }];",
            "src/c.module.ts": "import { R } from './c.routing';\nexport class CModule {}",
            "src/c.routing.ts": "export const R = RouterModule.forChild([{ path: 'z', component: Z }]);",
        },
        "redirect /, page /shop, page /shop/:id, page /a, page /a/x, page /b, page /b/y, page /c,"
        " page /c/z, page /d, unread /d/*",
    ),
    "Vue Router": (
        {"src/router.ts": VUE},
        "page /s/admin, page /s/admin/users, page /s/staff, page /s/staff/users, page /s/top,"
        " page /s/debug, page /s/late, redirect /s/old",
    ),
    "Vue Router's page files": (
        {
            "src/router.ts": "import { createRouter } from 'vue-router';\n"
            "import { routes } from 'vue-router/auto-routes';\ncreateRouter({ routes });",
            "src/pages/users.[id].vue": "<template/>",
        },
        "page /users/:id",
    ),
    "a table whose router is out of sight": (
        {"src/r.js": "export default [{ path: '/a', children: [{ path: 'b', component: B }] }];"},
        "page ~/a, page ~/a/b",
    ),
    "React Router's elements": (
        manifest("react-router")
        | {
            "src/App.tsx": ELEMENTS,
            "src/Shop.tsx": 'export default () => <Routes><Route path="/:id" /></Routes>;',
        },
        "page /, page /cart, page /cart/pay, page /shop/:id, redirect /old",
    ),
    "React Router's objects": (
        {"src/App.tsx": OBJECTS},
        "page /s/a, page /s/a/x, page /s/a/y, page /s/b, unread /s/b/*",
    ),
    "TanStack Router": (
        {"src/routes.tsx": TANSTACK},
        "page /posts/:id/edit, page /:lang?/files/*, POST /api/ping, page /a, page /a/:id",
    ),
    "a table that holds itself": (
        {"src/r.js": "const all = [{ path: 'a', component: A, children: all }];"},
        "page ~/a",
    ),
}


@pytest.mark.parametrize(("files", "expected"), TABLES.values(), ids=TABLES)
def test_a_child_is_served_below_its_parents(repo, files, expected):
    assert listed(table(repo, files)) == set(expected.split(", "))


def test_a_list_of_files_or_of_menu_items_is_no_route_table(repo):
    data = "export const a = [{ path: 'src', children: [] }, { path: '/x', label: 'X' }];"
    assert listed(table(repo, manifest("vue-router") | {"src/data.ts": data})) == set()
