"""Finds credentials in a file, and keeps them out of everything that is printed about it."""

import re
from typing import NamedTuple

from skill_lsp.document.edits import Span
from skill_lsp.document.search import places
from skill_lsp.document.source import Document

# So much of a secret is its public prefix, which says what kind it is.
_SHOWN = 4
_LEAST_VARIETY = 8
_STAND_IN = r"example|xxxx|your|placeholder|redacted|changeme|replace|dummy"
# For each prefix: what it opens, and the pattern of the rest. A group marks a secret that comes later.
_FORMS = {
    **dict.fromkeys(("ghp_", "gho_", "ghs_", "ghu_"), ("a GitHub token", r"[A-Za-z0-9]{36,}")),
    "github_pat_": ("a GitHub token", r"\w{50,}"),
    "glpat-": ("a GitLab token", r"[\w-]{20,}"),
    "AKIA": ("an AWS access key", r"[A-Z0-9]{16}\b"),
    **dict.fromkeys(
        ("aws_secret_access_key", "AWS_SECRET_ACCESS_KEY"),
        ("an AWS secret key", r"""["']? ?[=:] ?["']?([A-Za-z0-9/+]{40})(?![\w/+])"""),
    ),
    "AIza": ("a Google API key", r"[\w-]{35}(?![\w-])"),
    "sk-": ("an API key", r"(?:ant|proj|svcacct|admin|or)-(?=[\w-]{0,80}\d)[\w-]{32,}|[A-Za-z0-9]{32,}"),
    **dict.fromkeys(("sk_live_", "rk_live_"), ("a Stripe key", r"[A-Za-z0-9]{20,}")),
    "xox": ("a Slack token", r"[abprs]-\d{8,20}-[A-Za-z0-9-]{16,}"),
    "hooks.slack.com/": ("a Slack webhook", r"services/T\w{6,12}/B\w{6,12}/([A-Za-z0-9]{24,})"),
    "npm_": ("an npm token", r"[A-Za-z0-9]{36}\b"),
    "hf_": ("a Hugging Face token", r"[A-Za-z0-9]{34}\b"),
    "pypi-AgE": ("a PyPI token", r"[\w-]{50,}"),
    "PRIVATE KEY-----": ("a private key", r"(?:\s|\\n){1,40}+((?:[A-Za-z0-9+/=]{16,}+(?:\s|\\n)*+)++)"),
}
SECRET_PREFIXES = tuple(_FORMS)


class Secret(NamedTuple):
    span: Span
    kind: str


def find_secrets(document: Document) -> list[Secret]:
    text, secrets = document.text, []
    done = 0
    for prefix, start in sorted(places(document, _FORMS), key=lambda place: place[1]):
        kind, rest = _FORMS[prefix]
        # After an escape such as `%20` or `\n`, a new word starts.
        if start < done or re.search(r"[^\W_](?<!%\w\w)(?<!\\[nrt])\Z", text[max(start - 3, 0) : start]):
            continue
        match = re.compile(rest).match(text, start + len(prefix))
        done = match.end() if match else done
        if match and not _is_stand_in(match[match.lastindex or 0]):
            secrets.append(Secret(Span(match.start(1) if match.lastindex else start, done), kind))
    return secrets


def _is_stand_in(secret: str) -> bool:
    return len(set(secret)) < _LEAST_VARIETY or re.search(_STAND_IN, secret.lower()) is not None


def masked_excerpt(document: Document, span: Span) -> str:
    """Part of the file, of the same length, with stars over any secret."""
    text = span.of(document.text)
    for secret in document.derived(find_secrets):
        start, end = max(secret.span.start + _SHOWN, span.start), min(secret.span.end, span.end)
        if start < end:
            hidden = re.sub(r"[^\r\n]", "*", document.text[start:end])
            text = text[: start - span.start] + hidden + text[end - span.start :]
    return text


def without_secrets(text: str) -> str:
    return masked_excerpt(Document("", text), Span(0, len(text)))


def masked(message: str, document: Document) -> str:
    """A message may quote the file, and may have cut a secret short in doing so."""
    for secret in document.derived(find_secrets):
        opening = secret.span.of(document.text)[: _SHOWN * 2]
        if opening in message:
            message = re.sub(
                re.escape(opening) + r"[^\s`]*", lambda match: match[0][:_SHOWN] + "****", message
            )
    return message
