"""A scripted GitHub on loopback: the REST calls that the Action makes, and git over HTTP."""

import json
import os
import re
import subprocess
import threading
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "the-workflow-token-0123456789"
BASIC = "basic " + b64encode(f"x-access-token:{TOKEN}".encode()).decode()
BOT = {"login": "github-actions[bot]", "type": "Bot"}
DENIED = "Resource not accessible by integration"


class GitHub(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, remote=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.remote = remote
        self.user = BOT
        self.comments, self.pulls, self.requests = [], [], []
        self.may_push = True
        self.denied = {}  # a pattern on "METHOD path", and the 403's message
        self.interruptions = []  # (pattern, function): each runs once, and may give the answer
        self._ids = count(100)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def before(self, pattern, action):
        self.interruptions.append((pattern, action))

    @property
    def writes(self):
        return [request for request in self.requests if not request.startswith("GET")]

    @property
    def open_pulls(self):
        return [pull for pull in self.pulls if pull["state"] == "open"]

    def comment(self, body, user=None):
        self.comments.append({"id": next(self._ids), "body": body, "user": user or self.user})
        return self.comments[-1]

    def pull(self, title, body, head, base):
        number = next(self._ids)
        self.pulls.append(
            {"number": number, "state": "open", "merged_at": None, "title": title, "body": body}
            | {"head": {"ref": head, "sha": self.tip(head)}, "base": {"ref": base}}
            | {"html_url": f"{self.url}/acme/shop/pull/{number}"}
        )
        return self.pulls[-1]

    def tip(self, branch):
        return self.remote.git("for-each-ref", "--format=%(objectname)", f"refs/heads/{branch}")

    def interrupt(self, request):
        for entry in self.interruptions:
            if re.search(entry[0], request):
                self.interruptions.remove(entry)
                return entry[1]()
        return None

    def answer(self, method, path, query, body):
        """A status, a JSON value and headers."""
        for pattern, message in self.denied.items():
            if re.search(pattern, f"{method} {path}"):
                return 403, {"message": message}, {}
        if len(body.get("body", "")) > 65536:
            return 422, {"message": "Body is too long"}, {}
        match method, *path.removeprefix("/api/v3/").removeprefix("repos/acme/shop/").split("/"):
            case "GET", "user":
                is_person = self.user["type"] == "User"
                return (200, self.user, {}) if is_person else (403, {"message": DENIED}, {})
            case "GET", "issues", "7", "comments":
                return self._page(path, query, self.comments)
            case "POST", "issues", "7", "comments":
                return 201, self.comment(**body), {}
            case "PATCH", "issues", "comments", number:
                return _update(self.comments, "id", number, body)
            case "DELETE", "issues", "comments", number:
                self.comments[:] = [each for each in self.comments if each["id"] != int(number)]
                return 204, None, {}
            case "GET", "pulls":
                pulls = self.pulls if query.get("state") == "all" else self.open_pulls
                ours = [pull for pull in pulls if query["head"] == f"acme:{pull['head']['ref']}"]
                return self._page(path, query, ours)
            case "POST", "pulls":
                taken = any(pull["head"]["ref"] == body["head"] for pull in self.open_pulls)
                if taken or not (self.tip(body["head"]) and self.tip(body["base"])):
                    return 422, {"message": "Validation Failed"}, {}
                return 201, self.pull(**body), {}
            case "PATCH", "pulls", number:
                return _update(self.pulls, "number", number, body)
        return 404, {"message": "Not Found"}, {}

    def _page(self, path, query, items):
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        link = f'<{self.url}{path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
        headers = {"Link": link} if len(items) > page * size else {}
        return 200, items[(page - 1) * size : page * size], headers


def _update(items, key, number, body):
    [item] = [each for each in items if each[key] == int(number)]
    item.update(body)
    return 200, item, {}


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def handle_any(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers["content-length"] or 0))
        if ".git/" in url.path:
            self.server.interrupt(f"{self.command} {self.path}")
            return self._git(url, body)
        request = f"{self.command} {url.path}"
        self.server.requests.append(request)
        if self.headers["authorization"] != f"Bearer {TOKEN}":
            return self._send(401, b'{"message": "Bad credentials"}', {})
        status, value, headers = self.server.interrupt(request) or self.server.answer(
            self.command, url.path, dict(parse_qsl(url.query)), json.loads(body or "{}")
        )
        return self._send(status, b"" if value is None else json.dumps(value).encode(), headers)

    do_GET = do_POST = do_PATCH = do_DELETE = handle_any

    def _git(self, url, body):
        """A private repository, which refuses a second credential as GitHub does."""
        if self.headers.get_all("authorization") != [BASIC]:
            return self._send(400, b"", {})
        if "receive-pack" in self.path and not self.server.may_push:
            return self._send(403, b"", {})
        cgi = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.remote.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers["git-protocol"] or "",
            "HTTP_CONTENT_ENCODING": self.headers["content-encoding"] or "",
            "CONTENT_TYPE": self.headers["content-type"] or "",
            "PATH_INFO": url.path.partition(".git")[2],
            "QUERY_STRING": url.query,
            "REMOTE_USER": "bot",
            "REQUEST_METHOD": self.command,
        }
        done = subprocess.run(["git", "http-backend"], input=body, env=cgi, capture_output=True)
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        return self._send(200, content, dict(h.split(": ") for h in head.decode().split("\r\n")))

    def _send(self, status, content, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
