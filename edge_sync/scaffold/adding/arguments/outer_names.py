"""How a tool gets the names that a copied call takes from its file or its component."""

from __future__ import annotations

import re
from collections.abc import Callable

from edge_sync.errors import EdgeError
from edge_sync.infer import bindings, calls
from edge_sync.infer.call_path import Access
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Function
from edge_sync.plugins import mounting
from edge_sync.plugins.calling import Call, Subject, exported
from edge_sync.plugins.mounting import HOOK
from edge_sync.plugins.plugin import Plugin
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.scopes import assignments, binding, declaration_of, is_top_level
from edge_sync.workspace.file_kinds import SCRIPTS

_SETTING = re.compile(r"import\.meta\.env\.|process\.env\.")
_KEEPS_A_REDUCER = re.compile(rb"\buseReducer\b")
_KEEPS_STATE = re.compile(rb"\b(?:use(?:Reducer|State|Ref)|ref|reactive)[(<]")
_SESSION_HOOK = re.compile(r"use\w{0,20}(?:Auth|Session|User)(?:Context|Store)?\(\)")
_WRAP = "move that call into an exported function, and name that"


class OuterNames:
    def __init__(self, subject: Subject, site: Code, copy: Callable[[Code, Code], str]) -> None:
        """`copy` gives the text of a variable's value, for one use of that variable."""
        self.subject, self.site, self.copy = subject, site, copy
        self.copied = [site]  # and the functions of its file that no other can import
        self.imports: dict[Access, None] = {}
        self.packages: dict[str, str] = {}
        self.in_component: dict[str, None] = {}
        self.handed: Code | None = None  # the function that the component hands to the tool

    def call(self, expression: str, function: Function) -> Call:
        call = Call(expression, function, tuple(self.imports), self.packages)
        call = call.replace(in_component=tuple(self.in_component))
        return mounting.handed(call, self.handed, self.subject.project) if self.handed else call

    def declined(self, reason: str) -> EdgeError:
        place = f"{self.site.file}:{self.site.line}"
        return self.subject.declined(f"is sent at {place} by a call that {reason}; {_WRAP}")

    def is_the_components(self, root: Code) -> bool:
        name = binding(root) if root.kind != "this" else root
        if name is None or (root.kind != "this" and self._is_copied(name)):
            return False
        if name.enclosing(("import_statement",)) or _constant(name) or _is_a_setting(name):
            return False
        return not (name.file.endswith(SCRIPTS) and name is not root and is_top_level(name))

    def _is_copied(self, name: Code) -> bool:
        return any(one.contains(name) for one in self.copied)

    def bring_in(self, use: Code) -> str | None:
        """For a name of the file's. None for one that stays as it is."""
        name = binding(use)
        if name is None or self._is_copied(name):
            return None
        statement = name.enclosing(("import_statement",))
        source = statement.field("source") if statement else None
        if source is None:
            return self._from_its_file(use, name)
        export = (
            "default" if name.parent.kind == "import_clause" else bindings.imported_name(name).text
        )
        target = self.subject.project.resolve(name.file, source.key)
        if name.parent.kind == "namespace_import":
            raise self.declined(f"uses {name.text}, a whole module")
        local = name.text if export == "default" else export
        if target.kind == "file":
            self.imports[Access(local, (), target.path, export)] = None
        else:
            self.packages[f"default as {local}" if export == "default" else local] = source.key
        return local

    def _from_its_file(self, use: Code, name: Code) -> str:
        if constant := _constant(name):
            return constant
        if (access := exported(name)) and name.file.endswith(SCRIPTS):
            self.imports[access] = None
            return access.root
        value = value_of(name)
        is_short = value and value.kind == "arrow_function" and not value.child("statement_block")
        if value and is_short and use.parent.parent is self.site:
            self.copied.append(value)
        elif value is None or any(map(_runs_code, value.walk())):
            raise self.declined(f"uses {name.text}, which {name.file} does not export")
        return self.copy(value, use)  # a setting, such as a base address

    def stand_in(self, callee: Code) -> str | None:
        project, spelled = self.subject.project, "".join(callee.text.split())
        for plugin in project.plugins.active(Plugin):
            if plugin.stand_in and (access := plugin.stand_in(project, spelled)):
                self.imports[access] = None
                return access.callee
        return None

    def take_callee(self, callee: Code, root: Code) -> str:
        """A client or a `dispatch`, from a hook or else from the component."""
        if self.take_from_a_hook(root, _KEEPS_A_REDUCER):
            return callee.text
        name = binding(root) if callee is root else None
        if name is None or not mounting.place_beside(self.subject.project, name):
            raise self.declined(f"goes through {callee.text}, which only its component has")
        self.handed = name
        return callee.text

    def take_from_a_hook(self, root: Code, own_state: re.Pattern[bytes] = _KEEPS_STATE) -> bool:
        """Not from one that keeps state for each of its callers."""
        name = binding(root) if root.kind != "this" else None
        made = declaration_of(name).field("value") if name else None
        if name is None or made is None or not is_hook_call(made):
            return False
        hook = evaluate(calls.callee_of(made), self.subject.env)
        code = hook.code if isinstance(hook, Function) else None
        if own_state.search((code or made).raw):
            return False
        pattern = name.text if name.parent.kind == "variable_declarator" else _only(name)
        self.in_component[f"const {pattern} = {self.copy(made, made)}"] = None
        return True


def is_hook_call(code: Code) -> bool:
    return code.kind == "call_expression" and bool(HOOK.match(code.text))


def is_the_users_id(code: Code, root: Code | None) -> bool:
    """As `session.user.id`. An agent does not know it, and must not choose another."""
    made = declaration_of(root).field("value") if root else None
    return bool(made and _SESSION_HOOK.fullmatch(made.text)) and code.text.lower().endswith("id")


def value_of(name: Code | None) -> Code | None:
    """Of a variable that is given one once."""
    if name is None or name.parent.kind != "variable_declarator" or assignments(name):
        return None
    value = name.parent.field("value")
    return value and value.unwrapped()


def _runs_code(code: Code) -> bool:
    return code.kind in FUNCTIONS or code.kind == "call_expression"


def _constant(name: Code) -> str | None:
    value = value_of(name)
    is_fixed = (
        value and name.parent.parent.has("const") and (value.string or value.kind == "number")
    )
    return value.text if value and is_fixed else None


def _is_a_setting(name: Code) -> bool:
    value = value_of(name)
    return value is not None and bool(_SETTING.match(value.text))


def _only(name: Code) -> str:
    """The pattern that takes just this name."""
    code, pattern = name, name.text
    while code.parent.kind != "variable_declarator":
        holder = code.parent
        if holder.kind == "array_pattern":
            before = name.module.data[holder.start : code.start].count(b",")
            pattern = f"[{', ' * before}{pattern}]"
        elif holder.kind == "pair_pattern":
            pattern = f"{holder.children[0].text}: {pattern}"
        elif holder.kind == "object_pattern":
            pattern = f"{{ {pattern} }}"
        code = holder
    return pattern
