"""A link names a heading that is not there.

Anchors are made as GitHub makes them, and a difference in punctuation alone is accepted. HTML `id` and `name`
count too, and so does a line in code that is written like a heading. Only the skill's own Markdown files are
checked.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.markdown.headings import find_anchors
from skill_lsp.document.markdown.links import LocalPath
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.mentioned_paths import APPARENT_LINK, apparent_links, links_where, own_file
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

_EXAMPLE = Example(
    "standard",
    sample(body="See [the gauges](#gauge-list).\n\n## Gauges"),
    sample(body="See [the gauges](#gauges).\n\n## Gauges"),
)
# Finding a suggestion is expensive, so only the first headings are tried.
_MAX_SUGGESTIONS = 200


def _check(subject: Subject) -> Iterator[Problem]:
    if not any(link.anchor for _, link in subject.document.derived(apparent_links)):
        return
    skill = subject.skills[0]
    linked: dict[str, Document | None] = {"": subject.document}

    def is_broken(link: LocalPath) -> bool:
        # Browsers know `top`, and GitHub knows line numbers.
        if link.anchor.lower() in ("", "top") or (link.anchor[0] == "L" and link.anchor[1:2].isdigit()):
            return False
        if link.path not in linked:
            path = own_file(skill, link.path) if link.path.lower().endswith(".md") else None
            linked[link.path] = skill.package.read(path) if path else None
        document = linked[link.path]
        return bool(
            document and document.text and not _has_anchor(document, _without_punctuation(link.anchor))
        )

    for span, link in links_where(subject.document, is_broken):
        document = linked[link.path]
        assert document is not None
        meant = near_miss(link.anchor, list(document.derived(find_anchors))[:_MAX_SUGGESTIONS])
        cause = (
            f"{code(link.path) if link.path else 'This file'} has no heading for {code('#' + link.anchor)}"
        )
        remedy = did_you_mean("#" + meant) if meant else "Add the heading, or fix the link."
        start = subject.document.text.find("#", *span)
        fix = Fix.changing(Span(start, span.end), f"#{meant}") if meant and start >= 0 else None
        yield Fault(span, cause, remedy, fix=fix).costing("alters")


def _has_anchor(document: Document, anchor: str) -> bool:
    """Markdown is parsed only if nothing shaped like a heading has the anchor."""
    return anchor in document.derived(_apparent_anchors) or anchor in document.derived(_real_anchors)


def _apparent_anchors(document: Document) -> set[str]:
    return set(_without_punctuation("\n".join(re.findall(r"\n#++ (.*)", document.text))).split("\n"))


def _real_anchors(document: Document) -> set[str]:
    return set(map(_without_punctuation, document.derived(find_anchors)))


def _without_punctuation(text: str) -> str:
    return re.sub(r"[^\w\n]+", "", text.lower().replace(" ", "").replace("-", "").replace("_", ""))


register(Rule("broken-anchor", __doc__, _EXAMPLE, FileCheck(_check, needs=(APPARENT_LINK,))))
