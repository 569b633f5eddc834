"""How a target turns a file into fields."""

from collections.abc import Callable
from typing import Literal

from skill_lsp.document.frontmatter.fences import OWN_LINES, Fences, Split
from skill_lsp.document.source import Document
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import YAML_1_2, Dialect
from skill_lsp.document.yaml.header import Header
from skill_lsp.text.edits import Excerpt
from skill_lsp.text.faults import Fault, FaultKind
from skill_lsp.text.records import NamedTuple


class Repair(NamedTuple):
    """A second try at frontmatter that is not valid YAML."""

    # Gives rewritten text, or fields found some other way, or None if it does not apply.
    run: Callable[[Document, Excerpt], Excerpt | Header | None]
    # The faults in a field that also set it off.
    field_faults: tuple[FaultKind, ...] = ()


class Parsing(NamedTuple):
    """With a schema, this decides all that is read from a file. Equal values read a file the same way."""

    max_file_bytes: int | None = None
    needs_utf8: bool = True
    # The whole file is the body, even where it looks like frontmatter.
    is_plain_text: bool = False
    fences: Fences = OWN_LINES
    needs_header: bool = True
    # Finds a flaw in the frontmatter for which the target refuses the file, whatever the fields are.
    find_refusal: Callable[[Document, Split | None], Fault | None] | None = None
    dialect: Dialect = YAML_1_2
    repair: Repair | None = None
    # What becomes of frontmatter that cannot be read. `dropped` leaves the body, and no fields.
    invalid_yaml: Literal["rejected", "dropped", "taken-for-body"] = "rejected"
    # Its way of getting past invalid YAML can give a name or description that the author did not mean.
    may_misread: bool = False
    needs_map: bool = True
    typing: scalars.Typing = scalars.CORE
    coercions: tuple[scalars.Coercion, ...] = ()
    # Top-level fields of the schema that are not looked at in this kind of file.
    skipped_fields: tuple[str, ...] = ()

    def fields_in(self, document: Document) -> dict[str, object]:
        """A quick look at a skill that is not the one being loaded: with no repair, and no schema."""
        split = document.split(self.fences)
        header = split and self.dialect.read(document.yaml, document.excerpt(split.header))
        value = scalars.plain_value(header.root, self.typing) if isinstance(header, Header) else None
        return value if isinstance(value, dict) else {}
