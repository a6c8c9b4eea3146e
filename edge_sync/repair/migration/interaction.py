"""`requestUserInteraction` becomes `consequentialHint`. The app's own question stays."""

from __future__ import annotations

from edge_sync.edit.editor import Editor
from edge_sync.infer.calls import arguments_of, callee_of, parameter_list
from edge_sync.repair.hints import add_hint
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import binding, declaration_of, references
from edge_sync.tools.browser_api.obstacles import tools_that_run
from edge_sync.tools.browser_api.uses import INTERACTION, Uses
from edge_sync.tools.hints import place_for_hint
from edge_sync.tools.index import ToolIndex


def rewrite(chosen: list[Uses], files: list[Uses], editor: Editor, index: ToolIndex) -> None:
    places: set[Code | None] = set()
    for uses in chosen:
        found = uses.calls(INTERACTION)
        for call in found:
            places.update(place_for_hint(tool, index) for tool in tools_that_run(call, index))
        certain = [call for call in found if not uses.is_guarded(call, INTERACTION)]
        for call in certain:
            _run_callback(call, editor)
            _drop_client(call, certain, editor, index)
    for place in filter(None, places):
        add_hint(place, editor)


def _run_callback(call: Code, editor: Editor) -> None:
    callback = arguments_of(call)[0]
    body = callback.field("body") if callback.kind == "arrow_function" else None
    if body and body.kind == "call_expression" and call.parent.kind == "await_expression":
        editor.splice(call.module, call.start, body.start, "")
        editor.splice(call.module, body.end, call.end, "")
    else:
        editor.replace(callee_of(call), "Promise.resolve().then")


def _drop_client(call: Code, going: list[Code], editor: Editor, index: ToolIndex) -> None:
    """The last parameter of a tool's handler, once nothing reads it."""
    owner = callee_of(call).unwrapped().children[0].unwrapped()
    name = binding(owner) if owner.is_name else None
    if name is None or not _is_last_of_a_handler(declaration_of(name), index):
        return
    callees = list(map(callee_of, going))
    if all(any(callee.contains(use) for callee in callees) for use in references(name)):
        editor.remove(declaration_of(name))


def _is_last_of_a_handler(parameter: Code, index: ToolIndex) -> bool:
    function = parameter.enclosing(FUNCTIONS)
    if function is None or parameter_list(function)[-1:] != [parameter]:
        return False
    return any({function, function.parent} & {*tool.handlers} for tool in index.script_tools)
