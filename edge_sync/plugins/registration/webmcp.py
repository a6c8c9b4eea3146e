"""The browser's API, with the calls that it has dropped.

Apps reach it through casts, feature tests and polyfills, so its methods count on any object.
"""

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Env, as_function
from edge_sync.plugins.callees import ANY, origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import Declared, Registration, Shape, calls_named, positional
from edge_sync.syntax.module import Module

_OWNERS = ("modelContext", "WebmcpService")


def _with_the_handler_apart(module: Module, env: Env) -> Iterator[Declared]:
    """As a server's SDK and some wrappers take it. The browser itself does not."""
    for call in calls_named(module, "registerTool"):
        given = calls.arguments_of(call)
        if len(given) > 1 and as_function(evaluate(given[-1], env)):
            steps = (step for one in origins(calls.callee_of(call), env) for step in one.chain)
            if any(step.name in _OWNERS for step in steps):
                yield from filter(None, [positional(call, env)])


PLUGIN = Plugin(
    registers={
        (ANY, "registerTool"): Registration(is_direct=True),
        (ANY, "provideContext"): Registration(),
        (ANY, "unregisterTool"): Registration(takes_back=True),
    },
    shape=Shape(("registerTool",), _with_the_handler_apart),
)
