"""Version 2 of the npm package `yaml`. Like Bun's parser, it follows YAML 1.2 more closely than libyaml."""

import re
from collections.abc import Iterator

from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import Dialect, break_cycle, duplicate_key
from skill_lsp.document.yaml.dialects.strict_layout import layout_faults
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node, ParseError
from skill_lsp.text.edits import Edit
from skill_lsp.text.faults import Fault

_ORDINARY = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
_TYPES = {"null": type(None), "bool": bool, "int": int, "float": float}


def typed(node: Node) -> object:
    """A tag that is unknown, or that the text does not fit, leaves it text."""
    if node.tag is None:
        return scalars.CORE(node)
    name = node.tag.removeprefix(scalars.CORE_TAG)
    if name in ("binary", "timestamp"):
        # An object, which no field can use.
        return []
    value = scalars.CORE(node)
    return value if type(value) is _TYPES.get(name) else node.text


def _adapt(text: str) -> list[Edit]:
    from skill_lsp.document.yaml.dialects.js_yaml_rewrites import edits_for

    return edits_for(text, 4) or break_cycle(re.sub(_ORDINARY, "_", text))


def _adapt_at(text: str, error: ParseError) -> list[Edit]:
    from skill_lsp.document.yaml.dialects.npm_yaml_rewrites import edits_at

    return edits_at(re.sub(_ORDINARY, "_", text), error)


def _check(header: Header) -> Iterator[Fault]:
    yield from layout_faults(header, invalid_tag=r"![\w!-]*(?:!(?!\S)|[,\[\]]\S*)")
    # Keys are compared as values, so `1` does not repeat `"1"`.
    for _, first, key in header.duplicates:
        if typed(first) == typed(key):
            yield duplicate_key(header, key)


NPM_YAML = Dialect(ordinary=_ORDINARY, adapt=_adapt, adapt_at=_adapt_at, checks=(_check,))
