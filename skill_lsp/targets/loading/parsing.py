"""How a target turns a file into fields."""

from collections.abc import Callable
from typing import NamedTuple

from skill_lsp.document.frontmatter.fences import OWN_LINES, Fences
from skill_lsp.document.source import Document
from skill_lsp.document.yaml import scalars
from skill_lsp.document.yaml.dialects.dialect import YAML_1_2, Dialect
from skill_lsp.document.yaml.header import Header
from skill_lsp.text.edits import Excerpt
from skill_lsp.text.faults import FaultKind

# A second try at frontmatter that failed: rewritten text, fields found some other way, or nothing.
Repair = Callable[[Document, Excerpt], Excerpt | Header | None]


class Parsing(NamedTuple):
    max_file_bytes: int | None = None
    needs_utf8: bool = True
    fences: Fences = OWN_LINES
    needs_header: bool = True
    dialect: Dialect = YAML_1_2
    repair: Repair | None = None
    # The faults in a field that set off the repair, as invalid YAML does.
    repaired_faults: tuple[FaultKind, ...] = ()
    # If not, frontmatter that cannot be read counts as no fields.
    needs_valid_yaml: bool = True
    needs_map: bool = True
    typing: scalars.Typing = scalars.CORE
    coercions: tuple[scalars.Coercion, ...] = ()
