"""In a skill for any agent, a common agent's field must still suit one of the agents that read it."""

from skill_lsp.lint.active_rules import ActiveRules
from skill_lsp.lint.analyses.unknown_keys import likely_readers, readers_of
from skill_lsp.lint.registry import Reported, reported
from skill_lsp.resolver.load import load
from skill_lsp.targets.registry import audience_of
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import Effect


def problems_with_borrowed_fields(skill: Skill, rules: ActiveRules) -> list[Reported]:
    if len(audience_of(skill.target)) == 1 or skill.header is None:
        return []
    problems = []
    judges = {other.target for other in skill.for_all_targets}
    for unknown in skill.unknown:
        name = unknown.key.text
        readers = likely_readers(skill.header, name) if readers_of(unknown) else []
        common = [reader for reader in readers if reader.judges_libraries]
        if common and judges.isdisjoint(readers):
            by_reader = {reader: _problems_with_field(reader, name, skill, rules) for reader in readers}
            if all(by_reader.values()):
                problems += by_reader[common[0]]
    return problems


def _problems_with_field(reader: Target, name: str, skill: Skill, rules: ActiveRules) -> list[Reported]:
    """They are warnings at most, since the reader is not one of the skill's targets."""
    with skill.env.forgetting_faults():
        other = load(reader, skill.candidate.as_loose(), skill.document, skill.env, skill.package)
        problems = [*reported(other.problems), *rules.check_values(other)]
    effect: Effect = "harmless" if reader.schema.properties[name].is_inert else "alters"
    return [
        (rule_id, problem._replace(effect=effect))
        for rule_id, problem in problems
        if problem.fault.field == name and problem.effect != "harmless"
    ]
