"""Reads the words around a skill's name, to tell whether the skill is meant.

`/docs` is a command after "run" and a route after "served at". A name of several words, such as `tide-table`,
is seldom anything else, so it needs less evidence than `docs` does.
"""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from typing import Literal

from skill_lsp.document.markdown.code import code_regions
from skill_lsp.document.shell_variables import definitions_of
from skill_lsp.document.source import Document
from skill_lsp.resolver.references.directory import SIGILS
from skill_lsp.resolver.references.reference import SkillReference
from skill_lsp.targets.discovery.roots import MARKDOWN_SUFFIXES
from skill_lsp.text.edits import Span

# A sigil at the start of a word.
CALL_START = rf"""[{SIGILS}](?<![^\s(`"'*\[|“‘（：，、。].)(?<!\]\(.)"""
_WORD = (
    rf"(?P<call>{CALL_START}[\w-]++(?:[:./][\w-]++)*+)(?![/\\=(\[{{@]|\?\w)"
    r"|(?<![\w./\\:@$#=-])\w[\w-]*+(?::\w[\w-]*+)*+(?![/\\(=@]|[.:]\w)"
)
# How many characters on each side of a name are read.
_REACH = 160
_CLOSING_MARKS = r"""\A[`*"'”’]*(?:\](?:\([^)]*\))?[`*]*)?"""
_PROSE_LANGUAGES = ("", "text", "txt", "md", "markdown")

# The patterns below are matched against lower-case text, without the quotes around the name.
_CALLED_BEFORE = (
    r"\b(?:run|runs|running|re-?run|use|uses|using|call|calls|invoke[sd]?|invoking|types?|try|command):? \Z"
)
_CALLED_AFTER = r" (?:slash[ -])?(?:command|skill|workflow)\b"
_PATH_BEFORE = (
    r"(?:\b(?:cd|mkdir|ls|curl|endpoint|route|path|url|folder|directory|mount(?:ed)?):? +|\]: +|=)\Z"
)
_HTTP_METHOD = r"""\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)[\s|`*"']+\Z"""
_PLACE_BEFORE = r"\b(?:in|at|under|into|inside|within|below|on|visit|open|hits?) \Z"
_DIRECTION_BEFORE = r"\b(?:to|from) \Z"
_PATH_TOPIC = r"\b(?:endpoints?|routes?|urls?|https?|localhost|redirects?|folders?|director(?:y|ies))\b"
_ANOTHER_THING = (
    r" (?:endpoint|route|path|page|folder|directory|variable|url|decorator|annotation|directive|tag|macro"
    r"|package|library|module|crate|scope|alias|branch|label|repo|repository|binary|cli|mcp|server|plugin"
    r"|agent|sub-?agent|team|user|account|handle|function|class|field|flag|prefix|volume|partition)s?\b"
    r"(?! skill)"
)
_COMMON_PATHS = frozenset(
    "about account admin api app assets auth bin blog build config dashboard data dev dist docs etc graphql "
    "health home images lib login logout media metrics mnt opt pricing private proc public root run search "
    "settings signup src srv static status sys tmp users usr var workspace".split()
)
_SKILL_AFTER = r" (?:agent |sub-)?skill\b(?!-)"
_LIST_OF_SKILLS_AFTER = r"(?:(?:,|,? and|,? or| /) [`*]+[\w:-]+[`*]+)* skills\b"
_SKILL_BEFORE = r"""\bskills?[*"']*(?: called| named|:[*]*)? (?:[`*]+[\w:-]+[`*]+(?:,|,? and|,? or) )*\Z"""
# "The right skill" names none.
_ADJECTIVES = frozenset(
    "best current existing first full last main new next old other parent right same second target test "
    "whole wrong".split()
)
_INSTEAD_BEFORE = r"\buse (?:`?\w+-[\w-]+`?(?:,|,? or) )*\Z"
_INSTEAD_AFTER = r"[,.;)]|\Z| (?:or|instead)\b"
_ROW_START = r"\s*(?:[-*+|]|\d+\.) +\Z"

Verdict = Literal["certain", "doubtful", "no"]


def is_distinctive(word: str) -> bool:
    return any(mark in word for mark in "-_:")


def find_mentions(
    document: Document, within: Span, is_known: Callable[[str], object], own_sigils: Collection[str]
) -> Iterator[SkillReference]:
    """Of the words that `is_known` takes. `own_sigils` are those of the agents that the file is for."""
    for match in re.compile(_WORD).finditer(document.text, *within):
        if is_known(match[0]):
            word = _NameInText(document, Span(*match.span()))
            verdict = word.as_call(own_sigils) if match["call"] else word.as_name()
            if verdict != "no":
                yield SkillReference(word.span, "call" if match["call"] else "mention", verdict == "certain")


def _certain_if(condition: object) -> Verdict:
    return "certain" if condition else "doubtful"


def _doubtful_if(condition: object) -> Verdict:
    return "doubtful" if condition else "no"


class _NameInText:
    """A word that spells a skill's name or command, and the rest of its line."""

    def __init__(self, document: Document, span: Span) -> None:
        self._document, self.span = document, span
        self._word = span.of(document.text)
        self._is_distinctive = is_distinctive(self._word)
        self._left = document.text[max(span.start - _REACH, 0) : span.start].rpartition("\n")[2]
        self._right = document.text[span.end : span.end + _REACH].partition("\n")[0]
        self._before = self._left.rstrip("`*\"'[“‘").lower()
        after = re.sub(_CLOSING_MARKS, "", document.text[span.end : span.end + _REACH])
        # A sentence may go on in the next line.
        self._after = re.sub(r"\A *\r?\n[ >]*(?=[a-z])", " ", after).partition("\n")[0].lower()
        marks = self._left[-1:] + self._right[:1]
        self._is_quoted = marks in ("``", "**", '""', "''", "[]", "“”")
        self._is_marked_up = marks in ("``", "**")

    def as_call(self, own_sigils: Collection[str]) -> Verdict:
        sigil, name = self._word[0], self._word[1:]
        if self._is_path_or_variable(sigil, name):
            return "no"
        # The prefix of a plugin's commands, as in `/name:*`.
        if re.match(r":[*`<]", self._right):
            return "doubtful"
        is_called = re.search(_CALLED_BEFORE, self._before) or re.match(_CALLED_AFTER, self._after)
        starts_line = sigil == "/" and not self._left.strip(" >")
        if self._setting == "code":
            if ":" in name or (self._is_distinctive and sigil != "@" and (is_called or starts_line)):
                return "certain"
            return _doubtful_if(self._is_distinctive or is_called)
        if self._setting == "plain block" and not (is_called or starts_line or self._is_distinctive):
            return "no"
        if sigil == "/":
            return self._as_slash_command(name, is_called=bool(is_called))
        if sigil in own_sigils:
            return _certain_if(is_called or self._is_distinctive or not self._left.endswith("`"))
        # `@name` is also a person, a subagent, a decorator and a package's scope.
        if sigil == "@":
            return "certain" if re.match(_SKILL_AFTER, self._after) else _doubtful_if(self._is_distinctive)
        return "certain" if self._is_distinctive else _doubtful_if(is_called)

    def _is_path_or_variable(self, sigil: str, name: str) -> bool:
        # What follows a command may be its arguments, as in `/plugin:review branch main`.
        is_command = sigil == "/" and (":" in name or (self._is_distinctive and not self._left.strip(" >")))
        if re.search(_PATH_BEFORE, self._before) or (
            re.match(_ANOTHER_THING, self._after) and not is_command
        ):
            return True
        if re.search(_HTTP_METHOD, self._left) or self._left.endswith("!`"):
            return True
        # A weaker sign is not enough, since English such as "for deploy" would then hide `$deploy`.
        forms = definitions_of(name, self._document) if sigil == "$" else ()
        return any(form in ("assignment", "loop") for _, form in forms)

    def _as_slash_command(self, name: str, *, is_called: bool) -> Verdict:
        is_place = re.search(_PLACE_BEFORE, self._before)
        if ":" in name or re.match(_CALLED_AFTER, self._after):
            return "certain"
        if self._is_distinctive:
            return _certain_if(is_called or not is_place)
        is_about_paths = re.search(_PATH_TOPIC, self._before[-80:] + self._after[:40])
        if name in _COMMON_PATHS:
            if is_called:
                # "Use /tmp for logs" is as likely as "Use /docs for manuals".
                return _certain_if(not is_about_paths and not re.search(r"\bus(?:es?|ing) \Z", self._before))
            return _doubtful_if(
                not (is_place or is_about_paths or re.search(_DIRECTION_BEFORE, self._before))
            )
        return _certain_if(
            is_called or not (is_place or is_about_paths or re.search(_DIRECTION_BEFORE, self._before))
        )

    def as_name(self) -> Verdict:
        stands_out = self._is_distinctive or self._is_quoted
        if thing := re.match(_ANOTHER_THING, self._after):
            # A plural may be a verb, as in "`tide-table` handles this".
            may_be_verb = self._is_distinctive and thing[0].endswith("s")
            return _doubtful_if(may_be_verb or (stands_out and thing[0] in (" folder", " directory")))
        if re.match(_SKILL_AFTER, self._after):
            if re.search(r"\b(?:an?|your|any|each|every) \Z", self._before):
                return _doubtful_if(stands_out)
            is_named = re.search(r"\b(?:the|use|invoke|load) \Z", self._before)
            return _certain_if(stands_out or (is_named and self._word not in _ADJECTIVES))
        if ":" in self._word:
            return _certain_if("agent" not in self._before[-20:])
        if self._setting == "code":
            return _doubtful_if(self._is_distinctive or (self._is_quoted and "skill" in self._before[-30:]))
        if stands_out and re.search(_SKILL_BEFORE, self._before):
            return "certain"
        if self._is_marked_up and re.match(_LIST_OF_SKILLS_AFTER, self._after):
            return "certain"
        if self._is_distinctive and re.search(r"\b(?:see(?: also)?:?|invok(?:es?|ing)) \Z", self._before):
            return _certain_if(self._is_quoted or not re.match(r" \w", self._after))
        # A description sends the model to other skills, as in "not for tides (use tide-table instead)".
        is_in_header = self.span.start < self._document.body.start
        if self._is_distinctive and is_in_header and re.search(_INSTEAD_BEFORE, self._before):
            return _certain_if(re.match(_INSTEAD_AFTER, self._after))
        if (self._is_distinctive or self._is_marked_up) and self._heads_a_row_of_skills():
            return "certain"
        is_link_text = self._left.endswith("[") and self._right.startswith("](")
        return _doubtful_if(self._is_distinctive or self._is_marked_up or is_link_text)

    def _heads_a_row_of_skills(self) -> bool:
        """As in a list under "Related skills"."""
        if not re.match(_ROW_START, self._before) or re.match(r" \w", self._after):
            return False
        text = self._document.text
        heading = text.rfind("\n#", 0, self.span.start)
        return heading >= 0 and "skills" in text[heading + 1 : heading + _REACH].partition("\n")[0].lower()

    @cached_property
    def _setting(self) -> Literal["prose", "plain block", "code"]:
        """A code span that starts with the word counts as prose."""
        document, start = self._document, self.span.start
        if not document.path.lower().endswith(MARKDOWN_SUFFIXES):
            return "code"
        if start < document.body.start:
            return "code" if re.search(r"\b(?:command|paths|url):", self._left) else "prose"
        code = document.derived(code_regions).at(start)
        if code is None:
            return "prose"
        if code.is_block:
            return "plain block" if code.language in _PROSE_LANGUAGES else "code"
        return "prose" if self._left.endswith("`") and start - code.span.start <= 2 else "code"
