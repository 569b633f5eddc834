"""A test fixture, a template or a dependency's `SKILL.md` is loaded as a real skill.

Some agents search every folder below their skills folder, a skill's own included. What they find is listed to
the model on every turn, and can be called. Give the file another name, such as `SKILL.sample.md`.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.agent import Agent
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.targets.skill import Skill
from skill_lsp.text.faults import FILE_START, Fault, Problem
from skill_lsp.text.wording import code

_SKILL = {EXAMPLE_PATH: sample()}
_FIXTURE = sample(name="swell", description="Reports wave heights. Use when the user asks about swell.")
_EXAMPLE = Example(
    "codex",
    _SKILL | {"tide-table/tests/swell/SKILL.md": _FIXTURE},
    _SKILL | {"tide-table/tests/swell/SKILL.sample.md": _FIXTURE},
)
_ANYWHERE = (
    r"_*(?:(?:test-)?fixtures?|test_?data|node_modules|site-packages)_*|_+(?:template|example|test)s?_*"
)
# Directly in a skills folder, these may be categories of real skills.
_IN_A_SKILL = r"tests?|spec|evals?|examples?|samples?|templates?|assets|vendor|dist|build"


def _check(skill: Skill) -> Iterator[Problem]:
    candidate = skill.candidate
    if candidate.resource_of:
        folder = candidate.path[len(candidate.resource_of) + 1 :].partition("/")[0]
    elif candidate.root.scope != "loose" and (len(candidate.parts) > 2 or candidate.parts[0].startswith("_")):
        folder = _folder_of_samples(skill)
    else:
        return
    if folder and not skill.is_rejected and not candidate.is_flat:
        cause = f"This file is in {code(folder + '/')} and is named `{SKILL_FILE}`"
        fault = Fault(FILE_START, cause, "Give it another name, unless that is what you want.")
        # There it may be a part of the outer skill that is meant to be used.
        yield fault.costing("harmless" if folder == "references" else "alters", "offer it as a real skill")


def _folder_of_samples(skill: Skill) -> str:
    holder, is_in_skill = skill.candidate.root.path, False
    for folder in skill.candidate.parts[:-1]:
        if re.fullmatch(_ANYWHERE, folder) or (is_in_skill and re.fullmatch(_IN_A_SKILL, folder)):
            return folder
        holder = f"{holder}/{folder}"
        is_in_skill |= SKILL_FILE in skill.env.disk.listing(holder).files
    return ""


_CHECK = SkillCheck(_check, applies_to=lambda target: isinstance(target, Agent))
register(Rule("sample-skill", __doc__, _EXAMPLE, _CHECK))
