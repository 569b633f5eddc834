"""A path to one of the skill's files has backslashes, which work only on Windows.

Forward slashes work everywhere. Instructions that are meant for Windows are left alone.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import matches, text_before
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.file_lookup import FileLookup
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, code_at, is_warned_against, lead_in
from skill_lsp.lint.analyses.mentioned_paths import RESOURCE_FOLDERS
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_SCRIPT = {"tide-table/scripts/tides.py": "print('ebbing')\n"}
_EXAMPLE = Example(
    "standard",
    {EXAMPLE_PATH: sample(body="Run `python scripts\\tides.py`.")} | _SCRIPT,
    {EXAMPLE_PATH: sample(body="Run `python scripts/tides.py`.")} | _SCRIPT,
)
_PATH = one_of(*(f"{folder}\\" for folder in RESOURCE_FOLDERS)) + r"[\w\\.-]{0,200}\.\w{1,8}"
_WINDOWS = r"(?i)windows|powershell|pwsh|\bcmd\b|\bbat(?:ch)?\b|\bps1\b"


def _check(subject: Subject) -> Iterator[Problem]:
    document, skill = subject.document, subject.skills[0]
    for path in islice(matches(document, _PATH, document.body.start), MAX_CANDIDATES):
        before = text_before(document.text, path.start())
        # A link, and a path after a variable, have their own rules.
        if re.search(r"(?:\]\((?:\.[/\\])?|[\w}][/\\]|\w)$", before):
            continue
        missing, span = FileLookup.of(skill).absence(skill.candidate.folder, path[0]), Span(*path.span())
        if (
            missing
            and missing.meant
            and not _is_for_windows(document, span)
            and not is_warned_against(document, span)
        ):
            fix = Fix.changing(span, missing.meant)
            cause = f"{code(path[0])} {missing.flaw}"
            yield Fault(span, cause, missing.remedy, fix=fix).costing("alters")


def _is_for_windows(document: Document, span: Span) -> bool:
    context = [text_before(document.text, span.end), lead_in(document, span.start)]
    if region := code_at(document, span.start):
        context += [region.language, lead_in(document, region.span.start)]
    return re.search(_WINDOWS, " ".join(context)) is not None


register(Rule("backslash-path", __doc__, _EXAMPLE, FileCheck(_check, needs=(_PATH,))))
