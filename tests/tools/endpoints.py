"""The contracts of a small app's routes, in forms that are easy to compare."""

from edge_sync.plugins.table import TABLE
from edge_sync.routing.table import Address
from edge_sync.syntax.project import Project
from edge_sync.tools.contracts.routes import contract_of
from edge_sync.tools.linking.paths import route_table
from edge_sync.workspace.files import WorkingTree
from tests.routing.tables import manifest


def project_of(folder, packages, files):
    for name, text in (manifest(*packages.split()) | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return Project(WorkingTree(folder, None), table=TABLE)


def contract(folder, packages, files, method="post", path="/api/x"):
    """With no method, the browser goes there."""
    project = project_of(folder, packages, files)
    address = Address("request" if method else "page", path, method)
    (match,) = route_table(project).find(address)
    return contract_of(project, match.route, method)


def shown(fields, *root):
    """The members at `root`, as in `a! b=enum,type …`: `!` is required, and `…` is not complete."""
    words = []
    for path, field in sorted(fields.known.items()):
        if path and path[:-1] == root:
            keywords = ",".join(sorted(field.schema))
            words.append(path[-1] + "!" * bool(field.required) + (keywords and f"={keywords}"))
    return " ".join(words + ["…"] * (root not in fields.complete))


def members(fields, *root):
    return " ".join(word.partition("=")[0].rstrip("!") for word in shown(fields, *root).split())
