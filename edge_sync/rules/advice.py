"""The few warnings that matter."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.report.text import some
from edge_sync.rules.facts import Facts
from edge_sync.rules.rule import Diagnosis, diagnose, place
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module, strings_in
from edge_sync.tools.descriptor import Tool
from edge_sync.tools.linking import usage
from edge_sync.tools.linking.messages import Message
from edge_sync.tools.linking.trace import Trace, Use

MAX_DESCRIPTION = 500
MAX_INPUT_DESCRIPTION = 150

_DROPPED = {
    "provideContext": "call registerTool for each tool",
    "clearContext": "abort the signal given to registerTool",
    "unregisterTool": "abort the signal given to registerTool",
    "requestUserInteraction": "set consequentialHint, and the agent asks the user",
    "modelContext": "use document.modelContext",
}
_SENDS = re.compile(rb"(?i)\b(post|put|patch|delete)\b")
_READS_BY_POST = re.compile(r"search|query|graphql|rpc|lookup|filter|list|preview|validate", re.I)
_LIKE_A_NAME = re.compile(r"(?<![\w./-])[a-z][a-zA-Z\d]*(?:[._-][a-zA-Z\d]+)*(?![\w/-])")
_CUE = re.compile(r"\b(call|use|run|see|via|from|after|before|with|then)\s+(the\s+)?`?$", re.I)


def dropped_apis(facts: Facts) -> Iterator[Diagnosis]:
    paths = {
        *facts.index.tools_in,
        *facts.index.layout.files,
        *facts.project.search.files("modelContext"),
    }
    for module in filter(None, map(facts.project.module, sorted(paths))):
        used = {name: site for name in _DROPPED if (site := _dropped_use(module, name))}
        if used:
            names = [f"navigator.{name}" if name == "modelContext" else name for name in used]
            message = f"{module.path} uses {some(names)}, which browsers have dropped"
            hint = "; ".join(dict.fromkeys(_DROPPED[name] for name in used))
            yield diagnose(
                "dropped-api", None, min(used.values(), key=lambda c: c.start), message, (), hint
            )


def _dropped_use(module: Module, name: str) -> Code | None:
    """A use with no sign of being a fallback beside today's API."""
    if name.encode() not in module.data:
        return None
    taken = [(site, owner) for site in module.names(name) if (owner := usage.owner_text(site))]
    if name == "modelContext":
        is_fallback = any("nav" not in owner.lower() for _, owner in taken)
        return None if is_fallback or not taken else taken[0][0]
    is_fallback = (
        name != "requestUserInteraction"
        and b"signal" in module.data
        and b"registerTool" in module.data
    )
    ours = definitions.definitions(module, name)
    if is_fallback or any(map(definitions.body_of, ours)):
        return None
    return next((site for site, owner in taken if calls.call_of(site) and owner != "this"), None)


def risky_hints(facts: Facts) -> Iterator[Diagnosis]:
    for tool in facts.index.tools:
        hints, at = tool.annotations, tool.member("annotations")
        if hints.get("destructiveHint") and not hints.get("consequentialHint"):
            message = f"{tool.label} has destructiveHint alone, which browsers drop"
            yield diagnose(
                "missing-consequential-hint", tool, at, message, (), "add `consequentialHint: true`"
            )
        if hints.get("readOnlyHint") and (write := next(_writes(tool, facts), None)):
            message = f"{tool.label} has readOnlyHint, but sends a {write.method.upper()} request"
            yield diagnose("read-only-writes", tool, at, message, [place(write.code)])


def _writes(tool: Tool, facts: Facts) -> Iterator[Message]:
    called = (
        link.code
        for link in tool.links
        if link.is_operation and link.code and isinstance(link.cause, Use)
    )
    # Only what a function always sends: a client's `request` takes its method from the caller.
    inner = (
        s
        for code in called
        if _SENDS.search(code.raw)
        for s in Trace(lambda _: False).of(code, facts.project.env).messages
    )
    for message in (*tool.trace.messages, *inner):
        is_read = message.method == "post" and _READS_BY_POST.search(message.code.text)
        if (
            message.kind == "request"
            and message.method in ("post", "put", "patch", "delete")
            and not is_read
        ):
            yield message


def poor_descriptions(facts: Facts) -> Iterator[Diagnosis]:
    names = {tool.name for tool in facts.index.tools if tool.name}
    for tool in facts.index.tools:
        at = tool.member("description")
        long = [f"its description has {len(tool.description or '')} characters"] * (
            len(tool.description or "") > MAX_DESCRIPTION
        )
        long += [
            f"that of {'.'.join(path)} has {len(text)}"
            for path, text in _input_prose(tool)
            if len(text) > MAX_INPUT_DESCRIPTION
        ]
        if long:
            message = f"{tool.label} runs past Chrome's budget: {some(long, 2)}"
            hint = f"keep to {MAX_DESCRIPTION} for a tool and {MAX_INPUT_DESCRIPTION} for an input"
            yield diagnose("long-description", tool, at, message, (), hint)
        if gone := _gone_tools(tool, names, facts):
            yield diagnose(
                "stale-description",
                tool,
                at,
                f"{tool.label} tells agents of {some(gone)}, which is not a tool",
            )


def _input_prose(tool: Tool) -> list[tuple[tuple[str, ...], str]]:
    texts = ((path, field.schema.get("description")) for path, field in tool.schema.fields.items())
    return [(path, text) for path, text in texts if isinstance(text, str)]


def _gone_tools(tool: Tool, names: set[str], facts: Facts) -> list[str]:
    """Words in what agents read that are shaped and used like a tool's name, and are none."""
    texts = [tool.description or "", *(text for _, text in _input_prose(tool))]
    data = (
        piece
        for piece in tool.trace.pieces
        if not definitions.function_in(piece) and not tool.code.contains(piece)
    )
    texts += [text for piece in data for text in strings_in(piece) if " " in text]
    former, found = facts.former_names, dict[str, None]()
    for text in texts:
        for match in _LIKE_A_NAME.finditer(text):
            word = match[0]
            if word in names or len(_parts(word)) < 2:
                continue
            cued = text[match.end() : match.end() + 5].startswith(
                ("(", " tool", "` tool")
            ) or _CUE.search(text[: match.start()])
            if word in former or (cued and _is_like_a_tool(word, names, tool, facts)):
                found[word] = None
    return list(found)


def _parts(name: str) -> list[str]:
    return re.split(r"[._]|(?<=[a-z])(?=[A-Z])", name)


def _is_like_a_tool(word: str, names: set[str], tool: Tool, facts: Facts) -> bool:
    style = re.sub(r"[^._]", "", word)[:1]
    first, last = _parts(word)[0], _parts(word)[-1]
    kin = any(
        style in name and (_parts(name)[0] == first or _parts(name)[-1] == last) for name in names
    )
    if (
        not style
        or not kin
        or any(word in path for t in facts.index.tools for path in t.schema.fields)
    ):
        return False
    # A field, a column or a function of the app is spelled in its code too.
    modules = facts.project.modules_with(word)
    return all(m.path in facts.project.tool_files and not m.names(word) for m in modules)
