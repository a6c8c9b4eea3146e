"""What a plug-in module's `PLUGIN` is."""

from __future__ import annotations

from dataclasses import dataclass

from edge_sync.infer.hooks import InferPlugin


@dataclass(frozen=True, kw_only=True)
class Plugin(InferPlugin):
    """All that we know of one framework, library or registration API. Every part is optional.

    The parts that `syntax/` and `infer/` read are declared there, in the base classes.
    """
