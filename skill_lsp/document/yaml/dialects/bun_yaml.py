"""Bun's `YAML.parse`, which follows YAML 1.2 more closely than libyaml does."""

import re
from collections.abc import Iterator

from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml import tree as yaml_tree
from skill_lsp.document.yaml.dialects.dialect import Dialect
from skill_lsp.document.yaml.dialects.strict_layout import layout_faults, name_empty_keys
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.quoting import quoted
from skill_lsp.document.yaml.reader import YamlReader
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.edits import Edit, Excerpt, Span
from skill_lsp.text.faults import Fault

_ORDINARY = "[\x01-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
_PLAIN_LINE = r"(?:[^ \t\r\n:]|:(?=\S)|[ \t]++(?!#))++"
_STARTS_WITH_COMMA = (
    rf"(?m)^( *+)(?:- ++)*+(?:[\w-]++:\s++|(?<=- ))((?=,){_PLAIN_LINE}(?:[\r\n]++\1 ++(?!#){_PLAIN_LINE})*+)"
)
# After the first entry, a tab may start a blank line only where a plain or a block scalar could still go on.
_TAB_AFTER_CLOSED_VALUE = r"""(?m)(?:["'\]}:]|(?<!\S)#[^#\n]*+) *+(?:\r?\n)++(?=\t)"""
_numbers = scalars.typing_by(f"{scalars.DECIMAL}|[-+]?0(?:o[0-7]+|x[0-9a-fA-F]+)|{scalars.NOT_FINITE}")


def typed(node: Node) -> object:
    """A tag that is not YAML's own makes a scalar text."""
    return node.text if node.tag and not node.tag.startswith(scalars.CORE_TAG) else _numbers(node)


def _adapt(text: str) -> Iterator[Edit]:
    """Bun allows the tabs, anchors and punctuation that js-yaml does, but not half a surrogate pair."""
    from skill_lsp.document.yaml.dialects.js_yaml_rewrites import edits_for

    refused_tabs = {
        match.end() for match in re.compile(_TAB_AFTER_CLOSED_VALUE).finditer(text, text.find("\n"))
    }
    for edit in edits_for(text, 4):
        if "\ufffd" not in edit.text and edit.span.start not in refused_tabs:
            yield edit
    yield from name_empty_keys(text)
    for match in re.finditer(_STARTS_WITH_COMMA, text):
        yield Edit(Span(*match.span(2)), quoted(match[2].rstrip(" \t")))


def _check(header: Header) -> Iterator[Fault]:
    return layout_faults(header, invalid_tag=r"!(?!![\w-])[^\s\w<-]\S*")


BUN_YAML = Dialect(ordinary=_ORDINARY, adapt=_adapt, checks=(_check,), merges=True)


def circular_alias(reader: YamlReader, text: str) -> Span | None:
    """An alias inside the value that it names, in text that Bun can otherwise read."""
    alias = yaml_tree.circular_alias(text)
    if alias is None:
        return None
    rest = Excerpt(text.replace(alias.of(text), "~"))
    return alias if isinstance(BUN_YAML.read(reader, rest), Header) else None
