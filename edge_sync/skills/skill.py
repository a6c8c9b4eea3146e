"""A skill: a `SKILL.md` file, whose front matter gives its name and what it is for."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from edge_sync.report.text import one_line

SKILL_FILE = "SKILL.md"
MAX_FILE_BYTES = 1_000_000
MAX_TEXT = 80_000  # characters; MCP clients refuse answers that are much longer
MAX_DESCRIPTION = 1024

INSTALL_FOLDERS = (".agents/skills", ".claude/skills", ".cursor/skills", ".github/skills")
# Fixed depths, so that a link loop or a huge folder costs nothing.
_PLACES = (".", "*", "skills/*", "skills/*/*", *(f"{folder}/*" for folder in INSTALL_FOLDERS))
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,8000}?\n)---", re.DOTALL)


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    text: str  # the whole file, with `\n` line ends, up to MAX_TEXT
    path: str  # from the top of its source
    truncated: bool = False


@dataclass(frozen=True)
class Snapshot:
    """The skills that a source held at one moment."""

    skills: tuple[Skill, ...]
    commit: str | None = None  # None for a folder
    notices: tuple[str, ...] = ()

    def named(self, name: str) -> Skill | None:
        """The catalog spells a name as a slug, and some skills go by their folder's name."""
        matches = (
            (skill for skill in self.skills if skill.name == name),
            (skill for skill in self.skills if _slug(skill.name) == _slug(name)),
            (skill for skill in self.skills if Path(skill.path).parent.name == name),
        )
        return next((skill for found in matches for skill in found), None)


def _slug(name: str) -> str:
    return re.sub(r"[\s_]+", "-", name.casefold())


def tidy(text: str, most: int = MAX_DESCRIPTION) -> str:
    """A stranger's text as one line of bounded length."""
    return " ".join(one_line(text).split())[:most].encode(errors="replace").decode()


def parse(content: bytes, path: str, folder_name: str) -> Skill:
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read()
    fields = _front_matter(text)
    name = tidy(fields.get("name", ""), 64) or tidy(folder_name, 64)
    description = tidy(fields.get("description", ""))
    return Skill(name, description, text[:MAX_TEXT], path, len(text) > MAX_TEXT)


def _front_matter(text: str) -> dict[str, str]:
    import yaml

    if not (block := _FRONT_MATTER.match(text)):
        return {}
    try:
        # The base loader builds nothing but strings, lists and mappings.
        fields = yaml.load(block[1], getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    except (yaml.YAMLError, RecursionError):
        # Agents accept `description: Use when: ...`, so people write it.
        fields = dict(re.findall(r"^(\w+):[ \t]*(.*)", block[1], re.MULTILINE))
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {key: value for key, value in pairs if isinstance(value, str)}


def too_large(paths: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{tidy(path)} is over {MAX_FILE_BYTES:,} bytes, so is skipped" for path in paths)


def read_folder(folder: Path) -> Snapshot:
    files: dict[Path, str] = {}
    for place in _PLACES:
        for found in sorted(folder.glob(f"{place}/{SKILL_FILE}")):
            # Installers link skills into place, but a link to any other file is no skill.
            if found.is_file() and (real := found.resolve()).name == SKILL_FILE:
                files.setdefault(real, found.relative_to(folder).as_posix())
    large = {real: path for real, path in files.items() if real.stat().st_size > MAX_FILE_BYTES}
    skills = (
        parse(real.read_bytes(), path, real.parent.name)
        for real, path in files.items()
        if real not in large
    )
    return Snapshot(tuple(skills), notices=too_large(large.values()))
