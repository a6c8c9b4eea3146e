"""The repository's OpenAPI 3 files. One is parsed only when it is asked something."""

from __future__ import annotations

import json
import re
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote, unquote

from edge_sync.syntax.project import Project
from edge_sync.workspace.file_kinds import is_app_file
from edge_sync.workspace.files import MAX_FILE_BYTES, Files

if TYPE_CHECKING:
    from referencing import Resource
    from referencing._core import Resolver

_ENDINGS = (".json", ".yaml", ".yml")
_LIKELY_PATH = re.compile(r"api|swagger|spec|schema|contract|oas", re.I)
_VERSION = re.compile(rb"""openapi["']?\s{0,9}:\s{0,9}["']?3\.\d""")
_NOT_OURS = {"testdata", "fixtures", "examples", "third_party", "third-party", "external"}
_TOP = "file:///"  # the repository's, against which references are resolved
_MAX_REFERENCES = 12  # that lead to one another
# As in YAML 1.2, which OpenAPI asks for: `no`, `10:30` and `2024-01-01` are text.
_SCALARS = {
    "null": r"(?:~|null|Null|NULL|)$",
    "bool": r"(?:true|True|TRUE|false|False|FALSE)$",
    "int": r"^[-+]?(?:0|[1-9]\d*+)$",
    "float": r"^[-+]?(?:0|[1-9]\d*+)(?:\.\d*+)?(?:[eE][-+]?\d++)?$",
    "merge": r"<<$",
}


class Node(NamedTuple):
    """A part of a document, with `$ref` followed. Its value is None where that fails."""

    value: Any
    resolver: Resolver[Any]

    def __call__(self, key: str) -> Node:
        value = self.value.get(key) if isinstance(self.value, dict) else None
        return Node(value, self.resolver).followed()

    def followed(self) -> Node:
        from referencing.exceptions import Unresolvable

        value, resolver = self
        for _ in range(_MAX_REFERENCES):
            if not isinstance(value, dict) or not isinstance(value.get("$ref"), str):
                return Node(value, resolver)
            try:
                found = resolver.lookup(value["$ref"])
            except (Unresolvable, TypeError, ValueError):
                break
            value, resolver = found.contents, found.resolver
        return Node(None, resolver)

    def members(self) -> dict[str, Node]:
        return {str(key): self(key) for key in self.value} if isinstance(self.value, dict) else {}

    def items(self) -> list[Node]:
        listed = self.value if isinstance(self.value, list) else []
        return [Node(one, self.resolver).followed() for one in listed]

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""


class Document:
    def __init__(self, files: Files, path: str, data: bytes, unreadable: set[str]) -> None:
        self.files, self.path, self.data = files, path, data
        self._unreadable = unreadable  # gains each file that does not parse
        self._resources: dict[str, Resource[Any]] = {}

    @cached_property
    def root(self) -> Node:
        from referencing import Registry

        registry: Registry[Any] = Registry(retrieve=self._retrieve)  # type: ignore[call-arg]
        own = _TOP + quote(self.files.to_top(self.path))
        return Node({"$ref": own}, registry.resolver(own)).followed()

    def _retrieve(self, uri: str) -> Resource[Any]:
        """Only from the repository. Any error makes the reference unresolvable."""
        from referencing import Resource

        if uri not in self._resources:
            path = self.files.from_top(unquote(uri.removeprefix(_TOP)))
            data = self.files.read(path) if uri.startswith(_TOP) else None
            if data is None or len(data) > MAX_FILE_BYTES:
                raise LookupError(uri)
            try:
                self._resources[uri] = Resource.opaque(_parsed(path, data.decode("utf-8-sig")))
            except Exception:  # YAML fails in many ways
                self._unreadable.add(path)
                raise
        return self._resources[uri]


def documents(project: Project) -> list[Document]:
    """For `project.once`. Of a file that is kept as both JSON and YAML, the JSON."""
    files, found = project.files, {}
    for path in sorted(
        (one for one in files.paths if one.lower().endswith(_ENDINGS)), reverse=True
    ):
        top = files.to_top(path)
        if not _LIKELY_PATH.search(top) or not _NOT_OURS.isdisjoint(path.split("/")):
            continue
        data = files.read(path) if is_app_file(path) else None
        if data and _VERSION.search(data):
            found[path.rpartition(".")[0]] = Document(
                files, path, data, project.packages.unreadable
            )
    return list(found.values())[::-1]


def _parsed(path: str, text: str) -> Any:
    if path.lower().endswith(".json"):
        return json.loads(text)
    loader = _yaml_loader()(text)
    return loader.get_single_data()


@cache
def _yaml_loader() -> Any:
    import yaml

    class Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
        yaml_implicit_resolvers = {}  # type: ignore[var-annotated]  # noqa: RUF012

    for name, pattern in _SCALARS.items():
        Loader.add_implicit_resolver(f"tag:yaml.org,2002:{name}", re.compile(pattern), None)
    return Loader
