"""React: a tool is a hook of its own, which calls the app's hook or a context's."""

from __future__ import annotations

import re
from collections.abc import Iterator

from edge_sync.infer import calls
from edge_sync.infer.evaluate import evaluate
from edge_sync.plugins import mounting
from edge_sync.plugins.calling import Call, Subject, mentions_of, outermost
from edge_sync.plugins.mounting import ComponentPlugin, Mount, Versions
from edge_sync.syntax import definitions
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.scopes import declaration_of

_BODY = """\
$statements
// The tool is registered once, and acts on what the last render gave.
const lastRender = useRef({ $held });
useEffect(() => {
  lastRender.current = { $held };
});
useEffect(() => {
  const controller = new AbortController();
  $register
  return () => controller.abort();
}, []);"""
_ATTRIBUTES = """\
// The attributes that make a form a WebMCP tool. Written by `edge-mcp add`.
import 'react';

declare module 'react' {
  interface Attributes {
    toolname?: string;
    tooltitle?: string;
    tooldescription?: string;
    toolautosubmit?: string;
    toolparamdescription?: string;
  }
}
"""
_HOMES = {"react": "react", "next": "react", "preact": "preact/hooks"}
# Each with its first version that takes `execute`. Earlier ones take a `handler`.
_HOOKS = {"use-webmcp-tool": 0, "usewebmcp": 5, "@mcp-b/react-webmcp": 5}
_ROOT = re.compile(
    r"(?i)(?:src/)?(?:app/|pages/)?(?:main|_?app|root|layout|providers?)\.|src/index\."
)
_FORMS = ("next/form", "react-router", "react-router-dom", "@remix-run/react", "react-bootstrap")
_SHARED = frozenset(
    "use useContext useCallback useMemo useDispatch useSelector useStore useQueryClient useUtils"
    " useNavigate useRouter useTranslation useAtom useSetAtom useAtomValue".split()
)
_ONLY_CHILDREN = re.compile(r"\{\s*+children,?\s*+\}")
_READS_CONTEXT = re.compile(r"(?:\w+\.)?use(?:Context)?(?:<[^()]*>)?\( ?(\w+) ?\)")


def _mount(versions: Versions) -> Mount | None:
    home = next((_HOMES[name] for name in _HOMES if name in versions), None)
    if home is None:
        return None
    kind = "client component" if "next" in versions else "component"
    where = f"in a {kind} that is always shown, inside the app's providers"
    imports = dict.fromkeys(("useEffect", "useRef"), home)
    mount = Mount("use", imports, _BODY, where, first="const { $held } = lastRender.current;")
    for package, least in _HOOKS.items():
        if package in versions and mounting.major(versions, package) >= least:
            return mounting.with_hook(mount, package)
    return mount


def _runs(subject: Subject) -> Call | None:
    versions = mounting.versions_at(subject.project, subject.definition.file)
    if subject.access or not _mount(versions):
        return None
    call = mounting.hook_call(subject, _is_shared) or _context_call(subject)
    return call or mounting.own_call(subject)


def _place_beside(name: Code) -> str | None:
    """No hook may follow a `return`."""
    owner, statement = outermost(name), definitions.statement_of(declaration_of(name))
    if statement.parent is not definitions.body_of(owner) or not _is_shown_once(owner):
        return None
    if any(_returns_before(one, statement) for one in statement.parent.walk(skip=FUNCTIONS)):
        return None
    return f"in {definitions.symbol(owner)}, right after {name.text} ({name.file}:{name.line})"


def _is_shown_once(definition: Code) -> bool:
    """A component with props may be one of many, and one of the server's can call no hook."""
    function = definitions.function_in(definition)
    if not function or function.has("async") or b"use server" in function.raw:
        return False
    is_component = definitions.symbol(definition)[:1].isupper() and definitions.has_markup(function)
    parameters = calls.parameter_list(function)
    is_the_root = bool(_ROOT.match(definition.file)) and definitions.symbol(definition) == "App"
    return is_component and (is_the_root or all(_ONLY_CHILDREN.match(p.text) for p in parameters))


def _returns_before(code: Code, statement: Code) -> bool:
    return code.kind == "return_statement" and code.start < statement.start


def _is_shared(name: str) -> bool:
    return name in _SHARED or not name.startswith("use")


def _context_call(subject: Subject) -> Call | None:
    provider = outermost(subject.definition)
    for context, value in _provided(provider):
        members = mounting.members_of(evaluate(value, subject.env))
        hook = next(filter(None, map(mounting.access_to, _hooks_of(subject, context))), None)
        if hook and (call := mounting.member_call(subject, hook, members)):
            name = definitions.symbol(provider)
            return call if _is_around_all(subject.project, name) else call.replace(within=name)
    return None


def _is_around_all(project: Project, provider: str) -> bool:
    """Only the app's root shows it, and not as the element of one route."""
    uses = [one for one in mentions_of(project, provider) if one.parent.kind.startswith("jsx_")]
    is_part = any(one.enclosing(("jsx_attribute", "pair")) for one in uses)
    return bool(uses) and not is_part and all(_ROOT.match(one.file) for one in uses)


def _provided(provider: Code) -> Iterator[tuple[str, Code]]:
    """The name of each context that it provides, and the value."""
    for code in provider.walk():
        if code.kind == "jsx_attribute" and code.raw.startswith(b"value={"):
            tag = code.parent.children[0].text.removesuffix(".Provider")
            yield from ((tag, value) for value in code.children[-1].children[-1:])


def _hooks_of(subject: Subject, context: str) -> Iterator[Code]:
    """Those that give the context's value as it is."""
    project, near = subject.project, _files_near(subject)
    spelling = project.search.files(context)
    for module in filter(None, (project.module(path) for path in near if path in spelling)):
        for one in filter(mounting.is_hook, definitions.top_level(module)):
            if _gives(definitions.function_in(one), context):
                yield one


def _files_near(subject: Subject) -> list[str]:
    """The provider's, those that it imports, and the importers of all these."""
    project, own = subject.project, subject.definition.module
    homes = [project.resolve(own.path, one.specifier).path for one in own.imports]
    near = [own.path, *(path for path in homes if path in project.files.paths)]
    return near + [module.path for path in near for module, _ in project.importers(path)]


def _gives(hook: Code | None, context: str) -> bool:
    if hook is None or calls.parameter_list(hook):
        return False
    for returned in calls.return_expressions(hook):
        code = returned.unwrapped()
        for held in definitions.definitions(hook.module, code.text, hook) if code.is_name else ():
            code = held.children[-1].unwrapped()
        read = _READS_CONTEXT.fullmatch(code.text)
        if read and read[1] == context:
            return True
    return False


def _attribute_types(project: Project, path: str) -> str | None:
    is_ours = path.endswith(".tsx") and "react" in mounting.versions_at(project, path)
    return _ATTRIBUTES if is_ours else None


PLUGIN = ComponentPlugin(
    mount=_mount,
    runs=_runs,
    place_beside=_place_beside,
    form_packages=_FORMS,
    attribute_types=_attribute_types,
)
