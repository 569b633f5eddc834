"""The body names a script or a reference that is not in the skill's folder for them.

Only paths in code that lead into the skill's own `scripts/`, `references/` or `assets/` count, and only if
that folder is there, since otherwise the path may be about the user's project. Even so, about half of
such paths are examples or another skill's files, which is why the rule is off by default.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import text_before
from skill_lsp.lint.analyses.file_lookup import FileLookup
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, SHELL_LANGUAGES, code_at
from skill_lsp.lint.analyses.mentioned_paths import RESOURCE_FOLDERS, is_file_path
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_SCRIPT = {"tide-table/scripts/tides.py": "print('high')\n"}
_EXAMPLE = Example(
    "standard",
    {EXAMPLE_PATH: sample(body="Run `python scripts/tide.py`."), **_SCRIPT},
    {EXAMPLE_PATH: sample(body="Run `python scripts/tides.py`."), **_SCRIPT},
)
_NOT_THERE_YET = r"(?i)creat|generat|writ|sav|output|\badd|e\.g\.|example|such as|like|\bif\b|>|-o "


def _check(subject: Subject) -> Iterator[Problem]:
    document, skill = subject.document, subject.skills[0]
    own, disk = skill.candidate.folder, skill.env.disk
    folders = [] if skill.candidate.is_flat else disk.listing(own).folders
    files, seen = FileLookup(disk), set()
    for folder in filter(RESOURCE_FOLDERS.__contains__, folders):
        pattern = re.compile(rf"{folder}/(?<=[ `]{folder}/)[\w./-]{{1,200}}\.\w{{1,5}}(?=[ `\r\n])")
        for match in islice(pattern.finditer(document.text, document.body.start), MAX_CANDIDATES):
            if match[0] in seen or not is_file_path(match[0]):
                continue
            seen.add(match[0])
            missing = files.absence(own, match[0])
            if not missing or not files.absence(skill.env.project, match[0]):
                continue
            region = code_at(document, match.start())
            is_planned = re.search(_NOT_THERE_YET, text_before(document.text, match.start()))
            is_link_text = document.text.startswith("`](", match.end())
            if region and region.language in SHELL_LANGUAGES and not is_planned and not is_link_text:
                cause = f"{code(match[0])} {missing.flaw}"
                yield Fault(Span(*match.span()), cause, missing.remedy).costing("alters")


register(Rule("missing-resource", __doc__, _EXAMPLE, FileCheck(_check), is_opt_in=True))
