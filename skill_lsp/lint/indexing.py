"""Makes `rule_index.json`, which says when each rule can report something, so that no other is imported."""

import json
import pkgutil
from importlib import import_module

from skill_lsp.lint import manuals, rules
from skill_lsp.lint.rule import MODULES, REGISTERED, FileCheck, ResourceCheck, Rule, SkillCheck, ValueCheck


def index_text() -> str:
    """One rule to a line. tools/generate_docs.py writes it, and a test fails if it is stale."""
    for package in manuals, rules:
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    lines = (json.dumps(_facts(REGISTERED[rule_id])) for rule_id in sorted(REGISTERED))
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _facts(rule: Rule) -> dict[str, object]:
    check = rule.check
    value_check = check if isinstance(check, ValueCheck) else rule.value_check
    facts = {
        "id": rule.id,
        "module": MODULES[rule.id],
        "reports": rule.reports and rule.reports.name,
        "is_opt_in": rule.is_opt_in,
        "is_about_risk": rule.is_about_risk,
        "check": check and type(check).__name__,
        "resource_kinds": check.kinds if isinstance(check, ResourceCheck) else None,
        "value_kind": value_check and value_check.syntax,
        "cues": _fewest_cues(check) if isinstance(check, FileCheck | ResourceCheck | SkillCheck) else None,
    }
    return {key: value for key, value in facts.items() if value}


def _fewest_cues(check: FileCheck | ResourceCheck | SkillCheck) -> list[str]:
    """Where `$` is a cue, there is no need to look for `$ARGUMENTS` too."""
    cues = {cue for pattern in check.needs for cue in pattern.cues}
    needed = (cue for cue in cues if not any(other in cue for other in cues - {cue}))
    # A cue can end in the middle of a character, so each of its bytes is written as one.
    return sorted(cue.decode("latin-1") for cue in needed)
