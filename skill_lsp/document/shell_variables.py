"""The shell variables that a text sets itself. Commands are mixed with prose, so this goes by their shape."""

import re
from collections.abc import Iterator
from typing import Literal, cast

from skill_lsp.document.source import Document
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

# assignment: `name=`. loop: a whole `for name in ...; do`.
# keyword: `for name` or `read name`, which may be English. described: any weaker sign, such as `set name`.
Form = Literal["assignment", "loop", "keyword", "described"]

_DEFINITION = (
    r"(?<![\w-])(?P<assignment>\w++)="
    r"|\bfor (?P<loop>\w++)(?= in [^\n;]{1,200}+; *do\b)"
    r"|\b(?:for|read(?: -\w+){0,8}+) (?P<keyword>\w++)(?!=)"
    r"|(?<=-)(?P<described_option>\w++)="
    r"|\b(?:for|[Ss]et|export|read(?: -\w+){0,8}+) ++[`$]{0,2}(?P<described_command>\w++)(?!=)"
    r"|\$(?P<described_spaced>\w++) +="
    r"|[Ww]here `\$(?P<described_prose>\w++)` is"
)


class VariableDefinition(NamedTuple):
    # Of the name.
    span: Span
    form: Form


def definitions_of(name: str, document: Document) -> list[VariableDefinition]:
    """In the order of the text."""
    return document.derived(_Definitions).of(name)


class _Definitions:
    """The pattern is slow, so it is tried only on the lines that have a name that is asked for."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._by_name: dict[str, list[VariableDefinition]] = {}
        self._by_line: dict[Span, dict[str, list[VariableDefinition]]] = {}

    def of(self, name: str) -> list[VariableDefinition]:
        if name not in self._by_name:
            lines = map(self._on_line, self._lines_with(name))
            self._by_name[name] = [definition for line in lines for definition in line.get(name, ())]
        return self._by_name[name]

    def _lines_with(self, name: str) -> Iterator[Span]:
        text, end = self._text, 0
        while end < len(text) and (found := text.find(name, end)) >= 0:
            start = text.rfind("\n", 0, found) + 1
            end = text.find("\n", found) + 1 or len(text)
            yield Span(start, end)

    def _on_line(self, line: Span) -> dict[str, list[VariableDefinition]]:
        if line not in self._by_line:
            found = self._by_line[line] = {}
            for match in re.compile(_DEFINITION).finditer(self._text, *line):
                group = match.lastgroup or ""
                form = cast(Form, group.partition("_")[0])
                found.setdefault(match[group], []).append(VariableDefinition(Span(*match.span(group)), form))
        return self._by_line[line]
