"""Everything in a file that is written like a variable or a named placeholder, whether or not it works."""

from collections.abc import Callable
from itertools import islice
from typing import Literal

from skill_lsp.document.search import matches
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES
from skill_lsp.targets.skill import Skill
from skill_lsp.text.cues import CuedPattern, one_of
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

Form = Literal["bare", "braced", "template"]

BARE_REFERENCE = one_of("$") + r"([A-Za-z_]\w*+)"
BRACED_REFERENCE = one_of("${") + r"([\w-]++)\}"
TEMPLATE_REFERENCE = one_of("{{") + r" ?([\w-]++) ?\}\}"
# Patterns that start with one literal are much faster apart than joined with `|`.
_FORMS: dict[Form, CuedPattern] = {
    "bare": BARE_REFERENCE,
    "braced": BRACED_REFERENCE,
    "template": TEMPLATE_REFERENCE,
}


class Reference(NamedTuple):
    """`$name`, `${name}` or `{{name}}`."""

    span: Span
    name: str
    form: Form


def references_to(skill: Skill, is_wanted: Callable[[str], object]) -> list[Reference]:
    """Those in the body whose name passes a test, in the order of the text."""
    wanted = set(filter(is_wanted, skill.document.derived(_names)))
    if not wanted:
        return []
    references: list[Reference] = []
    for form, pattern in _FORMS.items():
        found = (match for match in matches(skill.document, pattern, skill.body.start) if match[1] in wanted)
        references += (
            Reference(Span(*match.span()), match[1], form) for match in islice(found, MAX_CANDIDATES)
        )
    return sorted(references)


def _names(document: Document) -> list[str]:
    """Most files have no name that a rule wants, and names alone are quick to find."""
    names = []
    for pattern in _FORMS.values():
        if pattern.may_match(document.haystack):
            names += pattern.regex.findall(document.text)
    return list(dict.fromkeys(names))[:MAX_CANDIDATES]
