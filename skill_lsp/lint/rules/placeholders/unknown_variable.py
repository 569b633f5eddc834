"""A variable looks like one of the agent's, and will not be replaced.

It is misspelt, lacks its braces, does not exist, or has a value only in a plugin. In a shell command it then
expands to nothing, so `${CLAUDE_PLUGIN_ROOT}/run.sh` becomes `/run.sh`. Nor do `{baseDir}` and `$SKILL_DIR`
stand for the skill's folder. Other environment variables, and those that the skill sets or explains
itself, are left alone. One fix changes every use, however it is spelt.
There is no fix where the right variable would lead to a file that is not there.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

from skill_lsp.document.search import present
from skill_lsp.document.shell_variables import definitions_of
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.file_lookup import FileLookup
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, code_at, is_illustration, is_taught
from skill_lsp.lint.analyses.joined_fixes import with_joined_fixes
from skill_lsp.lint.analyses.mentioned_paths import path_after
from skill_lsp.lint.analyses.references import (
    BARE_REFERENCE,
    BRACED_REFERENCE,
    references_to,
)
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.spelling import cached_near_miss
from skill_lsp.text.wording import code, did_you_mean, series

_EXAMPLE = Example(
    "claude-code",
    sample(body="The tables are in ${CLAUDE_SKILLS_DIR}."),
    sample(body="The tables are in ${CLAUDE_SKILL_DIR}."),
)
# What authors write for the skill's folder, from other tools or by guessing.
_FOLDER_GUESSES = ("{baseDir}/", "${baseDir}/", "${SKILL_DIR}/", "$SKILL_DIR/")


def _check(skill: Skill) -> Iterator[Problem]:
    problems = [*_near_variables(skill), *_guessed_folders(skill)]
    return with_joined_fixes(problems)


def _near_variables(skill: Skill) -> Iterator[Problem]:
    document = skill.document
    reported = set()
    references = references_to(skill, _resembles_variable_of(skill.target))
    working = {token.span.start for token in skill.tokens} if references else set()
    for span, name, form in references:
        if form == "template" or span.start in working or (name, form) in reported:
            continue
        problem = _braced(skill, name, span) if form == "braced" else _bare(skill, name, span)
        if problem is None or is_illustration(document, span):
            continue
        reported.add((name, form))
        if not definitions_of(name, document) and not is_taught(document, span.of(document.text)):
            yield problem


@cache
def _resembles_variable_of(target: Target) -> Callable[[str], object]:
    known = tuple(target.prompt.variables)
    families = tuple(name.partition("_")[0] + "_" for name in known)
    return lambda name: name.startswith(families) or cached_near_miss(name, known)


def _guessed_folders(skill: Skill) -> Iterator[Problem]:
    document = skill.document
    guesses = present(document, _FOLDER_GUESSES)
    if not guesses:
        return
    meant = next(
        (name for name in skill.target.prompt.folder_variables if name in skill.target.body_folders(skill)),
        None,
    )
    for guess in guesses:
        found = re.compile(rf"(?<!\$){re.escape(guess[:-1])}(?=/)").search(document.text, skill.body.start)
        if found is None:
            continue
        span, name = Span(*found.span()), guess.strip("${}/")
        is_explained = name in skill.target.prompt.variables or _is_explained(document.text, name)
        if meant and not is_explained and not is_illustration(document, span):
            yield _misspelt(skill, span, f"{code(guess[:-1])} is not a variable", meant)


def _is_explained(text: str, name: str) -> bool:
    """Named anywhere but at the start of a path or after `cd`, it is being set or explained."""
    mentions = re.finditer(rf'(?P<cd>\bcd "?\$?\{{?)?\b{name}\b(?!\}}?"?/)', text)
    return any(not mention["cd"] for mention in mentions)


def _bare(skill: Skill, name: str, span: Span) -> Problem | None:
    """Without braces, only a path into the skill's own files is sure to be a mistake."""
    if skill.document.text.startswith(("/", '"/'), span.end) and name in skill.target.body_folders(skill):
        return _misspelt(skill, span, f"{code('$' + name)} has no braces", name)
    return None


def _braced(skill: Skill, name: str, span: Span) -> Problem | None:
    known, written = skill.target.prompt.variables, code(f"${{{name}}}")
    if name in known:
        return Fault(span, f"{written} has no value here", known[name]).costing("alters", "leave it as it is")
    meant = cached_near_miss(name, tuple(known))
    # `${WORKSPACE_PATH}` is an environment variable, even where `${workspacePath}` is known.
    if meant and (meant.isupper() or not name.isupper()):
        return _misspelt(skill, span, f"{written} is not a variable", meant)
    family, *words = name.split("_")
    siblings = [other for other in known if other.startswith(family + "_")]
    is_similar = any(other.split("_")[1] in words for other in siblings)
    # In code, any other name may be an environment variable.
    if len(siblings) > 1 and (is_similar or not code_at(skill.document, span.start)):
        remedy = f"The variables are {series(map(code, siblings))}."
        return Fault(span, f"{written} is not a variable", remedy).costing("alters", "leave it as it is")
    return None


def _misspelt(skill: Skill, span: Span, cause: str, name: str) -> Problem:
    """One problem stands for every use of the spelling, so its fix changes them all, or none."""
    meant, uses = f"${{{name}}}", _uses(skill.document, span)
    problem = Fault(span, cause, did_you_mean(meant)).costing("alters", "leave it as it is")
    if folder := skill.target.body_folders(skill).get(name):
        files = FileLookup.of(skill)
        for use in uses:
            path = path_after(skill.document.text, use, folder)
            if path and (missing := files.absence(folder, path.relative)):
                remedy = (
                    f"{code(meant)} stands for the folder, but there {code(path.relative)} {missing.flaw}."
                )
                return problem.with_remedy(remedy)
    return problem.with_fix(Fix(f"Change to {code(meant)}", tuple(Edit(use, meant) for use in uses)))


def _uses(document: Document, first: Span) -> list[Span]:
    """The use that is reported, and the others that are not only examples."""
    written = first.of(document.text)
    pattern = re.compile(r"(?<!\$)" + re.escape(written) + ("" if written.endswith("}") else r"\b"))
    matches = islice(pattern.finditer(document.text, document.body.start), MAX_CANDIDATES)
    others = (Span(*match.span()) for match in matches if match.start() != first.start)
    return [first, *(span for span in others if not is_illustration(document, span))]


register(
    Rule(
        "unknown-variable",
        __doc__,
        _EXAMPLE,
        SkillCheck(
            _check,
            needs=(BARE_REFERENCE, BRACED_REFERENCE, one_of(*_FOLDER_GUESSES)),
            applies_to=lambda target: target.prompt.variables,
        ),
    )
)
