"""Put declarations at the top of a function or a script, written as the file is."""

from __future__ import annotations

import re
from itertools import takewhile

from edge_sync.edit.editor import Editor, indent, starts_line
from edge_sync.edit.style import habits
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.module import Module
from edge_sync.tools.browser_api.obstacles import script_of
from edge_sync.workspace.file_kinds import PAGES, is_typescript

_TYPED_SCRIPT = re.compile(rb"""lang=["']tsx?["']""")
_ABOUT_THE_FILE = re.compile(
    rb"///|.*(?:@ts-(?:no)?check|eslint-disable |@license|Copyright)", re.S
)
_BINDING = re.compile(r"^(?:const|let)\b", re.M)
_END = re.compile(r";(?=$| //)", re.M)
_STEP = re.compile(r"^(?:  )+", re.M)


def is_typed(code: Code) -> bool:
    module, start = code.module, script_of(code)[0]
    tag = module.data[max(module.data.rfind(b"<script", 0, start), 0) : start]
    is_compiled = module.path.endswith(".astro") and tag == b"<script>"
    return is_typescript(module.path) or is_compiled or bool(_TYPED_SCRIPT.search(tag))


def shares_globals(module: Module) -> bool:
    """Whether another script may declare the same name in the same scope."""
    return module.path.endswith(PAGES) or (module.is_classic and not is_typescript(module.path))


def restyled(text: str, like: Module, margin: str = "") -> str:
    """`text` has single quotes, semicolons and two spaces a level."""
    style = habits(like)
    step = style.indent if like.is_all_script else style.indent.removeprefix(margin) or "  "
    text = _STEP.sub(lambda match: step * (len(match[0]) // 2), text)
    text = _END.sub(style.end, text.replace("'", style.quote))
    return "\n".join(line and margin + line for line in text.split("\n")).lstrip()


def declare(editor: Editor, block: Code, user: Code, text: str) -> None:
    """Below the imports and directives of the script that holds `user`."""
    start, end = script_of(user)
    statements = [one for one in block.children if start <= one.start < end]
    opening = list(takewhile(_must_stay_first, statements))
    first = statements[len(opening)]
    if block is block.module.root and shares_globals(block.module):
        text = _BINDING.sub("var", text)
    text = restyled(text, block.module, indent(first))
    if opening and text.startswith("import "):
        editor.insert_after(opening[-1], text)
        return
    gap = "\n\n" if block.kind == "program" or text.endswith("}") else "\n"
    before = "" if starts_line(first) else "\n" + indent(first)
    at = _above_comments(first)
    editor.splice(block.module, at, at, before + text + gap + indent(first))


def declare_once(editor: Editor, user: Code, text: str) -> None:
    """For the whole script: inside the function that is all of it, if there is one."""
    start, end = script_of(user)
    root = user.module.root
    statements = [one for one in root.children if start <= one.start < end]
    body = _body_run_at_once(user) if len(statements) == 1 else None
    declare(editor, body or root, user, text)


def _body_run_at_once(code: Code) -> Code | None:
    """Of the outermost function around `code`, if that is called where it stands."""
    functions = [one for one in code.ancestors() if one.kind in FUNCTIONS]
    if not functions:
        return None
    callee = functions[-1].wrapped()
    if callee.parent.field("function") is not callee:
        return None
    return functions[-1].child("statement_block")


def _must_stay_first(statement: Code) -> bool:
    is_directive = statement.kind == "expression_statement" and statement.child("string")
    return bool(is_directive) or statement.kind in ("import_statement", "hash_bang_line")


def _above_comments(statement: Code) -> int:
    """Where the comments start that are about this statement."""
    data, start, node = statement.module.data, statement.start, statement.node.prev_sibling
    while node and node.type == "comment" and data.count(b"\n", node.end_byte, start) == 1:
        line = data[data.rfind(b"\n", 0, node.start_byte) + 1 : node.start_byte]
        if line.decode("utf-8-sig", "replace").strip() or _ABOUT_THE_FILE.match(node.text or b""):
            break
        start, node = node.start_byte, node.prev_sibling
    return start
