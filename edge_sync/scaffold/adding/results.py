"""The statements of `execute` that call the app and hand its result to the agent."""

from __future__ import annotations

from dataclasses import dataclass

from edge_sync.scaffold.adding.returned import Returned
from edge_sync.scaffold.spelling import Style

# Clients keep the server's reason in one of three places, or throw it as it is. Beside it are
# the request's headers.
_REQUEST_FAILURE = (
    "const { message, status, response, data, error: body } = Object(error)",
    "const sent = response?.data ?? data ?? body ?? (message ? undefined : error)",
    "const reason = JSON.stringify(sent, (key, value) =>\n"
    "/(headers|config|stack)$/i.test(key) ? undefined : value)",
    'const text = [message ?? status, reason].filter(Boolean).join(": ") || String(error)',
)


@dataclass(frozen=True)
class ResultText:
    """Each line is whole, with its semicolon; those inside a block are indented."""

    returned: Returned
    style: Style
    is_typed: bool
    wraps: bool  # whether results go back as `{ content: […] }`

    def lines(self, call: str, before: list[str], after: list[str]) -> list[str]:
        lines = self._answer(f"await {call}" if self.returned.may_be_async else call, after)
        return [
            "try {",
            *self._inside([*map(self._ended, before), *lines]),
            "} catch (error) {",
            *self._inside(self._failure()),
            "}",
        ]

    def _failure(self) -> list[str]:
        """A browser gives the agent nothing of what is thrown, so the error is a result."""
        lines = ["const text = String(Object(error).message ?? error)"]
        if self.returned.may_send:
            lines = list(_REQUEST_FAILURE)
        result = "{ error: text }"
        if self.wraps:
            result = '{ content: [{ type: "text", text }], isError: true }'
        ended = [self._ended(self.style.restyled(line)) for line in (*lines, f"return {result}")]
        return [part for line in ended for part in self._wrapped(*line.split("\n"))]

    def _wrapped(self, first: str, *others: str) -> list[str]:
        return [first, *self._inside(list(others))]

    def _answer(self, call: str, after: list[str]) -> list[str]:
        returned, done = self.returned, self.style.string("Done.")
        after = list(map(self._ended, after))
        if not returned.exists:
            return [self._ended(call), *after, self._return(done)]
        if not returned.outgrows_json and not returned.may_hold_response:
            value = f"JSON.stringify(result) ?? {done}" if self.wraps else f"result ?? {done}"
            return [*self._result(call), *after, self._return(value)]
        text = "JSON.stringify(result, toJson)"
        if self.wraps or returned.outgrows_json:
            value = f"{text} ?? {done}"
        else:
            value = f"JSON.parse({text} ?? {self.style.string('null')})"
        return [*self._result(call), *after, *self._replacer(), self._return(value)]

    def _return(self, text: str) -> str:
        if self.wraps:
            text = f"{{ content: [{{ type: {self.style.string('text')}, text: {text} }}] }}"
        return self._ended(f"return {text}")

    def _result(self, call: str) -> list[str]:
        if not self.returned.may_be_response:
            return [self._ended(f"const result = {call}")]
        reading = [
            "const response = result",
            "if (!response.ok) throw new Error(`The server answered ${response.status}`)",
            "result = await response.clone().json().catch(() => response.text())",
        ]
        return [
            self._ended(f"let result{': unknown' * self.is_typed} = {call}"),
            "if (result instanceof Response) {",
            *self._inside([self._ended(line) for line in reading]),
            "}",
        ]

    def _replacer(self) -> list[str]:
        """Without one, a Map or a Set is `{}`, and a bigint throws after the work is done."""
        body = []
        if self.returned.outgrows_json:
            body += [
                "if (value instanceof Map) return Array.from(value)",
                "if (value instanceof Set) return Array.from(value)",
                f"if (typeof value === {self.style.string('bigint')}) return String(value)",
            ]
        if self.returned.may_hold_response:
            return self._replacer_for_responses(body)
        parameters = "_: string, value: unknown" if self.is_typed else "_, value"
        return self._function(f"({parameters}) =>", body)

    def _replacer_for_responses(self, others: list[str]) -> list[str]:
        """It knows a response by its shape, and looks at it before any `toJSON` of its own."""
        number = self.style.string("number")
        body = [
            "const raw = Object(this[key])",
            "if (raw instanceof Error) return raw.message",
            f"if (raw.headers && typeof raw.status === {number}) return raw.data ?? raw.body",
            "if (/headers$/i.test(key) && raw === this[key] && !Array.isArray(raw)) return",
            "if (/^((access|auth|id|refresh)_?)?token$|^(jwt|password)$/i.test(key)) return",
        ]
        typed = "this: Record<string, unknown>, key: string, value: unknown"
        parameters = typed if self.is_typed else "key, value"
        return [
            "// The agent gets the data of a response, and never its headers or a token.",
            *self._function(f"function ({parameters})", body + others),
        ]

    def _function(self, head: str, body: list[str]) -> list[str]:
        statements = [self._ended(line) for line in (*body, "return value")]
        return [f"const toJson = {head} {{", *self._inside(statements), self._ended("}")]

    def _inside(self, lines: list[str]) -> list[str]:
        return [self.style.indent + line for line in lines]

    def _ended(self, statement: str) -> str:
        return statement + self.style.end
