"""All the rules, by id."""

from collections.abc import Iterable, Mapping

# Importing a rule's module registers it.
from skill_lsp.lint import manuals, rules  # noqa: F401
from skill_lsp.lint.rule import REGISTERED
from skill_lsp.text.faults import Problem
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

RULES = dict(sorted(REGISTERED.items()))
_REPORTERS = {rule.reports: rule.id for rule in RULES.values() if rule.reports}

# A problem with the id of the rule that reports it.
Reported = tuple[str, Problem]


def reported(problems: Iterable[Problem]) -> list[Reported]:
    """Pairs each problem with its rule, by the kind of its fault. A check's own problems have no kind."""
    pairs = []
    for problem in problems:
        assert problem.fault.kind is not None
        pairs.append((_REPORTERS[problem.fault.kind], problem))
    return pairs


def is_on(rule_id: str, levels: Mapping[str, str]) -> bool:
    """`levels` has the user's choice for some of the rules."""
    return levels.get(rule_id, "off" if RULES[rule_id].is_opt_in else "on") != "off"


def explain_unknown_rule(name: str) -> tuple[str, str]:
    """The cause and the remedy."""
    meant = near_miss(name, RULES)
    return f"{code(name)} is not a rule", did_you_mean(meant) if meant else "`skill-lsp rule` lists them."
