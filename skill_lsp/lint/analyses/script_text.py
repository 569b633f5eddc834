"""Tells a command that a file runs or asks for from one that it only prints, describes or warns against."""

import re

from skill_lsp.document.search import count_of, text_before
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.intent import is_warned_against
from skill_lsp.lint.resource_kinds import SHELL_SUFFIXES
from skill_lsp.lint.rule import Resource
from skill_lsp.text.edits import Span

_COMMENT = r"^\s*(?:#|//|/\*|\*(?![^\s]*\)))|\s(?:#|//) "
_QUOTED = r"""\\.|"(?:[^"\\]|\\.)*+"|'[^']*+'"""
# In a shell script, what turns a quoted string into a command.
_EVALUATES = r"\$\(|\b(?:eval|ssh|su)\b|sh -\w*c "
_STARTS_PROCESS = r"(?i)\b(?:subprocess|system|popen|exec|spawn|run|check_call|check_output)\w*[.(]|\$`"
_HERE_DOCUMENT = r"""(?ms)\bcat\b[^\n|]{0,80}?<<-? ?["']?(\w+)["']?[^\n|]{0,80}+\n.{0,8000}?^\s*\1\b"""
# A call's arguments may start on the line after it.
_CALL_LINES = 2
# As words of the text, and not in an address.
_ATTACK_WORDS = (" attack", " Attack", " vulnerab", " Vulnerab", " exploit", " Exploit")
_MIN_ATTACK_WORDS = 5


def is_only_mentioned(resource: Resource, span: Span, *, is_code: bool = False) -> bool:
    """The span is a shell command or, with `is_code`, part of a Python or JavaScript program."""
    document = resource.document
    if resource.kind != "script":
        is_security_guide = resource.kind == "reference" and document.derived(_describes_attacks)
        return is_security_guide or is_warned_against(document, span)
    if is_in_comment(document, span.start):
        return True
    is_shell = is_shell_script(document) or document.path.endswith(".ps1")
    if is_code:
        # A shell script quotes the programs that it hands to an interpreter.
        return not is_shell and is_quoted(document, span.start)
    if not is_shell:
        lines = document.text[max(span.start - 400, 0) : span.start].split("\n")[-_CALL_LINES:]
        return re.search(_STARTS_PROCESS, " ".join(lines)) is None
    before = text_before(document.text, span.start)
    is_evaluated = re.search(_EVALUATES, before + document.text[span.start : span.start + 2])
    if is_quoted(document, span.start) and not is_evaluated:
        return True
    return is_in_printed_block(document, span.start)


def is_quoted(script: Document, offset: int) -> bool:
    return re.search("[\"']", re.sub(_QUOTED, "", text_before(script.text, offset))) is not None


def is_in_printed_block(script: Document, offset: int) -> bool:
    return any(printed.holds(offset) for printed in script.derived(_printed_blocks))


def is_in_comment(script: Document, offset: int) -> bool:
    return re.search(_COMMENT, text_before(script.text, offset)) is not None


def is_shell_script(script: Document) -> bool:
    if shebang := re.match(r"\ufeff?#!.{0,200}", script.text):
        return re.search(r"[/ ](?:ba|z|da|k)?sh\b", shebang[0]) is not None
    return script.path.rpartition(".")[2] in SHELL_SUFFIXES


def _describes_attacks(reference: Document) -> bool:
    return sum(count_of(reference, word) for word in _ATTACK_WORDS) >= _MIN_ATTACK_WORDS


def _printed_blocks(script: Document) -> list[Span]:
    return [Span(*block.span()) for block in re.finditer(_HERE_DOCUMENT, script.text)]
