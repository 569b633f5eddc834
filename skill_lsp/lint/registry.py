"""All the rules, by id. A rule's module is imported only when its check or its manual is needed."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module

from skill_lsp.lint.resource_kinds import ResourceKind
from skill_lsp.lint.rule import REGISTERED, Rule
from skill_lsp.targets.schema import ValueKind
from skill_lsp.text.faults import FaultKind, Problem
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code, did_you_mean

INDEX_PATH = os.path.join(os.path.dirname(__file__), "rule_index.json")


class IndexedRule(NamedTuple):
    """What `indexing.py` has taken from a `Rule`."""

    id: str
    module: str
    reports: FaultKind | None = None
    is_opt_in: bool = False
    is_about_risk: bool = False
    # The name of its check's class.
    check: str | None = None
    resource_kinds: Sequence[ResourceKind] = ()
    value_kind: ValueKind | None = None
    # If there are any, the check runs only on a file that has one.
    cues: Sequence[bytes] = ()


def _read_index() -> Iterable[IndexedRule]:
    with open(INDEX_PATH, "rb") as file:
        for facts in json.load(file):
            facts["cues"] = [cue.encode("latin-1") for cue in facts.get("cues", ())]
            facts["reports"] = FaultKind[facts["reports"]] if "reports" in facts else None
            yield IndexedRule(**facts)


RULES = {rule.id: rule for rule in _read_index()}
_REPORTERS = {rule.reports: rule.id for rule in RULES.values() if rule.reports}

# A problem with the id of the rule that reports it.
Reported = tuple[str, Problem]


@cache
def definition_of(rule_id: str) -> Rule:
    import_module(RULES[rule_id].module)
    return REGISTERED[rule_id]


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
