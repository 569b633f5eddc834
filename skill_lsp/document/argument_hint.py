"""Reads `argument-hint`, which is free text such as `<file> [--force]`, as a list of arguments."""

import re
from collections.abc import Iterator

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.header import Header
from skill_lsp.text.edits import Span
from skill_lsp.text.records import NamedTuple

_ARGUMENT = r"\[[^\[\]]*\]|<[^<>]*>|[^\s\[\]<>|]+"


class ArgumentHint(NamedTuple):
    # Each as it is written, with its brackets.
    arguments: list[str]

    @property
    def is_open_ended(self) -> bool:
        return any("..." in argument or "…" in argument for argument in self.arguments)

    @property
    def labels(self) -> list[str]:
        """Something to call each argument: `[output file]` gives `output-file`."""
        words = (re.search(r"[\w./-]+(?: [\w./-]+)*", argument) for argument in self.arguments)
        return [word[0].replace(" ", "-") for word in words if word]

    @property
    def identifiers(self) -> set[str]:
        """The bracketed words that an author could take for the names of placeholders."""
        return set(re.findall(r"[<\[]([a-z]\w+)[>\]]", " ".join(self.arguments)))


def read_hint(header: Header | None) -> ArgumentHint | None:
    if header is None or "argument-hint" not in header.entries:
        return None
    value, source = header.entries["argument-hint"][1], header.excerpt.text
    if value.kind == "list":
        # Without quotes, `[file]` is a list to YAML.
        return ArgumentHint([f"[{item.text or source[item.start : item.end]}]" for item in value.children])
    text = value.text if value.kind == "scalar" else source[value.start : value.end]
    return ArgumentHint(re.findall(_ARGUMENT, text))


def places_in_hint(document: Document, name: str) -> Iterator[tuple[Span, bool]]:
    """Where the hint has an argument's name, and whether that is all of a label. `--name` is an option."""
    from skill_lsp.document.outline import outline

    text, pattern = document.text, re.compile(rf"(?<![\w./-]){re.escape(name)}(?![\w/-]|\.\w)")
    # From the outline, since a hint such as `[a] [b]` is not valid YAML.
    for hint in (slot.value for slot in document.derived(outline) if slot.path == ("argument-hint",)):
        for word in pattern.finditer(text, *hint):
            before, after = text[hint.start : word.start()], text[word.end() : hint.end]
            is_in_phrase = re.search(r"[<\[(][\w ]*\w \Z", before) or re.match(r" \w[\w ]*[>\])]|=", after)
            yield Span(*word.span()), not is_in_phrase
