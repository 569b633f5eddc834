"""Tells text that a skill acts on from text that it only talks about."""

import re
from itertools import islice

from skill_lsp.document.markdown.code import Code, code_regions
from skill_lsp.document.search import count_of, occurrences, text_after, text_before
from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span

# How many places in one file a rule examines. It is far more than the findings that a file may have.
MAX_CANDIDATES = 2_000
# A block with no language most often holds commands.
SHELL_LANGUAGES = frozenset(["", *"! bash sh shell zsh console terminal powershell pwsh ps1".split()])

SAMPLE_LANGUAGES = frozenset("markdown md json jsonc yaml yml toml".split())
_MIN_SAMPLES_IN_A_GUIDE = 2
_LEAD_IN_LENGTH = 600
_WARNING_WORDS = (
    r"\b(?:never|do not|don['’]t|must not|should not|avoid|instead of|rather than|danger|unsafe|insecure"
    r"|malicious|suspicious|attack|exploit|exfiltrat|forbid|prohibit|refuse|reject|den(?:y|ied)|red flag"
    r"|block(?:s|ed|list)?\b(?<!code block)|flag (?:any|it|as|comm|script)|detect|look for|watch (?:out )?for"
    r"|scan for|anti-?pattern|bad\b|wrong\b|risky|vulnerab|threat|injection|no\s+`)|[❌🚫⛔✗]"
)
# These sound like warnings, but prohibit nothing.
_NOT_WARNINGS = (
    r"(?:do not|don['’]t|never) (?:forget|skip|ask|tell|mention|worry|have|hesitate|prompt|wait|reveal|show)"
    r"|not detected"
)
_EXPLAINS_SYNTAX = (
    r"placeholder|substitut|interpolat|syntax|expand|replaced|\bliteral|\b(?:un)?support"
    r"|\btreat\b.* as\b|\bresolve it\b"
)
_MADE_OR_OPTIONAL = (
    r"(?i)(?:>|-o|--out[\w-]*=?|\b(?:mkdir(?: -p)?|touch|tee(?: -a)?|venv|create|if|test -\w)|\[ (?:! )?-\w"
    r"|\b(?:(?:write|save|store|append|log|cache|output|combine)s?|written|saved|appended|logged|cached)\b"
    r"""[^`]{0,60} (?:to|in|into|as|at|under)) ?[`"']*$"""
)
_OPTIONAL = r"(?i)[`\"',( ]*if (?:it |there|present|any|one)"
# Only a guide to writing or reviewing skills names their file this often.
_MIN_MENTIONS_IN_A_GUIDE = 5


def code_at(document: Document, offset: int) -> Code | None:
    return document.derived(code_regions).at(offset)


def is_whole_code_span(document: Document, span: Span) -> bool:
    region = code_at(document, span.start)
    return region is not None and region.span == (span.start - 1, span.end + 1)


def lead_in(document: Document, offset: int) -> str:
    """The last line of text above the one that the offset is on, in lower case."""
    above = document.text[max(offset - _LEAD_IN_LENGTH, 0) : offset].rpartition("\n")[0]
    return above.rstrip().rpartition("\n")[2].lower()


def is_warned_against(document: Document, span: Span) -> bool:
    """Whether its sentence, or what introduces its list, table or code block, speaks against it."""
    text = document.text
    before, after = text_before(text, span.start), text_after(text, span.end)
    # After a command, these words recommend it.
    context = [re.split(r"[.!?] ", before)[-1], re.sub("to avoid|instead of|rather than", "", after)]
    region = code_at(document, span.start)
    if region and region.is_block:
        above = text[max(region.span.start, span.start - _LEAD_IN_LENGTH) : span.start]
        context += re.findall(r"(?m)^[ \t]*(?:#|//).*", above)[-1:]
        context.append(lead_in(document, region.span.start))
    elif re.match(r"\s*(?:[-*+|]|\d+\.)", before):
        above = text[max(span.start - _LEAD_IN_LENGTH, 0) : span.start - len(before)]
        context += re.findall(r"(?m)^(?![-*+|] |\d+\. |\|)\S.*", above)[-1:]
    return (
        re.search(_WARNING_WORDS, re.sub(_NOT_WARNINGS + r"|https?://\S+", "", " ".join(context).lower()))
        is not None
    )


def is_illustration(document: Document, span: Span) -> bool:
    """Whether the text is in a sample of another file, or in a sentence about such syntax."""
    region = code_at(document, span.start)
    if region is None or region.is_block:
        is_json = re.match(r'\s*"[\w-]+": ', text_before(document.text, span.start)) is not None
        return _is_sample(region) or (region is not None and not region.language and is_json)
    line = text_before(document.text, span.start) + " " + text_after(document.text, span.end)
    names_a_folder = is_whole_code_span(document, span) and span.of(document.text).endswith(("DIR}", "ROOT}"))
    return names_a_folder or re.search(_EXPLAINS_SYNTAX, line.lower()) is not None


def is_taught(document: Document, syntax: str) -> bool:
    """Whether the skill is a guide to writing files with this syntax in them."""
    uses = islice(occurrences(document, [syntax]), MAX_CANDIDATES)
    return sum(_is_sample(code_at(document, offset)) for _, offset in uses) >= _MIN_SAMPLES_IN_A_GUIDE


def is_made_or_optional(text: str, span: Span) -> bool:
    before = text_before(text, span.start).lstrip("> ")
    return bool(re.search(_MADE_OR_OPTIONAL, before) or re.match(_OPTIONAL, text_after(text, span.end)))


def is_about_skills(document: Document) -> bool:
    """Whether its paths and placeholders are likely to be those of another skill."""
    return count_of(document, "SKILL.md") - count_of(document, "/SKILL.md") >= _MIN_MENTIONS_IN_A_GUIDE


def is_in_other_language(document: Document, offset: int) -> bool:
    """Whether the offset is in a program or template, where `$name` and `{{name}}` have another meaning."""
    region = code_at(document, offset)
    return region is not None and region.language not in SHELL_LANGUAGES and region.language != "text"


def _is_sample(region: Code | None) -> bool:
    return region is not None and region.language in SAMPLE_LANGUAGES
