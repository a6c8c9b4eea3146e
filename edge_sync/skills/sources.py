"""Where skills come from: a folder, `owner/repo` or a git URL, with an optional `#ref`."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path

from edge_sync.config import CONFIG_FILE, Settings
from edge_sync.errors import EdgeError
from edge_sync.skills.skill import tidy

HUB = "Napster/omniagent-api-skills"
HUB_COMMIT = "7e40e47330be7512fa5badf6cfeddd5102a4e6ac"

GITHUB_REPO = re.compile(r"[A-Za-z0-9][\w-]*/(?!\.\.?(?:/|$))[\w.-]+", re.ASCII)
_SHORTHAND = re.compile(rf"({GITHUB_REPO.pattern})(?:/([\w./-]*))?(?:@[\w.:-]+)?", re.ASCII)
_URL = re.compile(r"(?:(?:https?|ssh|git)://[\w\[]|file://|\w[\w.@-]+:(?!:|//))[^\x00-\x1f]+")
_REF = re.compile(r"\w[\w./+@-]*")
_LOGIN = re.compile(r"(?<=://)[^/\s]*@")


@dataclass(frozen=True)
class Folder:
    label: str
    path: Path


@dataclass(frozen=True)
class Remote:
    label: str  # as it was written, less any password
    url: str
    ref: str = "HEAD"
    subfolder: str = ""
    trusted: bool = False  # the user named it, so their git credentials may go to it

    @property
    def pinned(self) -> bool:
        return bool(re.fullmatch(r"[0-9a-f]{40}", self.ref))


Source = Folder | Remote


def without_login(text: str) -> str:
    return _LOGIN.sub("", text)


def on_github(repository: str) -> Remote:
    return Remote(repository, f"https://github.com/{repository.removesuffix('.git')}.git")


def hub(settings: Settings, root: Path) -> Source:
    """The source that the `skills` setting names; a bare `#ref` is a ref of the default hub."""
    text = (settings.skills or f"#{HUB_COMMIT}").strip()
    if text.startswith("#"):
        return parse_source(HUB + text, root, trusted=False)
    return parse_source(text, root, trusted=settings.origins.get("skills") != CONFIG_FILE)


def parse_source(text: str, root: Path, *, trusted: bool) -> Source:
    """An untrusted source, from the repository or from an agent, is a folder or public https."""
    label = tidy(without_login(text))
    place, _, ref = text.partition("#")
    if not place or place.startswith("-") or "\0" in text or (ref and not _REF.fullmatch(ref)):
        raise _unusable(label)
    if not trusted and _reaches_a_private_host(place):
        raise _needs_trust(label)
    if _URL.fullmatch(place):
        return Remote(label, place, ref or "HEAD", trusted=trusted)
    return _shorthand_or_folder(label, place, ref, root, trusted)


def _reaches_a_private_host(place: str) -> bool:
    # On Windows, merely looking at \\host\share logs in to that host.
    is_share = re.match(r"[/\\]{2}|[/\\]\?", place)
    return bool(is_share or (_URL.fullmatch(place) and not place.startswith("https://")))


def _shorthand_or_folder(label: str, place: str, ref: str, root: Path, trusted: bool) -> Source:
    path, short = root / os.path.expanduser(place), _SHORTHAND.fullmatch(place)  # noqa: PTH111
    is_folder = os.path.isdir(path)  # noqa: PTH112 - Path raises where a name is too long
    if short and (ref or not is_folder):
        subfolder = (short[2] or "").strip("/")
        return Remote(label, on_github(short[1]).url, ref or "HEAD", subfolder, trusted)
    if not is_folder:
        raise _unusable(label)
    return Folder(label, path) if short else _folder_or_repository(label, path, ref, trusted)


def _folder_or_repository(label: str, path: Path, ref: str, trusted: bool) -> Source:
    is_bare = (path / "HEAD").is_file() and (path / "objects").is_dir()
    if not ref and not is_bare:
        return Folder(label, path)
    # Git obeys the config of a repository that it fetches from, and a tracked folder can be one.
    if not trusted:
        raise _needs_trust(label)
    return Remote(label, path.resolve().as_uri(), ref or "HEAD", trusted=True)


def _unusable(label: str) -> EdgeError:
    return EdgeError(
        f"`{label}` is not a source of skills; name a folder that exists, `owner/repo` or a git"
        " URL, with an optional `#ref`"
    )


def _needs_trust(label: str) -> EdgeError:
    return EdgeError(
        f"`{label}` is not a plain folder, `owner/repo` or an https URL, so it is read only when"
        " EDGE_MCP_SKILLS names it"
    )
