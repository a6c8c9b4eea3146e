"""Vue: a tool is a composable of its own, which calls the app's."""

from __future__ import annotations

import re

from edge_sync.infer import calls
from edge_sync.plugins import mounting
from edge_sync.plugins.calling import Call, Subject, outermost, with_state
from edge_sync.plugins.mounting import ComponentPlugin, Mount, Versions
from edge_sync.syntax import definitions
from edge_sync.syntax.code import Code
from edge_sync.syntax.scopes import is_top_level

_BODY = """\
$statements
const controller = new AbortController();
onMounted(() => {
  $register
});
onUnmounted(() => controller.abort());"""
_WHERE = "in the `<script setup>` of a component that is always shown, such as the root"
_SETUP = re.compile(rb"<script\b[^<>]*?\bsetup\b")
_MAKES_STATE = ("ref", "shallowRef", "reactive", "shallowReactive", "customRef")
_SHARED = frozenset(
    "useRoute useRouter useStore useI18n useQueryClient useState useCookie useNuxtApp"
    " useRuntimeConfig".split()
)


def _mount(versions: Versions) -> Mount | None:
    home = _home(versions)
    imports = dict.fromkeys(("onMounted", "onUnmounted"), home)
    mount = Mount("use", imports, _BODY, _WHERE)
    if mounting.major(versions, "@vueuse/core") >= 15:
        mount = mounting.with_hook(mount, "@vueuse/core")
    return mount if home else None


def _home(versions: Versions) -> str:
    """A Nuxt app need not depend on Vue itself."""
    if "vue" in versions:
        return "vue"
    return "#imports" if "nuxt" in versions else ""


def _runs(subject: Subject) -> Call | None:
    home = _home(mounting.versions_at(subject.project, subject.definition.file))
    if subject.access or not home:
        return None
    call = mounting.hook_call(subject, _is_shared)
    if call and call.reads:
        return call.replace(expression=f"unref({call.expression})", packages={"unref": home})
    return _with_its_refs(call, subject) if call else mounting.own_call(subject)


def _place_beside(name: Code) -> str | None:
    """A component with props may be one of many."""
    data = name.module.data
    if not _SETUP.search(data) or b"defineProps" in data or not is_top_level(name):
        return None
    return f"at the end of the `<script setup>` of {name.file}"


def _is_shared(name: str) -> bool:
    is_own = name in _MAKES_STATE or name.startswith(("use", "watch", "on"))
    return name in _SHARED or not is_own


def _with_its_refs(call: Call, subject: Subject) -> Call:
    """A function that returns nothing leaves its result in the composable's refs."""
    code = call.function.code
    hook = definitions.function_in(outermost(subject.definition))
    if not code or not hook or calls.return_expressions(code):
        return call
    assigned = _assigned_in(code)
    members = mounting.members_of(calls.returned(calls.function(hook, subject.env), []))
    refs = [name for name in members if f"{name}.value" in assigned]
    if not refs:
        return call
    call = with_state(call, {name: f"{name}.value" for name in refs})
    if call.given:
        return call.replace(given=(*call.given, *refs))
    taken = call.in_component[0].replace(" }", f", {', '.join(refs)} }}", 1)
    return call.replace(in_component=(taken,))


def _assigned_in(code: Code) -> set[str]:
    return {one.children[0].text for one in code.walk() if one.kind == "assignment_expression"}


PLUGIN = ComponentPlugin(mount=_mount, runs=_runs, place_beside=_place_beside)
