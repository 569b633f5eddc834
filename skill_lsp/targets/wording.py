"""How a finding says what a target will do."""

from skill_lsp.text.records import NamedTuple


class Consequence(NamedTuple):
    """A clause such as "Codex will skip this skill". Those with the same predicate are merged."""

    subject: str
    predicate: str
