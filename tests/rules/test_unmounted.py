import pytest

import edge_sync

HOOK = """import { useWebMCP } from 'usewebmcp';
    export function useTools() { useWebMCP({ name: 'a', description: 'A.', execute: () => 1 }); }"""
PANEL = """import { useTools } from '../hooks/useTools';
    export default function Panel() { useTools(); return null; }"""
NOTICE = "src/hooks/useTools.js: nothing mounts useTools, so agents are not offered a"


def notices(repo, main, **more):
    files = {
        "index.html": '<script type="module" src="/src/main.jsx"></script>',
        "src/hooks/useTools.js": HOOK,
        "src/components/Panel.jsx": PANEL,
        "src/main.jsx": main,
    }
    return edge_sync.check(repo.commit(files | more).root).notices


def test_a_hook_that_only_an_unused_component_calls_gets_a_notice(repo):
    assert notices(repo, "render(<p />);") == (NOTICE,)


@pytest.mark.parametrize(
    "main",
    [
        "import Shown from './components/Panel'; render(<Shown />);",
        "render(lazy(() => import('./components/Panel')));",
        "import { useTools as use } from './hooks/useTools'; render(() => use());",
        "render(import.meta.glob('./components/*.jsx'));",
        "import { routes } from './generated/routes'; render(routes);",
    ],
)
def test_one_that_is_or_may_be_mounted_gets_none(repo, main):
    assert notices(repo, main) == ()


def test_there_is_no_notice_without_an_entry_point(repo):
    assert notices(repo, "render(<p />);", **{"index.html": "<p>A library</p>"}) == ()
