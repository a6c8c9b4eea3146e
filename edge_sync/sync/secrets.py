"""The one filter that keeps secrets out of the stage, the brief and the reports.

Files that git ignores need no rule here: no `Files` shows them.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from edge_sync.engines import held_secrets

MASK = "[edge-mcp:secret]"

_T = TypeVar("_T")

_SECRET_FILE = re.compile(
    r"""(?:^|/)(?:
        (?: \.env[^/]* | \.ssh | \.aws | \.gnupg | \.kube | \.docker | \.secrets? )(?:/|$)
      | (?: [^/]*\.(?: env | pem | key | p8 | p12 | pfx | ppk | jks | keystore | kdbx | gpg
                     | tfvars | tfstate )
          | id_(?:rsa|dsa|ecdsa|ed25519)[^/.]*
          | [._]netrc | \.npmrc | \.yarnrc(?:\.yml)? | \.pypirc | \.pgpass | \.htpasswd
          | \.git-credentials | \.dev\.vars[^/]* | \.sentryclirc | credentials | secrets?
          | [^/]*(?: credentials | secrets? | service[-_]?account | adminsdk )[^/]*
            \.(?: json | ya?ml | toml | ini | txt | csv | properties | enc )
        )$
    )""",
    re.VERBOSE | re.IGNORECASE,
)
# Each starts with a literal, which `re` finds far sooner than any one alternation of them.
_SHAPES = (
    rb"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.{0,16000}?)-----END [A-Z ]*-----",
    rb"sk-(?:ant|proj)-[\w-]{20,}",
    rb"sk_live_\w{16,}",
    rb"gh[pousr]_[A-Za-z0-9]{30,}",
    rb"github_pat_\w{30,}",
    rb"xox[abps]-[\w-]{20,}",
    rb"AKIA[A-Z0-9]{16}\b",
)


def is_secret_file(path: str) -> bool:
    return bool(_SECRET_FILE.search(path))


class Secrets:
    """Masks the credentials in `env`, and text that has the shape of a well-known one."""

    def __init__(self, env: Mapping[str, str]) -> None:
        longest_first = sorted(map(os.fsencode, held_secrets(env)), key=len, reverse=True)
        self._patterns = [re.compile(p) for p in (*map(re.escape, longest_first), *_SHAPES)]

    def mask_bytes(self, content: bytes) -> bytes:
        """Every line keeps its number."""
        for pattern in self._patterns:
            content = pattern.sub(_masked_lines, content)
        return content

    def mask(self, value: _T) -> _T:
        """Text, or a result with the text at any depth in it masked."""
        masked: Any = value
        if isinstance(value, str):
            content = self.mask_bytes(value.encode(errors="surrogateescape"))
            masked = content.decode(errors="surrogateescape")
        elif isinstance(value, tuple):
            masked = tuple(map(self.mask, value))
        elif is_dataclass(value) and not isinstance(value, type):
            parts = {each.name: self.mask(getattr(value, each.name)) for each in fields(value)}
            masked = replace(value, **parts)
        return cast(_T, masked)


def _masked_lines(match: re.Match[bytes]) -> bytes:
    return re.sub(rb"[^\r\n]+", MASK.encode(), match[0])
