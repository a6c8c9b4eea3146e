"""Operations that go through a library, and controls that are not for every user."""

import pytest

import edge_sync
from tests.scaffold.test_add_graphql import listed
from tests.scaffold.test_add_kinds import added, app_with, inputs

BUTTON = "import { act } from './act';\nexport const P = () => %s;"
CLICK = "<a onClick={() => act('a')} />"
POST = "export const act = (id) => fetch('/notes', { method: 'POST', body: id });"


def app_acting(repo, code, markup=CLICK, packages=""):
    return app_with(repo, f"react {packages}", {"src/act.js": code, "src/P.jsx": BUTTON % markup})


@pytest.mark.parametrize(
    ("made", "call", "is_listed"),
    [
        ("import Db from 'a-db'; const db = new Db()", "await db.table('n').put({ id })", True),
        ("import { open } from 'a-line'; const line = open()", "line.send('say', id)", True),
        ("import { notice } from 'a-notice'", "notice.show(id)", False),
        ("import { load } from 'a-words'; const words = load()", "return words.of(id)", False),
    ],
)
def test_what_is_handed_to_an_unknown_librarys_instance_needs_a_yes(repo, made, call, is_listed):
    app = app_acting(repo, f"{made};\nexport async function act(id) {{ {call}; }}")
    assert listed(app) == ({"act": "confirm"} if is_listed else {})


@pytest.mark.parametrize(
    "markup",
    [
        f"import.meta.env.DEV && {CLICK}",
        f"process.env.NODE_ENV === 'development' ? {CLICK} : null",
        f'<Protect role="org:admin">{CLICK}</Protect>',
    ],
)
def test_a_developers_or_an_administrators_control_is_left_out(repo, markup):
    assert listed(app_acting(repo, POST, markup)) == {}


@pytest.mark.parametrize(
    ("call", "is_listed"), [("await mailLink(id)", False), ("const me = getAuth()", True)]
)
def test_a_command_to_a_sign_in_library_is_left_out_but_not_a_question(repo, call, is_listed):
    code = f"""
        import {{ getAuth, mailLink }} from 'firebase/auth';
        export async function act(id) {{ {call}; localStorage.setItem("n", JSON.stringify([id])); }}
    """
    assert bool(listed(app_acting(repo, code, packages="firebase"))) is is_listed


def test_a_listener_in_a_tagged_template_is_a_control(repo):
    view = "import { act } from './act';\nexport const v = html`<a @click=${() => act('a')}></a>`;"
    assert listed(app_with(repo, "lit", {"src/act.js": POST, "src/v.js": view})) == {
        "act": "reversible"
    }


def test_a_mutation_of_swr_has_its_fetchers_method(repo):
    page = """
        import useSWRMutation from 'swr/mutation';
        const send = (url, { arg }) => fetch(url, { method: 'PUT', body: JSON.stringify(arg) });
        export function P() {
          const { trigger } = useSWRMutation('/notes', send);
          return <a onClick={() => trigger({ text: '' })} />;
        }
    """
    app = app_with(repo, "react swr", {"src/P.jsx": page})
    assert listed(app) == {"PUT /notes": "reversible"}
    assert ")('/notes', { arg })" in added(app, "src/P.jsx:PUT /notes").source


def test_a_route_with_only_an_action_is_listed_if_a_form_posts_to_it(repo):
    action = "export async function action({ request }) { await save(request); return null; }"
    page = 'export default function P() { return <fetcher.Form method="post" action="/pin" />; }'
    files = {f"app/routes/{name}.tsx": action for name in ("pin", "webhook")}
    app = app_with(repo, "react @remix-run/react", files | {"app/routes/_index.tsx": page})
    assert [one.file for one in edge_sync.suggest(app.root).operations] == ["app/routes/pin.tsx"]


def test_convex_functions_are_listed_and_take_their_arguments(repo):
    functions = """
        import { v } from 'convex/values';
        import { mutation, query } from '../_generated/server';
        export const all = query({ handler: (ctx) => ctx.db.query('notes').collect() });
        export const drop = mutation({
          args: { ids: v.array(v.id('notes')), how: v.optional(v.union(v.literal('a'), v.literal('b'))) },
          handler: (ctx, { ids }) => ctx.db.delete(ids[0]),
        });
    """
    page = """
        import { useMutation, useQuery } from 'convex/react';
        import { api } from '../convex/_generated/api';
        export function P() {
          const notes = useQuery(api.desk.notes.all);
          const drop = useMutation(api.desk.notes.drop);
          return <a onClick={() => drop({ ids: [] })}>{notes}</a>;
        }
    """
    generated = "import { anyApi } from 'convex/server';\nexport const api = anyApi;"
    files = {"convex/desk/notes.js": functions, "convex/_generated/api.js": generated}
    app = app_with(repo, "react convex", files | {"src/P.jsx": page})
    assert listed(app) == {"all": "read", "drop": "confirm"}
    result = added(app, "convex/desk/notes.js:drop")
    assert "convex.mutation(api.desk.notes.drop, input)" in result.source
    assert result.tool["inputSchema"]["required"] == ["ids"]
    assert inputs(result)["how"] == {"type": "string", "enum": ["a", "b"]}
    assert listed(app) == {"all": "read"}


def test_a_server_action_is_found_behind_the_apps_own_hook_and_wrapper(repo):
    wrappers = """
        export const checked = <T,>(run: (data: T) => unknown) => async (data: T) => run(data);
        export const useRun = (action) => ({ run: (input) => action(input) });
    """
    action = """'use server';
        import { PrismaClient } from '@prisma/client';
        import { pay } from 'a-bank';
        import { checked } from '../../wrappers';
        export const payBill = checked(async (data: { id: string }) =>
          pay(await new PrismaClient().bill.findFirst({ where: data })));
    """
    page = """
        import { payBill } from './actions/pay-bill';
        import { useRun } from './wrappers';
        export function P() {
          const { run } = useRun(payBill);
          return <a onClick={() => run({ id: '' })} />;
        }
    """
    files = {
        "src/wrappers.ts": wrappers,
        "src/actions/pay-bill/index.ts": action,
        "src/P.tsx": page,
    }
    app = app_with(repo, "next react @prisma/client", files)
    assert listed(app) == {"payBill": "confirm"}  # and no read, as `pay` is out of sight
    result = added(app, "src/actions/pay-bill/index.ts:payBill")
    assert (result.tool["name"], inputs(result)) == ("app.payBill", {"id": {"type": "string"}})


def test_a_request_in_a_service_is_not_listed_beside_the_method_that_sends_it(repo):
    service = """
        import { HttpClient } from '@angular/common/http';
        export class Notes {
          constructor(private http: HttpClient) {}
          save(text: string) { return this.http.post('/notes', { text }); }
        }
    """
    page = """
        import { Notes } from './notes';
        @Component({ template: '<a (click)="go()"></a>' })
        export class Page {
          constructor(private notes: Notes) {}
          go() { this.notes.save('a').subscribe(); }
        }
    """
    files = {"src/notes.ts": service, "src/page.ts": page}
    assert list(listed(app_with(repo, "@angular/core @angular/common", files))) == ["Notes.save"]
