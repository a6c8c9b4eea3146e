import json

import pytest

from edge_sync.hook.state import hook_state

MOVE = "git config core.hooksPath .githooks"


def with_scripts(bench, scripts):
    files = {"package.json": json.dumps({"scripts": scripts}), "tools/hooks.sh": MOVE}
    bench.repo.commit(files | {"tools/build.js": "", ".githooks/pre-commit": ""})
    return bench


@pytest.mark.parametrize(
    "scripts",
    [
        {"prepare": f"{MOVE} || true"},
        {"prepare": "vp config"},
        {"prepare": "husky .config/husky"},
        {"postinstall": "svelte-kit sync && npm run setup:hooks", "setup:hooks": MOVE},
        {"prepare": "sh ./tools/hooks.sh"},
    ],
)
def test_a_script_that_will_move_the_hooks_is_the_step_left(bench, scripts):
    with_scripts(bench, scripts)
    assert bench.install().step.endswith(f"npm run {next(iter(scripts))}")
    assert hook_state(bench.repo.root).status == "unfinished"
    bench.run(*MOVE.split())
    assert bench.install().step == ""
    assert bench.counts() == (1, 0)


@pytest.mark.parametrize(
    "scripts",
    [
        {"prepare": "node tools/build.js ./tools", "hooks": MOVE},
        {"prepare": "git config --unset core.hooksPath"},
        {"prepare": None},
        [],
    ],
)
def test_other_scripts_leave_no_step(bench, scripts):
    assert with_scripts(bench, scripts).install().step == ""
