"""`provideContext`, `unregisterTool` and `clearContext` become `registerTool` with a signal."""

from __future__ import annotations

import posixpath

from edge_sync.edit.editor import Editor, newline, source_text
from edge_sync.infer.calls import arguments_of, callee_of
from edge_sync.repair.migration.declaring import (
    declare,
    declare_once,
    is_typed,
    restyled,
    shares_globals,
)
from edge_sync.repair.migration.signal_code import functions, one_set
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import binding
from edge_sync.tools.browser_api.uses import REPLACED, Uses, is_optional
from edge_sync.tools.index import ToolIndex

_SUCCESSORS = {
    "provideContext": "reregisterTools",
    "unregisterTool": "abortTool",
    "clearContext": "abortAllTools",
}
_OF_ONE_SET = {"provideContext": "reregisterTools", "clearContext": "reregisterTools"}
_SHARED_FILE = "toolSignals"

Needs = dict[str, Code]  # the functions that a file now calls, each with a place that does


def rewrite(chosen: list[Uses], files: list[Uses], editor: Editor, index: ToolIndex) -> None:
    moving = list(filter(_dropped, chosen))
    found: list[Code] = []
    for uses in moving:
        _follow_tests(uses, editor)
        found += _dropped(uses)
    if len(found) == 1 and (tools := _provided_once(found[0])):
        _as_a_loop(found[0], tools, editor)
        return
    if any(map(_removes_tools_of_others, moving)):
        moving += _registering(files, moving)
    if len(moving) == 1 and _has_one_set(moving[0]):
        user = _user(_rewrite_calls(moving[0], editor, _OF_ONE_SET))
        declare_once(editor, user, one_set(is_typed(user)))
    else:
        _provide([_rewrite_calls(uses, editor, _SUCCESSORS) for uses in moving], editor, index)


def _dropped(uses: Uses) -> list[Code]:
    return [call for method in REPLACED for call in uses.dropped_calls(method)]


def _registering(files: list[Uses], known: list[Uses]) -> list[Uses]:
    return [uses for uses in files if uses not in known and uses.calls("registerTool")]


def _provide(needs: list[Needs], editor: Editor, index: ToolIndex) -> None:
    if len(needs) > 1 and (path := _shared_path(needs, index)):
        _import_functions(needs, path, editor)
        return
    for one in needs:
        user = _user(one)
        text = functions(one, is_typed=is_typed(user), is_global=len(needs) > 1)
        declare_once(editor, user, text)


def _has_one_set(uses: Uses) -> bool:
    if uses.calls("registerTool") or uses.calls("unregisterTool"):
        return False
    return all(len(arguments_of(call)) < 2 for call in uses.calls("provideContext"))


def _removes_tools_of_others(uses: Uses) -> bool:
    takes_one = uses.dropped_calls("unregisterTool") and not uses.calls("registerTool")
    return bool(takes_one or uses.dropped_calls("clearContext"))


def _follow_tests(uses: Uses, editor: Editor) -> None:
    """A test for a dropped method would now skip its successor."""
    for method in filter(uses.dropped_calls, REPLACED):
        for test in uses.tests(method):
            if test.kind == "binary_expression":
                editor.replace(
                    test.children[0], test.children[0].text.replace(method, "registerTool")
                )
            elif not is_typed(test):
                editor.replace(test.children[-1], "registerTool")
            else:  # its type may not know registerTool, and a cast would undo a narrowing
                _test_for_owner(test, editor)


def _test_for_owner(test: Code, editor: Editor) -> None:
    owner, around = source_text(test.children[0]), test.wrapped().parent
    if around.has("typeof"):
        comparison = around.wrapped().parent
        is_equal = comparison.has("===") or comparison.has("==")
        wants_it = is_equal == (b"function" in comparison.raw)
        editor.replace(comparison, f"!!{owner}" if wants_it else f"!{owner}")
    else:
        editor.replace(test, owner)


def _provided_once(call: Code) -> Code | None:
    """The array that a script provides as it loads. No tool is then ever taken away."""
    is_statement = call.parent.kind == "expression_statement"
    if not is_statement or call.enclosing(FUNCTIONS) or is_typed(call) or is_optional(call):
        return None
    match arguments_of(call):
        case [given] if given.kind == "object" and len(given.children) == 1:
            return _array_in(given.children[0])
    return None


def _array_in(entry: Code) -> Code | None:
    tools = entry.children[-1] if entry.kind == "pair" else entry
    name = binding(tools) if tools.is_name else None
    value = name.parent.field("value") if name else tools
    return tools if value and value.kind == "array" and tools.text != "tool" else None


def _as_a_loop(call: Code, tools: Code, editor: Editor) -> None:
    callee = source_text(callee_of(call)).removesuffix("provideContext")
    editor.splice(call.module, call.start, tools.start, "for (const tool of ")
    editor.splice(call.module, tools.end, call.end, f") {callee}registerTool(tool)")


def _rewrite_calls(uses: Uses, editor: Editor, successors: dict[str, str]) -> Needs:
    needs: Needs = {}
    for call in uses.calls("registerTool"):
        owner = callee_of(call).unwrapped().children[0]
        editor.splice(call.module, owner.start, _inner(owner).start, "withSignal(")
        editor.splice(call.module, _inner(owner).end, owner.end, ")")
        needs["withSignal"] = call
    for method, successor in successors.items():
        for call in uses.dropped_calls(method):
            owner, listed = callee_of(call).unwrapped().children[0], call.children[-1]
            editor.splice(call.module, call.start, _inner(owner).start, f"{successor}(")
            comma = ", " if listed.children else ""
            if call.module.data[listed.start + 1 : listed.start + 2].isspace():
                comma = comma.rstrip()
            editor.splice(call.module, _inner(owner).end, listed.start + 1, comma)
            _relax_expected_error(call, editor)
            needs[successor] = call
    return needs


def _inner(owner: Code) -> Code:
    return owner.children[0] if owner.kind == "parenthesized_expression" else owner


def _relax_expected_error(call: Code, editor: Editor) -> None:
    """The line may now compile, and the compiler refuses an expectation that is not met."""
    data, mark = call.module.data, b"@ts-expect-error"
    line = data.rfind(b"\n", 0, call.start)
    at = data.find(mark, data.rfind(b"\n", 0, max(line, 0)) + 1, max(line, 0))
    if at >= 0:
        editor.splice(call.module, at, at + len(mark), "@ts-ignore")


def _user(needs: Needs) -> Code:
    return next(iter(needs.values()))


def _shared_path(needs: list[Needs], index: ToolIndex) -> str | None:
    """A file that all of them can import, if they are modules in one language."""
    users = list(map(_user, needs))
    scripts = [user.file for user in users if user.module.is_all_script]
    if not scripts or len(set(map(is_typed, users))) > 1 or any(map(_cannot_import, users)):
        return None
    # In a tools folder it would be taken for a tool's file.
    folder = posixpath.dirname(index.layout.folder_of(scripts[0]) or scripts[0])
    path = posixpath.join(folder, _SHARED_FILE + (".ts" if is_typed(users[0]) else ".js"))
    return None if path in index.project.files.paths else path


def _cannot_import(user: Code) -> bool:
    return user.module.is_classic or shares_globals(user.module)


def _import_functions(needs: list[Needs], path: str, editor: Editor) -> None:
    for one in needs:
        user = _user(one)
        text = f"import {{ {', '.join(sorted(one))} }} from '{_specifier(user, path)}';"
        declare(editor, user.module.root, user, text)
    model = _user(needs[0]).module
    names = {name for one in needs for name in one}
    text = restyled(functions(names, is_typed=path.endswith(".ts"), is_exported=True), model)
    editor.write(path, f"{text}\n".encode().replace(b"\n", newline(model)))


def _specifier(user: Code, path: str) -> str:
    """With the ending that the file's other imports have. A browser needs one."""
    stem, ending = posixpath.splitext(posixpath.relpath(path, posixpath.dirname(user.file) or "."))
    own = [one.specifier for one in user.module.imports if one.specifier.startswith(".")]
    endings = [end for end in (".js", ".ts") if any(one.endswith(end) for one in own)]
    if endings or ending == ".ts":
        ending = "".join(endings[:1])
    return stem + ending if stem.startswith("../") else f"./{stem}{ending}"
