import edge_sync
from edge_sync.scaffold.setup.init import init
from tests.scratch import PROJECT

RELEASED = (PROJECT / "tests/scaffold/released/runtime.js.txt").read_bytes()
RUNTIME = "src/edge-mcp/runtime.js"


def test_an_old_runtime_is_a_warning_until_init_renews_it(shop):
    (finding,) = edge_sync.check(shop.commit({RUNTIME: RELEASED}).root).findings
    assert (finding.rule, finding.severity, finding.file) == ("old-runtime", "warning", RUNTIME)
    assert finding.hint == "`edge-mcp init` renews it"
    init(shop.root)
    assert edge_sync.check(shop.root).findings == ()
    assert edge_sync.check(shop.commit().root).findings == ()


def test_an_edited_old_runtime_is_left_to_its_editor(shop):
    shop.commit({RUNTIME: RELEASED.replace(b"'", b'"')})
    (finding,) = edge_sync.check(shop.root).findings
    assert finding.rule == "old-runtime" and "has been edited" in finding.hint


def test_an_edited_new_runtime_and_an_apps_own_are_no_warning(shop):
    shop.replace(RUNTIME, "#7c5cff", "teal")
    shop.commit(
        {"src/runtime.js": "const [context, INSTALLED] = [{}, 1]; context[INSTALLED] = true;"}
    )
    assert edge_sync.check(shop.root).findings == ()
