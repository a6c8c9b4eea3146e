"""The files of a generated app, apart from its tools. The app is whole after every change."""

import json
import posixpath
from collections import defaultdict
from textwrap import indent

from benchmarks.refactors.model import ROLES, App, Operation

PACKAGES = {"packages/core/index": "@shop/core", "node_modules/shop-kit/index": "shop-kit"}
SAMPLES = {"string": "'a'", "number": "1", "boolean": "false", "Size": "'small'"}
_EXPRESS = (
    "export default () => ({ post: (path, handler) => globalThis.routes.set(path, handler) });"
)
_TSCONFIG = {"compilerOptions": {"strict": True, "paths": {"@/*": ["./src/*"]}}}


def app_files(app: App) -> dict[str, str]:
    present = [one for one in app.operations if one.state != "removed"]
    by_kind = defaultdict(list)
    for one in present:
        by_kind[one.kind].append(one)
    scripts = {
        **_stores(app, by_kind["function"]),
        **_server(app, by_kind["route"]),
        **_callers(app, [one for one in present if one.state == "live" and one.has_caller]),
        "src/reducer": _reducer(app, by_kind["action"]),
        "src/sizes": _sizes(app),
        "node_modules/express/index": _EXPRESS,
    }
    files = {app.path(stem): styled(app, text) for stem, text in scripts.items()}
    return files | _manifests(app, scripts)


def styled(app: App, text: str) -> str:
    return text.replace("'", app.quote).replace("\n", app.line_end)


def specifier(importer: str, stem: str) -> str:
    path = posixpath.relpath(stem, posixpath.dirname(importer))
    return PACKAGES.get(stem, path if path.startswith(".") else f"./{path}")


def call(operation: Operation, values: dict[str, str], callee: str = "") -> str:
    """How code reaches the operation, given an expression for each role that it passes."""
    passed = [one for one in operation.parameters if one.role in values]
    entries = [f"{one.name}: {values[one.role]}".removesuffix(f": {one.name}") for one in passed]
    gathered = f"{{ {', '.join(entries)} }}"
    if operation.kind == "route":
        options = f"{{ method: 'POST', body: JSON.stringify({gathered}) }}"
        return f"(await fetch('{operation.address}', {options})).json()"
    if operation.kind == "action":
        return f"dispatch({{ type: '{operation.address}', payload: {gathered} }})"
    callee = (callee or operation.exported) + f".{operation.name}" * (operation.form == "method")
    listed = ", ".join(values[one.role] for one in passed)
    return f"{callee}({gathered if operation.is_gathered else listed})"


def _manifests(app: App, scripts: dict[str, str]) -> dict[str, str]:
    needs = ["next" if app.has_file_routes else "express"]
    files = {".gitignore": "node_modules\n"}
    for stem, name in PACKAGES.items():
        if stem in scripts:
            needs.append(name)
            manifest = {"name": name, "main": posixpath.basename(app.path(stem))}
            files[f"{posixpath.dirname(stem)}/package.json"] = json.dumps(manifest)
    own = {
        "type": "module",
        "workspaces": ["packages/*"],
        "dependencies": dict.fromkeys(needs, "*"),
    }
    config = "tsconfig.json" if app.is_typed else "jsconfig.json"
    return files | {"package.json": json.dumps(own), config: json.dumps(_TSCONFIG)}


def _sizes(app: App) -> str:
    listed = ", ".join(f"'{size}'" for size in app.sizes)
    if not app.is_typed:
        return f"export const SIZES = [{listed}];\n"
    union = listed.replace(",", " |")
    return f"export type Size = {union};\nexport const SIZES: Size[] = [{listed}];\n"


def _head(app: App, stem: str, operations: list[Operation]) -> str:
    if not any(one.parameter("size") for one in operations):
        return ""
    is_typed = app.path(stem).endswith(".ts")
    return (
        f"import {{ SIZES{', type Size' * is_typed} }} from '{specifier(stem, 'src/sizes')}';\n\n"
    )


def _body(operation: Operation, answer: str = "return %s;") -> str:
    names = {one.role: one.name for one in operation.parameters}
    key, count = names.get("id", "'all'"), names.get("count", "1")
    text, total = operation.fields["text"], operation.fields["sum"]
    rows = f"[{{ {text}: {key}, {total}: {count} * {operation.factor} }}]"
    stored = ", ".join(names[r] for r in ("other", "count", "size", "added") if r in names)
    lines = []
    if "size" in names:
        lines.append(f"if (!SIZES.includes({names['size']})) throw new Error('Not on offer');")
    if "guard" in names:
        lines.append(f"if ({names['guard']}) {answer % rows}")
    if operation.deletes:
        lines.append(f"localStorage.removeItem('table{operation.number}:' + {key});")
    lines.append(f"localStorage.setItem('log{operation.number}:' + {key}, [{stored}].join());")
    return indent("\n".join([*lines, answer % rows]), "  ") + "\n"


def _pattern(operation: Operation) -> str:
    names = (one.name + f" = {one.default}" * bool(one.default) for one in operation.parameters)
    return f"{{ {', '.join(names)} }}"


def _signature(operation: Operation, is_typed: bool) -> str:
    declared, members = [], []
    for one in operation.parameters:
        annotation = f": {ROLES[one.role][0]}" * is_typed
        declared.append(one.name + annotation + f" = {one.default}" * bool(one.default))
        members.append(one.name + "?" * bool(one.default) + annotation)
    if operation.is_gathered:
        return _pattern(operation) + f": {{ {'; '.join(members)} }}" * is_typed
    return ", ".join(declared)


def _shown(operation: Operation, text: str) -> str:
    return indent(text, "// ") if operation.state == "commented" else text


def _function(operation: Operation, is_typed: bool) -> str:
    name, rest = operation.name, f"({_signature(operation, is_typed)})"
    body = f"{{\n{_body(operation)}}}"
    if operation.form == "method":
        method = _shown(operation, indent(f"{name}{rest} {body},\n", "  "))
        return f"export const {operation.exported} = {{\n{method}}};\n"
    if operation.form == "arrow":
        return _shown(operation, f"export const {name} = {rest} => {body};\n")
    return _shown(operation, f"export function {name}{rest} {body}\n")


def _stores(app: App, operations: list[Operation]) -> dict[str, str]:
    files: dict[str, str] = defaultdict(str)
    for stem in dict.fromkeys(one.file for one in operations):
        own = [one for one in operations if one.file == stem]
        texts = [_function(one, app.path(stem).endswith(".ts")) for one in own]
        files[stem] = _head(app, stem, own) + "\n".join(texts)
    if app.has_barrel:
        lines = [f"export * from '{specifier('src/store/index', stem)}';\n" for stem in files]
        files["src/store/index"] = "".join(lines)
    return _passing_on(files, operations)


def _passing_on(files: dict[str, str], operations: list[Operation]) -> dict[str, str]:
    for one in operations:
        if one.state == "live" and one.still_exported_by not in ("", one.file):
            source = specifier(one.still_exported_by, one.file)
            files[one.still_exported_by] += f"export {{ {one.exported} }} from '{source}';\n"
    return files


def _server(app: App, operations: list[Operation]) -> dict[str, str]:
    files, handlers = {}, []
    for one in operations:
        stem = f"src/app{one.address}/route"
        start = f"export async function POST(request{': Request' * app.is_typed}) {{\n"
        start += f"  const {_pattern(one)} = await request.json();\n"
        text = f"{start}{_body(one, 'return Response.json(%s);')}}}\n"
        files[stem] = _head(app, stem, [one]) + _shown(one, text)
        start = f"app.post('{one.address}', (req, res) => {{\n  const {_pattern(one)} = req.body;\n"
        handlers.append(_shown(one, f"{start}{_body(one, 'return res.json(%s);')}}});\n"))
    if app.has_file_routes:
        return files
    head = f"import express from 'express';\n{_head(app, 'server/index', operations)}"
    return {"server/index": "\n".join([f"{head}const app = express();\n", *handlers])}


def _reducer(app: App, operations: list[Operation]) -> str:
    cases = ""
    for one in operations:
        text = f"case '{one.address}': {{\n  const {_pattern(one)} = action.payload;\n"
        cases += indent(_shown(one, f"{text}{_body(one)}}}\n"), "    ")
    action = "action" + ": { type: string; payload: any }" * app.is_typed
    return (
        f"{_head(app, 'src/reducer', operations)}export function dispatch({action}) {{\n"
        f"  switch (action.type) {{\n{cases}    default:\n      return [];\n  }}\n}}\n"
    )


def _callers(app: App, operations: list[Operation]) -> dict[str, str]:
    files = {}
    for one in operations:
        stem = f"src/ui/button{one.number}"
        imports = {
            "function": f"import {{ {one.exported} }} from '{specifier(stem, one.file)}';\n\n",
            "action": "import { dispatch } from '../reducer';\n\n",
        }
        values = {each.role: SAMPLES[ROLES[each.role][0]] for each in one.parameters}
        body = f"  const rows = await {call(one, values)};\n"
        body += f"  document.title = rows[0].{one.fields['text']};\n"
        files[stem] = f"{imports.get(one.kind, '')}document.onclick = async () => {{\n{body}}};\n"
    return files
