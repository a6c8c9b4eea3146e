"""What differs between machines: the pipe's code page, and git's age."""

import os
import shutil

from tests.sync.samples import CART_ADD, rename_add_line


def test_a_diff_is_utf_8_whatever_the_code_page(shop):
    shop.replace(CART_ADD, "= addLine(", "= /* Größe → 笔记 */ addLine(").commit()
    asked = ("generate", "--engine", "builtin", "--dry-run")
    done = rename_add_line(shop).cli(*asked, env={"PYTHONIOENCODING": "cp1252"})
    assert "/* Größe → 笔记 */ addItem(" in done.stdout


def test_a_git_that_is_too_old_is_refused(shop, tmp_path):
    # Before 2.31, `rev-parse` prints the option back, as it does with any that it does not know.
    old = tmp_path / "old" / "git"
    old.parent.mkdir()
    old.write_text(
        f'#!/bin/sh\n{shutil.which("git")} "$@" || exit\n'
        'case "$*" in *--path-format=relative) echo --path-format=relative;; esac\n'
    )
    old.chmod(0o755)
    done = shop.cli("check", env={"PATH": f"{old.parent}:{os.environ['PATH']}"})
    assert done.returncode == 2 and "git 2.31 or later is needed" in done.stderr
