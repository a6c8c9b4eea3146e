"""What a plug-in module's `PLUGIN` is."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from edge_sync.infer.call_path import Access
from edge_sync.infer.hooks import Export, InferPlugin
from edge_sync.infer.values import Env, Foreign, Value
from edge_sync.plugins.calling import Refresher, Runner
from edge_sync.plugins.declaring import Declared, Declarer
from edge_sync.plugins.lifecycle import Role
from edge_sync.plugins.registering import Registration, Shape
from edge_sync.plugins.sending import Sender
from edge_sync.plugins.setup import Setup
from edge_sync.plugins.verbs import Verbs
from edge_sync.routing.route import Route
from edge_sync.routing.serving import Serving
from edge_sync.syntax.code import Code
from edge_sync.syntax.project import Project


class Plugin(InferPlugin, kw_only=True):
    """All that we know of one framework, library or registration API. Every part is optional.

    The parts that `syntax/` and `infer/` read are declared there, in the base classes.
    """

    # The pages and endpoints that it serves, and what of its routing could not be read.
    routes: Callable[[Project], Iterable[Route]] | None = None
    serving: Serving = Serving()

    # By the name of a call, the option whose function it runs to load its data.
    loads_by: Mapping[str, str] = {}
    # Both are keyed by what the callee evaluates to; `callees.py` shows the keys.
    sends: Mapping[Export, Sender] = {}
    registers: Mapping[Export, Registration] = {}
    lifecycle: Mapping[Export, Role] = {}
    shape: Shape | None = None  # its tools, if they are not objects with a name and a handler
    # Keyed by a package and an export or ANY, or by ANY and the method that made the receiver.
    verbs: Mapping[Export, Verbs] = {}
    declares: Declarer | None = None
    # Which part of a page's POST handler a form runs, given the query of its `action`.
    form_action: Callable[[Code, str], Code | None] | None = None
    # The functions that load a page's data in a file apart from its markup, each with that page.
    loaders: Callable[[Project], Iterable[tuple[Route, Code]]] | None = None
    # For `add`: how a tool runs an operation that it cannot simply call.
    runs: Runner | None = None
    refreshes: Refresher | None = None
    # What a tool calls in place of a callee that works only in a component, given as it is spelled.
    stand_in: Callable[[Project, str], Access | None] | None = None
    # Globs of the imports, and of the paths with a `/` in front, that the page cannot load.
    server_only: tuple[str, ...] = ()
    # For `init`: how to set an app up, or only the packages which show that it has a bundler.
    setup: Setup | None = None
    bundled_with: tuple[str, ...] = ()
    # The starts of the names that its compiler provides in a component.
    compiled_names: tuple[str, ...] = ()
    # By package, the names of the calls and components with which money moves.
    payments: Mapping[str, str] = {}
    # The starts of the imports that tell who the user is, or what they may do.
    sign_in_imports: tuple[str, ...] = ()
    # Packages, scopes and globals that only write a log, show a toast or count what users do.
    loggers: tuple[str, ...] = ()
    analytics_globals: tuple[str, ...] = ()
    # Packages that only make random ids.
    id_makers: tuple[str, ...] = ()
    # The files in which a host is told what to serve.
    host_files: tuple[str, ...] = ()
    # Globs of the imports which show that a file's tools are not the page's.
    server_imports: tuple[str, ...] = ()
    model_imports: tuple[str, ...] = ()


def declared_by(callee: Value, env: Env) -> Declared | None:
    """The operation that a call through a library runs."""
    if not isinstance(callee, Foreign) or not callee.package:
        return None
    for plugin in env.project.plugins.of_package(callee.package, Plugin):
        if plugin.declares and (found := plugin.declares(callee, env)):
            return found
    return None
