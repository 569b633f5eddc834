"""YAML dialects: each is libyaml, with rewrites before it and checks after it."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from skill_lsp.document.yaml import tree as yaml_tree
from skill_lsp.document.yaml.header import Header
from skill_lsp.document.yaml.tree import Node, ParseError
from skill_lsp.text.edits import Edit, Excerpt
from skill_lsp.text.faults import Fault
from skill_lsp.text.wording import code

if TYPE_CHECKING:
    from skill_lsp.document.source import Document

Rewrite = Callable[[str], Iterable[Edit]]
Vet = Callable[[Header], Iterable[Fault]]

# libyaml follows YAML 1.1, in which these end a line.
OLD_LINE_BREAKS = "[\x85\u2028\u2029]"
_STAND_INS = 0xF0000


class Dialect(NamedTuple):
    # Characters that libyaml refuses or takes for line ends, and that this parser reads as text.
    ordinary: str | None = None
    # Turns what only this parser accepts into what libyaml accepts. Used when libyaml fails.
    adapt: Rewrite | None = None
    # Each finds what this parser refuses although libyaml accepts it.
    vets: tuple[Vet, ...] = ()
    merges: bool = False

    def read(self, document: "Document", excerpt: Excerpt) -> Header | list[Fault]:
        """The header, or why this dialect cannot read it."""
        tree = self.parse(document, excerpt.text)
        if isinstance(tree, ParseError) and self.adapt and tree.problem != yaml_tree.TOO_LONG:
            excerpt = excerpt.edited(self.adapt(excerpt.text))
            tree = self.parse(document, excerpt.text)
        if isinstance(tree, ParseError):
            from skill_lsp.document.yaml.diagnose import diagnose

            return diagnose(document, excerpt, self).faults
        header = document.header(excerpt, tree, self.merges and "<<" in excerpt.text)
        faults: list[Fault] = []
        for vet in self.vets:
            faults += vet(header)
        return faults or header

    def parse(self, document: "Document", text: str) -> Node | ParseError:
        """The bare tree, parsed once for each distinct text in the document."""
        tree = document.trees.get((text, self.ordinary))
        if tree is None:
            odd = self.ordinary and "".join(sorted(set(re.findall(self.ordinary, text))))
            # Agents differ on whether the last line end is in the header, which only a block can tell.
            same = text.rstrip("\r\n") if "|" not in text and ">" not in text else text
            key = (same, f"[{odd}]" if odd else None)
            tree = document.trees.get(key) or (
                _parse_with_stand_ins(same, odd) if odd else yaml_tree.parse(same)
            )
            document.trees[key] = document.trees[text, self.ordinary] = tree
        return tree


def _parse_with_stand_ins(text: str, characters: str) -> Node | ParseError:
    """Private-use characters take the others' places, one for one, so that offsets hold."""
    hide = {ord(character): _STAND_INS + index for index, character in enumerate(characters)}
    tree = yaml_tree.parse(text.translate(hide))
    if isinstance(tree, Node):
        restore = {stand_in: original for original, stand_in in hide.items()}
        for node in tree.walk():
            node.text = node.text.translate(restore)
    return tree


def break_cycle(text: str) -> list[Edit]:
    """For parsers that allow a value to hold itself. No field can use such a value."""
    alias = yaml_tree.circular_alias(text)
    return [Edit(alias, "[]")] if alias else []


def duplicate_key(header: Header, key: Node) -> Fault:
    return Fault("duplicate-key", header.span(key), f"{code(key.text)} is given twice", "Keep one of them.")


def no_duplicate_keys(header: Header) -> Iterable[Fault]:
    return [duplicate_key(header, key) for _, _, key in header.duplicates]


def no_duplicates_of(*names: str) -> Vet:
    """Refuses a repeat of these top-level keys, or of any top-level key if none is named."""

    def vet(header: Header) -> Iterable[Fault]:
        return [
            duplicate_key(header, key)
            for owner, _, key in header.duplicates
            if owner is header.root and (not names or key.text in names)
        ]

    return vet


YAML_1_2 = Dialect(ordinary=OLD_LINE_BREAKS, vets=(no_duplicate_keys,))
# Reads all that it can, for where no agent's judgement is wanted.
LENIENT = Dialect(ordinary=OLD_LINE_BREAKS, merges=True)
GO_YAML = Dialect(vets=(no_duplicates_of(),), merges=True)
