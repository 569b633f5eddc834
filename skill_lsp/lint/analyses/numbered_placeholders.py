"""Tells a `$1` that is meant as an argument from a price, an awk field or a script's own parameter."""

import re
from collections.abc import Sequence
from functools import lru_cache

from skill_lsp.document.argument_hint import read_hint
from skill_lsp.document.search import text_after, text_before
from skill_lsp.document.source import Document
from skill_lsp.document.tokens import NUMBERED_START, Token
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, SAMPLE_LANGUAGES, SHELL_LANGUAGES, code_at
from skill_lsp.targets.calling.expansion import position_of
from skill_lsp.targets.skill import Skill
from skill_lsp.text.records import NamedTuple

_SCRIPT_LOOKBACK = 1_500
_PERIOD = r"(?:mo|month|yr|year|week|day|hr|hour|min|user|seat|unit|person|[kmgt](?:b|wh?))\b"
_AFTER_A_PRICE = (
    rf"(?i)[.,]\d|[kmb]\b|\+(?!\S)|[-–~](?:\d|\$\d\d)|–\$|(?:/| an? | per ){_PERIOD}| each[.,;)]"
    r"| (?:[mb]illion|usd|dollars?|fee|off|surcharge|deposit)\b"
)
_BEFORE_A_PRICE = (
    r"(?i)(?:\bcosts?|\bpriced at|\b(?:fee|price|charge) is|\bfee of|\bworth) (?:about |only |just )?[~*]*$"
    r"|\bfree(?: tier| plan)?\** (?:\(|\| |is )$"
)
# An amount that no author would take for an argument, or a blank for one.
_PLAIN_PRICE = r"\$(?<!\\\$)(?:\d[.,]?\d|\[|X\b)"
_MONEY = r"(?i)\b(?:cost|pric|fees?\b|pa(?:y|id)|charg|budget|spen[dt]|cheap|dollar|fare|free\b|tip\b|refund)"
_OWN_PARAMETER = (
    r"""\b(?:[gm]?awk|perl)\b[^'|]*+'[^']*+$|\{[^{}]*\bprintf?\b[^{}]*+$|\bs([/|#])[^(]*+\(.*\1[^/|#]*+$"""
    r"""|\.(?:replace|replaceAll|[qQ]uery\w*|[eE]xec\w*)\(.*$|\blocal \w+="?$|\$\((?:dir|base)name "?$"""
    r"""|[uU]sage: $|sh -c '[^']*$|(?:\][+*]|\.[*+]\??|\\[dw][+*])\).*$"""
)
_DATA_LANGUAGES = SAMPLE_LANGUAGES | {"text", "txt"}
# An open function, or an open awk program. Each search stops at the next of its kind, to stay linear.
_FUNCTION = r"(?:\(\)|\bfunction [\w-]++) ?\{"
_IN_A_SCRIPT = (
    rf"#!/|\$[#@]|\bshift\b|{_FUNCTION}(?!.*?(?:[\s;]\}}(?:\s|$)|{_FUNCTION}))"
    r"|awk\b(?:(?!awk\b)[^'|])*+'[^']*+\Z"
)


class NumberedPlaceholders(NamedTuple):
    meant: list[Token]
    accidental: list[Token]


def may_have_numbered(document: Document) -> bool:
    return NUMBERED_START.may_match(document.haystack)


def _has_prices(document: Document) -> bool:
    return re.search(_PLAIN_PRICE, document.text) is not None


def declared_count(skill: Skill) -> int | None:
    """How many arguments `arguments` or `argument-hint` declares, if either is there."""
    names, hint = len(skill.target.argument_names(skill)), read_hint(skill.header)
    if hint is None:
        return names or None
    return MAX_CANDIDATES if hint.is_open_ended else max(names, len(hint.arguments))


# Two rules call this for the same skill, one after the other.
@lru_cache(maxsize=1)
def positions_in(skill: Skill) -> NumberedPlaceholders:
    if not skill.document.derived(may_have_numbered):
        return NumberedPlaceholders([], [])
    return sort_positions(skill, [token for token in skill.tokens if token.kind == "index"])


def sort_positions(skill: Skill, numbered: Sequence[Token]) -> NumberedPlaceholders:
    positions = NumberedPlaceholders([], [])
    if numbered:
        classifier = _Classifier(skill, {position_of(token) for token in numbered})
        for token in numbered[:MAX_CANDIDATES]:
            (positions.meant if classifier.is_meant(token) else positions.accidental).append(token)
    return positions


# These patterns are slow, and each target and each trial of a fix asks about the same text.
@lru_cache(maxsize=256)
def _is_price(before: str, after: str) -> bool:
    return bool(re.match(_AFTER_A_PRICE, after) or re.search(_BEFORE_A_PRICE, before))


@lru_cache(maxsize=256)
def _is_own_parameter(before: str) -> bool:
    return re.search(_OWN_PARAMETER, before) is not None


@lru_cache(maxsize=256)
def _is_in_script(above: str) -> bool:
    return re.search(_IN_A_SCRIPT, above, re.DOTALL) is not None


class _Classifier:
    def __init__(self, skill: Skill, numbers: set[int]) -> None:
        self._document, self._text = skill.document, skill.document.text
        self._numbers = numbers
        self._first = skill.target.prompt.first_index
        self._declared = declared_count(skill) or 0
        self._meant: set[int] = set()

    def is_meant(self, token: Token) -> bool:
        if token.key_span.start - token.span.start > 1:
            # Nobody writes `$ARGUMENTS[1]` by accident.
            return True
        number = position_of(token)
        before, after = text_before(self._text, token.span.start), text_after(self._text, token.span.end)
        if len(token.key) > 1 or _is_price(before[-30:], after):
            return False
        is_expected = number in self._meant or 0 <= number - self._first < self._declared
        if not is_expected and self._skips(number):
            return False
        if _is_own_parameter(before) or (not is_expected and self._is_among_prices(number, before, after)):
            return False
        region = code_at(self._document, token.span.start)
        if region and region.is_block:
            above = self._text[max(region.span.start, token.span.start - _SCRIPT_LOOKBACK) : token.span.start]
            is_meant = not _is_in_script(above) and (
                is_expected
                or self._is_counted_from_one(number, region.language, before[-1:] + after[:1])
                or (region.language in SHELL_LANGUAGES and self._suits_command(before))
            )
        elif region:
            # A code span that lists several is about another language's placeholders.
            is_meant = is_expected or not (before.endswith(", ") or after.startswith(", $"))
        else:
            is_meant = (
                is_expected or number == self._first or not re.search(_MONEY, before[-40:] + after[:20])
            )
        if is_meant:
            self._meant.add(number)
        return is_meant

    def _is_among_prices(self, number: int, before: str, after: str) -> bool:
        if number < self._first or before.lstrip().startswith(("|", "│")):
            return self._document.derived(_has_prices)
        sentence = f"{before.rpartition('. ')[2]} {after.partition('. ')[0]}"
        return re.search(_PLAIN_PRICE, sentence) is not None or self._has_parallel_price(before, sentence)

    def _has_parallel_price(self, before: str, sentence: str) -> bool:
        """As in "Basic is $0 and Pro is $9", where the same word leads to a number that is no position."""
        lead = re.search(r"(?:\b(?:is|are|at|for)|:) \Z", before[-5:])
        others = re.findall(rf"{lead[0]}\$(\d)\b", sentence) if lead else []
        return any(number > self._declared and self._skips(number) for number in map(int, others))

    def _skips(self, number: int) -> bool:
        """Whether a position before this one is never used."""
        return not self._numbers.issuperset(range(1, number))

    def _is_counted_from_one(self, number: int, language: str, neighbours: str) -> bool:
        """Whether it is the last of the declared arguments, to an author who skips the first number."""
        if self._first in self._numbers or not 0 < number - self._first == self._declared:
            return False
        return language in SHELL_LANGUAGES or language in _DATA_LANGUAGES or neighbours in ('""', "''")

    def _suits_command(self, before: str) -> bool:
        """A script's `"$1"` or a query's `= $1` is no argument if the body never uses the first argument."""
        return self._first in self._numbers or not before.rstrip().endswith(('"', "=", "(", ","))
