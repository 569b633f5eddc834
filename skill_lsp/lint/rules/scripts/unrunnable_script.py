"""A script that the skill runs cannot run as it is saved.

It has CRLF line ends or a byte order mark, is in UTF-16, has no shebang, or has one that names a program of
one machine, such as `/opt/homebrew/bin/python3`. Only what matters to the way it is run counts: `python3
x.py` needs no shebang and accepts CRLF. The finding is in the script. A script that needs bash and is given
to `sh`, which on Debian and Ubuntu is another shell, is reported at the command. So is one that is given to
another language's interpreter, as in `bash x.py`.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.intent import code_at
from skill_lsp.lint.analyses.path_words import is_personal
from skill_lsp.lint.analyses.script_faults import faults_as_saved, interpreter_for
from skill_lsp.lint.analyses.script_runs import ScriptRun, is_real, is_shorthand, scripts_run_by
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.edits import Fix, Span
from skill_lsp.text.faults import Fault, Problem, Related
from skill_lsp.text.wording import code

_SKILL = {EXAMPLE_PATH: sample(body="Run `sh scripts/tides.sh`.")}
_EXAMPLE = Example(
    "standard",
    _SKILL | {"tide-table/scripts/tides.sh": "set -e\r\necho ebbing\r\n"},
    _SKILL | {"tide-table/scripts/tides.sh": "set -e\necho ebbing\n"},
    described_as="A body that says `sh scripts/tides.sh`, where that script has CRLF line ends.",
)
_ONLY_IN_BASH = (
    r"(?m)^[^#\n]{0,200}?"
    r"""(\[\[(?= )|\bpipefail\b|\bBASH_SOURCE\b|<<<|\b\w+=\(|(?<![^\s;])source(?= ["$./]))"""
)
_LANGUAGES = {r"(?:ba|z)?sh": ("sh", "bash"), r"python[\d.]*": ("py",), "node": ("js", "mjs", "cjs")}


def _check(resource: Resource) -> Iterator[Problem]:
    document, skill = resource.document, resource.owner.skills[0]
    done = set()
    for run, path in scripts_run_by(resource):
        if (path, run.interpreter) in done:
            continue
        script = skill.package.read(path)
        used_here = Related(resource.path, run.word.span, "It is run here")
        faults = [
            fault._replace(path=path, related=used_here)
            for fault in faults_as_saved(
                script, run.interpreter, skill.env.disk, is_shared=not is_personal(resource.owner)
            )
        ]
        faults += _given_to_wrong_shell(run, script)
        faults = list(_given_to_wrong_language(document, run, script)) or faults
        if faults and (is_shorthand(resource, run, script) or not is_real(document, run)):
            continue
        done.add((path, run.interpreter))
        yield from (fault.costing("alters") for fault in faults)


def _given_to_wrong_shell(run: ScriptRun, script: Document) -> Iterator[Fault]:
    if (
        run.interpreter == "sh"
        and interpreter_for(script) == "bash"
        and (found := re.search(_ONLY_IN_BASH, script.text))
    ):
        span = Span(run.start, run.start + len(run.interpreter))
        syntax = "an array" if found[1].endswith("=(") else code(found[1])
        cause = f"The script uses {syntax}, which `sh` lacks on Debian and Ubuntu"
        yield Fault(span, cause, "Run it with `bash`.", fix=Fix.changing(span, "bash"))


def _given_to_wrong_language(document: Document, run: ScriptRun, script: Document) -> Iterator[Fault]:
    right, suffix = interpreter_for(script) or "", script.path.rpartition(".")[2]
    given, needed = _suffixes_run_by(run.interpreter), _suffixes_run_by(right)
    # In a sentence, the word before a path need not be a command.
    if given and given != needed and suffix in needed and code_at(document, run.start):
        span = Span(run.start, run.start + len(run.interpreter))
        cause = f"{code(run.interpreter)} cannot run a {code('.' + suffix)} script"
        yield Fault(span, cause, f"Run it with {code(right)}.", fix=Fix.changing(span, right))


def _suffixes_run_by(program: str) -> tuple[str, ...]:
    return next((suffixes for pattern, suffixes in _LANGUAGES.items() if re.fullmatch(pattern, program)), ())


register(Rule("unrunnable-script", __doc__, _EXAMPLE, ResourceCheck(_check, ("skill", "reference"))))
