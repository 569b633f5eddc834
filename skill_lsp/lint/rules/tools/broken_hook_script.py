"""A hook runs a script that is missing or cannot be run.

A relative path starts from the folder that the hook runs in, which in Claude Code is the project's and not
the skill's or the plugin's. A script that is run directly must be executable, in git too. What
`unrunnable-script` finds, such as CRLF line ends, is reported in the script. A variable that works in the
body may be empty in a hook. A command that changes folder or tests for its script first is left alone.
"""

import re
from collections.abc import Iterator

from skill_lsp.files.paths import is_within, joined, name_of, shown
from skill_lsp.lint.analyses.file_lookup import FileLookup
from skill_lsp.lint.analyses.script_faults import faults_as_saved, flaw_in_mode
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Rule, ValueCheck, register
from skill_lsp.targets.calling.tools import Flaw
from skill_lsp.targets.loading.decode import FieldValue
from skill_lsp.targets.skill import Skill
from skill_lsp.text.edits import Edit, Fix, Span
from skill_lsp.text.faults import Fault, Problem, Related
from skill_lsp.text.wording import code, series

_SKILL = {
    "tide-table/SKILL.md": sample(
        "hooks:\n  Stop:\n    - hooks:\n        - type: command\n"
        "          command: sh ${CLAUDE_PROJECT_DIR}/.claude/hooks/log.sh"
    )
}
_EXAMPLE = Example("claude-code", _SKILL, _SKILL | {"../hooks/log.sh": "date >> tides.log\n"})
_INTERPRETER = r"(?:ba|z)?sh|python[\d.]*|node|bun|deno|tsx|ruby|perl|pwsh|uv|source|\."
_SCRIPT_NAME = r"\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|ps1)$"
_GUARDED = r"(?:^|[\s;&(])(?:cd|pushd|test|\[\[?|command -v) |\|\|"
_FROM_PROJECT = r"(?:\$\{?\w*PROJECT_DIR\}?/(?!\.))?([^$*?{`~/][^$*?{`]*)"
_FROM_HOME = r"(?:~|\$\{?HOME\}?|/Users|/home)/"
_MAX_LENGTH = 4_000


def _check(skill: Skill, field_value: FieldValue) -> Iterator[Problem]:
    assert skill.header is not None
    command, span = str(field_value.value)[:_MAX_LENGTH], skill.header.span(field_value.node)
    folders = skill.target.hooks.folders(skill)
    for name in skill.target.hooks.unset_variables(skill):
        if _use_of(name).search(command):
            others = [f"`${{{other}}}`" for other in folders if other]
            remedy = f"A hook has {series(others)}." if others else "Write the path without it."
            fix = _with_equal_variable(skill, name, span, folders)
            fault = Fault(span, f"`{name}` is not set in a hook", remedy, fix=fix)
            yield fault.costing("alters", "run it with nothing there")
    if re.search(_GUARDED, command):
        return
    for script, interpreter in _scripts(command):
        match = re.fullmatch(r"(?:\$\{?(\w+)\}?/)?([^$*?{`~/][^$*?{`]*)", script)
        folder = match and folders.get(match[1] or "")
        if not match or not folder:
            if flaw := _flaw_in_start(skill, script):
                written = skill.header.span_within(field_value.node, script)
                yield flaw.at(written, script).costing("alters", "fail to run this hook")
            continue
        path, is_shared = joined(folder, match[2]), skill.candidate.root.scope != "user"
        if skill.env.disk.is_file(path) and skill.env.disk.access.may_follow(skill.candidate.folder, path):
            related = Related(skill.candidate.path, span, "The hook")
            for fault in faults_as_saved(
                skill.package.read(path), interpreter, skill.env.disk, is_shared=is_shared
            ):
                yield fault._replace(path=path, related=related).costing("alters", "fail to run the hook")
        if flaw := _flaw(skill, folder, script.removesuffix(match[2]), match[2], is_direct=not interpreter):
            written = skill.header.span_within(field_value.node, match[2])
            fix = flaw.at(written, match[2]).fix
            yield flaw.at(span, script).costing("alters", "fail to run this hook").with_fix(fix)


def _flaw_in_start(skill: Skill, script: str) -> Flaw | None:
    """A published hook runs in the user's project, which will not have the scripts that come with it."""
    own, disk = skill.candidate.folder, skill.env.disk
    top = skill.plugin.folder if skill.plugin else own
    variable = next(
        (name for name, at in skill.target.hooks.folders(skill).items() if name and at == top), None
    )
    if variable is None:
        return None
    if relative := re.fullmatch(_FROM_PROJECT, script):
        paths = [joined(folder, relative[1]) for folder in (own, top)]
    # In a skill's own text, these are for `home-path` and `hardcoded-skill-path`.
    elif skill.candidate.path.endswith(".json") and re.match(_FROM_HOME, script):
        steps = script.split("/")
        paths = [joined(top, "/".join(steps[start:])) for start in range(1, len(steps) - 1)]
    else:
        return None
    path = next((path for path in paths if is_within(path, top) and disk.is_file(path)), None)
    if path is None:
        return None
    meant = f"${{{variable}}}/{shown(path, top)}"
    what = f"is in the {'plugin' if skill.plugin else 'skill'}, and this path does not start there"
    return Flaw(what, f"Write {code(meant)}.", meant)


def _use_of(variable: str) -> re.Pattern[str]:
    return re.compile(rf"\$(?:{variable}\b|\{{{variable}\}})")


def _with_equal_variable(skill: Skill, name: str, span: Span, folders: dict[str, str]) -> Fix | None:
    """Changes the variable to one by which a hook reaches the folder that it stands for in the body."""
    meant = skill.target.body_folders(skill).get(name)
    other = next((one for one in folders if one and meant and is_within(meant, folders[one])), None)
    if not (meant and other):
        return None
    written = f"${{{other}}}{meant.removeprefix(folders[other])}"
    uses = _use_of(name).finditer(skill.document.text, *span)
    return Fix(f"Change to {code(written)}", tuple(Edit(Span(*use.span()), written) for use in uses))


def _scripts(command: str) -> Iterator[tuple[str, str]]:
    """Each script with its interpreter, which is empty if it is run directly."""
    import shlex

    for simple in re.split(r"&&|[;|\n]", command):
        try:
            words = [word for word in shlex.split(simple) if not re.match(r"\w+=|run$", word)]
        except ValueError:
            return
        operands = [word for word in words[1:] if not word.startswith("-")]
        if words and re.fullmatch(_INTERPRETER, words[0].rpartition("/")[2]):
            if operands and not {"-c", "-e", "-m"} & set(words) and re.search(_SCRIPT_NAME, operands[0]):
                yield operands[0], name_of(words[0])
        # Installed and built programs are not in a fresh checkout.
        elif words and "/" in words[0] and not re.search(r"node_modules/|venv/|vendor/|target/", words[0]):
            yield words[0], ""


def _flaw(skill: Skill, folder: str, start: str, relative: str, *, is_direct: bool) -> Flaw | None:
    """`start` is the variable that stands for the folder, as it is written."""
    own, files = skill.candidate.folder, FileLookup.of(skill)
    if missing := files.absence(folder, relative):
        if folder != own and files.absence(own, relative) is None:
            path = shown(joined(own, relative), folder)
            what = "is in the skill's folder, and this path does not start there"
            return Flaw(what, f"Write {code(start + path)}.", path)
        return Flaw(missing.flaw, missing.remedy, missing.meant)
    return flaw_in_mode(skill.env.disk, joined(folder, relative)) if is_direct else None


register(Rule("broken-hook-script", __doc__, _EXAMPLE, ValueCheck(_check, syntax="command")))
