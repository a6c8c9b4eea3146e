"""A seeded React app with a long history, written by `git fast-import`.

Features arrive one by one and are edited ever after. Half of them get four tools some time later,
as files in a tools folder or together in a hook. The last commits change the app alone. `main`
has no broken tool; the branch `drift` goes on to rename, move and remove code that tools use.
"""

import random
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from textwrap import indent

from benchmarks import feature_files as texts
from edge_sync import git

AREAS = """billing sales support supplier partner payroll fleet retail legal travel hiring audit
stock event campaign tax project studio clinic school rental export repair loyalty media grant
permit energy safety catering parking library garden museum harbour transit member donor tenant
lab""".split()
RECORDS = """invoice order ticket contract quote report shipment budget claim booking review task
payment refund asset policy request schedule account document survey license offer visit
plan""".split()
PARTS = "List Table Summary Picker Board Recent Drafts Inbox History Sidebar Search".split()
FOLDER = "src/edge-mcp/tools"
FILES_A_FEATURE, COMMITS_A_FEATURE = 20, 20

Changes = dict[str, str | None]


@dataclass
class Feature:
    name: str  # in camel case
    other: str
    layout: str  # "folder", "hook", or "" with no tools
    parts: list[str]
    has_tools: bool = False

    @property
    def home(self) -> str:
        return f"src/features/{self.name}"

    def spell(self, text: str) -> str:
        for word, name in (("thing", self.name), ("other", self.other)):
            text = text.replace("Nothing", "\0").replace(word, name).replace("\0", "Nothing")
            text = text.replace(word.title(), name[0].upper() + name[1:])
        return text

    def app_files(self) -> dict[str, str]:
        files = dict(texts.DATA)
        if self.other == self.name:
            files["service.ts"] = files["service.ts"].partition("\n")[2]
        for part in self.parts:
            text = texts.COMPONENT.replace("ThingPart", f"Thing{part}")
            files[f"components/Thing{part}.tsx"] = text.replace('"Part"', f'"{part}"')
        imports = [f"import {{ Thing{p} }} from './components/Thing{p}';" for p in self.parts]
        page = texts.PAGE.replace("PARTS", "\n".join(f"      <Thing{p} />" for p in self.parts))
        if self.has_tools and self.layout == "hook":
            imports.append("import { useThingTools } from './useThingTools';")
            page = page.replace("  return (", "  useThingTools();\n  return (")
        files["ThingPage.tsx"] = page.replace("IMPORTS", "\n".join(imports))
        return {f"{self.home}/{self.spell(p)}": self.spell(text) for p, text in files.items()}

    def tool_files(self) -> dict[str, str]:
        if not self.has_tools:
            return {}
        if self.layout == "hook":
            imports, descriptors = zip(*texts.TOOLS.values(), strict=True)
            listed = indent(",\n".join(descriptors) + ",", " " * 6)
            hook = texts.HOOK.replace("IMPORTS", "\n".join(imports)).replace("DESCRIPTORS", listed)
            return {self.spell(f"{self.home}/useThingTools.ts"): self.spell(hook)}
        return {
            f"{FOLDER}/{self.name}-{verb}.ts": self.spell(
                texts.TOOL_FILE.replace("IMPORTS", imports).replace("DESCRIPTOR", descriptor)
            )
            for verb, (imports, descriptor) in texts.TOOLS.items()
        }


class History:
    def __init__(self) -> None:
        self.files: dict[str, str] = {}  # each with REV still in it
        self.revisions: dict[str, int] = {}
        self.stream: list[bytes] = []
        self.commits = 0
        self.branch = "main"

    def commit(self, message: str, changes: Changes) -> None:
        self.commits += 1
        who = f"Benchmark <benchmark@example.invalid> {1_600_000_000 + self.commits * 7200} +0000"
        head = f"commit refs/heads/{self.branch}\ncommitter {who}\ndata {len(message)}\n{message}\n"
        self.stream.append(head.encode())
        for path, text in changes.items():
            if text is None:
                del self.files[path]
                self.stream.append(f"D {path}\n".encode())
                continue
            self.files[path] = text
            data = text.replace("REV", str(self.revisions.get(path, 1))).encode()
            self.stream.append(f"M 100644 inline {path}\ndata {len(data)}\n".encode() + data)

    def edit(self, paths: list[str]) -> None:
        for path in paths:
            self.revisions[path] = self.revisions.get(path, 1) + 1
        self.commit("Adjust a limit", {path: self.files[path] for path in paths})

    def fork(self, branch: str) -> None:
        self.stream.append(f"\nreset refs/heads/{branch}\nfrom refs/heads/{self.branch}\n".encode())
        self.branch = branch

    def write(self, top: Path) -> None:
        top.mkdir(parents=True)
        git.run(top, "init", "-b", "main")
        git.run(top, "fast-import", "--quiet", stdin=b"".join(self.stream))
        git.run(top, "reset", "--hard")

    def editable(self, paths: dict[str, str]) -> list[str]:
        return [path for path in paths if "REV" in self.files.get(path, "")]


def _features(count: int, rng: random.Random) -> list[Feature]:
    names = rng.sample([area + record.title() for area, record in product(AREAS, RECORDS)], count)
    layouts = ("folder", "", "hook", "", "folder", "", "hook", "", "folder", "")
    features = [
        Feature(name, names[rng.randrange(max(n, 1))], layouts[n % 10], PARTS[:9])
        for n, name in enumerate(names)
    ]
    own = sum(len(texts.DATA) + 10 + {"folder": 4, "hook": 1, "": 0}[f.layout] for f in features)
    for feature in rng.sample(features, count * FILES_A_FEATURE - own - len(texts.SHARED) - 2):
        feature.parts = PARTS[:10]
    return features


def _entry(features: list[Feature]) -> str:
    pages = [f.spell("ThingPage") for f in features]
    imports = (f.spell("import { ThingPage } from '@/features/thing';\n") for f in features)
    routes = (f"  '/{f.name}': {page},\n" for f, page in zip(features, pages, strict=True))
    tools = "import './edge-mcp/tools';\n"
    return f"{''.join(imports)}{tools}\nexport const routes = {{\n{''.join(routes)}}};\n"


def _registrar(features: list[Feature]) -> str:
    listed = [f.name for f in features if f.has_tools and f.layout == "folder"]
    tools = {f"{name}{v.title()}": f"./{name}-{v}" for name in listed for v in texts.TOOLS}
    imports = "".join(f"import {{ tool as {n} }} from '{path}';\n" for n, path in tools.items())
    entries = "".join(f"  {name},\n" for name in tools)
    loop = "for (const tool of tools) document.modelContext?.registerTool(tool);\n"
    return f"{imports}\nconst tools: object[] = [\n{entries}];\n\n{loop}"


def _add_tools(history: History, feature: Feature, features: list[Feature]) -> None:
    feature.has_tools = True
    files = feature.app_files() | feature.tool_files()
    files[f"{FOLDER}/index.ts"] = _registrar(features)
    history.commit("Add tools", {p: t for p, t in files.items() if history.files.get(p) != t})


def _everyday(history: History, feature: Feature, rng: random.Random, tools: bool) -> None:
    paths = rng.sample(history.editable(feature.app_files()), rng.randint(1, 4))
    if tools and feature.has_tools and rng.random() < 0.1:
        paths.append(rng.choice(list(feature.tool_files())))
    history.edit(paths)


def _drift(history: History, feature: Feature, kind: int) -> None:
    """A rename, a moved file, a changed enum or a removed operation; the tools are forgotten."""
    files = {path: history.files[path] for path in feature.app_files()}
    moved: Changes = {}
    if kind == 0:
        swaps = [("createThing", "draftThing")]
    elif kind == 1:
        swaps = [("./store'", "./state'")]
        files[f"{feature.home}/state.ts"] = files.pop(old := f"{feature.home}/store.ts")
        history.revisions[f"{feature.home}/state.ts"] = history.revisions.get(old, 1)
        moved = {old: None}
    elif kind == 2:
        swaps = [("'paused'", "'waiting'")]
    else:
        service = texts.DATA["service.ts"]
        button = "<button onClick={() => archiveThing(item.id)}>Archive</button>"
        gone = service[service.index("/** Hide") : service.index("/** Give")]
        swaps = [(gone, ""), (button, ""), ("archiveThing, ", "")]
    for old, new in swaps:
        files = {p: t.replace(feature.spell(old), feature.spell(new)) for p, t in files.items()}
    history.commit("Rework", {p: t for p, t in files.items() if history.files.get(p) != t} | moved)


def build(top: Path, files: int) -> None:
    """A repository of `files` files and as many commits, with a tool for every ten."""
    rng, history = random.Random(0), History()
    features = _features(files // FILES_A_FEATURE, rng)
    history.commit("Start", {**texts.SHARED, f"{FOLDER}/index.ts": _registrar([])})
    waiting: list[Feature] = []
    for count, feature in enumerate(features, 1):
        present = features[:count]
        history.commit("Add a feature", {**feature.app_files(), "src/main.tsx": _entry(present)})
        waiting += [feature] if feature.layout else []
        while history.commits < count * (COMMITS_A_FEATURE - 1):
            if waiting and rng.random() < 0.04:
                _add_tools(history, waiting.pop(rng.randrange(len(waiting))), features)
            else:
                _everyday(history, rng.choice(present), rng, tools=True)
        while count == len(features) and waiting and history.commits < files:
            _add_tools(history, waiting.pop(), features)
    while history.commits < files:
        _everyday(history, rng.choice(features), rng, tools=False)
    history.fork("drift")
    with_tools = [feature for feature in features if feature.layout == "folder"]
    for number, feature in enumerate(rng.sample(with_tools, len(features) // 25)):
        _drift(history, feature, number % 4)
        _everyday(history, rng.choice(features), rng, tools=False)
    history.write(top)
