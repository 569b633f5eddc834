"""What the words around a path say about it. Nothing here looks at the disk."""

import re

from skill_lsp.document.search import text_after, text_before
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.intent import SHELL_LANGUAGES, code_at, lead_in
from skill_lsp.lint.analyses.path_words import PathWord
from skill_lsp.lint.analyses.script_runs import follows_change_of_folder, run_at

# Words before a path that make it an example, the user's file, or one that is yet to be made.
_NOT_OWN_BEFORE = (
    r"(?i)\be\.g\b|\bexamples?\**:|for (?:example|instance)|such as|\blike\b|\ban? `$"
    r"|[`*] skill's `?$|(?<![\w-])(?!this|the|a\b)[\w-]+ skill `?$"
    r"|\b(?:your|their|user's|project's|repo\w*'s)\b[^.`(]*`?$"
    r"|\b(?:creat|generat|produc|renam|delet|remov)\w*\b[^.`]{0,40}`?$|\b(?:add|write)s? (?:\w+ ){0,2}`?$"
)
_NOT_OWN_AFTER = (
    r"(?i)[`*) ]*(?:exists?\b|\| *(?:removed|deleted)\b|\(?(?:to be|will be|is) (?:created|generated|written)"
    r"|(?:in|from|of) (?!this skill)(?:the |your )?(?:[\w`*/.-]+ ){0,2}(?:skill|repo|project|plugin))"
)
_FORBIDS = r"(?i)\b(?:never|do not|don't|no longer|instead of|there is no)\b[^.]*$"
_POINTED_TO = r"(?i)(?:\b(?:see|read|follow|load|consult|refer to|template from)|→ [\w ]+:)[ *`]*$"
_CALLED_OWN = r"(?i)\bbundled\b|\b(?:included|provided|helper) script|(?:with|in) this skill|\bskill's\b"
_LIST_OF_OWN_FILES = (
    r"(?i)#+ (?:\w+ )?(?:resources|scripts|assets|references?|reference files|files|templates)\s*$"
)
_TOLD_TO_USE = _POINTED_TO + r"|\brun [\w ]{0,20}`[\w ]*$"
# As in "`moon-phase` (`references/a.md`, `references/b.md`)".
_AFTER_A_NAME = r"`([a-z]\w*(?:-\w+)+)`(?: skill)?\s+(?:\(|— )(?:`[\w/.-]+`,\s+)*`\Z"
_UP_TO_PATH = r"[\s*`\"'(]*\Z"
# A path that starts a sentence, an item or a cell, or that follows a label or a word that points to it.
_INTRODUCED = (
    r"(?i)(?:[.:!?|→—–]\s|\n\s*(?:[-*+>]|\d+\.|#+) |\n(?:---)?[ \r]*\n"
    r"|\b(?:in|from|at|per|with|via|under)\s"
    r"|\b(?:see|read|follow|load|consult|check|use|using|open|run|copy|refer|review)\b[^.]{0,80}?)"
    + _UP_TO_PATH
)
# Chinese and Japanese have no spaces by which to find such words.
_FIRST_CJK = "\u2e80"
_AFTER_CJK = r"(?i)[^\0-\u2e7f]" + _UP_TO_PATH
_INTRODUCTION_LENGTH = 100
_NEARBY = 300


def is_in_link(text: str, word: PathWord) -> bool:
    """As its destination or its text."""
    if text.endswith(("](", "](<", "]: "), 0, word.span.start):
        return True
    return re.match(r"[`*]*\]\(", text_after(text, word.span.end)) is not None


class PathContext:
    def __init__(self, document: Document, word: PathWord) -> None:
        self._document = document
        self._word = word
        self._before = text_before(document.text, word.span.start)
        self._after = text_after(document.text, word.span.end)
        self.run = run_at(document.text, word)

    def is_pointed_to(self) -> bool:
        """As by "see" or "read"."""
        return re.search(_POINTED_TO, self._before) is not None

    def is_called_own(self) -> bool:
        """As by "bundled"."""
        return re.search(_CALLED_OWN, self._before) is not None

    def is_introduced(self) -> bool:
        above = self._above(_INTRODUCTION_LENGTH)
        if re.search(_INTRODUCED, above):
            return True
        # This pattern is slow to compile.
        return max(above, default="") >= _FIRST_CJK and re.search(_AFTER_CJK, above) is not None

    def is_told_to_run(self) -> bool:
        return self.run is not None and re.search(_TOLD_TO_USE, self._before) is not None

    def has_fallback(self) -> bool:
        return "||" in self._after

    def is_disowned(self) -> bool:
        """Whether it is forbidden, an example, the user's file, or one that is yet to be made."""
        if re.search(_FORBIDS, self._before) or re.match(_NOT_OWN_AFTER, self._after):
            return True
        # In "to create a chart, see ...", the first verb is not about the path.
        return bool(re.search(_NOT_OWN_BEFORE, self._before)) and not re.search(_TOLD_TO_USE, self._before)

    def is_listed_as_own(self) -> bool:
        """Whether it starts a line under a heading such as "Resources"."""
        if not re.fullmatch(r"[\s*`#|-]*", self._before):
            return False
        line_start = self._word.span.start - len(self._before)
        headings = re.findall(r"(?m)^#+ .*", self._document.text[max(line_start - 1000, 0) : line_start])
        return bool(headings and re.match(_LIST_OF_OWN_FILES, headings[-1]))

    def is_instruction(self) -> bool:
        """In a code block, a path may be part of a sample or of a program's output."""
        document, start = self._document, self._word.span.start
        region = code_at(document, start)
        if region and follows_change_of_folder(document, start) and not self._word.base:
            return False
        if region is None or not region.is_block:
            return True
        if re.search(r"(?i)(?:#|//) *see:? $", self._before):
            return region.language not in ("markdown", "md")
        if region.language:
            return region.language in SHELL_LANGUAGES
        is_sample = re.search(r"example|output|structure|layout", lead_in(document, region.span.start))
        return bool(self.run and self.run.interpreter) or not (self._before.strip() or is_sample)

    def skill_named_before(self) -> str | None:
        match = re.search(_AFTER_A_NAME, self._above(_NEARBY))
        return match[1] if match else None

    def words_nearby(self) -> list[str]:
        start, end = self._word.span
        return re.findall(r"[\w-]+", self._document.text[max(start - _NEARBY, 0) : end + _NEARBY])

    def _above(self, length: int) -> str:
        start = self._word.span.start
        return self._document.text[max(start - length, 0) : start]
