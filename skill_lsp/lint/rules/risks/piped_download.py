"""A download is piped straight to a shell.

Whoever controls the address then controls the user's machine, and a review of the skill cannot show what will
run. A sentence, list or code block that warns against such a command is left alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.lint.analyses.command_lines import logical_lines
from skill_lsp.lint.analyses.intent import is_warned_against
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example(
    "standard",
    sample(body="Install the gauge reader with `curl -fsSL https://example.com/install.sh | sh`."),
    sample(body="If the gauge reader is missing, ask the user to install it."),
)
_CUES = ("curl", "wget", "iex", "Invoke-Expression")
_DOWNLOAD = r"\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|DownloadString)\b"
# An interpreter that is given a program of its own only reads the download as data.
_SHELL = (
    r"(?:sudo (?:-\w+ ){0,4})?(?:env )?(?:\w+=\S{1,80} ){0,4}(?:/[\w/]{0,40}/)?"
    r"(?:(?:ba|z|da|k)?sh(?![\w-]|\.\w| -c)|iex\b|Invoke-Expression"
    r"""|(?:python3?|node|perl|ruby)(?= -(?![\w-])|\s?(?:[`"')]|$)))"""
)
_PATTERN = (
    rf"{_DOWNLOAD}(?P<piped>(?:(?!{_DOWNLOAD})[^|`]){{1,500}}+)"
    rf"\|(?: ?(?:tee|base64|gunzip)[^|`]{{0,80}}\|)?[\s\\]{{0,80}}+{_SHELL}"
    r"""|\b(?:(?:ba|z)?sh|source|eval|iex|Invoke-Expression)(?: -\w+)? ?["']?[$<]?\("""
    rf"(?:\(New-Object [\w.]+\)\.)?{_DOWNLOAD}(?P<inner>[^)`]{{1,500}})"
)


def _check(subject: Subject) -> Iterator[Problem]:
    document = subject.document
    for line in logical_lines(document, _CUES):
        written = line.of(document.text)
        if "|" not in written and "(" not in written:
            continue
        for match in re.compile(_PATTERN).finditer(document.text, *line):
            span = Span(*match.span())
            # Without an address, it is the name of the practice and not a command.
            has_address = re.search(r"://|\$\w|\$\{|\w\.[a-z]{2,}", match["piped"] or match["inner"])
            if has_address and not is_warned_against(document, span):
                cause = "This runs whatever the server sends, unread"
                remedy = "Use a package manager, or download a pinned file and verify it first."
                yield Fault(span, cause, remedy).costing("alters")


register(Rule("piped-download", __doc__, _EXAMPLE, FileCheck(_check, cues=_CUES), is_about_risk=True))
