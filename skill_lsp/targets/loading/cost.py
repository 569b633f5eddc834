"""What a fault costs a skill's author under one target."""

from skill_lsp.text.faults import Effect
from skill_lsp.text.records import NamedTuple


class Cost(NamedTuple):
    effect: Effect
    # Completes "so AGENT will ...". Empty if there is nothing to add to the cause.
    outcome: str = ""
