"""The hook that was there first."""

import sys

import pytest

from edge_sync.hook.install import uninstall
from tests.scratch import PROJECT

HOOK = ".git/hooks/post-commit"
PYTHON = f"#!{sys.executable}\nimport os, sys\n"

# RAN stands for a shell command that records the run.
HOOKS = {
    "exit 0": "#!/bin/sh\nRAN\nexit 0\n",
    "exit 1, no last newline": "#!/bin/sh -e\nRAN\nexit 1",
    "exec": '#!/bin/sh\nexec sh -c "RAN"\n',
    "killed": "#!/bin/sh\nRAN\nkill $$\n",
    "no first line": "RAN\n",
    "bash main guard": '#!/usr/bin/env bash\n[[ "${BASH_SOURCE[0]}" == "$0" ]] && RAN\n',
    "restarts itself": '#!/bin/sh\n[ -n "$BASH_VERSION" ] || exec bash "$0"\nRAN\n',
    "reads its name": '#!/bin/sh\n[ "$(basename "$0")" = post-commit ] && RAN\n',
    "uses a neighbour": '#!/bin/sh\n. "$(dirname "$0")/lib.sh"\n',
    "runs a folder": '#!/bin/sh\nfor part in "$0".d/*; do sh "$part"; done\n',
    "climbs to the top": '#!/bin/sh\n[ -f "$(dirname "$0")/../../README.md" ] && RAN\n',
    "wants git's variables": '#!/bin/sh\n[ -n "$GIT_INDEX_FILE" ] && RAN\n',
    "python that reads its name": PYTHON
    + 'if os.path.basename(sys.argv[0]) == "post-commit": os.system("RAN")\n',
    "node that reads its name": "#!/usr/bin/env node\nimport {execSync} from 'child_process'\n"
    "if (import.meta.url.endsWith('/post-commit')) execSync(\"RAN\")\n",
}


@pytest.mark.parametrize("kind", HOOKS)
def test_an_existing_hook_runs_once_and_is_restored(bench, kind):
    bench.repo.write({"package.json": '{"type": "module"}', ".git/hooks/lib.sh": bench.theirs})
    bench.repo.write({".git/hooks/post-commit.d/one": bench.theirs})
    bench.executable(HOOK, HOOKS[kind].replace("RAN", bench.theirs))
    before = bench.snapshot()
    bench.install()
    bench.install()
    assert bench.counts() == (1, 1)
    assert bench.counts("Unmarked") == (0, 1)
    uninstall(bench.repo.root)
    assert bench.snapshot() == before


@pytest.mark.parametrize("target", ["../../scripts/hook", "neighbour", "ABSOLUTE"])
def test_a_linked_hook_keeps_its_name_and_its_target(bench, target):
    text = '#!/bin/sh\n[ "${0##*/}" = post-commit ] && . "$(dirname "$(readlink -f "$0")")/lib"\n'
    real = bench.executable("scripts/hook", text)
    bench.repo.commit({"scripts/lib": bench.theirs})
    (bench.repo.root / ".git/hooks/neighbour").symlink_to(real)
    (bench.repo.root / HOOK).symlink_to(target.replace("ABSOLUTE", str(real)))
    before = bench.snapshot()
    bench.install()
    assert bench.counts() == (1, 1)
    assert bench.repo.status() == []
    uninstall(bench.repo.root)
    assert bench.snapshot() == before


@pytest.mark.parametrize("how", ["no run bit", "CRLF", "dangling link"])
def test_a_hook_that_did_not_run_stays_off(bench, how):
    hook = bench.executable(HOOK, f"#!/bin/sh{chr(13) * (how == 'CRLF')}\n{bench.theirs}\n")
    if how == "no run bit":
        hook.chmod(0o644)
    if how == "dangling link":
        hook.unlink()
        hook.symlink_to("../../gone")
    before = bench.snapshot()
    bench.install()
    assert bench.counts() == (1, 0)
    uninstall(bench.repo.root)
    assert bench.snapshot() == before


def test_what_a_hook_writes_beside_itself_stays_in_the_hooks_folder(bench):
    bench.executable(HOOK, '#!/bin/sh\necho ran >> "$(dirname "$0")/log"\n')
    bench.install()
    bench.commit(), bench.commit()
    assert bench.repo.read(".git/hooks/log") == "ran\nran\n"


def test_another_hook_that_links_to_post_commit_runs_only_the_users_code(bench):
    bench.executable(HOOK, '#!/bin/sh\necho "${0##*/} $#"\n')
    (bench.repo.root / ".git/hooks/post-checkout").symlink_to("post-commit")
    bench.repo.commit(message="Marked [edge-mcp]")
    bench.install()
    assert bench.run("git", "checkout", "-qb", "topic") == "post-checkout 3\n"
    assert bench.runs() == []


def test_a_link_to_our_own_script_does_not_loop(bench):
    (bench.repo.root / HOOK).symlink_to(PROJECT / "hooks/post-commit")
    bench.install()
    assert bench.counts() == (1, 0)


def test_a_hook_that_overwrote_ours_is_chained_and_the_earlier_one_kept(bench):
    bench.executable(HOOK, "#!/bin/sh\necho first\n")
    bench.install()
    bench.executable(HOOK, f"#!/bin/sh\n{bench.theirs}\n")
    assert "post-commit-displaced-1" in bench.install().notices[0]
    assert bench.repo.read(f"{HOOK}-displaced-1") == "#!/bin/sh\necho first\n"
    assert bench.counts() == (1, 1)


def test_uninstalling_after_ours_was_deleted_brings_the_earlier_hook_back(bench):
    hook = bench.executable(HOOK, f"#!/bin/sh\n{bench.theirs}\n")
    before = bench.snapshot()
    bench.install()
    hook.unlink()
    uninstall(bench.repo.root)
    assert bench.snapshot() == before
