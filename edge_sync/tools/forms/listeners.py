"""The app's function that runs when a form is submitted."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Env, Function, Value, as_function, root_env
from edge_sync.syntax.code import Code
from edge_sync.syntax.markup.element import Attribute, Element
from edge_sync.syntax.module import Module
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import binding
from edge_sync.tools.linking.templates import look_up, script_of

_CHAIN = re.compile(r"(?<![\w$.])[A-Za-z_$][\w$]*+(?:\.[\w$]++)*+")
_LISTENS = re.compile(rb"""(?<=["'])submit(?=["'])|(?<=\.)onsubmit\b""")
_MAX_WRAPPERS = 3


def function_in(attribute: Attribute, project: Project) -> Function | None:
    """The one that an attribute such as `onSubmit` names or holds."""
    env = root_env(project)
    if attribute.script:
        return _unwrapped(attribute.script, env)
    module = script_of(project, attribute.code.file)
    for chain in _CHAIN.findall(attribute.source) if module else ():
        member = module and look_up(module, chain.split("."), env)
        if member and (function := _with_body(member.load())):
            return function
    return None


def _with_body(value: Value) -> Function | None:
    function = as_function(value)
    return function if function and function.code and function.code.field("body") else None


def _unwrapped(code: Code, env: Env) -> Function | None:
    """Also through `bind`, and through a library's call that is given it first."""
    for _ in range(_MAX_WRAPPERS):
        if function := _with_body(evaluate(code, env)):
            return function
        code = _made_by(code)
        callee, given = calls.callee_of(code), calls.arguments_of(code)
        if not given:
            break
        code = callee.children[0] if callee.text.endswith(".bind") else given[0]
    return None


def _made_by(code: Code) -> Code:
    """For a variable, what it is declared with."""
    code = code.unwrapped()
    declared = binding(code) if code.kind == "identifier" else None
    declarator = declared.enclosing(("variable_declarator",)) if declared else None
    if declarator and declared and declarator.children[0].contains(declared):
        return (declarator.field("value") or code).unwrapped()
    return code


def added_listener(form: Element, project: Project) -> Function | None:
    """One that a script adds to the form, which it finds by its id or its tool's name."""
    selectors = {f"form[toolname={form.get('toolname')}]", f"[toolname={form.get('toolname')}]"}
    if name := form.get("id"):
        selectors |= {name, f"#{name}", f"form#{name}"}
    for module in scripts_near(form, project):
        for target, listener in _listeners(module):
            given = calls.arguments_of(_made_by(target))
            if given and re.sub("[\"']", "", given[0].string or "") in selectors:
                return _unwrapped(listener, root_env(project))
    return None


def scripts_near(form: Element, project: Project) -> list[Module]:
    """Those that listen for a submit, and are the form's own file or spell a name of its."""
    names = [form.get("id"), form.get("name"), *form.get("class").split()[:1]]
    paths = [form.code.file, *project.search.files("toolname")]
    paths += (path for name in names for path in project.search.files(name))
    content = project.search.content
    listening = (path for path in dict.fromkeys(paths) if _LISTENS.search(content.get(path, b"")))
    return [one for one in map(project.module, listening) if one and any(_listeners(one))]


def _listeners(module: Module) -> Iterator[tuple[Code, Code]]:
    """Each with what it is added to."""
    for code in module.spells(_LISTENS):
        around = code.parent.parent
        if around.kind == "arguments" and len(around.children) > 1:
            callee = calls.callee_of(around.parent)
            yield (callee.children or [callee])[0], around.children[1]
        elif around.kind == "assignment_expression" and code.text == "onsubmit":
            yield code.parent.children[0], around.children[-1]
