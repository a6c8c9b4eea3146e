"""Whole journeys through the installed command."""

import json
import shutil

import pytest

from tests.browser import web
from tests.scratch import SHOP

pytestmark = pytest.mark.usefixtures("offline_chromium")


def verify(app, *options):
    with web.vite_server(app.root) as url:
        done = app.cli("verify", url, "--format", "json", *options)
    assert done.returncode != 2, done.stderr
    return done.returncode, json.loads(done.stdout)


def test_a_bare_vite_app_goes_through_init_add_and_verify(repo):
    repo.write({name: (SHOP / name).read_bytes() for name in ("tsconfig.json", ".gitignore")})
    repo.commit(
        {
            "package.json": '{"type": "module", "devDependencies": {"vite": "*"}}',
            "index.html": '<script type="module" src="/src/main.ts"></script>',
            "src/main.ts": "import { increase } from './counter';\nincrease(1);\n",
            "src/counter.ts": """
                let count = 0;

                /** Raise the counter. */
                export function increase(by: number): number {
                  return (count += by);
                }
                """,
        }
    )
    steps = json.loads(repo.cli("init", "--format", "json").stdout)
    entry = steps["import_in"]
    repo.write({entry: f"{steps['import_text']}\n{repo.read(entry)}"})

    added = repo.cli("add", "src/counter.ts:increase", "--name", "counter.increase")
    assert added.returncode == 0, added.stderr
    assert web.type_errors(repo.root) == ""

    code, report = verify(repo, "--polyfill", "--strict", "--call", 'counter.increase={"by": 41}')
    assert (code, report["tools"], report["native"]) == (0, ["counter.increase"], False)
    assert "42" in report["called"][0]["output"]


def test_a_broken_shop_fails_verify_until_generate_repairs_it(shop):
    for path in ("src/store/cart.ts", "src/ui/cart.ts"):
        shop.replace(path, "addLine", "addItem")
    shop.commit(message="Rename addLine")

    code, report = verify(shop, "--wait", "0.5")
    missing = [each for each in report["findings"] if each["rule"] == "not-in-page"]
    assert (code, len(missing)) == (1, 6)
    assert "does not provide an export named 'addLine'" in missing[0]["hint"]

    repaired = shop.cli("generate", "--engine", "builtin")
    assert repaired.returncode == 0, repaired.stderr

    code, report = verify(shop, "--strict", "--call", 'cart.add={"productId": "sencha"}')
    assert (code, len(report["tools"]), report["native"]) == (0, 6, True)
    assert [call["tool"] for call in report["called"]] == [
        "cart.add",
        "orders.list",
        "products.search",
    ]
    assert "900" in report["called"][0]["output"]


def test_a_plain_html_site_needs_no_bundler(repo):
    repo.commit(
        {
            "index.html": "<title>Plain</title>",
            "title.js": """
                /** Read the title of the page. */
                export function getTitle() {
                  return document.title;
                }
                """,
        }
    )
    steps = json.loads(repo.cli("init", "--format", "json").stdout)
    repo.write({"index.html": repo.read("index.html") + steps["import_text"]})
    shutil.copy(web.POLYFILL, repo.root / "edge-mcp")
    added = repo.cli("add", "title.js:getTitle", "--name", "title.get")
    assert added.returncode == 0, added.stderr

    with web.static_server(repo.root) as url:
        done = repo.cli("verify", url, "--polyfill", "--strict", "--call", "title.get")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Plain" in done.stdout and "1 tool on the page" in done.stdout
