"""A subagent's `skills`, a `Skill(name)` rule or a call in the body names no skill.

In Claude Code a rule must give a plugin's skill its prefix, as in `Skill(harbour:tide-table)`, even inside
that plugin. So must a call, unless the skill declares its `name`. A subagent's `skills` takes a name with or
without the prefix, but not a path. A name that nothing in the project or plugin has works only for a user who
has such a skill. That is only info where other plugins are expected, and in a sentence. A name with another
plugin's prefix is left alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.analyses.calls import named_skills
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import NameCheck, Referrer, Rule, register
from skill_lsp.resolver.references.prose import is_distinctive
from skill_lsp.resolver.references.scope import NameScope
from skill_lsp.targets.calling.delegation import NamedSkill, last_part
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import Effect, Fault, Problem
from skill_lsp.text.wording import code, did_you_mean

_SUBAGENT = "---\nname: pilot\ndescription: Plans a passage.\nskills: [{}]\n---\nPlan the passage.\n".format
_EXAMPLE = Example(
    "claude-code",
    {"../agents/pilot.md": _SUBAGENT("tide-tables"), EXAMPLE_PATH: sample()},
    {"../agents/pilot.md": _SUBAGENT("tide-table"), EXAMPLE_PATH: sample()},
)
_OUTCOMES = {
    "preload": "preload nothing for it",
    "allow": "not apply this rule",
    "deny": "not apply this rule",
    "call": "refuse a call by this name",
}


def _check(referrer: Referrer) -> Iterator[Problem]:
    scope, names = referrer.scope, named_skills(referrer)
    unknown = [named for named, entry in names if entry is None]
    known = {(named.use, entry.path) for named, entry in names if entry}
    for named in unknown:
        if named.name in referrer.scope.delegation.built_in_skills or not scope.is_all_read:
            continue
        namesake = _namesake(named.name, scope)
        # A skill that does not load has its own finding, and a file may give both spellings.
        if namesake and (namesake.status == "rejected" or (named.use, namesake.path) in known):
            continue
        if problem := _misnamed(named, namesake, scope) if namesake else _missing(named, scope):
            yield problem


def _namesake(name: str, scope: NameScope) -> Entry | None:
    """The skill that has the name apart from a prefix or a path, unless the prefix is another plugin's."""
    if _is_from_elsewhere(name, scope):
        return None
    word = last_part(re.sub(r"(?:/SKILL)?\.md\Z|/\Z", "", name).rpartition("/")[2]).lstrip("@$")
    entries = scope.skills_named(word) if word else []
    return next((one for one in entries if word in (last_part(one.name), one.candidate.default_name)), None)


def _is_from_elsewhere(name: str, scope: NameScope) -> bool:
    return ":" in name and not (scope.plugin and name.startswith(f"{scope.plugin.name}:"))


def _misnamed(named: NamedSkill, entry: Entry, scope: NameScope) -> Problem | None:
    meant = scope.delegation.full_name(entry)
    if named.is_prefix and meant.startswith(named.name):
        return None
    cause = f"The skill's name is {code(meant)}, not {code(named.name)}"
    fault = Fault(named.span, cause, "Use that name.", fix=Fix.changing(named.span, meant))
    # The model sees the right name in its listing.
    return None if named.is_in_words else fault.costing("alters", _OUTCOMES[named.use])


def _may_mean_something_else(name: str, scope: NameScope) -> bool:
    """In a sentence, a name may also be that of a path, a workflow or a subagent."""
    if not is_distinctive(name) or scope.delegation.may_have_other_commands(scope.env):
        return True
    return any(last_part(one.name) == last_part(name) for one in scope.subagents(name))


def _missing(named: NamedSkill, scope: NameScope) -> Problem | None:
    name, word = named.name, last_part(named.name)
    if named.is_prefix or _is_from_elsewhere(name, scope):
        return None
    if named.is_in_words and _may_mean_something_else(name, scope):
        return None
    if ":" not in name and scope.is_in_marketplace(name):
        return None
    cause = f"No skill here is called {code(name)}"
    if (similar := scope.path_name_like(word)) and (entry := _namesake(similar, scope)):
        meant = scope.delegation.full_name(entry)
        fault = Fault(named.span, cause, did_you_mean(meant), fix=Fix.changing(named.span, meant))
        return fault.costing("alters", _OUTCOMES[named.use])
    if not re.fullmatch(r"[\w.-]+", name):
        remedy = "Correct the name, or add the skill." if ":" in name else "Write a skill's name, not a path."
        return Fault(named.span, cause, remedy).costing("alters", _OUTCOMES[named.use])
    effect: Effect = "alters" if scope.is_self_contained and not named.is_in_words else "harmless"
    fault = Fault(named.span, cause, "Correct the name, or add the skill.")
    return fault.costing(effect, "find it only for a user who has it from elsewhere")


register(Rule("unknown-skill", __doc__, _EXAMPLE, NameCheck(_check)))
