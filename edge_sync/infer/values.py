"""What is known of an expression or a type without running it.

A type is read as the value that stands for all of its instances, so one set of classes serves
following a call into the app, reading a descriptor, and writing a JSON Schema.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal

from edge_sync.frozen import Frozen

if TYPE_CHECKING:
    from edge_sync.infer.hooks import Store
    from edge_sync.syntax.code import Code
    from edge_sync.syntax.project import Project

HOLE = "\0"  # in a string, a part that is computed at run time


class Value:
    code: Code | None = None  # where it is written


Lazy = Callable[[], Value]


class Unknown(Value):
    def __init__(self, code: Code | None = None) -> None:
        self.code = code


UNKNOWN = Unknown()


class Missing(Unknown):
    """A name that leads nowhere. `code` is where it is spelled."""

    def __init__(
        self, kind: Literal["module", "export", "member"], code: Code, home: str, certain: bool
    ) -> None:
        self.kind, self.code, self.site = kind, code, code
        self.origin = code  # for a module, the name that was asked of it
        self.home = home  # the file that was expected to be, or to hold it
        self.certain = certain  # whether today's tree alone proves it
        self.owner: Value | None = None  # what lacks the member


class Const(Value):
    holes: Sequence[Value] = ()  # what stands at each HOLE of a string that was put together

    def __init__(self, value: str | float | bool | None, code: Code | None = None) -> None:
        self.value, self.code = value, code


class Primitive(Value):
    """Any `string`, `number`, `boolean`, `any`, `never`, `undefined`, `object`, and the like."""

    def __init__(self, name: str, code: Code | None = None) -> None:
        self.name, self.code = name, code


class Choice(Value):
    def __init__(self, options: list[Value], code: Code | None = None) -> None:
        self.options, self.code = options, code


class Items(Value):
    """An array or a tuple: `known` items in order, then any number of `rest`."""

    def __init__(
        self, known: Sequence[Lazy], rest: Lazy | None = None, code: Code | None = None
    ) -> None:
        self.known, self.rest, self.code = known, rest, code


class Distinct(Items):
    """A `Set` that was made of an array's items."""


class Member(Frozen):
    """What a name or a property leads to."""

    name: str
    code: Code | None  # its declaration, if it has one in the app
    load: Lazy
    optional: bool = False
    guessed: bool = False  # matched by name, not followed


class Struct(Value):
    """An object, an instance, an enum or a module."""

    env: Env | None = None  # of an object literal: the arguments under which it was read

    def __init__(
        self,
        members: dict[str, Member],
        closed: bool,
        code: Code | None = None,
        rest: Lazy | None = None,
    ) -> None:
        self.members, self.code = members, code
        self.closed = closed  # whether `members` is all that there is
        self.rest = rest  # the value under any other key


class Merged(Struct):
    """Objects laid over one another, as the parts of a query are. A part may be unknown."""

    def __init__(self, parts: Sequence[Value], code: Code | None) -> None:
        structs = [part for part in parts if isinstance(part, Struct)]
        members = {name: one for part in structs for name, one in part.members.items()}
        is_closed = len(structs) == len(parts) and all(part.closed for part in structs)
        super().__init__(members, is_closed, code)
        self.parts = parts


class Parameter(Frozen):
    name: str  # empty for a pattern
    code: Code | None
    type: Lazy
    optional: bool = False
    rest: bool = False


class Function(Value):
    store: Store | None = None  # set where a library stands between it and its callers

    def __init__(
        self, code: Code | None, env: Env, parameters: list[Parameter] | None, exact: bool
    ) -> None:
        self.code, self.env = code, env
        self.parameters = parameters  # None for overloads
        self.exact = exact  # whether a compiler would hold callers to `parameters`


class Class(Value):
    def __init__(self, code: Code, env: Env) -> None:
        self.code, self.declaration, self.env = code, code, env


class Foreign(Value):
    """A global or something from a package, with what it was given."""

    env: Env | None = None  # of a call: the arguments under which it was read

    def __init__(
        self,
        name: str,
        package: str = "",
        owner: Foreign | None = None,
        arguments: Sequence[Lazy] | None = None,
        types: Sequence[Lazy] = (),
        code: Code | None = None,
    ) -> None:
        self.name, self.package, self.code = name, package, code
        self.owner = owner  # what it is a member of; for the result of a call, the callee's owner
        self.arguments = arguments  # None until it is called
        self.types = types
        self.store: Store | None = owner.store if owner else None  # if it comes from one

    @property
    def chain(self) -> list[Foreign]:
        """Itself, its owner, and so on."""
        found = [self]
        while owner := found[-1].owner:
            found.append(owner)
        return found

    @property
    def root(self) -> Foreign:
        return self.chain[-1]

    def argument(self, index: int) -> Value:
        given = self.arguments or ()
        return given[index]() if index < len(given) else Unknown(self.code)


class Input(Value):
    """The agent's input to a tool, or a part of it."""

    declared: Lazy | None = None  # the result type of the function that it last came through
    parser: tuple[Value, tuple[str, ...]] | None = None  # or the validator, with what it was given

    def __init__(
        self,
        path: tuple[str, ...] = (),
        checked: bool = False,
        cast: str = "",
        without: Sequence[str] = (),
    ) -> None:
        self.path = path
        self.checked = checked  # it has been through a function, which may have refused it
        self.cast = cast  # the type that it was given, if that function did nothing else
        self.without = without  # the members that a pattern took before `...rest`

    def part(self, *names: str, without: Sequence[str] = ()) -> Input:
        part = Input((*self.path, *names), self.checked, without=without)
        part.parser = self.parser
        return part


class Progress:
    """What all evaluations in a project share. The counts say how far the one under way is."""

    def __init__(self, project: Project) -> None:
        self.depth = self.calls = self.resolving = self.type_steps = 0
        self.writes: set[Code] = set()  # the assignments whose values are being read
        self.callers: dict[Code, list[Code]] = {}
        self.declarers: dict[str, list[str]] = {}  # the files that may declare a global name


class Env:
    """The arguments of the calls that an evaluation is inside, and its results so far."""

    def __init__(self, project: Project, outer: Env | None = None) -> None:
        self.project, self.outer = project, outer
        self.progress: Progress = outer.progress if outer else project.once(Progress)
        self.bound: dict[Code, Lazy] = {}
        self.values: dict[Code, Value] = {}
        self.members: dict[Code, Member] = {}
        self.memo: dict[object, Value] = {}

    @property
    def root(self) -> Env:
        return root_env(self.project)

    def inner(self, bound: dict[Code, Lazy]) -> Env:
        env = Env(self.project, self)
        env.bound = bound
        return env

    def lookup(self, code: Code) -> Lazy | None:
        env: Env | None = self
        while env and code not in env.bound:
            env = env.outer
        return env.bound[code] if env else None


def root_env(project: Project) -> Env:
    """The environment outside every call. All evaluations in a project share it."""
    return project.once(Env)


def ready(value: Value) -> Lazy:
    return lambda: value


def unknown() -> Value:
    return UNKNOWN


LEFT_OUT = ready(Primitive("undefined"))  # loads a member that only the object's type has


def options(value: Value) -> list[Value]:
    return value.options if isinstance(value, Choice) else [value]


def either(values: Iterable[Value], code: Code | None = None) -> Value:
    flat = list(dict.fromkeys(option for value in values for option in options(value)))
    if len(flat) == 1:
        return flat[0]
    return Choice(flat, code) if flat else Primitive("never", code)


def merged(parts: Iterable[Value], code: Code | None = None) -> Value:
    """Less the parts that are `undefined`."""
    kept = [part for part in map(present, parts) if not is_nothing(part)]
    if len(kept) > 1:
        return Merged(kept, code or kept[0].code)
    return kept[0] if kept else Primitive("undefined")


def is_nothing(value: Value) -> bool:
    if isinstance(value, Const):
        return value.value is None
    return isinstance(value, Primitive) and value.name in ("undefined", "void", "never")


def is_spelled_out(value: Value) -> bool:
    """Whether an expression gave it, and no type, so that it is certainly not `undefined`."""
    if not isinstance(value, Const | Items | Struct) or value.code is None or is_nothing(value):
        return False
    written = ("string", "template_string", "number", "true", "false", "array", "object")
    return value.code.kind in written and value.code.parent.kind != "literal_type"


def is_left_out(value: Value) -> bool:
    """Whether it is a member that an object literal certainly lacks."""
    if not isinstance(value, Missing) or value.owner is None:
        return False
    return value.certain and is_spelled_out(value.owner)


def present(value: Value) -> Value:
    """Less `null` and `undefined`."""
    if not isinstance(value, Choice):
        return value
    return either((option for option in value.options if not is_nothing(option)), value.code)


def text_of(value: Value) -> str | None:
    """The string, if all of it is known."""
    known = value.value if isinstance(value, Const) else None
    return known if isinstance(known, str) and HOLE not in known else None


def as_function(value: Value) -> Function | None:
    """The function that `value` is. Of several with one signature, the first with a body."""
    each = options(present(value))
    found = [one for one in each if isinstance(one, Function)]
    if len(found) != len(each) or len(set(map(_signature, found))) != 1:
        return None
    return next((one for one in found if one.code and one.code.field("body")), found[0])


def _signature(function: Function) -> tuple[Code | None, ...]:
    return tuple(one.code for one in function.parameters or ())
