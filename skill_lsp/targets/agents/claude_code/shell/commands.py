"""A script as the simple commands that the permission check judges one by one."""

import re
import shlex
from collections.abc import Iterator

from skill_lsp.document.shell import Part, Script, Word
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# Text that only a call supplies, such as an argument. The real check sees that text, and we do not.
FROM_CALL = "\ue000"
# Text that only the shell will know, such as the output of `$(...)`. The real check does not see it either.
FROM_SHELL = "\ue001"

# A command is judged without these in front of it. Any other variable could change what it does.
HARMLESS_VARIABLES = frozenset(
    "CGO_ENABLED CI CLICOLOR CLICOLOR_FORCE COLORTERM COLUMNS DEBIAN_FRONTEND FORCE_COLOR GO111MODULE GOARCH "
    "GOOS GIT_TERMINAL_PROMPT GREP_COLORS LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME LINES LS_COLORS NODE_ENV "
    "NO_COLOR PYTHONDONTWRITEBYTECODE PYTHONUNBUFFERED RUST_BACKTRACE RUST_LOG TERM TIME_STYLE TZ".split()
)
# A wrapper runs the rest of its words as a command. These patterns match words that are joined by spaces.
_DURATION = r"\d+(?:\.\d+)?[smhd]?"
READ_ONLY_WRAPPER = rf"(?:timeout {_DURATION}|command|builtin|noglob) (?!-)"
# Allow rules see through these.
WRAPPER = (
    rf"{READ_ONLY_WRAPPER}|(?:timeout(?: -[ks] \w+| --[\w=-]+)+ {_DURATION}|time|nice(?: -n -?\d+| -\d+)?"
    r"|nohup|stdbuf(?: -[ioe]\w+)+) (?!-)"
)
# Deny rules and the check of paths see through these.
ANY_WRAPPER = rf"{WRAPPER}|(?:env(?: -i)?(?: \w+=\S*)*|sudo|doas|exec) (?!-)"
_BARE_WORD = r"""[^\s"'\\$`;&|<>(){}*?\[\]~#]+"""


class SimpleCommand(NamedTuple):
    # The assignments before its name, and then its words, as they are written.
    assignments: list[str]
    written: list[str]
    # The words as the program gets them.
    values: list[str]
    # All of it but its redirects.
    text: str
    # It has a wildcard outside quotes.
    has_glob: bool

    @property
    def has_harmless_assignments(self) -> bool:
        return all(one.partition("=")[0] in HARMLESS_VARIABLES for one in self.assignments)

    def unwrapped(self, wrapper: str | None) -> "SimpleCommand":
        """Without its assignments, and without the wrappers that match."""
        line, done = " ".join(re.sub(r"\s", "_", value) for value in self.values), 0
        while match := wrapper and re.compile(wrapper).match(line, done):
            done = match.end()
        if not done and not self.assignments:
            return self
        start = line.count(" ", 0, done)
        written = [self.values[start] if start else self.written[0], *self.written[start + 1 :]]
        return SimpleCommand([], written, self.values[start:], " ".join(written), self.has_glob)

    def spellings(self) -> Iterator[str]:
        """The forms that a rule can match. Quotes count, except in the name or if there is a variable."""
        if self.assignments:
            yield self.text
        elif re.search(r"\$[A-Za-z_]|\n", self.text):
            yield " ".join(one if re.fullmatch(_BARE_WORD, one) else shlex.quote(one) for one in self.values)
        else:
            yield self.text
            yield self.values[0] + self.text[len(self.written[0]) :]


def simple_commands(script: Script, text: str, home: str) -> list[SimpleCommand]:
    ending_at = {value.span.end: f"{name}={value.span.of(text)}" for name, value in script.assignments}
    commands = []
    for words in filter(None, script.commands):
        start, assignments = words[0].span.start, list[str]()
        while (end := len(text[:start].rstrip(" \t"))) in ending_at:
            start = end - len(ending_at[end])
            assignments.insert(0, ending_at[end])
        commands.append(
            SimpleCommand(
                assignments,
                [word.span.of(text) for word in words],
                [value_of(word, home) for word in words],
                Span(start, words[-1].span.end).of(text),
                has_glob=any(re.search(r"(?<!\\)(?:[*?]|\[.*\])", unquoted(word, text)) for word in words),
            )
        )
    return commands


def value_of(word: Word, home: str) -> str:
    def value_of_part(part: Part) -> str:
        if part.kind == "text":
            return part.text
        return home if part.text == "$HOME" else FROM_SHELL

    return "".join(map(value_of_part, word.parts))


def unquoted(word: Word, text: str) -> str:
    """What is written outside quotes, without any variables and substitutions."""
    return "".join(part.span.of(text) for part in word.parts if (part.kind, part.quoting) == ("text", "none"))
