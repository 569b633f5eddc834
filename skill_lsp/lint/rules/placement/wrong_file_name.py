"""A skill outside any agent's folder is not named exactly `SKILL.md`.

It may work on a disk that ignores case, but on Linux almost no agent will find it once it is installed.
Inside an agent's folder, the same mistake is `never-found`. Codex's `agents/openai.yaml` is reported here
when it is named `openai.yml`.
"""

from collections.abc import Iterator

from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.targets.discovery.not_found import wrong_file_name
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.text.faults import FaultKind, Problem

_EXAMPLE = Example(
    "standard",
    {"../../library/tide-table/skill.md": sample()},
    {"../../library/tide-table/SKILL.md": sample()},
)


def _check(subject: Subject) -> Iterator[Problem]:
    candidate = subject.skills[0].candidate
    if candidate.root.scope == "loose" and candidate.parts[-1] != SKILL_FILE:
        yield wrong_file_name(candidate).costing("alters")


register(Rule("wrong-file-name", __doc__, _EXAMPLE, FileCheck(_check), reports=FaultKind.WRONG_FILE_NAME))
