"""A path leads into one person's home folder.

It works on the author's machine alone. Examples such as `/home/user`, the accounts of containers and CI, and
skills in your own home folder are left alone.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import matches
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, is_illustration, is_warned_against
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "standard", sample(body="Read /Users/mk/tides/today.csv."), sample(body="Read ~/tides/today.csv.")
)
_HOME = one_of("/Users/", "/home/", ":\\Users\\") + r"(?=(\w[\w.-]{0,40}+)[/\\])"
_GENERIC_ACCOUNT = (
    r"(?i).*(?:user|name|example).*|you.*|me|my.*|someone|foo|x+|alice|bob|j(?:ohn|ane)?\.?(?:doe)?|dev(?:eloper)?"
    r"|shared|public|default|admin.*|runner|ubuntu|node|app|vscode|linuxbrew|jovyan|coder|deploy|git|pi|site"
    r"|jenkins|circleci|vagrant|oracle|agent|sandbox|claude|test"
)


def _check(subject: Subject) -> Iterator[Problem]:
    document, text = subject.document, subject.document.text
    for match in islice(matches(document, _HOME), MAX_CANDIDATES):
        home, start = match[0], match.start()
        is_absolute = home[0] == ":" or not re.search(
            r"(?<!\b[A-Z])[\w.}>~*)\]]$", text[max(start - 2, 0) : start]
        )
        if not is_absolute or re.fullmatch(_GENERIC_ACCOUNT, match[1]):
            continue
        span = Span(start - (home[0] == ":" and start > 0), match.end(1))
        is_own = subject.skills[0].candidate.root.scope == "user"
        if not is_own and not is_illustration(document, span) and not is_warned_against(document, span):
            cause = f"{code(span.of(text))} is one person's home folder"
            yield Fault(span, cause, "Use `~`, or a path from the skill's folder.").costing("alters")


register(Rule("home-path", __doc__, _EXAMPLE, FileCheck(_check, needs=(_HOME,))))
