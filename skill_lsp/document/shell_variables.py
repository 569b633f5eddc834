"""The shell variables that a text sets itself. Commands are mixed with prose, so this goes by their shape."""

import re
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


def variable_definitions(document: Document) -> dict[str, list[VariableDefinition]]:
    """By name, in the order of the text."""
    return document.derived(_find_definitions)


def _find_definitions(document: Document) -> dict[str, list[VariableDefinition]]:
    found: dict[str, list[VariableDefinition]] = {}
    for match in re.finditer(_DEFINITION, document.text):
        group = match.lastgroup or ""
        definition = VariableDefinition(Span(*match.span(group)), cast(Form, group.partition("_")[0]))
        found.setdefault(match[group], []).append(definition)
    return found
