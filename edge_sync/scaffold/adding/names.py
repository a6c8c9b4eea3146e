"""The words for a tool's name, and the names that its inputs may have inside `execute`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import NamedTuple

from edge_sync.infer.call_path import Access
from edge_sync.plugins.calling import Call
from edge_sync.scaffold.definitions import camel_case, words
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.workspace.file_kinds import stem

_WORD = re.compile(r"[A-Za-z_$][\w$]*+", re.A)
_KIND_OF_NAME = re.compile(r"(?:QueryOptions|_MUTATION|_QUERY)\Z")
_DECLARED = re.compile(r"const ([^=]*+)")
# Those that `execute` uses itself, and the language's own.
_TAKEN = """
    input given result response toJson form searchParams item fetch JSON Response Error Object Array
    String Map Set Date URL arguments await break case catch class const continue debugger default
    delete do else enum eval export extends false finally for function if implements import in
    instanceof interface let new null package private protected public return static super switch
    this throw true try typeof var void while with yield
""".split()


_KINDS_OF_HOLDER = "use store create slice provider router service api queries mutations".split()
_UNNAMED = {
    "default": "submit",
    "action": "submit",
    "loader": "get",
    "load": "get",
}  # a page's handlers
_KINDS_OF_FILE = ("index", "actions")
_KINDS_OF_FOLDER = ("src", "lib", "api", "actions", "services", "utils")


class Title(NamedTuple):
    subject: str  # `cart`, for `useCartStore.add`; empty for a plain function
    own: str
    file_subject: str

    @property
    def words(self) -> str:
        """The subject is said too, where the operation's own name lacks it."""
        own = words(self.own) or ["run"]
        is_bare = len(own) == 1 or own[1:2] == ["by"]
        return " ".join([own[0], self.subject, *own[1:]]) if is_bare else self.own


def title_of(symbol: str, definition: Code, call: Call, is_reachable: bool) -> Title:
    holder, own = symbol.rpartition(".")[0], _own_name(definition, call)
    if call.posts_to:
        subject, parameter = _of_path(call.posts_to.route.path)
        own = f"{_UNNAMED[own]} {parameter}" if own in _UNNAMED else own
        return Title(subject or "home", own, "page")
    if is_reachable and call.imports and call.imports[0].steps and not call.declared:
        holder = _holder(call.imports[0], definition)
    return Title(_less_its_kind(holder.partition(".")[0]), own, _file_subject(definition.file, own))


def _holder(access: Access, definition: Code) -> str:
    """`cart`, for `root.cart.add` where the cart is defined elsewhere."""
    is_a_part = len(access.steps) == 2 and access.root not in definitions.qualified(definition)
    return access.steps[0] if is_a_part and access.steps[0] != "()" else access.root


def _less_its_kind(name: str) -> str:
    return " ".join(word for word in words(name) if word not in _KINDS_OF_HOLDER)


def _own_name(definition: Code, call: Call) -> str:
    own = _KIND_OF_NAME.sub("", definitions.symbol(definition))
    needs_a_verb = call.reads is not None and words(own)[:1] not in (["get"], ["select"])
    return f"get {own}" if needs_a_verb else own


def title_of_message(symbol: str, code: Code, is_served: bool) -> Title:
    """For `POST /api/cart` or `OPEN_CART`. An endpoint's handler may have a better name."""
    method, _, path = symbol.partition(" /")
    if not path:
        holder, _, own = symbol.rpartition("/")
        return Title(holder, " ".join(words(own)), _file_subject(code.file))
    subject, parameter = _of_path(path)
    handler = (
        definitions.symbol(code)
        if is_served and definitions.is_exported(definitions.named(code))
        else ""
    )
    if definitions.is_distinctive(handler) and "handle" not in handler.lower():
        return Title(subject.partition(" ")[0], handler, "app")
    return Title(subject, f"{method.lower()} {parameter}", "app")


def _of_path(path: str) -> tuple[str, str]:
    """Its fixed words, and those that tell it from the same path less a last parameter."""
    parts = [part for part in path.split("/") if not re.fullmatch(r"|api|v\d+", part)]
    fixed = [part for part in parts if not re.search(r"[:*{]", part)]
    is_of_one = bool(parts) and parts[-1] not in fixed
    return " ".join(fixed), f"by {' '.join(words(parts[-1])) or 'id'}" if is_of_one else ""


def _file_subject(file: str, own: str = "") -> str:
    """A file that is named for its one operation, or for its kind, goes by its folder."""
    name = stem(file).partition(".")[0]
    is_the_operations = len(words(name)) > 1 and words(name)[:1] == words(own)[:1]
    if name not in _KINDS_OF_FILE and not is_the_operations:
        return _less_its_kind(name) or name or "app"
    folders = [one for one in posixpath.dirname(file).split("/") if one not in _KINDS_OF_FOLDER]
    return next(filter(lambda one: words(one) not in (words(own), []), reversed(folders)), "app")


class Names:
    def __init__(self, call: Call, others: Iterable[str] = ()) -> None:
        self.taken = {*_TAKEN, *call.packages, *others, *(one.root for one in call.imports)}
        self.taken.update(_WORD.findall(call.expression)[:1])
        for statement in (*call.in_component, *call.before):
            for declared in _DECLARED.findall(statement):
                self.taken.update(_WORD.findall(declared))

    def take(self, wanted: str) -> str:
        """`wanted`, or a name like it that is free."""
        name = wanted if _WORD.fullmatch(wanted) else camel_case(wanted)
        while name in self.taken:
            name += "Value"
        self.taken.add(name)
        return name
