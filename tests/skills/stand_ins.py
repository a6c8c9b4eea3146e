"""A skills hub and a catalog on this machine."""

import json
import os
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.scratch import Scratch

METHODOLOGY = ("edge-mcp-sync", "edge-mcp-plan", "edge-mcp-implement")


def skill_text(name, description="", body="Do it well."):
    return f"---\nname: {name}\ndescription: {description}\n---\n\n{body}\n"


def skill_files(descriptions, folder="skills", body="Do it well."):
    return {f"{folder}/{n}/SKILL.md": skill_text(n, d, body) for n, d in descriptions.items()}


def methodology_files(body):
    return skill_files(dict.fromkeys(METHODOLOGY, "Keep tools true."), body=body)


def git_config(key, value):
    subprocess.run(["git", "config", "--global", "--add", key, value], check=True)


def on_github(repository, files):
    """A repository to which git's `insteadOf` sends `owner/repo`. Like GitHub, it takes filters."""
    github = Path.home() / "github"
    if not github.exists():
        git_config(f"url.{github.as_uri()}/.insteadOf", "https://github.com/")
    hub = Scratch.create(github / f"{repository}.git").commit(files)
    hub.git("config", "uploadpack.allowFilter", "true")
    return hub


def age_cache(hours):
    then = time.time() - hours * 3600
    for file in (Path.home() / ".cache").rglob("*"):
        os.utime(file, (then, then))


class Host(ThreadingHTTPServer):
    """Answers `/api/search` with `search`, and any other path from `pages`, else with `other`.

    An answer is `(status, body)`, "stall" or "trickle".
    """

    request_queue_size = 32

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.search, self.pages, self.other = (200, '{"skills": []}'), {}, (404, "")
        self.paths, self.headers = [], []
        self.stalling, self.closing = threading.Event(), threading.Event()

    def offer(self, descriptions, source="acme/skills"):
        rows = [
            {"id": f"{source}/{n}", "skillId": n, "name": n, "installs": 1, "source": source}
            for n in descriptions
        ]
        self.search = (200, json.dumps({"skills": rows, "count": len(rows)}))
        self.pages = {
            f"/{source}/{name}": (200, f'<head><meta name="description" content="{text}"></head>')
            for name, text in descriptions.items()
            if text
        }

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        host.paths.append(self.path)
        host.headers.append(self.headers)
        is_search = self.path.startswith("/api/search?")
        answer = host.search if is_search else host.pages.get(self.path, host.other)
        if answer == "stall":
            host.stalling.set()
            host.closing.wait()
            return
        status, body = (200, "") if answer == "trickle" else answer
        with suppress(OSError):
            self.send_response(status)
            self.send_header("WWW-Authenticate", 'Basic realm="skills"')
            self.end_headers()
            self.wfile.write(body.encode())
            while answer == "trickle" and not host.closing.wait(0.05):
                self.wfile.write(b" ")

    def log_message(self, *args):
        pass


@contextmanager
def serving():
    host = Host()
    threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield host
    finally:
        host.stop()
