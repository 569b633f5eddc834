"""A variable looks like one of the agent's, and will not be replaced.

It is misspelt, lacks its braces, does not exist, or has a value only in a plugin. In a shell command it then
expands to nothing, so `${CLAUDE_PLUGIN_ROOT}/run.sh` becomes `/run.sh`. Other variables of the environment,
and those that the skill sets itself, are left alone.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from skill_lsp.document.edits import Fix, Span
from skill_lsp.document.problem import Problem
from skill_lsp.document.search import places, present
from skill_lsp.document.source import Document
from skill_lsp.document.spelling import near_miss
from skill_lsp.document.wording import code, series
from skill_lsp.lint.intent import assigned_names, code_at, is_illustration
from skill_lsp.lint.positions import MAX_PLACEHOLDERS
from skill_lsp.lint.rule import Example, sample
from skill_lsp.targets.registry import TARGETS
from skill_lsp.targets.skill import Skill

EXAMPLE = Example(
    "claude-code",
    sample(body="The tables are in ${CLAUDE_SKILLS_DIR}."),
    sample(body="The tables are in ${CLAUDE_SKILL_DIR}."),
)
_RULE = "unknown-variable"
_STEM_LENGTH = 5


@cache
def _openings() -> list[str]:
    stems = {name[:_STEM_LENGTH] for target in TARGETS.values() for name in target.variables if len(name) > 1}
    return sorted(opening + stem for stem in stems for opening in ("$", "${"))


def _present_openings(document: Document) -> list[str]:
    return present(document, _openings()) if "$" in document.text else []


def concerns(document: Document) -> bool:
    return bool(document.derived(_present_openings))


def check_skill(skill: Skill) -> Iterator[Problem]:
    document = skill.document
    if not skill.target.variables:
        return
    working = {token.span.start for token in skill.tokens}
    reported = set()
    for _, start in islice(
        places(document, document.derived(_present_openings), skill.body.start), MAX_PLACEHOLDERS
    ):
        match = re.compile(r"\$(?:\{(\w++)\}|(\w++))").match(document.text, start)
        if not match or start in working or match[0] in reported:
            continue
        name, span = match[1] or match[2], Span(*match.span())
        problem = _braced(skill, name, span) if match[1] else _bare(skill, name, span)
        if problem and not is_illustration(document, span) and name not in document.derived(assigned_names):
            reported.add(match[0])
            yield problem


def _bare(skill: Skill, name: str, span: Span) -> Problem | None:
    """Without braces, only a path into the skill's own files is sure to be a slip."""
    if name in skill.target.body_folders(skill) and skill.document.text.startswith(("/", '"/'), span.end):
        return _misspelt(span, f"{code('$' + name)} has no braces", name)
    return None


def _braced(skill: Skill, name: str, span: Span) -> Problem | None:
    known, written = skill.target.variables, code(f"${{{name}}}")
    if name in known:
        return Problem(
            _RULE, "alters", span, f"{written} has no value here", "leave it as it is", known[name]
        )
    if meant := near_miss(name, known):
        return _misspelt(span, f"{written} is not a variable", meant)
    family, *words = name.split("_")
    relatives = [other for other in known if other.startswith(family + "_")]
    is_akin = any(other.split("_")[1] in words for other in relatives)
    # In code, any other name may be a variable of the environment.
    if len(relatives) > 1 and (is_akin or not code_at(skill.document, span.start)):
        remedy = f"The variables are {series(map(code, relatives))}."
        return Problem(_RULE, "alters", span, f"{written} is not a variable", "leave it as it is", remedy)
    return None


def _misspelt(span: Span, cause: str, name: str) -> Problem:
    meant = f"${{{name}}}"
    fix = Fix.replacing(span, meant, f"Change to `{meant}`")
    return Problem(_RULE, "alters", span, cause, "leave it as it is", f"Did you mean `{meant}`?", fix=fix)
