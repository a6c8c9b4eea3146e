"""What a plug-in module's `PLUGIN` is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from edge_sync.infer.hooks import InferPlugin
from edge_sync.routing.route import Route
from edge_sync.syntax.project import Project


@dataclass(frozen=True, kw_only=True)
class Plugin(InferPlugin):
    """All that we know of one framework, library or registration API. Every part is optional.

    The parts that `syntax/` and `infer/` read are declared there, in the base classes.
    """

    # The pages and endpoints that it serves, and what of its routing could not be read.
    routes: Callable[[Project], Iterable[Route]] | None = None
