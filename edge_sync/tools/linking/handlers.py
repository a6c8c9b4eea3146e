"""The other end of a message: where the rest of the app spells the same string."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from edge_sync.infer.evaluate import NAMES, resolve
from edge_sync.infer.values import root_env
from edge_sync.syntax.code import CALLS, Code
from edge_sync.syntax.module import whole_offsets
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.messages import Message
from edge_sync.workspace.file_kinds import SCRIPTS

QUOTES = b"'\"`"
_COMMENT = re.compile(rb"^\s*(?:/?\*|<!--)|(?:^|\s)//")
_SEPARATOR = re.compile(r"[-:._/]")
_TOO_LONG_A_LINE = 400
_TOO_LONG_A_COMMENT = 20_000


class Mention(NamedTuple):
    file: str
    offset: int
    text: str
    serves: bool = False  # it declares the route, as opposed to naming it
    is_partial: bool = False  # it serves the path only if something adds or removes a prefix

    def line(self, project: Project) -> int:
        return (project.files.read(self.file) or b"").count(b"\n", 0, self.offset) + 1

    def code(self, project: Project) -> Code | None:
        module = project.module(self.file)
        return module.at(self.offset) if module and module.is_script(self.offset) else None


def line_before(data: bytes, offset: int) -> bytes:
    start = max(offset - _TOO_LONG_A_LINE, 0)
    return data[max(data.rfind(b"\n", start, offset) + 1, start) : offset]


def spelled(project: Project, text: str) -> Iterator[tuple[str, bytes, int]]:
    """Each place, outside comments, where `text` stands as a whole word."""
    for path in project.search.files(text):
        data = project.search.content[path]
        for offset in whole_offsets(data, text):
            if not is_in_a_comment(project, path, offset):
                yield path, data, offset


def is_in_a_comment(project: Project, path: str, offset: int) -> bool:
    data = project.files.read(path) or b""
    if _COMMENT.search(line_before(data, offset)):
        return True
    if not path.endswith(SCRIPTS) and _is_open(data, offset, b"<!--", b"-->"):
        return True
    if not _is_open(data, offset, b"/*", b"*/"):
        return False
    # The `/*` may be part of a glob, so the parser decides. A comment is no piece of its own.
    module = project.module(path)
    if module is None or not module.is_script(offset):
        return False
    around = module.at(offset)
    return (
        around.kind not in ("string_fragment", "jsx_text", "regex_pattern") and b"/*" in around.raw
    )


def _is_open(data: bytes, offset: int, opening: bytes, closing: bytes) -> bool:
    start = data.rfind(opening, max(offset - _TOO_LONG_A_COMMENT, 0), offset)
    return start >= 0 and data.find(closing, start, offset) < 0


def needle(message: Message) -> str:
    # A store puts its own name before the action's.
    return message.text.rpartition("/")[2] if message.kind == "action" else message.text


def compositions(text: str) -> Iterator[str]:
    """How a template or a sum is spelled that starts or ends as `text` does."""
    for cut in _SEPARATOR.finditer(text):
        start, rest = text[: cut.end()], text[cut.start() :]
        yield from (f"{start}${{", f"{start}' +", f'{start}" +')
        yield from (f"}}{rest}", f"+ '{rest}", f'+ "{rest}')


def mentions(project: Project, message: Message) -> list[Mention]:
    text, found = needle(message), []
    size = len(text.encode(errors="replace"))
    for path, data, offset in spelled(project, text):
        before, after = data[offset - 1 : offset], data[offset + size : offset + size + 1]
        if b"-" in (before, after):
            continue
        is_on_a_global = data.endswith((b"window:", b"document:"), 0, offset)  # a listener's target
        quoted = (before in QUOTES or is_on_a_global) and after in QUOTES
        if not _is_in_its_store(message, path, data, offset):
            continue
        # An action or a value can be a key of a table, and a selector one class of several.
        if quoted or message.kind in ("action", "value", "selector") or not path.endswith(SCRIPTS):
            found.append(Mention(path, offset, message.text))
    return found


def handler(code: Code, project: Project) -> Code | None:
    """The code that acts on the string or key at `code`: a case, a branch or a listener."""
    string = code.parent if code.kind == "string_fragment" else code
    around = string.parent
    if around.kind == "switch_case":
        return _case_with_body(around)
    if around.kind == "binary_expression":
        return around.enclosing(("if_statement", "ternary_expression"))
    if around.kind == "literal_type" and around.parent.parent.kind == "property_signature":
        return around.parent.parent.parent
    if around.kind == "method_definition" or (
        around.kind == "pair" and around.children[0] is string
    ):
        return around
    return _listener(around, project) if around.kind == "arguments" else None


def _case_with_body(case: Code) -> Code:
    """An empty case falls through to the next."""
    cases = case.parent.children
    return next((one for one in cases[cases.index(case) :] if len(one.children) > 1), case)


def _listener(arguments: Code, project: Project) -> Code | None:
    if not re.search(r"(addEventListener|\bon|subscribe)$", arguments.parent.children[0].text):
        return None
    listener = arguments.children[1].unwrapped() if len(arguments.children) > 1 else arguments
    return resolve(listener, root_env(project)).code if listener.kind in NAMES else listener


def sending_call(code: Code) -> Code | None:
    """The call that the string at `code` is an argument of, alone or in an object."""
    holders = (
        "string",
        "template_string",
        "pair",
        "object",
        "arguments",
        "binary_expression",
        "as_expression",
    )
    while code.parent.kind in holders:
        code = code.parent
    return code.parent if code.kind == "arguments" and code.parent.kind in CALLS else None


def sibling_cases(case: Code) -> dict[str, Code]:
    """The labels of the `switch` that `case` is in."""
    cases = case.parent.children if case.kind == "switch_case" else []
    labels = (one.children[0] for one in cases if one.kind == "switch_case")
    return {label.string: label for label in labels if label.string}


def _is_in_its_store(message: Message, path: str, data: bytes, offset: int) -> bool:
    """For `cart/add`: spelled in full, or as a key in a file that names `cart` or is named so."""
    store = (
        message.text.rpartition("/")[0].encode(errors="replace")
        if message.kind == "action"
        else b""
    )
    if not store or data.endswith(store + b"/", 0, offset):
        return True
    named = re.search(rb"""\bname\s*:\s*["'`]([\w/-]+)""", data) if b"createSlice" in data else None
    return (
        named[1] == store
        if named
        else store.rpartition(b"/")[2].lower() in path.lower().encode(errors="replace") + data
    )
