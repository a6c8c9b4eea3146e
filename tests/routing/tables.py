"""The route table of a small app, in forms that are easy to compare."""

import json

from edge_sync.git import Repo
from edge_sync.plugins.table import TABLE
from edge_sync.routing.table import Address
from edge_sync.syntax.project import Project
from edge_sync.tools.linking.paths import route_table
from edge_sync.workspace.files import WorkingTree

PAGE = "export default function Page() { return <main><h1>Hello</h1></main>; }\n"


def manifest(*packages):
    return {"package.json": json.dumps({"dependencies": dict.fromkeys(packages, "*")})}


def table(repo, files):
    repo.write(files)
    return route_table(Project(WorkingTree(repo.root, Repo.around(repo.root)), None, TABLE))


def listed(routes):
    """`page /a`, `GET /b`, `unread /c/*`; a `~` marks a route whose mount was not found."""
    found = set()
    for route in routes.routes:
        kind = "|".join(sorted(route.handlers)).upper() if route.kind == "endpoint" else route.kind
        found.add(f"{kind} {'~' * route.floats}{route.path}")
    return found


def leads_to(routes, path, method=None):
    """With no method, the browser goes there."""
    address = Address("request", path, method) if method else Address("page", path)
    return sorted({match.route.file for match in routes.find(address)})
