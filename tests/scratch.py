"""A real git repository for a test to work in."""

import os
import shutil
import subprocess
from pathlib import Path
from textwrap import dedent

PROJECT = Path(__file__).parent.parent
SHOP = PROJECT / "examples" / "shop"


class Scratch:
    def __init__(self, root):
        self.root = root

    @classmethod
    def create(cls, root):
        root.mkdir(parents=True, exist_ok=True)
        scratch = cls(root)
        scratch.git("init", "-q", "-b", "main")
        return scratch

    @classmethod
    def shop(cls, root):
        shutil.copytree(SHOP, root, ignore=shutil.ignore_patterns("node_modules", "dist"))
        return cls.create(root).commit()

    def git(self, *args):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.rstrip("\n")

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes."""
        for name, content in files.items():
            path = self.root / name
            if content is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                content = dedent(content).lstrip("\n").encode()
            path.write_bytes(content)
        return self

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def replace(self, name, old, new):
        text = self.read(name)
        assert old in text, f"{old!r} is not in {name}"
        return self.write({name: text.replace(old, new).encode()})

    def commit(self, files=None, message="Change the app"):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self

    def status(self):
        return self.git("status", "--porcelain", "-uall").splitlines()

    def cli(self, *args, env=None):
        """Run the installed command here."""
        return subprocess.run(
            ["edge-mcp", *args],
            cwd=self.root,
            env={**os.environ, **(env or {})},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
