"""A script is run directly, and is not executable.

The shell answers "Permission denied". The mode that git records counts too, since that is what others get,
and on Windows it is the only one. Naming the interpreter is the surer fix, because some installers drop
modes. Left alone are a script that the skill itself gives `chmod +x`, and a sentence that only names one,
such as "run `tides.py`", where the model supplies the interpreter.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.search import occurrences
from skill_lsp.files.paths import name_of
from skill_lsp.lint.analyses.script_faults import flaw_in_mode, interpreter_for
from skill_lsp.lint.analyses.script_runs import ScriptRun, is_real, is_shorthand, scripts_run_by
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Problem
from skill_lsp.text.wording import code

_SCRIPT = {"tide-table/scripts/tides.sh": "#!/bin/sh\necho ebbing\n"}
_EXAMPLE = Example(
    "standard",
    {EXAMPLE_PATH: sample(body="Run `scripts/tides.sh north-quay`.")} | _SCRIPT,
    {EXAMPLE_PATH: sample(body="Run `sh scripts/tides.sh north-quay`.")} | _SCRIPT,
)


def _check(resource: Resource) -> Iterator[Problem]:
    document, skill = resource.document, resource.owner.skills[0]
    by_script: dict[str, list[ScriptRun]] = {}
    for run, path in scripts_run_by(resource):
        if not run.interpreter:
            by_script.setdefault(path, []).append(run)
    for path, runs in by_script.items():
        flaw = flaw_in_mode(skill.env.disk, path)
        script = skill.package.read(path)
        # An empty file only holds a place.
        if flaw is None or not script.text or _is_made_executable(resource, path):
            continue
        if direct := [
            run for run in runs if not is_shorthand(resource, run, script) and is_real(document, run)
        ]:
            span = direct[0].word.span
            fault = flaw.at(span, span.of(document.text))
            if interpreter := interpreter_for(script):
                edits = tuple(Edit(_before_quote(document.text, run), f"{interpreter} ") for run in direct)
                fault = fault._replace(fix=Fix(f"Run it with {code(interpreter)}", edits))
            yield fault.costing("alters")


def _before_quote(text: str, run: ScriptRun) -> Span:
    start = run.word.span.start - text.endswith(('"', "'"), 0, run.word.span.start)
    return Span(start, start)


def _is_made_executable(resource: Resource, path: str) -> bool:
    commands = (
        (document, start)
        for document in (resource.document, resource.owner.document)
        for _, start in occurrences(document, ["chmod "])
    )
    # The script itself, a pattern or a folder.
    operand = rf"{re.escape(name_of(path))}|\*|/(?![\w.])"
    chmod = rf"chmod (?:-R )?(?:[ugoa]*\+r?x|0?7\d\d) [^`\n]{{0,200}}(?:{operand})"
    return any(re.compile(chmod).match(document.text, start) for document, start in commands)


register(Rule("script-not-executable", __doc__, _EXAMPLE, ResourceCheck(_check, ("skill", "reference"))))
