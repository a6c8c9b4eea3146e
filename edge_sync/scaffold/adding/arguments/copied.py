"""A call that a component makes, with a tool's inputs in the place of the component's own values.

So the tool uses the app's client, base address and headers, whatever the library.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.contract.model import Fields
from edge_sync.infer import calls
from edge_sync.infer.evaluate import NAMES, evaluate
from edge_sync.infer.values import Function, text_of
from edge_sync.plugins.callees import origins
from edge_sync.plugins.calling import Call, Subject
from edge_sync.plugins.mounting import HOOK
from edge_sync.rules.operations import model
from edge_sync.scaffold.adding import limits, lookup
from edge_sync.scaffold.adding.arguments import Argument, fields, named_input, untyped
from edge_sync.scaffold.adding.arguments.outer_names import (
    OuterNames,
    is_hook_call,
    is_the_users_id,
    value_of,
)
from edge_sync.scaffold.adding.names import Names
from edge_sync.scaffold.definitions import camel_case
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.globals import BUILT_IN_METHODS
from edge_sync.syntax.scopes import assignments, binding, references
from edge_sync.tools.contracts.routes import contract_of
from edge_sync.tools.linking.addresses import as_path, strings
from edge_sync.tools.linking.clients import is_awaited
from edge_sync.tools.linking.messages import Message

_DATA = ("body", "data", "json", "params", "query", "searchParams")  # among a client's options
_WORKED_OUT = ("binary_expression", "ternary_expression", "unary_expression", "call_expression")
_NEEDS_BRACKETS = ("binary_expression", "ternary_expression", "await_expression")
_ENCODES = re.compile(r"new |JSON\.stringify\(")


def site_of(found: model.Operation) -> Code:
    assert found.target.message
    return found.target.code if found.request else found.target.message.calls[0]


def call_like(subject: Subject, site: Code, found: model.Operation) -> tuple[Call, list[Argument]]:
    assert found.target.message
    route = found.route
    taken = contract_of(subject.project, route, found.method).inputs if route else Fields()
    copy = _Copy(subject, site, found.target.message, taken)
    call = copy.outer.call(copy.whole(), Function(None, subject.env, [], True))
    call = call.replace(before=copy.before)
    if not found.request:  # a store's action is waited for, and a reducer is not
        action = lookup.own_function(subject.project, found.code)
        call = call.replace(gives_nothing=action is None, result_of=action)
    return call, list(copy.inputs.values())


class _Copy:
    def __init__(self, subject: Subject, site: Code, message: Message, taken: Fields) -> None:
        self.taken = taken  # by the endpoint
        self.message, self.site, self.env = message, site, subject.env
        self.outer = OuterNames(subject, site, self._in_place)
        self.uses: dict[Code, Code] = {}  # for the value of a variable, the use that it replaces
        self.before: tuple[str, ...] = ()
        self.inputs: dict[str, Argument] = {}  # by what the component wrote
        callee = calls.callee_of(site).text.partition(".")[0]
        self.names = Names(Call("", Function(None, self.env, [], True)), [callee])

    def whole(self) -> str:
        # With type arguments, the parser takes an `await` for a part of the callee.
        callee = calls.callee_of(self.site).unwrapped()
        if stand_in := self.outer.stand_in(callee):
            return stand_in + self.text_of(self.site.children[-1])
        if HOOK.match(callee.text):
            return self._fetched(callee)
        library = next((one.package for one in origins(callee, self.env)), "")
        is_guessed = self.message.guessed and self.message.kind == "request"
        if library and is_guessed and not _is_answered(self.site):
            reason = f"goes through {library}, whose answer a tool cannot wait for"
            raise self.outer.subject.declined(f"{reason}; write its tool by hand")
        return self.text_of(self.site).removeprefix("await ")

    def _fetched(self, hook: Code) -> str:
        """A hook that is given an address, and the function that fetches it."""
        address, *others = calls.arguments_of(self.site)
        if not others or not isinstance(evaluate(others[0], self.env), Function):
            raise self.outer.declined(f"works only in a component, as {hook.text} is a hook")
        fetcher = self.text_of(others[0])
        given = self.text_of(address)
        if self.message.method != "get":  # a mutation's fetcher is also given what to send
            self.inputs["arg"] = named_input(self.names.take("arg"), {}, False)
            given += ", { arg }"
        return f"{fetcher if fetcher.isidentifier() else f'({fetcher})'}({given})"

    def text_of(self, code: Code) -> str:
        if code.kind == "shorthand_property_identifier":
            value = self._replacement(code) or code.text
            return value if value == code.text else f"{code.text}: {value}"
        if (replacement := self._replacement(code)) is not None:
            return replacement
        parts, start, data = [], code.start, code.module.data
        for child in code.children:
            parts += [_between(data[start : child.start], code), self.text_of(child)]
            start = child.end
        return "".join([*parts, _between(data[start : code.end], code)])

    def _in_place(self, value: Code, use: Code) -> str:
        if value is not use:
            if value in self._around(use):
                raise self.outer.declined(f"needs {use.text}, which is made from itself")
            self.uses[value] = use
        text = self.text_of(value)
        is_inside = use.parent.kind not in ("arguments", "template_substitution", "pair", "object")
        return f"({text})" if is_inside and value.kind in _NEEDS_BRACKETS else text

    def _replacement(self, code: Code) -> str | None:
        """None for what stays as it is."""
        if code.kind in ("type_arguments", "type_annotation"):
            return ""
        if code.kind == "template_substitution":
            return self._substituted(code.children[0])
        if code.kind == "object":
            return self._object(code)
        if code.kind == "pair":
            return self._entry(code)
        if code.kind in ("as_expression", "satisfies_expression", "non_null_expression"):
            return self.text_of(code.children[0])
        if self._is_worked_out(code):
            return self._input(code)
        if branch := self._branch_taken(code):
            return self.text_of(branch)
        root = _root_of(code)
        return self._reference(code, root) if root else None

    def _entry(self, pair: Code) -> str:
        key, value = self.text_of(pair.children[0]), self.text_of(pair.children[-1])
        return key if key == value and pair.children[0].is_name else f"{key}: {value}"

    def _object(self, code: Code) -> str:
        kept = [one for one in code.children if not self._is_needless(one)]
        return f"{{ {', '.join(map(self.text_of, kept))} }}" if kept else "{}"

    def _is_needless(self, entry: Code) -> bool:
        """The signal with which the component gives its request up, or a field that is not read."""
        name, holder = definitions.name_of(entry), entry.parent
        if name and holder is self.message.body().code and ("body",) in self.taken.complete:
            return ("body", name.key) not in self.taken.known
        return name is not None and name.key == "signal" and holder.parent.parent is self.site

    def _is_worked_out(self, code: Code) -> bool:
        """In `quantity: item.quantity - 1`, the agent gives the quantity."""
        if code.kind not in _WORKED_OUT or code.parent.kind != "pair":
            return False
        if code.parent.children[0].key in (*_DATA, "url") or not self._is_for_the_agent(code):
            return False
        return any(one.kind in NAMES and self.outer.is_the_components(one) for one in code.walk())

    def _branch_taken(self, code: Code) -> Code | None:
        """Of two whole addresses or types of action, the one that is the operation's."""
        if code.kind != "ternary_expression" or not self._is_in_address(code):
            return None
        for branch in reversed(code.children[1:]):
            text = next((str(one.value) for one in strings(evaluate(branch, self.env))), "")
            is_meant = text == self.message.text or self.message.text.endswith(as_path(text) or "?")
            if is_meant and not self._is_data(code):
                return branch
        return None

    def _reference(self, code: Code, root: Code) -> str | None:
        if not self.outer.is_the_components(root):
            return self.outer.bring_in(root) if code is root else None
        call = code.wrapped().parent
        if call.kind == "call_expression" and call.children[0] is code.wrapped():
            is_callee = call is self.site
            return self.outer.take_callee(code, root) if is_callee else self._called(code, root)
        name = self._value(code, root)
        return self._encoded(code, name) if code.parent.kind == "binary_expression" else name

    def _called(self, callee: Code, root: Code) -> str:
        """`text.trim()` is a method of a value; a function of the component's is out of reach."""
        if callee.kind == "member_expression" and callee.children[-1].text in BUILT_IN_METHODS:
            return f"{self._value(callee.children[0], root)}.{callee.children[-1].text}"
        if not self.outer.take_from_a_hook(root):
            raise self.outer.declined(f"uses {callee.text}(), which only its component has")
        return callee.text

    def _value(self, code: Code, root: Code) -> str:
        """An input; or else the tool comes by it as the component does, as for a token."""
        name = binding(root) if root.kind != "this" else None
        if entries := fields.query_entries(name):
            return self._query(entries)
        if not self._is_for_the_agent(code) or is_the_users_id(code, name):
            return self._supplied(code, root, name, "is not for an agent to give")
        if code is root and self._is_built(root, name):
            return self._supplied(code, root, name, "its component builds in steps")
        return self._input(code)

    def _supplied(self, code: Code, root: Code, name: Code | None, otherwise: str) -> str:
        if self.outer.take_from_a_hook(root):
            return re.sub(r"[?!]?\.", "?.", code.text)
        value = value_of(name)
        if not name or not value or is_hook_call(value) or _is_filled_in(name):
            raise self.outer.declined(f"needs {code.text}, which {otherwise}")
        return self._in_place(value, root) + code.text.removeprefix(root.text)

    def _is_built(self, use: Code, name: Code | None) -> bool:
        """It is no plain data, but a part of the address or an encoded body."""
        value = name.parent.field("value") if name else None
        if name is None or value is None or name.parent.kind != "variable_declarator":
            return False
        is_text = value.kind == "template_string" or bool(re.search(r"""["'`][?&]""", value.text))
        is_text |= value.kind == "string" and bool(assignments(name))
        return bool(_ENCODES.match(value.text)) or (is_text and self._is_in_address(use))

    def _query(self, entries: dict[str, bool]) -> str:
        if not self.before:
            self.before, arguments = fields.query_from(entries, self.names)
            self.inputs |= {f"?{one.input.name}": one for one in arguments}
        return fields.QUERY

    def _substituted(self, code: Code) -> str:
        """An input must not lead an address elsewhere, as `../admin` would."""
        text = self.text_of(code)
        if re.fullmatch(r"""["'][\w/:.-]*+["']|`[^`]*+`""", text):
            return text[1:-1]
        return f"${{{self._encoded(code, text)}}}"

    def _encoded(self, code: Code, text: str) -> str:
        is_input = code.text in self.inputs and self._is_in_address(code)
        return f"encodeURIComponent({text})" if is_input else text

    def _input(self, code: Code) -> str:
        if code.text not in self.inputs:
            schema = untyped.passed_schema(code, self.env)
            name = self.names.take(_wanted_name(code))
            self.inputs[code.text] = named_input(name, schema, True)
        return self.inputs[code.text].input.name

    def _is_for_the_agent(self, code: Code) -> bool:
        names = (code.text.rpartition(".")[2], _wanted_name(code))
        return not any(map(limits.is_credential, names)) and self._is_data(code)

    def _is_data(self, code: Code) -> bool:
        """It is no header, no option of the client's, and not the start of the address."""
        around, keys = list(self._around(code)), self._keys_around(code)
        if around[-1].parent is not self.site:
            return False
        if self.message.kind == "action":
            first = calls.arguments_of(self.site)[0]
            return first not in around or keys[-1:] not in ([], ["type"])
        if self._is_in_address(code):
            return any(self._follows_a_path(one) for one in around[:-2] if one not in self.uses)
        body = self.message.body()
        is_body = body.code in around or body is evaluate(code, self.env)
        return is_body or any(key in _DATA for key in keys[-1:])

    def _follows_a_path(self, code: Code) -> bool:
        if code.parent.kind == "ternary_expression":
            return False
        earlier = [one for one in code.parent.children if one.end <= code.start][-1:]
        spelled = code.module.data[code.parent.start : code.start]
        texts = (text_of(evaluate(_inside(one), self.env)) or "" for one in earlier)
        return b"/" in spelled or any(one.endswith(("/", "=")) for one in texts)

    def _is_in_address(self, code: Code) -> bool:
        first = calls.arguments_of(self.site)[0]
        is_in_first = first in self._around(code)
        return is_in_first and (first.kind != "object" or "url" in self._keys_around(code))

    def _keys_around(self, code: Code) -> list[str]:
        keys = [code.text] if code.kind == "shorthand_property_identifier" else []
        for one in list(self._around(code))[1:]:
            if one.kind in ("pair", "shorthand_property_identifier"):
                keys.append(definitions.symbol(one))
        return keys

    def _around(self, code: Code) -> Iterator[Code]:
        """`code`, and what holds it in the call as the tool will spell that."""
        while code is not self.site and code.kind not in ("variable_declarator", "program"):
            yield code
            code = self.uses.get(code, code.parent)


def _is_answered(call: Code) -> bool:
    """Nothing waits for what a handler gives."""
    is_a_handlers = call.parent.parent.kind in ("jsx_expression", "variable_declarator")
    return is_awaited(call) and not (call.parent.kind == "arrow_function" and is_a_handlers)


def _between(data: bytes, around: Code) -> str:
    """Marks and keywords, on one line."""
    text = data.decode(errors="replace")
    if not around.children or "string" in around.kind:
        return text
    text = re.sub(r"\s+", " ", re.sub(r"//[^\n]*+", "", text))
    return text.replace(", }", " }").replace(", )", ")").replace("( ", "(").replace(" )", ")")


def _inside(part: Code) -> Code:
    return part.children[0] if part.kind == "template_substitution" else part


def _root_of(code: Code) -> Code | None:
    """The `a` of `a` or `a.b.c`."""
    while code.kind == "member_expression":
        code = code.children[0].unwrapped()
    return code if code.kind in NAMES or code.kind == "this" else None


def _is_filled_in(name: Code) -> bool:
    """Whether a statement such as `form.append(…)` or `headers.a = …` changes what it holds."""
    for use in references(name):
        statement = use.enclosing(("expression_statement",))
        if statement and statement.start == use.start:
            return True
    return False


def _wanted_name(code: Code) -> str:
    """Its key; or `productId`, for `product.id`."""
    holder = code.wrapped().parent
    key = holder.children[0].key if holder.kind == "pair" else "payload"
    if key not in ("payload", *_DATA):
        return key
    parts = [
        one
        for one in re.split(r"[?!]?\.", code.text)
        if one not in ("this", "props", "value", "current", "route", "$route")
    ]
    if parts[:1] == ["params"] and len(parts) > 1:
        del parts[0]
    return parts[0] if len(parts) == 1 else camel_case(" ".join(parts[-2:])) or "value"
