"""What a developer may do to one operation, harmless or not. Some do not apply, and do nothing."""

from random import Random

from benchmarks.refactors.app_text import PACKAGES
from benchmarks.refactors.model import ROLES, App, Operation, Parameter


def rename(app: App, operation: Operation, rng: Random) -> None:
    operation.name = rng.choice([app.names.pop(), f"{operation.name}Now"])


def move(app: App, operation: Operation, rng: Random) -> None:
    operation.file = rng.choice(["src/store/orders", "src/store/library", "src/domain/actions"])


def move_the_file(app: App, operation: Operation, rng: Random) -> None:
    old, new = operation.file, rng.choice(["src/services/shop", "src/store/records"])
    for one in app.operations:
        if one.file == old:
            one.file = new


def move_behind_a_barrel(app: App, operation: Operation, rng: Random) -> None:
    if operation.file not in PACKAGES:
        operation.still_exported_by, operation.file = operation.file, "src/internal/parts"


def move_to_a_package(app: App, operation: Operation, rng: Random) -> None:
    if operation.file not in PACKAGES:
        operation.still_exported_by = rng.choice(["", operation.file])
        operation.file = rng.choice(list(PACKAGES))


def reorder_parameters(app: App, operation: Operation, rng: Random) -> None:
    required = [one for one in operation.parameters if not one.default]
    optional = [one for one in operation.parameters if one.default]
    operation.parameters = required[1:] + required[:1] + optional


def gather_parameters(app: App, operation: Operation, rng: Random) -> None:
    operation.is_gathered = True


def remove_a_parameter(app: App, operation: Operation, rng: Random) -> None:
    if len(operation.parameters) > 1:
        operation.parameters.remove(rng.choice(operation.parameters))


def remove_the_guard(app: App, operation: Operation, rng: Random) -> None:
    operation.parameters = [one for one in operation.parameters if one.role != "guard"]


def relabel_a_parameter(app: App, operation: Operation, rng: Random) -> None:
    if operation.parameters:
        rng.choice(operation.parameters).name += "Value"


def swap_the_labels(app: App, operation: Operation, rng: Random) -> None:
    """Each position does what it did, under the other's name."""
    if len(operation.parameters) > 1:
        first, second = rng.sample(operation.parameters, 2)
        first.name, second.name = second.name, first.name


def swap_the_meanings(app: App, operation: Operation, rng: Random) -> None:
    """The signature stays, and the body uses each parameter as it used the other."""
    first, second = operation.parameter("id"), operation.parameter("other")
    if first and second:
        first.role, second.role = second.role, first.role


def reorder_and_relabel(app: App, operation: Operation, rng: Random) -> None:
    reorder_parameters(app, operation, rng)
    rng.choice([relabel_a_parameter, swap_the_labels])(app, operation, rng)


def add_a_parameter(app: App, operation: Operation, rng: Random) -> None:
    if operation.parameter("added"):
        return
    added = Parameter("added", rng.choice(ROLES["added"][1]), rng.choice(["", "'main'"]))
    operation.parameters.insert(rng.choice([0, len(operation.parameters)]), added)


def rename_a_field(app: App, operation: Operation, rng: Random) -> None:
    role, name = rng.choice([("text", "heading"), ("sum", "priceCents"), ("sum", "cost")])
    operation.fields[role] = name


def change_the_body(app: App, operation: Operation, rng: Random) -> None:
    if rng.random() < 0.5:
        operation.factor *= 100
    else:
        operation.deletes = not operation.deletes


def rename_and_change_the_body(app: App, operation: Operation, rng: Random) -> None:
    rng.choice([rename, rename, move])(app, operation, rng)
    change_the_body(app, operation, rng)


def swap_two_names(app: App, operation: Operation, rng: Random) -> None:
    others = [one for one in app.operations if one.kind == operation.kind and one is not operation]
    if others:
        other = rng.choice(others)
        operation.name, other.name = other.name, operation.name


def remove(app: App, operation: Operation, rng: Random) -> None:
    operation.state = "removed"


def comment_out(app: App, operation: Operation, rng: Random) -> None:
    operation.state = "commented"


def change_the_enum(app: App, operation: Operation, rng: Random) -> None:
    if rng.random() < 0.6 and len(app.sizes) > 1:
        app.sizes.pop()
    if rng.random() < 0.6:
        app.sizes.append(app.names.pop().lower())


CHANGES = (
    *[rename] * 3,
    move,
    move_the_file,
    move_behind_a_barrel,
    move_to_a_package,
    *[reorder_parameters] * 2,
    gather_parameters,
    remove_a_parameter,
    remove_the_guard,
    relabel_a_parameter,
    swap_the_labels,
    swap_the_meanings,
    reorder_and_relabel,
    add_a_parameter,
    rename_a_field,
    change_the_body,
    rename_and_change_the_body,
    swap_two_names,
    remove,
    comment_out,
    change_the_enum,
)
