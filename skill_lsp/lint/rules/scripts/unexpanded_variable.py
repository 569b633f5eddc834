"""A reference or a script uses a variable that only the skill's own file gets.

Agents replace `${CLAUDE_SKILL_DIR}` or `$ARGUMENTS` in the text of the skill. The model reads other files as
they are, and a script does not find these names in its environment, so `${CLAUDE_SKILL_DIR}/data.csv` becomes
`/data.csv`. In a reference, a variable counts if it leads to one of the skill's files, and `$ARGUMENTS` or
inline shell unless it is in a guide to writing skills or commands. A script may set the variable, test it, or
have a default, and one that a hook runs has the hook's variables.
"""

import re
from collections.abc import Iterator
from itertools import islice

from skill_lsp.document.search import count_of, matches, occurrences, present, text_before
from skill_lsp.files.paths import joined, name_of, shown
from skill_lsp.lint.analyses.inline_commands import runs_inline_shell
from skill_lsp.lint.analyses.intent import (
    MAX_CANDIDATES,
    code_at,
    is_about_skills,
    is_illustration,
    is_in_other_language,
    is_taught,
)
from skill_lsp.lint.analyses.mentioned_paths import is_led_to
from skill_lsp.lint.analyses.path_words import fix_for_words, folder_of, words_with
from skill_lsp.lint.analyses.script_runs import scripts_run_by
from skill_lsp.lint.analyses.script_text import is_in_comment, is_shell_script
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.resolver.publications import PLUGIN_MARKERS
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Edit, Span
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_FILES = {EXAMPLE_PATH: sample(body="See [the steps](steps.md)."), "tide-table/tides.py": "print('ebbing')\n"}
_EXAMPLE = Example(
    "claude-code",
    _FILES | {"tide-table/steps.md": "Run `python ${CLAUDE_SKILL_DIR}/tides.py`.\n"},
    _FILES | {"tide-table/steps.md": "Run `python tides.py` in the skill's folder.\n"},
)
_ARGUMENTS = "$ARGUMENTS"
_INLINE_SHELL = one_of("!`") + r"(?<!\S!`)[^`\s][^`\n]{0,500}`"
_PROMPTS = [target.prompt for target in TARGETS.values()]
_VARIABLES = sorted({name for prompt in _PROMPTS for name in prompt.variables if name.isidentifier()})
_NOT_IN_ENVIRONMENT = sorted({name for prompt in _PROMPTS for name in prompt.unexported_variables})
_NOT_IN_HOOKS = {name for prompt in _PROMPTS for name in prompt.folder_variables}
_MAX_ARGUMENTS_OUTSIDE_A_GUIDE = 3
# In these patterns, NAME stands for the variable.
_SHELL_READ = r"\$(?:NAME\b|\{NAME\})"
_PROGRAM_READ = (
    r"""environ\[["']NAME["']\]|(?:environ\.get|getenv)\(["']NAME["']\)|process\.env\.NAME\b|\$\{NAME\}/"""
)
_HAS_FALLBACK = (
    r"""\{NAME:?[-+=]|-[nzd] "?\$\{?NAME|NAME["'\])]*+(?: or | \|\|| \?| &&| in )|\bif\b.{0,200}NAME"""
    r"""|NAME["'], *(?!["']{2}\))"""
)


def _check(resource: Resource) -> Iterator[Problem]:
    if resource.kind == "script":
        faults = list(_in_script(resource))
    elif _is_prompt_of_plugin(resource):
        return
    else:
        faults = [
            *_paths_in_reference(resource),
            *_arguments_in_reference(resource),
            *_shell_in_reference(resource),
        ]
    if faults and (resource.kind == "script" or is_led_to(resource)):
        yield from (fault.costing("alters") for fault in faults)


def _is_prompt_of_plugin(resource: Resource) -> bool:
    """A skill at the top of a plugin has the plugin's commands and subagents among its files."""
    skill = resource.owner.skills[0]
    is_plugin = any(map(skill.env.disk.listing(skill.package.folder).has, PLUGIN_MARKERS))
    return is_plugin and skill.package.relative(resource.path).startswith(("commands/", "agents/"))


def _paths_in_reference(resource: Resource) -> Iterator[Fault]:
    document, skill = resource.document, resource.owner.skills[0]
    uses: dict[str, list[Edit]] = {}
    for word in words_with(document, _VARIABLES):
        folder = folder_of(word, resource.owner) if word.variable in _VARIABLES and "$" in word.base else None
        path = joined(folder, word.relative) if folder else None
        if path and skill.env.disk.is_file(path) and not is_illustration(document, word.span):
            uses.setdefault(word.variable, []).append(Edit(word.span, shown(path, skill.candidate.folder)))
    for name, edits in uses.items():
        if not _is_set(resource, name):
            cause = f"`{name}` is replaced only in the skill's own file, and is empty in a shell"
            remedy = f"Write {code(edits[0].text)}, from the skill's folder."
            yield Fault(edits[0].span, cause, remedy, fix=fix_for_words(document, edits))


def _arguments_in_reference(resource: Resource) -> Iterator[Fault]:
    document = resource.document
    if not 0 < count_of(document, _ARGUMENTS) <= _MAX_ARGUMENTS_OUTSIDE_A_GUIDE:
        return
    is_guide = is_about_skills(resource.owner.document) or is_taught(resource.owner.document, _ARGUMENTS)
    if is_guide or present(document, ("argument-hint", "SKILL.md")) or _is_set(resource, _ARGUMENTS[1:]):
        return
    for _, start in occurrences(document, [_ARGUMENTS]):
        span = Span(start, start + len(_ARGUMENTS))
        if not is_illustration(document, span) and not is_in_other_language(document, start):
            cause = f"{code(_ARGUMENTS)} is replaced only in the skill's own file"
            yield Fault(span, cause, "Refer to the user's request in words.")
            return


def _shell_in_reference(resource: Resource) -> Iterator[Fault]:
    document, owner = resource.document, resource.owner
    command = next(iter(matches(document, _INLINE_SHELL)), None)
    if command is None or not any(
        skill.is_chosen and runs_inline_shell(skill.target) for skill in owner.skills
    ):
        return
    if is_about_skills(owner.document) or present(document, ("allowed-tools", "SKILL.md")):
        return
    # The code span starts after the `!`, so any code that holds the `!` is an example.
    if code_at(document, command.start()) is None:
        cause = "Inline shell runs only in the skill's own file"
        yield Fault(Span(*command.span()), cause, "Move it there, or tell the model to run the command.")


def _in_script(resource: Resource) -> Iterator[Fault]:
    script = resource.document
    is_shell = is_shell_script(script)
    for name in present(script, [*_NOT_IN_ENVIRONMENT, _ARGUMENTS[1:]] if is_shell else _NOT_IN_ENVIRONMENT):
        pattern = (_SHELL_READ if is_shell else _PROGRAM_READ).replace("NAME", name)
        reads = islice(re.finditer(pattern, script.text), MAX_CANDIDATES)
        read = next((read for read in reads if _is_read(resource, read)), None)
        if (
            read is None
            or _is_set(resource, name)
            or re.search(_HAS_FALLBACK.replace("NAME", name), script.text)
        ):
            continue
        if name in _NOT_IN_HOOKS or _is_run_by_body_alone(resource):
            remedy = "Pass it as an argument, or for the skill's files start at the script's own folder."
            yield Fault(Span(*read.span()), f"`{name}` is not in a script's environment", remedy)


def _is_read(resource: Resource, read: re.Match[str]) -> bool:
    script = resource.document
    if is_in_comment(script, read.start()) or script.text.endswith(("\\", "'"), 0, read.start()):
        return False
    # A script that writes or checks skills has these names in its messages and templates.
    if read[0].startswith("$") and is_about_skills(resource.owner.document):
        return False
    stored = re.search(r"(\w+) = (?:os\.)?$", text_before(script.text, read.start()))
    # Python raises an error for a missing key, before any test of the value.
    if stored is None or read[0].startswith("environ["):
        return True
    return not re.search(rf"\bif \(?(?:not |!)?{stored[1]}\b|\b{stored[1]} (?:or|\|\||\?)", script.text)


def _is_set(resource: Resource, name: str) -> bool:
    """By the file itself, or by the skill's command."""
    assignment = re.compile(rf"\b{name}(?:=|[\"']?\]? = )")
    return any(assignment.search(document.text) for document in (resource.document, resource.owner.document))


def _is_run_by_body_alone(script: Resource) -> bool:
    owner = script.owner
    header = owner.document.text[: owner.document.body.start]
    if name_of(script.path) in header or "hook" in owner.skills[0].package.relative(script.path):
        return False
    return any(path == script.path for _, path in scripts_run_by(owner.as_resource))


_CHECK = ResourceCheck(
    _check, ("reference", "script"), needs=(one_of(*_VARIABLES, _ARGUMENTS[1:]), _INLINE_SHELL)
)
register(Rule("unexpanded-variable", __doc__, _EXAMPLE, _CHECK))
