"""Finds credentials in text, whether they are written out or hidden behind escapes."""

import re
from collections.abc import Iterator

from stringzilla import Str

from skill_lsp.text.cues import haystack_of, offsets_of
from skill_lsp.text.edits import Span
from skill_lsp.text.escapes import ASCII_ESCAPE, decoded
from skill_lsp.text.records import NamedTuple

_MIN_DISTINCT_CHARACTERS = 8
_DUMMY = r"example|xxxxxx|placeholder|redacted|changeme|replace"
# One private key in two hundred has one of these somewhere by chance, so they count only near the start.
_SHORT_DUMMY, _START_LENGTH = r"xxxx|your|dummy", 100
# What may stand between a key's lines, in Markdown, a quotation, a comment or a quoted string.
_GAP = r"""(?:\\[nrt]|[\s\\\xa0>#"',])"""
_KEY_HEADERS = rf"(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{{0,200}}+{_GAP}{{1,80}}+){{0,4}}+"
_BASE64 = "[A-Za-z0-9+/=]"
# For each prefix: the kind of secret, and the pattern of the rest. With a group, only that is the secret.
_FORMS = {
    **dict.fromkeys(("ghp_", "gho_", "ghs_", "ghu_"), ("a GitHub token", r"[A-Za-z0-9]{36,}")),
    "github_pat_": ("a GitHub token", r"\w{50,}"),
    "glpat-": ("a GitLab token", r"[\w-]{20,}"),
    "AKIA": ("an AWS access key", r"[A-Z0-9]{16}\b"),
    **dict.fromkeys(
        ("aws_secret_access_key", "AWS_SECRET_ACCESS_KEY"),
        (
            "an AWS secret key",
            r"""[\s\\"']{0,80}+[=:](?:\s*[>|]-?)?[\s\\"']{0,80}+([A-Za-z0-9/+]{40})(?![\w/+])""",
        ),
    ),
    "AIza": ("a Google API key", r"[\w-]{35}(?![\w-])"),
    "sk-": ("an API key", r"(?:ant|proj|svcacct|admin|or)-(?=[\w-]{0,80}\d)[\w-]{32,}|[A-Za-z0-9]{32,}"),
    **dict.fromkeys(("sk_live_", "rk_live_"), ("a Stripe key", r"[A-Za-z0-9]{20,}")),
    "xox": ("a Slack token", r"[abprs]-\d{8,20}-[A-Za-z0-9-]{16,}"),
    "hooks.slack.com/": ("a Slack webhook", r"services/T\w{6,12}/B\w{6,12}/([A-Za-z0-9]{24,})"),
    "npm_": ("an npm token", r"[A-Za-z0-9]{36}\b"),
    "hf_": ("a Hugging Face token", r"[A-Za-z0-9]{34}\b"),
    "pypi-AgE": ("a PyPI token", r"[\w-]{50,}"),
    "PRIVATE": (
        "a private key",
        rf"{_GAP}{{1,80}}+KEY(?: BLOCK)?-----{_GAP}{{1,80}}+{_KEY_HEADERS}"
        # In a program that looks for keys, the next line may be `name=value`.
        r"(?=[A-Za-z0-9+/]{16})"
        # A sample shows only the start, which is the same in every key of its kind.
        rf"(?!{_BASE64}{{16,40}}(?:\.\.\.|…))"
        rf"((?:{_BASE64}{{16,}}+{_GAP}*+)++(?:{_BASE64}++(?={_GAP}*+-----END))?)",
    ),
}
PREFIXES = tuple(_FORMS)

# After a letter or digit, unless that ends an escape such as `%20` or `\n`.
_MID_WORD = re.compile(r"(?<=[A-Za-z0-9])(?<!%\w\w)(?<!\\\w)(?<!\\x\w\w)(?<!\\u\w{4})(?<!\\U\w{8})")


class Secret(NamedTuple):
    span: Span
    kind: str
    # With its escapes decoded.
    value: str


def find_secrets(text: str, haystack: Str | None = None) -> list[Secret]:
    """In order, and none overlapping. `haystack` is the same text, if the caller has it already."""
    haystack = haystack or haystack_of(text)
    found = list(_unescaped_secrets(text, haystack))
    if ASCII_ESCAPE.may_match(haystack) and (plain := decoded(text)):
        for secret in _unescaped_secrets(plain.text, haystack_of(plain.text)):
            found.append(secret._replace(span=plain.locate(*secret.span)))
        return _outermost(found)
    return found


def _unescaped_secrets(text: str, haystack: Str) -> Iterator[Secret]:
    starts = [
        (start, prefix)
        for prefix in filter(haystack.contains, PREFIXES)
        for start in offsets_of(prefix.encode(), haystack, may_overlap=True)
        if not _MID_WORD.match(text, start)
    ]
    done = 0
    for start, prefix in sorted(starts):
        kind, rest = _FORMS[prefix]
        if start >= done and (match := re.compile(rest, re.ASCII).match(text, start + len(prefix))):
            done = match.end()
            if not _is_dummy(match[match.lastindex or 0]):
                span = Span(match.start(1) if match.lastindex else start, done)
                yield Secret(span, kind, span.of(text))


def _is_dummy(secret: str) -> bool:
    lowered = secret.lower()
    return (
        len(set(secret)) < _MIN_DISTINCT_CHARACTERS
        or re.search(_DUMMY, lowered) is not None
        or re.search(_SHORT_DUMMY, lowered[:_START_LENGTH]) is not None
    )


def _outermost(secrets: list[Secret]) -> list[Secret]:
    """Most secrets are found both before and after decoding."""
    kept: list[Secret] = []
    for secret in sorted(secrets, key=lambda secret: (secret.span.start, -secret.span.end)):
        if not kept or kept[-1].span.end <= secret.span.start:
            kept.append(secret)
        elif kept[-1].span.end < secret.span.end:
            kept[-1] = kept[-1]._replace(span=Span(kept[-1].span.start, secret.span.end))
    return kept
