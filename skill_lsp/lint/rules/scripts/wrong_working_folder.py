"""A relative path works only from the skill's or the plugin's folder, and is used from the project's.

Inline shell runs in the project's folder, and so do the scripts that it starts: there `scripts/tides.sh`, or
`source ./lib.sh` inside it, names nothing. The model takes a relative path to start at the skill's folder, so
it does not find a script at the top of the plugin. A command or script that changes folder is left alone.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice

from skill_lsp.document.source import Document
from skill_lsp.document.tokens import SHELL_START, Token
from skill_lsp.files.paths import is_within, joined, parent, shown
from skill_lsp.lint.analyses.inline_commands import commands_within_limits
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES
from skill_lsp.lint.analyses.path_words import fix_for_words, project_of
from skill_lsp.lint.analyses.script_runs import (
    apparent_runs,
    follows_change_of_folder,
    is_real,
    scripts_run_by,
)
from skill_lsp.lint.analyses.script_text import is_in_comment, is_in_printed_block, is_shell_script
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.resource_kinds import kind_of
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Edit, Span
from skill_lsp.text.faults import Fault, Problem, Related
from skill_lsp.text.wording import code

_SCRIPT = {"tide-table/tides.sh": "echo ebbing\n"}
_ALLOWED = "allowed-tools: Bash(sh *)"
_EXAMPLE = Example(
    "claude-code",
    {EXAMPLE_PATH: sample(_ALLOWED, "Now: !`sh tides.sh`")} | _SCRIPT,
    {EXAMPLE_PATH: sample(_ALLOWED, "Now: !`sh ${CLAUDE_SKILL_DIR}/tides.sh`")} | _SCRIPT,
)
_RELATIVE = r"[\w.][\w./-]{0,200}[./][\w-]{1,100}"
_CHANGES_FOLDER = r"\b(?:cd|pushd|chdir)\b"
_SHELL_OPENS = (
    rf"""(?m)(?:^|[;&|(]) *+(?:(?:source|\.|(?:ba)?sh|python3?|node|cat) +["']?|(?=\./))({_RELATIVE})"""
)
# Not for writing, and not as the start of a longer path.
_PROGRAM_OPENS = rf"""\(["']({_RELATIVE})["'](?:\)(?! */)|, *+(?!["'][wax]))"""
_OPENING_CALLS = ("open", "readFileSync", "readFile", "read_csv", "Path")
_IN_ANY_PROJECT = r"(?i)readme|package|pyproject|requirements|changelog|(?:skill|agents|claude)\.md"


def _check(subject: Subject) -> Iterator[Problem]:
    faults = [*_at_top_of_plugin(subject), *_in_scripts(subject)]
    if SHELL_START.may_match(subject.document.haystack):
        runners = (skill for skill in subject.skills if skill.inline_commands)
        if skill := next(runners, None):
            for token in commands_within_limits(skill):
                faults += _in_inline_shell(skill, token)
    return (fault.costing("alters") for fault in faults)


def _in_inline_shell(skill: Skill, token: Token) -> Iterator[Fault]:
    if not re.search(r"[./]\w", token.key) or re.search(_CHANGES_FOLDER, token.key):
        return
    from skill_lsp.document.shell import read_script

    script = read_script(token.key)
    if script is None:
        return
    commands = [words for words in script.commands if words and words[0].literal not in ("echo", "printf")]
    inputs = [redirect.target for redirect in script.redirects if redirect.operator == "<"]
    for word in chain(*commands, inputs):
        relative = word.literal or ""
        if re.fullmatch(_RELATIVE, relative) and (path := _shipped_file(skill, relative)):
            span = next(part.span for part in word.parts if part.text).moved(token.key_span.start)
            fault = Fault(
                span, f"Inline shell runs in the project's folder, where {code(relative)} does not exist"
            )
            start = skill.env.project if skill.candidate.root.scope == "project" else None
            yield _with_remedy(fault, skill, [(span, path)], start)


def _shipped_file(skill: Skill, relative: str) -> str | None:
    """The file of the skill or its plugin that is meant, if the project has none by that path."""
    disk, folders = skill.env.disk, []
    if skill.candidate.root.scope == "project" and disk.exists(joined(skill.env.project, relative)):
        return None
    if not skill.candidate.is_flat and not re.search(_IN_ANY_PROJECT, relative):
        folders.append(skill.candidate.folder)
    if skill.plugin and kind_of(relative) == "script":
        folders.append(skill.plugin.folder)
    return next(filter(disk.is_file, (joined(folder, relative) for folder in folders)), None)


def _at_top_of_plugin(subject: Subject) -> Iterator[Fault]:
    skill = next((skill for skill in subject.skills if skill.plugin), None)
    if skill is None or skill.plugin is None or project_of(subject):
        return
    document, disk, top = subject.document, skill.env.disk, skill.plugin.folder
    if not document.haystack.contains("scripts/") or disk.kind_of(f"{top}/scripts") != "folder":
        return
    uses = []
    for run in document.derived(apparent_runs):
        span, base, relative = run.word
        if (
            base
            or not relative.startswith("scripts/")
            or disk.exists(joined(skill.candidate.folder, relative))
        ):
            continue
        is_inline = any(token.span.holds(span.start) for token in skill.inline_commands)
        is_there = disk.is_file(path := joined(top, relative))
        if (
            is_there
            and not is_inline
            and is_real(document, run)
            and not follows_change_of_folder(document, span.start)
        ):
            uses.append((span, path))
    if uses:
        span = uses[0][0]
        fault = Fault(
            span, f"{code(span.of(document.text))} is at the top of the plugin, where no command runs"
        )
        yield _with_remedy(fault, skill, uses, skill.candidate.folder)


def _with_remedy(fault: Fault, skill: Skill, uses: list[tuple[Span, str]], start: str | None) -> Fault:
    """`start` is the known folder that a relative path would start at, for an agent with no variable."""
    for variable, folder in skill.target.body_folders(skill).items():
        if all(is_within(path, folder) for _, path in uses):
            edits = [Edit(span, f"${{{variable}}}/{shown(path, folder)}") for span, path in uses]
            return fault._replace(
                remedy=f"Write {code(edits[0].text)}.", fix=fix_for_words(skill.document, edits)
            )
    if start is None:
        return fault._replace(remedy="Tell the model to run it instead.")
    return fault._replace(remedy=f"Write {code(shown(uses[0][1], start))}.")


def _in_scripts(subject: Subject) -> Iterator[Fault]:
    own, done = subject.skills[0].candidate.folder, set()
    for run, path in scripts_run_by(subject.as_resource):
        if path in done or not is_within(path, own):
            continue
        done.add(path)
        # Given a path from the skill's folder, the model may go there first.
        is_from_skill = not run.word.base and joined(own, run.word.relative) == path
        starts = [folder for folder in (project_of(subject), own if is_from_skill else None) if folder]
        faults = list(_not_found_when_run(subject.skills[0], path, starts))
        if faults and not follows_change_of_folder(subject.document, run.word.span.start):
            related = Related(subject.file.path, run.word.span, "It is run here")
            yield from (fault._replace(related=related) for fault in faults)


def _not_found_when_run(skill: Skill, path: str, starts: list[str]) -> Iterator[Fault]:
    """Relative paths in a script that lead to the skill's files, but from none of the folders in `starts`."""
    script, disk = skill.package.read(path), skill.env.disk
    for span in script.derived(_opened_paths):
        relative = span.of(script.text)
        is_shipped = any(
            disk.is_file(joined(folder, relative)) for folder in (parent(path), skill.candidate.folder)
        )
        if is_shipped and not any(disk.exists(joined(folder, relative)) for folder in starts):
            cause = f"{code(relative)} is looked for in the working folder, which is not where it is"
            yield Fault(span, cause, "Build the path from the script's own folder.", path=path)


def _opened_paths(script: Document) -> list[Span]:
    """Nothing if the script changes folder."""
    text = script.text
    if is_shell_script(script):
        found = list(islice(re.finditer(_SHELL_OPENS, text), MAX_CANDIDATES))
    else:
        calls = islice(re.finditer(_PROGRAM_OPENS, text), MAX_CANDIDATES)
        found = [call for call in calls if text.endswith(_OPENING_CALLS, 0, call.start())]
    spans = [
        Span(*match.span(1))
        for match in found
        if not re.search(_IN_ANY_PROJECT, match[1]) and not is_in_comment(script, match.start(1))
        if not is_in_printed_block(script, match.start(1))
    ]
    return [] if not spans or re.search(_CHANGES_FOLDER, text) else spans


register(Rule("wrong-working-folder", __doc__, _EXAMPLE, FileCheck(_check)))
