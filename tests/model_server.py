"""A scripted model on loopback, which both real engines talk to through the Messages API.

    model.script(edit("src/tool.ts", "old", "new"), finish(reasons={"cart.add": "why"}))
    repo.cli("generate", env=model.env("copilot"))

Paths are relative to the folder that the engine starts in. `finish` ends a round, and a script
that has run out finishes every later one.
"""

import json
import re
import tempfile
import threading
from collections import deque
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.scratch import PROJECT

KEY = "sk-ant-dummy-key-for-the-scripted-model"
COPILOT = PROJECT / "node_modules" / ".bin" / "copilot"
# Copilot unpacks 235 MB on its first run, so all tests share one copy.
COPILOT_CACHE = Path(tempfile.gettempdir()) / "edge-mcp-test-copilot"
TOKENS_IN, TOKENS_OUT = 1000, 50  # of each answer


@dataclass(frozen=True)
class Step:
    kind: str
    args: tuple = ()


def read(path):
    return Step("read", (str(path),))


def grep(pattern, path="."):
    return Step("grep", (pattern, str(path)))


def write(path, text):
    """Create a file, or replace all of it."""
    return Step("write", (str(path), text))


def edit(path, old, new):
    return Step("edit", (str(path), old, new))


def delete(path):
    return Step("delete", (str(path),))


def ask_the_gate():
    return Step("gate")


def call(tool, **arguments):
    """Any tool, by the engine's own name for it."""
    return Step("call", (tool, arguments))


def do(action):
    """Run `action(folder)` in the test's process while the engine waits for its next answer."""
    return Step("do", (action,))


def fail(status, times=None, message="scripted failure", retry_after=None):
    """Answer with an HTTP error; for good, unless `times` is given."""
    return Step("fail", (status, times, message, retry_after))


def hang():
    """Never answer. `model.hanging` is set once the engine waits, `model.dropped` once it left."""
    return Step("hang")


def say(text):
    """End the round with these words and no summary."""
    return Step("say", (text,))


def stop(reason, text=""):
    """Give this and every later answer the API's `stop_reason`, such as "refusal"."""
    return Step("stop", (text, reason))


def finish(reasons=None, flags=(), verdicts="holds"):
    """`verdicts` answers each review in the brief, or by tool those that a dict names."""
    return Step("finish", (reasons or {}, list(flags), verdicts))


class ModelServer(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, handler=None):
        super().__init__(("127.0.0.1", 0), handler or Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []  # the body of each request for a message
        self.headers = []  # of every request
        self.paths = []  # of every POST
        self.models = {"claude-opus-5-6"}  # what GET /v1/models/ID knows
        self.billing = {}  # what goes beside each answer's token counts
        self.hanging, self.dropped = threading.Event(), threading.Event()
        self._steps, self._deleted = deque(), []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *steps):
        self._steps.extend(steps)
        return self

    def env(self, engine="anthropic"):
        """The variables that choose `engine` and point it here."""
        if engine == "anthropic":
            variables = {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": KEY}
        else:
            variables = {
                "EDGE_MCP_COPILOT_BIN": str(COPILOT),
                "COPILOT_PKG_CACHE_HOME": str(COPILOT_CACHE),
                "COPILOT_OFFLINE": "true",
                "COPILOT_PROVIDER_TYPE": "anthropic",
                "COPILOT_PROVIDER_BASE_URL": self.url,
                "COPILOT_PROVIDER_API_KEY": KEY,
                "COPILOT_MODEL": "claude-sonnet-4.6",
            }
        return {"EDGE_MCP_ENGINE": engine, **variables}

    def use(self, monkeypatch, engine="anthropic"):
        """The same, for a run in this process."""
        for name, value in self.env(engine).items():
            monkeypatch.setenv(name, value)

    @property
    def sent(self):
        """Every string that reached the model."""
        return "\n".join(_strings(self.requests))

    def close(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """An engine that is stopped hangs up in mid-request."""

    def next_step(self, request):
        """The next `call`, `say`, `fail` or `hang`, in the words of the engine that asks."""
        self.requests.append(request)
        claude = any(tool["name"] == "Read" for tool in request.get("tools", ()))
        folder = re.search(r" working directory: (.+)$", "\n".join(_strings(request)), re.M)
        while True:
            step = self._steps.popleft() if self._steps else finish()
            if step.kind == "fail" and step.args[1] != 1:
                status, times, *rest = step.args
                self._steps.appendleft(fail(status, times and times - 1, *rest))
            if step.kind == "stop":
                self._steps.appendleft(step)
            if step.kind in ("call", "say", "stop", "fail", "hang"):
                return step
            self._steps.extendleft(reversed(self._spell(step, Path(folder[1]), claude)))

    def _spell(self, step, folder, claude):
        if step.kind == "do":
            step.args[0](folder)
            return []
        if step.kind == "finish":
            summary = {"tools": step.args[0], "flags": step.args[1]}
            summary["verdicts"] = _verdicts(self.requests[-1], step.args[2])
            if self._deleted:
                summary["delete"], self._deleted = self._deleted, []
            return [say(f"Done.\n\n```json\n{json.dumps(summary)}\n```")]
        if step.kind == "gate":
            return [call("check" if claude else "gate-check")]
        if step.kind == "delete" and not claude:
            self._deleted.append(step.args[0])
            return []
        return (_for_claude if claude else _for_copilot)(step, folder)


def _verdicts(request, verdicts):
    reviews = re.findall(r"(?m)^review (\w+) of (\S+):", "\n".join(_strings(request)))
    if isinstance(verdicts, str):
        verdicts = {tool: verdicts for _, tool in reviews}
    return [
        {"review": name, "verdict": verdicts[tool], "reason": f"I read {tool}."}
        for name, tool in reviews
        if tool in verdicts
    ]


def _for_claude(step, folder):
    if step.kind == "grep":
        pattern, path = step.args
        return [call("Grep", pattern=pattern, path=str(folder / path), output_mode="content")]
    path, *text = step.args
    file = str(folder / path)
    if step.kind == "write":
        return [call("Write", file_path=file, content=text[0])]
    if step.kind == "edit":
        return [call("Edit", file_path=file, old_string=text[0], new_string=text[1])]
    return [call("Read", file_path=file) if step.kind == "read" else call("Delete", path=path)]


def _for_copilot(step, folder):
    if step.kind == "grep":
        pattern, path = step.args
        return [call("grep", pattern=pattern, paths=str(folder / path), output_mode="content")]
    path, *text = step.args
    file = folder / path
    if step.kind == "read":
        return [call("view", path=str(file))]
    if step.kind == "write" and not file.exists():
        return [call("create", path=str(file), file_text=text[0])]
    old, new = text if step.kind == "edit" else (file.read_text(), text[0])
    return [call("edit", path=str(file), old_str=old, new_str=new)]


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_GET(self):
        self.server.headers.append(self.headers)
        name = self.path.partition("?")[0].rpartition("/")[2]
        if KEY not in (self.headers["x-api-key"] or self.headers["authorization"]):
            self._error(401, "invalid x-api-key")
        elif self.path.startswith("/v1/models?"):
            self.reply(200, json.dumps({"data": [], "has_more": False}))
        elif self.path == f"/v1/models/{name}" and name in self.server.models:
            self.reply(200, json.dumps({"type": "model", "id": name}))
        else:
            self._error(404, f"model: {name}")

    def do_POST(self):
        self.server.headers.append(self.headers)
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.paths.append(self.path.partition("?")[0])
        if not self.server.paths[-1].endswith("/v1/messages"):
            return self._error(404, self.path)
        step = self.server.next_step(request)
        if step.kind == "fail":
            return self._error(step.args[0], *step.args[2:])
        if step.kind == "hang":
            self.server.hanging.set()
            try:
                return self.rfile.read(1)
            finally:
                self.server.dropped.set()
        events = _events(step, request["model"], len(self.server.requests))
        events[-2] |= self.server.billing
        stream = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
        return self.reply(200, stream, "text/event-stream")

    def _error(self, status, message, retry_after=None):
        kinds = {401: "authentication", 404: "not_found", 429: "rate_limit", 400: "invalid_request"}
        error = {"type": f"{kinds.get(status, 'api')}_error", "message": message}
        self.reply(status, json.dumps({"type": "error", "error": error}), retry_after=retry_after)

    def reply(self, status, text, kind="application/json", retry_after=None):
        body = text.encode()
        self.send_response(status)
        if retry_after:
            self.send_header("retry-after", str(retry_after))
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def _events(step, model, number):
    if step.kind == "call":
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": step.args[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(step.args[1])}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step.args[0]}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": model}
    usage = {"input_tokens": TOKENS_IN, "output_tokens": 0}
    reason = "tool_use" if step.kind == "call" else "end_turn"
    end = {"stop_reason": step.args[1] if step.kind == "stop" else reason}
    return [
        {"type": "message_start", "message": {**message, "content": [], "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": end, "usage": {"output_tokens": TOKENS_OUT}},
        {"type": "message_stop"},
    ]


@pytest.fixture
def model():
    server = ModelServer()
    yield server
    server.close()
