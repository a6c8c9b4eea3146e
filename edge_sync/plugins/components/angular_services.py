"""Angular: a tool is a provider, which injects the app's service."""

from __future__ import annotations

import posixpath
import re

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.infer.values import Foreign, Function, Items, Struct, options
from edge_sync.plugins import mounting
from edge_sync.plugins.calling import ARGUMENTS, Call, Subject, outermost, reading_call
from edge_sync.plugins.mounting import ComponentPlugin, Mount, Versions
from edge_sync.plugins.setup import Places, Setup, own_files
from edge_sync.syntax import definitions
from edge_sync.syntax.code import CALLS, Code
from edge_sync.workspace.files import Files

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
_SERVICE = re.compile(r"@(?:Injectable|Service)\(|^signalStore\(")
_IN_ROOT = re.compile(r"""providedIn: ?["']root|@Service\((?![^)]{0,200}autoProvided: ?false)""")
_SIGNAL = re.compile(r"^(?:signal|computed|linkedSignal|toSignal)\b|\.asReadonly\(\)$")
_STREAM = re.compile(r"\b(?:Observable|\w{0,20}Subject)<")


def _mount(versions: Versions) -> Mount | None:
    """`DestroyRef` came with version 16, and the function with 19."""
    major = mounting.major(versions, _CORE)
    if major < 16:
        return None
    name, provider = "provideEnvironmentInitializer", "provideEnvironmentInitializer(start)"
    if major < 19:
        name = "ENVIRONMENT_INITIALIZER"
        provider = f"{{ provide: {name}, multi: true, useValue: start }}"
    imports = dict.fromkeys(("DestroyRef", "inject", name), _CORE)
    return Mount("provide", imports, f"{_START}return {provider};", _WHERE, "$name(),")


def _runs(subject: Subject) -> Call | None:
    definition, owner = subject.definition, outermost(subject.definition)
    service, decorators = mounting.access_to(owner), _decorators(owner)
    if not (service and _SERVICE.search(decorators) and _is_a_public_member(definition)):
        return None
    instance = f"InstanceType<typeof {service.root}>" if owner.field("value") else service.root
    is_method = subject.function is not None and not definition.has("get")
    call = _of_a_method(subject, instance) if is_method else _of_state(subject)
    if call is None:
        return None
    where = f"beside {service.root} in the `providers` of the app's config, a route or a module"
    return call.replace(
        where="" if _IN_ROOT.search(decorators) else where,
        imports=(service,),
        packages={"inject": _CORE, **call.packages},
        in_component=(f"const service = inject({service.root})", *call.in_component),
    )


def _of_a_method(subject: Subject, instance: str) -> Call:
    """Outside the zone, an app that has one would not draw the change."""
    assert subject.function
    name, is_stream = definitions.symbol(subject.definition), _gives_a_stream(subject.function)
    expression, packages = f"service.{name}({ARGUMENTS})", {"NgZone": _CORE}
    if is_stream:  # it does nothing until something subscribes
        expression = f"firstValueFrom({expression}, {{ defaultValue: null }})"
        packages["firstValueFrom"] = "rxjs"
    return Call(
        f"zone.run(() => {expression})",
        subject.function,
        packages=packages,
        type=f"{instance}[{name!r}]",
        in_component=("const zone = inject(NgZone)",),
        gives_data=is_stream,
    )


def _of_state(subject: Subject) -> Call | None:
    code = subject.definition
    member, value = f"service.{definitions.symbol(code)}", code.field("value")
    held = evaluate(value, subject.env)
    if value and _SIGNAL.search(value.text):
        return reading_call(subject, f"{member}()", held)
    if _STREAM.search(code.text) or member.endswith("$"):
        call = reading_call(subject, f"await firstValueFrom({member}.pipe(timeout(5000)))", held)
        return call.replace(packages=dict.fromkeys(("firstValueFrom", "timeout"), "rxjs"))
    is_plain = code.has("get") or isinstance(held, Items | Struct)
    return reading_call(subject, member, held) if is_plain else None


def _is_a_public_member(definition: Code) -> bool:
    """Of a class, or of an NgRx signal store."""
    if definition.has("set") or definition.has("static") or definitions.is_private(definition):
        return False
    feature = definition.enclosing(CALLS)
    is_a_stores = feature is not None and calls.callee_of(feature).text == "withMethods"
    return definition.parent.kind == ("object" if is_a_stores else "class_body")


def _decorators(owner: Code) -> str:
    """A store's options stand for them."""
    if made := owner.field("value"):
        return made.text[:80]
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


def _places(files: Files) -> Places:
    """In a workspace, the app is in a folder such as apps/shop."""
    for path in own_files(files, "/main.ts"):
        if b"@angular/platform-browser" in (files.read(path) or b""):
            return Places(posixpath.dirname(path), path)
    return Places()


PLUGIN = ComponentPlugin(
    mount=_mount, runs=_runs, setup=Setup("angular", "Angular", _CORE, _places)
)
