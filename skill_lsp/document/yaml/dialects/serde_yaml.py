"""Rust's serde_yaml. Its parser is a port of libyaml, so it differs only in what it makes of the events."""

from collections.abc import Hashable, Iterator

from skill_lsp.document.yaml.dialects.dialect import Dialect, duplicate_key, quoting_fix
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.scalars import SERDE, TAGGED_TYPES, TYPE_TAGS
from skill_lsp.document.yaml.tree import Node
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.wording import code

# No shorter spelling of an integer overflows 64 bits.
_SHORTEST_OVERFLOW = len("0x10000000000000000")


def value_faults(header: Header) -> Iterator[Fault]:
    """What keeps the document from being read, whole, into values of no declared type."""
    for node in header.nodes:
        if node.kind == "scalar":
            if (node.tag or len(node.text) >= _SHORTEST_OVERFLOW) and (cause := _unreadable(node)):
                fix = quoting_fix(header, node)
                yield FaultKind.INVALID_YAML.at(header.span(node), cause, "Quote the value.", fix=fix)
        elif not node.is_alias:
            seen: dict[Hashable, Node] = {}
            for key, _ in node.pairs():
                if seen.setdefault(_identity(key), key) is not key:
                    yield duplicate_key(header, key)


def _unreadable(scalar: Node) -> str | None:
    value = SERDE(scalar)
    tagged = TYPE_TAGS.get(scalar.tag or "")
    if tagged and (type(value) not in TAGGED_TYPES[tagged] or not scalar.text):
        return f"{code(scalar.text)} does not fit its tag, `!!{tagged}`"
    # Past 128 bits an integer is read as a float.
    if isinstance(value, int) and (2**64 <= value < 2**128 or -(2**127) <= value < -(2**63)):
        return f"{code(scalar.text)} is too large to be read as a number"
    return None


def _identity(key: Node) -> Hashable:
    """Keys are compared as values: `1` repeats `0x1`, but not `"1"`."""
    if key.kind != "scalar":
        return key.kind, tuple(map(_identity, key.children))
    value = SERDE(key)
    return type(value), value


SERDE_VALUE = Dialect(checks=(value_faults,))
