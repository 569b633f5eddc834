"""Finds the skills that a file names, among them those that a body tells the model to call.

Most mentions of a skill are no such thing: they advise the user, give an example, or list related skills.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from skill_lsp.document.search import text_after, text_before
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.intent import (
    MAX_CANDIDATES,
    code_at,
    is_illustration,
    is_warned_against,
    lead_in,
)
from skill_lsp.lint.rule import Referrer
from skill_lsp.resolver.references.prose import find_mentions, is_distinctive
from skill_lsp.targets.calling.delegation import NamedSkill
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Span

_NAME = r"(?P<name>[A-Za-z0-9][\w-]*+(?::\w[\w-]*+)*+)(?![/<{\[]|[.:][\w*<{\[$])"
_MARKS = r"""[`*"']*+"""
_VERBS = ("run", "invoke", "call", "use", "load", "execute", "delegate to", "hand off to")
_VERB = one_of(*_VERBS, *map(str.capitalize, _VERBS), not_after=r"\w")
# Each starts with a literal, which makes the search quick. Only the text near a match is read.
_SIGNS = (r"/(?<=[ `*]/)\w", r"kill(?<=[Ss]kill)\b")
_REACH, _LONGEST_SECTION = 120, 5000
# Each may cost a search of all the skills.
_MAX_NAMES = 100
_IN_WORDS = rf"{_VERB} (?:the )?(?P<before>skill )?{_MARKS}(?P<slash>/)?{_NAME}{_MARKS}(?P<after> skill\b)?"
_OPENS_AN_ORDER = (
    r"(?i)(?:\A\W*(?:\d+\.\W*)?|[.:;,]\** |\b(?:then|first|now|next|finally|always|must|and) )\**\Z"
)
_FOR_THE_USER = (
    r"(?i)\b(?:tell|ask|say|print|report|display|output|tips?|they)\b.{0,20}:"
    r"|\b(?:users?\b|tell them|human|suggest|recommend|offer|remind|manual|yourself|next step|usage|example"
    r"|e\.g|related|see also|when to use|integration with|install)"
)
_OPTIONAL = r"(?i)\b(?:if|when|where)\b[^.]*\b(?:available|installed|present|exists?|have|has)\b"


def named_skills(referrer: Referrer) -> list[tuple[NamedSkill, Entry | None]]:
    """Each name of a skill, and the skill that the agent takes it for."""
    document, scope, skill = referrer
    names = scope.delegation.in_skill(skill) if skill else scope.delegation.in_subagent(document)
    names += document.derived(_call_finder(scope.delegation.skill_tool))
    uses = dict.fromkeys((named.name, named.use) for named in names)
    entries = {use: scope.skill(*use) for use in islice(uses, _MAX_NAMES)}
    return [(named, entries[named.name, named.use]) for named in names if (named.name, named.use) in entries]


@cache
def _call_finder(tool: str) -> Callable[[Document], list[NamedSkill]]:
    return lambda document: list(_calls_in(document, tool))


def _calls_in(document: Document, tool: str) -> Iterator[NamedSkill]:
    """`tool` is the one with which the model calls a skill."""
    found: dict[Span, NamedSkill] = {}
    for part in _parts_with_signs(document.text, document.body):
        found |= {call.span: call for call in _in_words(document, part)}
        if tool in part.of(document.text):
            found |= {call.span: call for call in _with_tool(document, part, tool)}
    for span, call in sorted(found.items()):
        line = text_before(document.text, span.start) + text_after(document.text, span.start)
        if not re.search(_OPTIONAL, line) and not is_warned_against(document, span):
            yield call


def _parts_with_signs(text: str, body: Span) -> list[Span]:
    parts: list[Span] = []
    signs = (islice(re.compile(sign).finditer(text, *body), MAX_CANDIDATES) for sign in _SIGNS)
    for offset in sorted(match.start() for matches in signs for match in matches):
        start = max(text.rfind("\n", max(offset - _REACH, 0), offset), offset - _REACH, body.start)
        end = offset + len(text_after(text, offset))
        parts.append(Span(parts.pop().start if parts and parts[-1].end >= start else start, end))
    return parts


def _with_tool(document: Document, part: Span, tool: str) -> Iterator[NamedSkill]:
    as_code = r"""\((?:\{? ?"?skill"? ?[:=] ?)?["']?"""
    in_words = r"""[`*]* tool(?: to \w+| with(?: `?skill[:=]?`?)?|:) (?:the )?[`*"']+"""
    for match in re.compile(rf"\b{tool}(?:{as_code}|{in_words})/?{_NAME}").finditer(document.text, *part):
        span = Span(*match.span("name"))
        region = code_at(document, span.start)
        is_program = region is not None and region.language not in ("", "text")
        if not (
            is_program or is_illustration(document, span) or match["name"] in ("skill", "name", "s", tool)
        ):
            yield NamedSkill(match["name"], span, "call")


def _in_words(document: Document, part: Span) -> Iterator[NamedSkill]:
    text = document.text
    for match in re.compile(_IN_WORDS).finditer(text, *part):
        name, span = match["name"], Span(*match.span("name"))
        is_marked = text[span.start - 1] in "`*\"'"
        if not (
            match["slash"] or match["after"] or (match["before"] and (is_marked or is_distinctive(name)))
        ):
            continue
        order = Span(*match.span())
        if _is_order_to_model(document, order):
            mentions = find_mentions(document, order, {name, f"/{name}"}.__contains__, "/")
            if any(mention.is_certain for mention in mentions):
                yield NamedSkill(name, span, "call", is_in_words=True)


def _is_order_to_model(document: Document, order: Span) -> bool:
    """`order` runs from the verb to the name."""
    text, verb = document.text, order.start
    before = text_before(text, verb)
    is_quoted = before.lstrip().startswith((">", "|")) or len(re.findall('["“”]', before)) % 2
    if is_quoted or not re.search(_OPENS_AN_ORDER, before):
        return False
    before_heading = text.rfind("\n#", max(verb - _LONGEST_SECTION, 0), verb)
    heading = text_after(text, before_heading + 1) if before_heading >= 0 else ""
    above = lead_in(document, verb)
    sentence = re.split(r"[.!?] ", before)[-1] + re.split(r"[.!?] ", text_after(text, order.end))[0]
    context = " ".join([heading, above if above.endswith(":") else "", sentence])
    return not re.search(_FOR_THE_USER, context) and not code_at(document, verb)
