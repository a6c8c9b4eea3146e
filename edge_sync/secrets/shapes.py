"""Secrets that their shape gives away: providers' keys, key blocks, logins in addresses."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

from edge_sync.frozen import Frozen
from edge_sync.secrets.mask import Span


class Hit(Frozen):
    """A place where a rule's keyword stands, in capitals or not."""

    content: bytes
    start: int
    end: int
    keyword: bytes
    path: str


Rule = Callable[[Hit], Span | None]

_REACH = 600  # how far a rule reads on from its keyword
_LONGEST_BLOCK = 16_000
# What a key starts with, and the detector of detect-secrets that knows the rest. We take only the
# patterns: its scanner can load settings and plug-ins, and try a key out over the network.
_DETECTORS = {
    "A3T ABIA ACCA AKIA ASIA": "aws.AWSKeyDetector",
    "AKC": "artifactory.ArtifactoryDetector",
    "eyJ": "jwt.JwtTokenDetector",
    "npm_": "npm.NpmDetector",
    "SG.": "sendgrid.SendGridDetector",
    "https://hooks.slack.com/": "slack.SlackDetector",
    "sq0csp-": "square_oauth.SquareOAuthDetector",
}
# What it has no pattern for, or one for a single length only.
_PREFIXES = {
    "sk-": rb"(?:ant|proj|svcacct|admin|or)-[\w-]{20}|[A-Za-z0-9]{32}",
    "sk_live_ sk_test_ rk_live_ rk_test_ whsec_": rb"\w{16}",
    "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_": rb"\w{30}",
    "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp- glpat- gldt- glrt- GOCSPX-": rb"[\w-]{20}",
    "AIza ya29. pypi-AgE sb_secret_ sntrys_ sntryu_ dop_v1_ lin_api_ pscale_pw_": rb"[\w-]{20}",
    "hf_ gsk_ r8_ xai- pplx- sbp_ ntn_ nfp_ shpat_ shpss_ shpca_ shppa_": rb"[A-Za-z0-9]{30}",
    "https://discord.com/api/webhooks/": rb"\d{15,22}/[\w-]{30}",
}
_compiled = cache(re.compile)


def is_placeholder(value: bytes) -> bool:
    """Whether it stands for a value that is filled in later, or that the reader is to supply."""
    if any(mark in value for mark in (b"${", b"#{", b"{{", b"<%", b"$(", b"...", b"mcp:secret")):
        return True
    whole = rb"(?i)[<{\[%].*[>}\]%]|\$[a-z_]+|%[sv]|[x*.#_-]+|\W+|(?:your[_ -]|env\(|var\().*"
    return bool(_compiled(whole).fullmatch(value))


def _starts_word(hit: Hit) -> bool:
    before = hit.content[max(0, hit.start - 3) : hit.start]
    is_escape = before[-2:-1] == b"\\" or before[:1] == b"%"  # as `\n` and `%20` are
    return hit.content.startswith(hit.keyword, hit.start) and (
        is_escape or not before[-1:].isalnum()
    )


def _to_end_of_word(hit: Hit, end: int) -> Span:
    rest = _compiled(rb"(?:\.?[\w-]++)*+").match(hit.content, end)
    return hit.start, rest.end() if rest else end


@cache
def _patterns_of(detector: str) -> list[re.Pattern[bytes]]:
    module, name = detector.split(".")
    patterns = getattr(import_module(f"detect_secrets.plugins.{module}"), name).denylist
    return [re.compile(one.pattern.encode(), one.flags & ~re.UNICODE) for one in patterns]


def _known_to(detector: str, hit: Hit) -> Span | None:
    # The import takes longer than a small check, so it waits for a word as long as a key.
    if not _starts_word(hit) or not _compiled(rb"[\w./-]{16}").match(hit.content, hit.end):
        return None
    word = _compiled(rb"[\w.:/+=-]*").match(hit.content, hit.start, hit.start + _REACH)
    for pattern in _patterns_of(detector):
        if word and (match := pattern.match(word[0])):
            return _to_end_of_word(hit, hit.start + match.end())
    return None


def _prefixed(rest: bytes, hit: Hit) -> Span | None:
    match = _compiled(rest).match(hit.content, hit.end)
    return _to_end_of_word(hit, match.end()) if match and _starts_word(hit) else None


def _key_block(hit: Hit) -> Span | None:
    """The scanner's pattern stops at a CR, a header or an indent, which leaves the key."""
    head = _compiled(rb"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----").match(hit.content, hit.end)
    if not head:
        return None
    limit = hit.content.find(b"-----BEGIN", head.end(), head.end() + _LONGEST_BLOCK)
    stretch = hit.content[head.end() : limit if limit > 0 else head.end() + _LONGEST_BLOCK]
    body, tail, _ = stretch.partition(b"-----END ")
    # Code that strips or adds the two marker lines has no key between them.
    if tail and not _compiled(rb"[(){}]").search(body) and _compiled(rb"\w{4}").search(body):
        end = _compiled(rb"-----END [A-Z0-9 ]{0,50}-{0,5}").match(stretch, len(body))
    else:
        lines = rb"""(?:(?:[\s'"+,]|\\[rn]){0,40}+[A-Za-z0-9+/=]{20,}+)+"""
        end = _compiled(lines).match(stretch)
    return (hit.start, head.end() + end.end()) if end else None


def _login_in_address(hit: Hit) -> Span | None:
    """The scanner's pattern needs a user's name, and takes no `!`, `$` or `@` in a password."""
    token = _compiled(rb"([\w-]{20,200}+)@").match(hit.content, hit.end)
    if token and is_random(token[1]):
        return token.span(1)
    pattern = rb"""[^\s:/?#'"`\[]{0,100}+:(?!\d{1,5}[/?#,])([^\s/'"`]{1,200})@[\w$\[{]"""
    match = _compiled(pattern).match(hit.content, hit.end)
    if not match or is_placeholder(match[1]) or match[1].lower() in (b"password", b"pass"):
        return None
    return match.span(1)


def _bearer_token(hit: Hit) -> Span | None:
    match = _compiled(rb"[\w.~+/|-]{8,}+=*").match(hit.content, hit.end, hit.end + _REACH)
    if not match or is_placeholder(match[0]):
        return None
    # Words are prose, unless they are all that a header's value holds.
    around = hit.content[hit.start - 1 : hit.start] + hit.content[match.end() : match.end() + 1]
    is_name = _compiled(rb"[a-z]+\.?|(?>[A-Z_]*?(?:KEY|TOKEN))[A-Z_]*|\w+_token").fullmatch(
        match[0]
    )
    if is_words(match[0]) and (is_name or around not in (b'""', b"''", b"``")):
        return None
    return hit.end, _to_end_of_word(hit, match.end())[1]


def _basic_login(hit: Hit) -> Span | None:
    match = _compiled(rb"([A-Za-z0-9+/]{8,}+)=*").match(hit.content, hit.end, hit.end + _REACH)
    if not match:
        return None
    from binascii import a2b_base64

    login = a2b_base64(match[1][: len(match[1]) // 4 * 4])
    return match.span() if _compiled(rb"[!-9;-~]*:[ -~]*").fullmatch(login) else None


def is_words(value: bytes) -> bool:
    """Whether it reads as a name does, such as `access_token`, `colors.gray.500` or `myToken`."""
    word = rb"(?:[A-Z]?[a-z]{1,18}+(?:[A-Z][a-z]{1,18}+)*+|[A-Z]{1,15}+|(?=\d))\d{0,4}+"
    words = rb"[_.:/-]*+%b(?:[_.:/-]++%b)*+[_.:/=-]*" % (word, word)
    return bool(_compiled(words).fullmatch(value))


def is_random(value: bytes) -> bool:
    if len(value) < 16 or not _compiled(rb"[\w+/=.:|~-]+").fullmatch(value) or is_words(value):
        return False
    longest = max(_compiled(rb"[_.:/-]").split(value), key=len)
    return len(longest) >= (24 if longest.isalpha() else 12)


def _by_keyword(
    table: dict[str, str] | dict[str, bytes], rule: Callable[..., Span | None]
) -> dict[bytes, Rule]:
    return {
        keyword.encode(): partial(rule, detail)
        for keywords, detail in table.items()
        for keyword in keywords.split()
    }


RULES: dict[bytes, Rule] = {
    **_by_keyword(_DETECTORS, _known_to),
    **_by_keyword(_PREFIXES, _prefixed),
    b"-----BEGIN ": _key_block,
    b"://": _login_in_address,
    b"Bearer ": _bearer_token,
    b"Basic ": _basic_login,
}
