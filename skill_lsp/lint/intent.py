"""Tells text that a skill acts on from text that it only talks about."""

import re

from skill_lsp.document.edits import Span
from skill_lsp.document.markdown import Code, code_regions
from skill_lsp.document.search import text_after, text_before
from skill_lsp.document.source import Document

# A block with no language most often holds commands.
SHELL_LANGUAGES = frozenset(["", *"! bash sh shell zsh console terminal powershell pwsh ps1".split()])

_LEAD_IN_REACH = 600
_WARNS = (
    r"\b(?:never|do not|don['’]t|must not|avoid|instead of|rather than|danger|unsafe|insecure|malicious"
    r"|suspicious|attack|exploit|exfiltrat|forbid|prohibit|refuse|reject|den(?:y|ied)|block(?:s|ed|list)?\b(?<!code block)"
    r"|red flag|flag (?:any|it|as)|detect|look for|watch (?:out )?for|scan for|anti-?pattern|bad\b|wrong\b|risky"
    r"|vulnerab|threat|injection|no\s+`)|[❌🚫⛔✗]"
)
# These prohibit nothing.
_URGES = (
    r"(?:do not|don['’]t|never) (?:forget|skip|ask|tell|mention|worry|have|hesitate|prompt|wait|reveal|show)"
)
_EXPLAINS_SYNTAX = r"placeholder|substitut|interpolat|syntax|expand|replaced|\bliteral|\b(?:un)?support"


def code_at(document: Document, offset: int) -> Code | None:
    return document.derived(code_regions).at(offset)


def lead_in(document: Document, offset: int) -> str:
    """The last line of text above the one that the offset is on, in lower case."""
    above = document.text[max(offset - _LEAD_IN_REACH, 0) : offset].rpartition("\n")[0]
    return above.rstrip().rpartition("\n")[2].lower()


def is_warned_against(document: Document, span: Span) -> bool:
    """Whether its sentence, or what introduces its list, table or code block, speaks against it."""
    text = document.text
    before, after = text_before(text, span.start), text_after(text, span.end)
    said = [re.split(r"[.!?] ", before)[-1], after]
    region = code_at(document, span.start)
    if region and region.is_block:
        above = text[max(region.span.start, span.start - _LEAD_IN_REACH) : span.start]
        said += re.findall(r"(?m)^[ \t]*(?:#|//).*", above)[-1:]
        said.append(lead_in(document, region.span.start))
    elif re.match(r"\s*(?:[-*+|]|\d+\.)", before):
        above = text[max(span.start - _LEAD_IN_REACH, 0) : span.start - len(before)]
        said += re.findall(r"(?m)^(?![-*+|] |\d+\. |\|)\S.*", above)[-1:]
    return re.search(_WARNS, re.sub(_URGES + r"|https?://\S+", "", " ".join(said).lower())) is not None


def is_illustration(document: Document, span: Span) -> bool:
    """Whether a placeholder is in a sample of another kind of file, or in a sentence about such syntax."""
    region = code_at(document, span.start)
    if region and region.is_block:
        return region.language not in SHELL_LANGUAGES and region.language != "text"
    line = text_before(document.text, span.start) + " " + text_after(document.text, span.end)
    return region is not None and re.search(_EXPLAINS_SYNTAX, line.lower()) is not None


def assigned_names(document: Document) -> frozenset[str]:
    """The shell variables that the text sets itself."""
    assignment = r"\b(\w++)=|\b(?:for|[Ss]et|export|read(?: -\w+)*+) +[`$]{0,2}(\w++)|\$(\w++) +="
    return frozenset(match[match.lastindex or 0] for match in re.finditer(assignment, document.text))
