"""Which operation of a document a request reaches, where there is reason to trust the document."""

from __future__ import annotations

import re
from operator import itemgetter
from typing import NamedTuple

from edge_sync.contract.diff import diff
from edge_sync.contract.model import Address, Contract
from edge_sync.infer.values import HOLE
from edge_sync.routing.matching import FIXED, GUESSED, PatternTree, Rank
from edge_sync.routing.patterns import Pattern, Segment, fixed, segments, words
from edge_sync.syntax.code import FUNCTIONS, Code
from edge_sync.syntax.project import Project
from edge_sync.syntax.tokens import fingerprint
from edge_sync.tools.contracts.openapi.documents import documents
from edge_sync.tools.contracts.openapi.operations import Operation, operations_of
from edge_sync.tools.linking.messages import Message
from edge_sync.workspace.file_kinds import OTHER_CODE, SCRIPTS, is_app_file

_PARAMETER = re.compile(r"\{([^{}]*+)\}")
_ORIGIN = re.compile(r"^(?:\w++:)?//([^/:]*+)[^/]*+")
_LOCAL_HOSTS = ("localhost", "127.0.0.1", "0.0.0.0")


class Described(NamedTuple):
    pattern: Pattern
    contract: Contract  # only an address, with the methods, if the request's is not among them


def described(project: Project, request: Message) -> Described | None:
    """None unless every document that has the path says the same of it."""
    found = []
    for document in project.once(documents):
        if any(word.encode() in document.data for word in words(request.text)[-1:]):
            found += _fitting(list(filter(is_own, operations_of(document))), request)
    if not found or any(_may_be_stale(project, one[0], request) for _, one in found):
        return None
    first, *others = (Described(pattern, _contract(one, request)) for pattern, one in found)
    return None if any(diff(first.contract, one.contract) for one in others) else first


def is_own(operation: Operation) -> bool:
    """A document that names only other hosts may be a third party's, unless the app serves it."""
    if operation.document.path.startswith(("public/", "static/")):
        return True
    origins = map(_ORIGIN.match, operation.servers)
    return any(origin is None or origin[1] in _LOCAL_HOSTS for origin in origins)


def _fitting(
    operations: list[Operation], request: Message
) -> list[tuple[Pattern, list[Operation]]]:
    """The operations of the path that fits best, if there is just one such path."""
    ranked = _ranked(operations, request)
    if not ranked or not _is_sure(ranked[0][0]):
        return []
    best = [one for rank, one in ranked if rank == ranked[0][0]]
    # A server goes on to a path with a parameter when a fixed one lacks the method.
    is_elsewhere = _serving([one for _, one in ranked[len(best) :]], request)
    if len({one.path for one in best}) > 1 or (is_elsewhere and not _serving(best, request)):
        return []
    return [(_pattern(best[0].path), best)]


def _is_sure(rank: Rank) -> bool:
    return FIXED in rank and GUESSED not in rank


def _ranked(operations: list[Operation], request: Message) -> list[tuple[Rank, Operation]]:
    tree: PatternTree[Operation] = PatternTree()
    for operation in operations:
        for base in _bases(operation, request):
            tree.add(fixed(base) + _pattern(operation.path), operation)
    return sorted(tree.find(segments(request.text)), key=itemgetter(0))


def _bases(operation: Operation, request: Message) -> set[str]:
    """A base that the client computes may hold the server's path."""
    found = {_ORIGIN.sub("", server, count=1).strip("/.") for server in operation.servers}
    return found | {""} if HOLE in request.base else found


def _pattern(path: str) -> Pattern:
    found = []
    for part in filter(None, path.split("/")):
        parameter = _PARAMETER.search(part)
        found.append(Segment(_PARAMETER.sub(HOLE, part), parameter[1] if parameter else ""))
    return tuple(found)


def _serving(operations: list[Operation], request: Message) -> Operation | None:
    return next((one for one in operations if one.method == request.method), None)


def _contract(operations: list[Operation], request: Message) -> Contract:
    if operation := _serving(operations, request):
        return operation.contract
    is_plain = not request.guessed and request.method not in ("", "head", "options")
    methods = ", ".join(sorted({one.method.upper() for one in operations})) if is_plain else ""
    return Contract(Address(operations[0].path, methods, operations[0].place))


def _may_be_stale(project: Project, operation: Operation, request: Message) -> bool:
    """Whether server code that names the path has changed since the document did.

    Where the repository has no such code, the document is a copy, and the request may be newer.
    """
    files = project.files
    later = files.changed_after(operation.document.path)
    if not later:
        return False
    names = [one.text for one in _pattern(operation.path) if one.is_fixed]

    def serves(path: str) -> bool:
        is_code = path.endswith((*OTHER_CODE, ".php")) or (
            path.endswith(SCRIPTS) and not project.covers(path)
        )
        data = files.read(path) if is_code and is_app_file(path) else None
        return bool(data) and any(name.encode() in (data or b"") for name in names)

    if any(map(serves, later)):
        return True
    sending = (call for call in request.calls if call.file in later)
    is_newer = any(_is_newer(call, operation.document.path, project) for call in sending)
    return is_newer and not any(map(serves, files.paths))


def _is_newer(call: Code, document: str, project: Project) -> bool:
    """The function that sends, or the schema beside it. A description changes no request."""
    data = project.files.read_beside(document, call.file) or b""
    then, function = project.versions.of(call.file, data), call.enclosing(FUNCTIONS) or call
    holder = function.parent.parent if function.parent.kind == "pair" else function.parent
    beside = holder.children if holder.kind == "object" else []
    schemas = [one for one in beside if one.text.startswith("inputSchema")]
    return any(fingerprint(code) not in then.fingerprint for code in (function, *schemas))
