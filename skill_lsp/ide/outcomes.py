"""The words for each outcome, which the code lens, the hovers and the preview share."""

from skill_lsp.resolver.results import Outcome, TargetResult, loads_skills
from skill_lsp.text.records import NamedTuple


class Wording(NamedTuple):
    label: str
    # The same, with a place for the targets' titles.
    template: str


_WHERE_IT_IS: dict[Outcome, Wording] = {
    "loads": Wording("Loads here", "Loads in {}"),
    "would-load": Wording("Would load if installed", "Would load in {} if installed"),
    "accepted": Wording("Accepted", "Accepted by {}"),
    "shadowed": Wording("Shadowed", "Shadowed in {}"),
    "disabled": Wording("Switched off", "Switched off in {}"),
    "refused": Wording("Refused", "Refused by {}"),
    "unknown": Wording("Unknown", "Unknown for {}"),
}
_IF_INSTALLED: dict[Outcome, Wording] = {
    "shadowed": Wording("Would be shadowed", "Would be shadowed in {}"),
    "disabled": Wording("Would be switched off", "Would be switched off in {}"),
    "refused": Wording("Would be refused", "Would be refused by {}"),
}
_IN_A_PLUGIN = Wording("Loads with its plugin", "Loads in {} with its plugin")


def wording_of(result: TargetResult) -> Wording:
    outcome = result.outcome
    if outcome == "loads" and result.entry.candidate.root.scope == "plugin":
        return _IN_A_PLUGIN
    if outcome in _IF_INSTALLED and loads_skills(result.target) and not result.is_installed:
        return _IF_INSTALLED[outcome]
    return _WHERE_IT_IS[outcome]
