"""An agent's way round bad YAML is harmless only where it finds what the author meant."""

from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import FaultKind
from skill_lsp.text.wording import code

_YAML_FAULTS = (FaultKind.INVALID_YAML, FaultKind.DUPLICATE_KEY)


def report_misreading(skill: Skill) -> None:
    """Raise the YAML faults that were let pass, if the name or the description suffered from them."""
    passed = [p for p in skill.problems if p.effect == "harmless" and p.fault.kind in _YAML_FAULTS]
    # An agent that accepts JSON's surrogate escapes reads them as meant, which mending does not.
    passed = [problem for problem in passed if problem.fault.span.of(skill.document.text) != "\\u"]
    if not passed or (meant := skill.document.frontmatter) is None:
        return
    for key in ("name", "description"):
        found, pair = skill.fields.get(key), meant.entries.get(key)
        if found is None or pair is None or pair[1].kind != "scalar":
            continue
        is_repeated = any(
            p.fault.kind == FaultKind.DUPLICATE_KEY and p.fault.span == skill.key_span(key) for p in passed
        )
        if is_repeated or found.split() != pair[1].text.split():
            outcome = f"take {code(found)} for the {key}"
            skill.problems = [
                problem._replace(effect="alters", outcome=outcome) if problem in passed else problem
                for problem in skill.problems
            ]
            return
