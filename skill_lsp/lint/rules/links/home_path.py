"""A path leads into one person's home folder.

It works on the author's machine alone. Examples such as `/home/user`, the accounts of containers and CI,
quoted output, and skills in your own home folder are left alone. Scripts other than tests are checked too,
and in references the paths of scripts and of skills' files.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import matches, text_after, text_before
from skill_lsp.files.paths import name_of
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES, is_illustration, is_warned_against
from skill_lsp.lint.analyses.mentioned_paths import is_led_to
from skill_lsp.lint.analyses.path_words import is_personal
from skill_lsp.lint.analyses.script_runs import apparent_runs
from skill_lsp.lint.analyses.script_text import is_in_comment
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "standard", sample(body="Read /Users/mk/tides/today.csv."), sample(body="Read ~/tides/today.csv.")
)
_HOME = one_of("/Users/", "/home/", ":\\Users\\") + r"(?=(\w[\w.-]{0,40}+)[/\\])"
_GENERIC_ACCOUNT = (
    r"(?i).*(?:user|name|example).*|you.*|me|my.*|someone|foo|x+|.|alice|bob|j(?:ohn|ane)?\.?(?:doe)?|dev(?:eloper)?"
    r"|shared|public|default|admin.*|runner|ubuntu|node|app|vscode|linuxbrew|jovyan|coder|deploy|git|pi|site"
    r"|jenkins|circleci|vagrant|oracle|agent|sandbox|claude|test|demo"
)
_SAMPLE = r"(?i)\b(?:error|failed|warning|exception|fatal)\b|\be\.g\b|\b(?:output|example):"


def _check(resource: Resource) -> Iterator[Problem]:
    spans = [] if is_personal(resource.owner) else list(_personal_homes(resource))
    if spans and (resource.kind == "script" or is_led_to(resource)):
        for span in spans:
            if _is_used(resource, span):
                cause = f"{code(span.of(resource.document.text))} is one person's home folder"
                yield Fault(span, cause, "Use `~`, or a path from the skill's folder.").costing("alters")


def _personal_homes(resource: Resource) -> Iterator[Span]:
    document, text = resource.document, resource.document.text
    found = list(islice(matches(document, _HOME), MAX_CANDIDATES))
    # An account that is once given as an example is one throughout a text.
    samples = {match[1] for match in found if re.search(_SAMPLE, text_before(text, match.start()))}
    for match in found:
        if match[1] in samples and resource.kind != "script":
            continue
        home, start = match[0], match.start()
        is_absolute = home[0] == ":" or not re.search(
            r"(?<!\b[A-Z])[\w.}>~*)\]]$", text[max(start - 2, 0) : start]
        )
        if is_absolute and not re.fullmatch(_GENERIC_ACCOUNT, match[1]):
            yield Span(start - (home[0] == ":" and start > 0), match.end(1))


def _is_used(resource: Resource, span: Span) -> bool:
    document = resource.document
    if resource.kind == "script":
        # In a test, such a path is made-up data.
        return "test" not in name_of(resource.path).lower() and not is_in_comment(document, span.start)
    # A reference has many such paths in samples of output.
    if (
        resource.kind == "reference"
        and "/skills/" not in text_after(document.text, span.end).partition(" ")[0]
    ):
        runs = document.derived(apparent_runs)
        if not any(run.interpreter and run.word.span.holds(span.start) for run in runs):
            return False
    return not is_illustration(document, span) and not is_warned_against(document, span)


register(
    Rule(
        "home-path",
        __doc__,
        _EXAMPLE,
        ResourceCheck(_check, ("skill", "reference", "script"), needs=(_HOME,)),
    )
)
