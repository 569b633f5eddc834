"""A path after a variable such as `${CLAUDE_SKILL_DIR}` names a file that is not there.

Such paths are checked in code too, since that is where scripts are run. Patterns, blanks to fill in, samples
of other files, and files that the skill writes are left alone. The icons in Codex's `agents/openai.yaml` are
checked too.
"""

from collections.abc import Iterator

from skill_lsp.document.tokens import VARIABLE_START
from skill_lsp.lint.analyses.file_lookup import FileLookup, MissingPath, missing_path_faults
from skill_lsp.lint.analyses.intent import is_illustration, is_made_or_optional, is_taught
from skill_lsp.lint.analyses.mentioned_paths import variable_paths
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Rule, SkillCheck, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FaultKind, Problem

_SKILL = {EXAMPLE_PATH: sample(body="Run `python ${CLAUDE_SKILL_DIR}/tides.py`.")}
_EXAMPLE = Example("claude-code", _SKILL, _SKILL | {"tide-table/tides.py": "print('ebbing')\n"})


def _check(skill: Skill) -> Iterator[Problem]:
    paths = list(variable_paths(skill))
    if not paths:
        return
    document, files = skill.document, FileLookup.of(skill)
    absent = [
        (path, files.with_namesake(missing, path.folder, path.relative, skill.package))
        for path in paths
        if (missing := files.absence(path.folder, path.relative))
    ]
    exempt = tuple(path.written for path, _ in absent if is_made_or_optional(document.text, path.span))
    variables = {path.written.partition("}")[0] for path, _ in absent}
    exempt += tuple(variable for variable in variables if is_taught(document, variable))
    by_start: dict[tuple[str, str], list[tuple[Span, str, MissingPath]]] = {}
    for path, missing in absent:
        if not path.written.startswith(exempt) and not is_illustration(document, path.span):
            start = path.folder, path.written.removesuffix(path.relative)
            by_start.setdefault(start, []).append((path.span, path.relative, missing))
    for (folder, variable), group in by_start.items():
        for fault in missing_path_faults(document, group, files, folder, is_link=False, shown_start=variable):
            yield fault.costing("alters")


register(
    Rule(
        "missing-file",
        __doc__,
        _EXAMPLE,
        SkillCheck(_check, needs=(VARIABLE_START,), applies_to=lambda target: target.prompt.variables),
        reports=FaultKind.MISSING_FILE,
    )
)
