"""Servers on loopback, and a Chromium that can reach nothing else."""

import os
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from edge_sync.browser import chromium
from tests.scratch import PROJECT

MODULES = PROJECT / "node_modules"
POLYFILL = MODULES / "@w3c/webmcp-polyfill/dist/polyfill.js"
# insecure.test is this machine under a name that browsers do not trust.
LOOPBACK_ONLY = (
    "--host-resolver-rules=MAP insecure.test 127.0.0.1,MAP * ~NOTFOUND,EXCLUDE 127.0.0.1"
)

_VITE = """
import { createServer } from 'vite';
const server = await createServer({
  cacheDir: process.argv[1],
  logLevel: 'silent',
  server: { host: '127.0.0.1', port: 0, watch: null },
});
await server.listen();
console.log(server.resolvedUrls.local[0]);
"""


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def static_server(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def link_modules(root):
    if not (root / "node_modules").exists():
        (root / "node_modules").symlink_to(MODULES, target_is_directory=True)


def bare_env(home):
    return {"PATH": os.environ["PATH"], "HOME": str(home)}


@contextmanager
def vite_server(root):
    link_modules(root)
    # The linked node_modules is shared with other tests, so the cache goes elsewhere.
    command = ["node", "--input-type=module", "-e", _VITE, str(root.parent / "vite-cache")]
    env = bare_env(root.parent)
    with subprocess.Popen(command, cwd=root, env=env, stdout=subprocess.PIPE, text=True) as vite:
        try:
            url = vite.stdout.readline().strip()
            assert url.startswith("http"), "Vite did not start"
            yield url
        finally:
            vite.kill()


def type_errors(root):
    link_modules(root)
    command = [shutil.which("tsc", path=MODULES / ".bin"), "--noEmit"]
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    return done.stdout + done.stderr if done.returncode else ""


@contextmanager
def launch(native, home):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium.find(None, {}),
            args=[*chromium.flags(native), LOOPBACK_ONLY],
            env=bare_env(home),
        )
