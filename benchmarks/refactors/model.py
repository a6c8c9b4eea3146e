"""A small app as data. Behaviour hangs on roles and numbers, so any name can change by itself."""

from dataclasses import dataclass, field
from random import Random

VERBS = ("add", "remove", "update", "archive", "find", "share", "reserve", "publish", "cancel")
NOUNS = ("Order", "Note", "Ticket", "Invoice", "Recipe", "Booking", "Photo", "Review")
# What a parameter is for: its type, and the names that it may have.
ROLES = {
    "id": ("string", ("id", "itemId", "key", "sourceId")),
    "other": ("string", ("targetId", "owner", "label", "folder")),
    "count": ("number", ("count", "quantity", "amount")),
    "size": ("Size", ("size", "variant", "tier")),
    "guard": ("boolean", ("dryRun", "preview", "simulate")),
    "unused": ("string", ("source", "origin", "trace")),
    "added": ("string", ("userId", "tenant", "region")),
}


@dataclass
class Parameter:
    role: str
    name: str
    default: str = ""


@dataclass
class Operation:
    number: int
    kind: str  # function, route or action
    name: str
    file: str
    parameters: list[Parameter]
    form: str  # of a function: declaration, arrow or method
    deletes: bool
    has_caller: bool
    factor: int = 2
    fields: dict[str, str] = field(default_factory=lambda: {"text": "title", "sum": "price"})
    is_gathered: bool = False
    state: str = "live"  # or removed, or commented
    still_exported_by: str = ""  # a file that it left, and that passes it on

    @property
    def exported(self) -> str:
        return f"service{self.number}" if self.form == "method" else self.name

    @property
    def address(self) -> str:
        return f"/api/{self.name.lower()}" if self.kind == "route" else f"shop/{self.name}"

    def parameter(self, role: str) -> Parameter | None:
        return next((one for one in self.parameters if one.role == role), None)


@dataclass
class App:
    operations: list[Operation]
    names: list[str]  # not used yet
    is_typed: bool
    has_barrel: bool
    has_file_routes: bool
    quote: str
    line_end: str
    sizes: list[str] = field(default_factory=lambda: ["small", "medium", "large"])

    def path(self, stem: str) -> str:
        is_typed = self.is_typed and not stem.startswith("node_modules/")
        return f"{stem}.{'ts' if is_typed else 'js'}"


def random_app(rng: Random) -> App:
    names = [verb + noun for verb in VERBS for noun in NOUNS]
    rng.shuffle(names)
    operations = [_operation(number, names.pop(), rng) for number in range(rng.randint(3, 5))]
    flags = [rng.random() < share for share in (0.6, 0.4, 0.5)]
    return App(operations, names, *flags, rng.choice("'\""), rng.choice(["\n", "\n", "\r\n"]))


def _operation(number: int, name: str, rng: Random) -> Operation:
    roles = ["id", *rng.sample(["other", "count", "size", "unused"], rng.randint(1, 3))]
    rng.shuffle(roles)
    parameters = [Parameter(role, rng.choice(ROLES[role][1])) for role in roles]
    has_guard = rng.random() < 0.4
    if has_guard:
        parameters.append(Parameter("guard", rng.choice(ROLES["guard"][1]), "false"))
    kind = rng.choice(["function"] * 4 + ["route", "action"]) if number else "function"
    return Operation(
        number,
        kind,
        name,
        file=f"src/store/{rng.choice(['orders', 'library'])}",
        parameters=parameters,
        form=rng.choice(["declaration", "declaration", "arrow", "method"]),
        deletes=has_guard or rng.random() < 0.2,
        has_caller=rng.random() < 0.7,
    )
