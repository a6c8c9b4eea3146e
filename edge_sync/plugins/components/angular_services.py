"""Angular: a tool is a provider, which injects the app's service."""

from __future__ import annotations

import re
from dataclasses import replace

from edge_sync.infer import calls
from edge_sync.infer.values import Foreign, Function, options
from edge_sync.plugins import mounting
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject
from edge_sync.plugins.mounting import ComponentPlugin, Mount, PlacedCall, Versions
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code

_CORE = "@angular/core"
_START = """\
const start = () => {
  $statements
  const controller = new AbortController();
  inject(DestroyRef).onDestroy(() => controller.abort());
  $register
};
"""
_WHERE = "in the `providers` of the app's config"
_SERVICE = re.compile(r"@(?:Injectable|Service)\(")
_IN_ROOT = re.compile(r"""providedIn: ?["']root|@Service\((?![^)]{0,200}autoProvided: ?false)""")
_STREAM = re.compile(r"\b(?:Observable|\w{0,20}Subject)<")


def _mount(versions: Versions) -> Mount | None:
    """`DestroyRef` came with version 16, and the function with 19."""
    stated = re.search(r"\d+", versions.get(_CORE, ""))
    major = int(stated[0]) if stated else 19
    if _CORE not in versions or major < 16:
        return None
    name, provider = "provideEnvironmentInitializer", "provideEnvironmentInitializer(start)"
    if major < 19:
        name = "ENVIRONMENT_INITIALIZER"
        provider = f"{{ provide: {name}, multi: true, useValue: start }}"
    imports = dict.fromkeys(("DestroyRef", "inject", name), _CORE)
    return Mount("provide", imports, f"{_START}return {provider};", _WHERE, "$name(),")


def _runs(subject: Subject) -> Call | None:
    definition, function = subject.definition, subject.function
    if subject.access or not function or definition.parent.kind != "class_body":
        return None
    owner = definition.parent.parent
    service, decorators = mounting.access_to(owner), _decorators(owner)
    if not (service and _is_public_method(definition) and _SERVICE.search(decorators)):
        return None
    name = definitions.symbol(definition)
    call = PlacedCall(
        # Outside the zone, an app that has one would not draw the change.
        f"zone.run(() => service.{name}({ARGUMENTS}))",
        function,
        (service,),
        dict.fromkeys(("inject", "NgZone"), _CORE),
        type=f"{service.root}[{name!r}]",
        in_component=(f"const service = inject({service.root})", "const zone = inject(NgZone)"),
    )
    if not _IN_ROOT.search(decorators):
        where = f"beside {service.root} in the `providers` of the app's config, a route or a module"
        call = replace(call, where=where)
    return _subscribed(call, name) if _gives_a_stream(function) else call


def _is_public_method(member: Code) -> bool:
    return not (any(map(member.has, ("get", "set", "static"))) or definitions.is_private(member))


def _decorators(owner: Code) -> str:
    statement = owner.parent if owner.parent.kind == "export_statement" else owner
    return " ".join(
        one.text for one in (*statement.children, *owner.children) if one.raw[:1] == b"@"
    )


def _gives_a_stream(function: Function) -> bool:
    if function.code and (written := function.code.field("return_type")):
        return bool(_STREAM.search(written.text))
    if function.code and function.code.has("async"):
        return False
    return any(map(_is_a_stream, options(calls.returned(function, []))))


def _is_a_stream(value: object) -> bool:
    if not isinstance(value, Foreign):
        return False
    ends = ("firstValueFrom", "lastValueFrom", "toPromise", "subscribe", "getValue", "value")
    is_ours = value.root.package.startswith(("rxjs", "@angular/common"))
    return value.name == "pipe" or (is_ours and not any(one.name in ends for one in value.chain))


def _subscribed(call: PlacedCall, name: str) -> Call:
    """An Observable does nothing until something subscribes."""
    first = f"firstValueFrom(service.{name}({ARGUMENTS}), {{ defaultValue: null }})"
    packages = {**call.packages, "firstValueFrom": "rxjs"}
    return replace(call, expression=f"zone.run(() => {first})", packages=packages, gives_data=True)


PLUGIN = ComponentPlugin(mount=_mount, runs=_runs)
