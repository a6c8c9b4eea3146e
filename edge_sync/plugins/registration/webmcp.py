"""The browser's API, with the calls that it has dropped.

Apps reach it through casts, feature tests and polyfills, so its methods count on any object.
"""

from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Env, as_function, text_of
from edge_sync.plugins.callees import ANY, origins
from edge_sync.plugins.plugin import Plugin
from edge_sync.plugins.registering import (
    Declared,
    Registration,
    Shape,
    calls_named,
    is_the_browsers,
    members_of,
    positional,
)
from edge_sync.syntax.code import Code
from edge_sync.syntax.module import Module

_SERVICE = "WebmcpService"  # ng-webmcp's


def _find(module: Module, env: Env) -> Iterator[Declared]:
    """Those with the handler apart, and those that lack a part by which we know a descriptor."""
    for call in calls_named(module, "registerTool"):
        callee, given = calls.callee_of(call), calls.arguments_of(call)
        if len(given) > 1 and as_function(evaluate(given[-1], env)):
            is_a_services = any(one.root.name == _SERVICE for one in origins(callee, env))
            if is_a_services or is_the_browsers(callee, env):
                yield from filter(None, [positional(call, env)])
        elif given and given[0].kind == "object" and is_the_browsers(callee, env):
            yield from _incomplete(given[0], env)


def _incomplete(literal: Code, env: Env) -> Iterator[Declared]:
    members = members_of(evaluate(literal, env))
    if "name" not in members or literal.child("spread_element"):
        return
    functions = [one for one in members.values() if as_function(one.load())]
    is_whole = "description" in members and any(one.name == "execute" for one in functions)
    if not is_whole and text_of(members["name"].load()):
        yield Declared(literal, members, next(iter(functions), members["name"]))


PLUGIN = Plugin(
    registers={
        (ANY, "registerTool"): Registration(is_direct=True),
        (ANY, "provideContext"): Registration(),
        (ANY, "unregisterTool"): Registration(takes_back=True),
    },
    shape=Shape(("registerTool",), _find),
)
