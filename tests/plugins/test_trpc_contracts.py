import pytest

from tests.apps import findings, tool_file

ROUTER = """import { initTRPC } from '@trpc/server';
import { z } from 'zod';
const t = initTRPC.create();
const owned = t.procedure.input(z.object({ id: z.string() })).use(({ next }) => next());
const cart = t.router({
  add: owned.input(z.object({ n: z.number() })).mutation(async () => ({ lines: 1 })),
});
export const router = t.router({ cart });
export type Router = typeof router;"""
CLIENTS = {
    "plain": (
        "import { createTRPCClient } from '@trpc/client';\n"
        "const add = createTRPCClient<Router>({}).cart.add;",
        "add.mutate",
    ),
    "React": (
        "import { createTRPCReact } from '@trpc/react-query';\n"
        "const add = createTRPCReact<Router>().cart.add.useMutation();",
        "add.mutateAsync",
    ),
}


@pytest.mark.parametrize(("client", "callee"), CLIENTS.values(), ids=CLIENTS)
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("n: z.number()", "n: z.string()", "cart.add offers n as number, and add takes string"),
        ("id: z", "shop: z.string(), id: z", "cart.add does not send shop, which add requires"),
        ("lines: 1", "size: 1", "cart.add reads lines, which the result of add lacks"),
    ],
)
def test_a_call_is_held_to_its_procedure(repo, client, callee, old, new, message):
    head = f"import type {{ Router }} from './router';\n{client}"
    body = f"return (await {callee}({{ id, n }})).lines + 1;"
    repo.write({"src/router.ts": ROUTER, "src/tools.ts": tool_file(head, body)})
    assert findings(repo, "error") == []
    repo.replace("src/router.ts", old, new)
    assert [one.message for one in findings(repo, "error")] == [message]
