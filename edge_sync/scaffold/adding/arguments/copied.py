"""A call that a component makes, with a tool's inputs in the place of the component's own values.

So the tool uses the app's client, base address and headers, whatever the library.
"""

from __future__ import annotations

import re

from edge_sync.errors import EdgeError
from edge_sync.infer import bindings, calls
from edge_sync.infer.call_path import Access
from edge_sync.infer.evaluate import NAMES, evaluate
from edge_sync.infer.values import Function
from edge_sync.plugins.calling import Call, Subject, exported
from edge_sync.rules.operations import model
from edge_sync.scaffold.adding import limits
from edge_sync.scaffold.adding.arguments import Argument, named_input, untyped
from edge_sync.scaffold.adding.names import Names
from edge_sync.scaffold.definitions import camel_case
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.globals import BUILT_IN_METHODS
from edge_sync.syntax.scopes import assignments, binding, declaration_of, is_top_level
from edge_sync.tools.linking.messages import Message
from edge_sync.workspace.file_kinds import SCRIPTS

_DATA = ("body", "data", "json", "params", "query", "searchParams")  # among a client's options
_WORKED_OUT = ("binary_expression", "ternary_expression", "unary_expression", "call_expression")
_SETTING = re.compile(r"import\.meta\.env\.|process\.env\.")
_WRAP = "move that call into an exported function, and name that"


def site_of(found: model.Operation) -> Code:
    assert found.target.message
    return found.target.code if found.request else found.target.message.calls[0]


def call_like(subject: Subject, site: Code, found: model.Operation) -> tuple[Call, list[Argument]]:
    assert found.target.message
    copy = _Copy(subject, site, found.target.message)
    expression = copy.text_of(site)
    call = Call(
        expression,
        Function(None, subject.env, [], True),
        tuple(copy.imports),
        copy.packages,
        in_component=tuple(copy.in_component),
        gives_nothing=not found.request,
    )
    return call, list(copy.inputs.values())


class _Copy:
    def __init__(self, subject: Subject, site: Code, message: Message) -> None:
        self.message = message
        self.subject, self.site, self.env = subject, site, subject.env
        self.imports: dict[Access, None] = {}
        self.packages: dict[str, str] = {}
        self.in_component: list[str] = []
        self.inputs: dict[str, Argument] = {}  # by what the component wrote
        callee = calls.callee_of(site).text.partition(".")[0]
        self.names = Names(Call("", Function(None, self.env, [], True)), [callee])

    def text_of(self, code: Code) -> str:
        if code.kind == "shorthand_property_identifier":
            value = self._replacement(code) or code.text
            return value if value == code.text else f"{code.text}: {value}"
        if (replacement := self._replacement(code)) is not None:
            return replacement
        parts, start, data = [], code.start, code.module.data
        for child in code.children:
            parts += [self._between(data[start : child.start], code), self.text_of(child)]
            start = child.end
        return "".join([*parts, self._between(data[start : code.end], code)])

    def _between(self, data: bytes, around: Code) -> str:
        """Marks and keywords, on one line."""
        text = data.decode(errors="replace")
        if not around.children or "string" in around.kind:
            return text
        text = re.sub(r"\s+", " ", re.sub(r"//[^\n]*+", "", text))
        return text.replace(", }", " }").replace(", )", ")").replace("( ", "(").replace(" )", ")")

    def _replacement(self, code: Code) -> str | None:
        """None for what stays as it is."""
        if code.kind in ("type_arguments", "type_annotation"):
            return ""
        if code.kind == "template_substitution":
            return self._substituted(code.children[0])
        if code.kind == "object" and code.parent.parent is self.site:
            return self._options(code)
        if code.kind == "pair":
            return self._entry(code)
        if code.kind in ("as_expression", "satisfies_expression", "non_null_expression"):
            return self.text_of(code.children[0])
        if self._is_worked_out(code):
            return self._input(code)
        root = _root_of(code)
        return self._reference(code, root) if root else None

    def _entry(self, pair: Code) -> str:
        key, value = self.text_of(pair.children[0]), self.text_of(pair.children[-1])
        return key if key == value and pair.children[0].is_name else f"{key}: {value}"

    def _options(self, code: Code) -> str:
        """Less the signal with which the component gives its request up."""
        kept = [one for one in code.children if (one.field("key") or one).text != "signal"]
        return f"{{ {', '.join(map(self.text_of, kept))} }}" if kept else "{}"

    def _is_worked_out(self, code: Code) -> bool:
        """In `quantity: item.quantity - 1`, the agent gives the quantity."""
        if code.kind not in _WORKED_OUT or code.parent.kind != "pair":
            return False
        if code.parent.children[0].key in (*_DATA, "url") or not self.site.contains(code):
            return False
        return any(one.kind in NAMES and self._is_the_components(one) for one in code.walk())

    def _reference(self, code: Code, root: Code) -> str | None:
        if not self._is_the_components(root):
            return self._bring_in(root) if code is root else None
        if code.parent.kind == "call_expression" and code.parent.children[0] is code:
            return self._from_a_hook(code, root) if code.parent is self.site else self._called(code)
        name = self._input(code)
        return self._encoded(code, name) if code.parent.kind == "binary_expression" else name

    def _substituted(self, code: Code) -> str:
        """An input must not lead an address elsewhere, as `../admin` would."""
        text = self.text_of(code)
        if re.fullmatch(r"""["'][\w/:.-]*+["']""", text):
            return text[1:-1]
        return f"${{{self._encoded(code, text)}}}"

    def _encoded(self, code: Code, text: str) -> str:
        is_input = code.text in self.inputs and self._is_in_address(code)
        return f"encodeURIComponent({text})" if is_input else text

    def _is_in_address(self, code: Code) -> bool:
        first = calls.arguments_of(self.site)[0]
        return first.contains(code) and (first.kind != "object" or "url" in self._keys_around(code))

    def _keys_around(self, code: Code) -> list[str]:
        pairs = (one for one in code.ancestors() if one.kind == "pair" and self.site.contains(one))
        return [one.children[0].key for one in pairs]

    def _is_the_components(self, root: Code) -> bool:
        name = binding(root) if root.kind != "this" else root
        if name is None or (name is not root and self.site.contains(name)):
            return False
        if name.enclosing(("import_statement",)) or self._constant(name) or _is_a_setting(name):
            return False
        return not (name.file.endswith(SCRIPTS) and name is not root and is_top_level(name))

    def _constant(self, name: Code) -> str | None:
        value = declaration_of(name).field("value") if name.kind == "identifier" else None
        if value is None or name.parent.kind != "variable_declarator" or assignments(name):
            return None
        is_fixed = name.parent.parent.has("const") and (value.string or value.kind == "number")
        return value.text if is_fixed else None

    def _bring_in(self, use: Code) -> str | None:
        name = binding(use)
        if name is None or self.site.contains(name):
            return None
        statement = name.enclosing(("import_statement",))
        source = statement.field("source") if statement else None
        if source is None:
            return self._from_its_file(name)
        export = (
            "default" if name.parent.kind == "import_clause" else bindings.imported_name(name).text
        )
        target = self.subject.project.resolve(name.file, source.key)
        if name.parent.kind == "namespace_import":
            raise self._declined(f"uses {name.text}, a whole module")
        local = name.text if export == "default" else export
        if target.kind == "file":
            self.imports[Access(local, (), target.path, export)] = None
        else:
            self.packages[f"default as {local}" if export == "default" else local] = source.key
        return local

    def _from_its_file(self, name: Code) -> str:
        if constant := self._constant(name):
            return constant
        if (access := exported(name)) and name.file.endswith(SCRIPTS):
            self.imports[access] = None
            return access.root
        value = name.parent.field("value") if name.parent.kind == "variable_declarator" else None
        if (
            value is None
            or assignments(name)
            or any(one.kind in FUNCTIONS or one.kind == "call_expression" for one in value.walk())
        ):
            raise self._declined(f"uses {name.text}, which {name.file} does not export")
        return f"({self.text_of(value)})"  # a setting, such as a base address

    def _from_a_hook(self, callee: Code, root: Code) -> str:
        """A client or a `dispatch` that any component gets from a hook."""
        name = binding(root) if root.kind != "this" else None
        made = declaration_of(name).field("value") if name else None
        if name is None or made is None or not self._is_shared(made):
            raise self._declined(f"goes through {callee.text}, which only its component has")
        pattern = name.text if name.parent.kind == "variable_declarator" else _only(name)
        self.in_component = [f"const {pattern} = {self.text_of(made)}"]
        return callee.text

    def _is_shared(self, made: Code) -> bool:
        """It comes from a hook, and not from one that keeps a reducer for each of its callers."""
        if not limits.HOOK.match(made.text) or made.kind != "call_expression":
            return False
        hook = evaluate(calls.callee_of(made), self.env)
        code = hook.code if isinstance(hook, Function) else None
        return b"useReducer" not in (code or made).raw

    def _called(self, callee: Code) -> str:
        """`text.trim()` is a method of an input; a function of the component's is out of reach."""
        if callee.kind != "member_expression" or callee.children[-1].text not in BUILT_IN_METHODS:
            raise self._declined(f"uses {callee.text}(), which only its component has")
        return f"{self._input(callee.children[0])}.{callee.children[-1].text}"

    def _input(self, code: Code) -> str:
        names = (code.text.rpartition(".")[2], _wanted_name(code))
        if any(map(limits.is_credential, names)) or not self._is_data(code):
            raise self._declined(f"needs {code.text}, which is not for an agent to give")
        if code.text not in self.inputs:
            schema = untyped.passed_schema(code, self.env)
            name = self.names.take(_wanted_name(code))
            self.inputs[code.text] = named_input(name, schema, True)
        return self.inputs[code.text].input.name

    def _is_data(self, code: Code) -> bool:
        """It is no header, no option of the client's, and not the start of the address."""
        first, keys = calls.arguments_of(self.site)[0], self._keys_around(code)
        if self.message.kind == "action":
            return code is not first and keys != ["type"]
        if self._is_in_address(code):
            return b"/" in code.module.data[first.start : code.start]
        body = self.message.body()
        is_body = body.code and (body.code.contains(code) or body is evaluate(code, self.env))
        return bool(is_body) or any(key in _DATA for key in keys[-1:])

    def _declined(self, reason: str) -> EdgeError:
        place = f"{self.site.file}:{self.site.line}"
        return self.subject.declined(f"is sent at {place} by a call that {reason}; {_WRAP}")


def _root_of(code: Code) -> Code | None:
    """The `a` of `a` or `a.b.c`."""
    while code.kind == "member_expression":
        code = code.children[0].unwrapped()
    return code if code.kind in NAMES or code.kind == "this" else None


def _is_a_setting(name: Code) -> bool:
    value = name.parent.field("value") if name.parent.kind == "variable_declarator" else None
    return value is not None and bool(_SETTING.match(value.text))


def _only(name: Code) -> str:
    """The pattern that takes just this name."""
    if name.parent.kind == "array_pattern":
        before = name.module.data[name.parent.start : name.start].count(b",")
        return f"[{', ' * before}{name.text}]"
    return f"{{ {name.parent.text if name.parent.kind == 'pair_pattern' else name.text} }}"


def _wanted_name(code: Code) -> str:
    """Its key; or `productId`, for `product.id`."""
    holder = code.wrapped().parent
    key = holder.children[0].key if holder.kind == "pair" else "payload"
    if key not in ("payload", *_DATA):
        return key
    parts = [
        one
        for one in re.split(r"[?!]?\.", code.text)
        if one not in ("this", "props", "value", "current")
    ]
    return parts[0] if len(parts) == 1 else camel_case(" ".join(parts[-2:]))
