"""Follows a value from where a file gets it to where it is used, through variables and saved files.

It reads shell, Python and JavaScript alike, as text and a few statements ahead. So it also works on the code
in a Markdown file, and it does not follow a value into another function or file.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.command_lines import spans_in_lines
from skill_lsp.text.cues import CuedPattern
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# How far a value is followed, and how far back the statement that gets it may start.
_REACH, _LEAD = 2_000, 500
# A long run of base64 does not use up that reach.
_ENCODED = r"""b?["'][\w+/=]{200,50000}+"""
_MAX_STATEMENT_LINES = 15
_LONG_LINE = 500
# In one file.
_MAX_SOURCES = 200
_MAX_HOLDERS = 20
_OPEN_ENDED = r"(?:[(\[,\\|]|[(\[,=:] ?\{)\s*\Z"
_VARIABLE = (
    r"(?m)(?:^|[;{(]|\b(?:const|let|var) )[ \t]*+([A-Za-z_][\w.]*+)(?:\[[^]\n]*+\]|: ?\w+)? ?\+?=(?![=>])"
    r"|\bas (\w+):|\(\(?(?:async )?\(?(\w+)\)? ?=>|, ?(?:async )?\(?(\w+)\)? ?=>|\bfunction ?\((\w+)\)"
    r"|=> ?(\w+) ?\+=|\bconst \{ ?(\w+) ?\} ?= await"
)
_SHELL_VARIABLE = r"""\b(\w++)=["']?(?:\$|`|~)|\$(\w++) ?=(?!=)"""
_FILE = r"""["']?([\w$~./{}\\:-]{1,200}+)"""
_SAVED_AS = (
    rf"(?:(?<![\d=>-])>>? ?(?=[\w$~./\"'])|-OutFile "
    r"|\b(?:curl|wget|base64)\b[^|;&]{0,300}? (?:-[A-Za-z]*[oO] (?!-|\S*://)|--output(?:-document)?[ =])"
    rf"|\btee |\btar -?\w*c\w*f |\bzip (?:-\w+ )*+|\b(?:urlretrieve|DownloadFile)\([^,\n]*+, ?"
    rf"|\b(?:writeFile|createWriteStream)\w*\(){_FILE}|{_FILE}[\"']?\)?\.write_(?:text|bytes)\("
)
_SAVED_BY_NAME = r"""(?:\bwget\b|\bcurl\b(?=.* -[A-Za-z]*O))[^|;&]*?://[^\s/]++[^\s"'|;&`?]*/([\w.-]++)"""
_OPENED_TO_WRITE = rf"""\bopen\({_FILE}["']?, ?["'][wa]"""
_DEFINITION = r"(?:export )?(?:async )?(?:def|class|function) "
_WRITES = r"\.write\(|copyfileobj\("
_STRING = r"""(?<!\\)(["'`])(?:\\.|(?!\1).){0,500}+\1"""
_STARTS_PROCESS = r"\b(?:subprocess|Popen|spawn|exec|fork)\w*[.(]"
# After a variable, this takes one item out of it.
_PART = r"\[|\.(?!read|open|encode|decode|strip|trim|toString|hex|items|copy|expanduser|getvalue|join)\w"
_BUILDS_TEXT = r"""^[^=(]*= ?(?:[\[{`]|f?["'])"""


class Flow(NamedTuple):
    source: Span
    sink: Span


class _Holders:
    """The variables and files that have the value so far."""

    def __init__(self, *, is_secret: bool) -> None:
        self._is_secret = is_secret
        self._variables: set[str] = set()
        self._shell_variables: set[str] = set()
        self._files: set[str] = set()

    def __len__(self) -> int:
        return len(self._variables) + len(self._shell_variables) + len(self._files)

    def add_from(self, statement: str, open_file: str | None) -> None:
        """The statement has the value, and passes it to whatever it assigns or writes."""
        files = _captured(_SAVED_AS, statement) or _captured(_SAVED_BY_NAME, statement)
        if open_file and re.search(_WRITES, statement):
            files.add(open_file)
        self._files |= {re.split(r"[/\\]", re.sub("[{}]", "", file))[-1] for file in files}
        self._files -= {"", "null", "-", "."}
        in_shell = _captured(_SHELL_VARIABLE, statement)
        self._shell_variables |= in_shell
        # What a program prints is not the secret that it was given, and a command that names a download
        # is not that download.
        if not re.search(_STARTS_PROCESS if self._is_secret else _BUILDS_TEXT, statement):
            self._variables |= _captured(_VARIABLE, statement) - in_shell

    def are_in(self, text: str) -> bool:
        if not self._shell_variables.isdisjoint(re.findall(r"\$\{?(\w+)", text)):
            return True
        if not self._files.isdisjoint(re.findall(r"[\w$.-]+", re.sub("[{}]", "", text))):
            return True
        code = re.sub(_STRING, lambda string: " ".join(re.findall(r"\{[^{}]*\}", string[0])), text)
        for name in filter(code.__contains__, self._variables):
            for use in re.finditer(rf"(?<![\w.$/-]){re.escape(name)}\b(?! ?=[^=>]|:)", code):
                if not (self._is_secret and re.compile(_PART).match(code, use.end())):
                    return True
        return False


def flows(
    document: Document, source: CuedPattern, sink: CuedPattern, *, is_secret: bool = False
) -> Iterator[Flow]:
    """The last group of `sink` that matches is what it is given.

    A secret counts only as a whole, wherever it is put. Any part of another value counts, but not in a text.
    """
    if not (source.may_match(document.haystack) and sink.may_match(document.haystack)):
        return
    text, reported = document.text, set()
    for found in islice(spans_in_lines(document, source), _MAX_SOURCES):
        start = _start_of_statement(text, found.start)
        encoded = re.compile(_ENCODED).match(text, found.end)
        nearby = text[start : (encoded.end() if encoded else found.end) + _REACH]
        if not sink.search(nearby):
            continue
        use = _first_use(nearby, found.start - start, source, sink, _Holders(is_secret=is_secret))
        if use and use.start + start not in reported:
            reported.add(use.start + start)
            yield Flow(found, use.moved(start))


def _first_use(
    text: str, origin: int, source: CuedPattern, sink: CuedPattern, holders: _Holders
) -> Span | None:
    """`origin` is where the source matches."""
    open_file, is_local = None, re.match(rf"\s|{_DEFINITION}", text) is not None
    for span in _statements(text):
        statement = span.of(text)
        if is_local and span.start > origin and re.match(_DEFINITION, statement):
            break
        open_file = next(iter(re.findall(_OPENED_TO_WRITE, statement)), open_file)
        if span.end <= origin or (span.start > origin and not holders.are_in(statement)):
            continue
        if len(holders) < _MAX_HOLDERS:
            holders.add_from(statement, open_file)
        position = 0
        while use := sink.search(statement, position):
            given = use[use.lastindex or 0]
            if holders.are_in(given) or source.search(given):
                return Span(use.start(), use.start() + len(use[0].rstrip())).moved(span.start)
            position = use.start() + 1
        if not holders:
            break
    return None


def _start_of_statement(text: str, offset: int) -> int:
    earliest = max(offset - _LEAD, 0)
    start = max(text.rfind("\n", earliest, offset) + 1, earliest)
    while start > earliest and re.search(_OPEN_ENDED, text[max(start - 8, 0) : start]):
        start = max(text.rfind("\n", earliest, start - 1) + 1, earliest)
    return start


def _statements(text: str) -> Iterator[Span]:
    """Lines, joined while a bracket is open or the next one carries on."""
    start = end = depth = count = 0
    for line in _lines(text):
        end, count = end + len(line) + 1, count + 1
        depth += line.count("(") - line.count(")")
        if line.startswith("|") and line.rstrip().endswith("|"):
            # A row of a Markdown table.
            goes_on = False
        elif depth > 0 or re.search(r"[=:] ?[{\[]\s*\Z", line):
            goes_on = True
        else:
            goes_on = line.rstrip().endswith((" \\", "|", ",")) or bool(re.match(r"\s+\.\w", text[end:][:40]))
        if not goes_on or count == _MAX_STATEMENT_LINES or end > len(text):
            yield Span(start, end - 1)
            start, depth, count = end, 0, 0


def _lines(text: str) -> Iterator[str]:
    """A very long one is minified code, or a whole file in a string, and has many statements."""
    for line in text.split("\n"):
        yield from re.split(r";|(?<=\\)n", line) if len(line) > _LONG_LINE else [line]


def _captured(pattern: str, text: str) -> set[str]:
    return {match[match.lastindex or 0] for match in re.finditer(pattern, text)}
