"""The committed records of `edge-mcp accept`: a file for each tool and each declined proposal."""

from __future__ import annotations

import json
import re
from dataclasses import asdict, dataclass

import msgspec

from edge_sync.errors import EdgeError
from edge_sync.syntax.code import Code
from edge_sync.syntax.definitions import title
from edge_sync.syntax.project import Project
from edge_sync.syntax.tokens import fingerprint
from edge_sync.workspace.files import Files
from edge_sync.workspace.state import digest

FOLDER = ".edge-mcp/accepted"
VERSION = 1
DIGEST_LENGTH = 10
_NAME_LENGTH = 40


@dataclass(frozen=True)
class AcceptedReview:
    rule: str
    message: str  # for whoever reads the file
    digests: str  # of what the review was about; digests are parted by spaces


@dataclass(frozen=True)
class Record:
    name: str  # a tool's, `FILE:SYMBOL` for a proposal, or else a file's
    file: str
    reviews: list[AcceptedReview]
    definition: str  # a digest of each tool of this name in the file, which repairs leave as it is
    code: dict[str, str]  # digests of the app code behind the tool, by `FILE:SYMBOL`

    @property
    def usual_path(self) -> str:
        """The digest keeps apart the names that a file system would not."""
        words = re.findall(r"[a-z0-9]+", self.name.lower())
        label = "-".join(words)[-_NAME_LENGTH:].strip("-") or "tool"
        return f"{FOLDER}/{label}-{digest(self.name, self.file)[:DIGEST_LENGTH]}.json"

    def covers(self, digests: set[str]) -> bool:
        return digests <= {one for review in self.reviews for one in review.digests.split()}

    def digests_for(self, code: Code) -> list[str]:
        """Of each version that was accepted, as it was written."""
        return [one.partition("/")[0] for one in self.code.get(address_of(code), "").split()]

    def holds(self, code: Code, project: Project) -> bool:
        """Whether it reads, or else does, what was accepted. The first is quicker to tell."""
        accepted = self.code.get(address_of(code), "")
        if not accepted or code_digest(code) in accepted:
            return bool(accepted)
        return behaviour_digest(code, project) in accepted

    def to_bytes(self) -> bytes:
        text = json.dumps({"version": VERSION, **asdict(self)}, indent=2, ensure_ascii=False)
        return f"{text}\n".encode(errors="backslashreplace")


def address_of(code: Code) -> str:
    return f"{code.file}:{title(code)}"


def code_digest(code: Code) -> str:
    return digest(fingerprint(code))[:DIGEST_LENGTH]


def behaviour_digest(code: Code, project: Project) -> str:
    from edge_sync.history.behaviour.form import behaviour_of  # only drift needs it

    return digest(*behaviour_of(code, project))[:DIGEST_LENGTH]


def read_records(files: Files) -> dict[str, Record]:
    """By path."""
    paths = [path for path in files.paths if path.startswith(f"{FOLDER}/")]
    records = {}
    for path in sorted(paths):
        if path.endswith(".json") and (content := files.read(path)) is not None:
            records[path] = parse(path, content)
    return records


def parse(path: str, content: bytes) -> Record:
    try:
        stored = json.loads(content)
        if stored["version"] > VERSION:
            raise EdgeError(f"{path} was written by a newer edge-mcp; upgrade to read it")
        return msgspec.convert(stored, Record)
    except (ValueError, KeyError, TypeError, RecursionError):
        cause = "has a merge conflict" if b"<<<<<<<" in content else "is damaged"
        raise EdgeError(
            f"{path} {cause}; restore one version of it with git,"
            " or delete it and run `edge-mcp accept` again"
        ) from None
