"""A path reaches one of the skill's files through a place where the skill need not be.

`~/.claude/skills/NAME/run.sh` works for an author who keeps a copy there, and `skills/NAME/run.sh` only at
the top of the author's repository. A plugin is installed in a cache, and a library's skill wherever the user
chooses. A project's skill may use its own path from the project, and yours its path from your home folder.
Installation steps, samples of settings, and texts that offer several places are left alone. It is info
where the project's README says to install the skill in that place, and no plugin ships it.
"""

import re
from collections.abc import Iterator

from skill_lsp.document.search import text_after, text_before
from skill_lsp.files.paths import is_within, joined, name_of, parent, shown
from skill_lsp.lint.analyses.intent import SAMPLE_LANGUAGES, code_at, is_warned_against
from skill_lsp.lint.analyses.mentioned_paths import is_led_to
from skill_lsp.lint.analyses.path_words import (
    PathWord,
    after_own_folder,
    fix_for_words,
    is_personal,
    project_of,
    words_with,
)
from skill_lsp.lint.analyses.script_runs import apparent_runs, follows_change_of_folder, is_real
from skill_lsp.lint.analyses.script_text import is_in_comment, is_shell_script
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, Subject, register
from skill_lsp.text.edits import Edit
from skill_lsp.text.faults import Fault, Problem
from skill_lsp.text.wording import code

_SCRIPT = {"tide-table/tides.py": "print('ebbing')\n"}
_EXAMPLE = Example(
    "claude-code",
    {EXAMPLE_PATH: sample(body="Run `python ~/.claude/skills/tide-table/tides.py`.")} | _SCRIPT,
    {EXAMPLE_PATH: sample(body="Run `python ${CLAUDE_SKILL_DIR}/tides.py`.")} | _SCRIPT,
)
_NOT_A_USE = (
    r"(?i)\b(?:cp|ln|mv|rm|mkdir|chmod|clone|rsync|alias|test|if|otherwise|manual\w*|install(?:ed|ation)|e\.g)\b"
    r"|fall.?back|\[ -\w |:-|\|\| "
)
_THROUGH_A_SKILL = r"skills/(?P<skill>[\w-]+)/(?P<rest>.+)"


def _check(resource: Resource) -> Iterator[Problem]:
    document, owner = resource.document, resource.owner
    if owner.skills[0].candidate.is_flat and not owner.skills[0].package.plugins:
        return
    name = name_of(owner.skills[0].candidate.folder)
    places: dict[str, set[str]] = {}
    uses: list[tuple[PathWord, str]] = []
    # A file tends to repeat its paths.
    meant: dict[str, str | None] = {}
    for word in words_with(document, ["skills/", "/plugins/", f"/{name}/"]):
        written = word.span.of(document.text)
        if written not in meant:
            meant[written] = _file_meant(word, owner)
        if path := meant[written]:
            places.setdefault(path, set()).add(written.removeprefix("./"))
            # An absolute path is `home-path`'s, or is that of a hosted agent.
            if not word.relative.startswith("/") and not _works(word, owner) and _is_use(resource, word):
                uses.append((word, path))
    # Several places for one file are alternatives, of which the model picks the one that is there.
    uses = [(word, path) for word, path in uses if len(places[path]) == 1]
    if uses and (resource.kind == "script" or is_led_to(resource)):
        is_documented = all(_is_documented_place(word, owner) for word, _ in uses)
        yield _fault(resource, uses).costing("harmless" if is_documented else "alters")


def _is_documented_place(word: PathWord, owner: Subject) -> bool:
    skill = owner.skills[0]
    place = re.search(r"\.[\w-]+/skills/[\w-]+", word.relative)
    if place is None or not _is_at_home(word) or skill.package.plugins:
        return False
    readme = skill.package.read(f"{owner.file.context.project}/README.md").text
    return re.search(rf"\b(?:clone|cp|ln)\b.*{re.escape(place[0])}(?![\w-])", readme) is not None


def _file_meant(word: PathWord, owner: Subject) -> str | None:
    """A file that comes with the skill, if the word names it by a fixed path."""
    skill = owner.skills[0]
    if (
        (word.base and word.variable != "HOME")
        or not re.match(r"~?/\.?\w|\.?\w", word.relative)
        or ":" in word.relative
    ):
        return None
    paths = []
    if rest := after_own_folder(word, owner):
        paths.append(joined(skill.candidate.folder, rest))
    if other := re.search(_THROUGH_A_SKILL, word.relative):
        sibling = joined(parent(skill.candidate.folder), other["skill"])
        if not skill.env.disk.exists(sibling):
            # The skill has been renamed since the path was written.
            paths.append(joined(skill.candidate.folder, other["rest"]))
        elif _is_at_home(word):
            paths.append(joined(sibling, other["rest"]))
    if _is_at_home(word):
        for plugin in skill.package.plugins:
            if inside := re.search(
                rf"/plugins/.*\b{re.escape(plugin.name)}/(?:\d[\w.-]*/)?(.+)", word.relative
            ):
                paths.append(joined(plugin.folder, inside[1]))
    return next(
        (path for path in paths if name_of(path) != "SKILL.md" and skill.env.disk.is_file(path)), None
    )


def _is_at_home(word: PathWord) -> bool:
    return word.variable == "HOME" or word.relative.startswith("~/")


def _works(word: PathWord, owner: Subject) -> bool:
    skill = owner.skills[0]
    if _is_at_home(word):
        # A repository of dotfiles stands in for the home folder.
        path = joined(skill.env.home or skill.env.project, word.relative.removeprefix("~/"))
        return is_personal(owner) and skill.env.disk.exists(path)
    folders = [skill.candidate.folder, project_of(owner)]
    return any(skill.env.disk.exists(joined(folder, word.relative)) for folder in folders if folder)


def _is_use(resource: Resource, word: PathWord) -> bool:
    document, start = resource.document, word.span.start
    if re.search(_NOT_A_USE, text_before(document.text, start) + text_after(document.text, word.span.end)):
        return False
    if resource.kind == "script":
        is_printed = re.search(r"(?i)echo|print|usage|log", text_before(document.text, start))
        is_code = is_shell_script(document) or text_before(document.text, start).endswith(
            ('("', "('", '= "', "= '")
        )
        return _is_at_home(word) and is_code and not is_printed and not is_in_comment(document, start)
    if start < document.body.start:
        return "command:" in text_before(document.text, start)
    if not _is_at_home(word):
        # The model finds a file to read by its name, but runs a command as it is written.
        run = next((run for run in document.derived(apparent_runs) if run.word == word), None)
        return run is not None and is_real(document, run) and not follows_change_of_folder(document, start)
    region = code_at(document, start)
    return not (region and region.language in SAMPLE_LANGUAGES) and not is_warned_against(document, word.span)


def _fault(resource: Resource, uses: list[tuple[PathWord, str]]) -> Fault:
    """One for the file, whose fix changes every use."""
    document, first = resource.document, uses[0][0]
    cause = f"{code(first.span.of(document.text))} is there only if the skill is installed in that one place"
    if resource.kind == "script":
        return Fault(first.span, cause, "Build the path from the script's own folder.")
    edits = [Edit(word.span, _portable(resource, word, path)) for word, path in uses]
    if not all(edit.text for edit in edits):
        return Fault(first.span, cause, "Start the path at the skill's folder.")
    fix = fix_for_words(document, edits)
    return Fault(first.span, cause, f"Write {code(edits[0].text)}.", fix=fix)


def _portable(resource: Resource, word: PathWord, path: str) -> str:
    """The path as it works wherever the skill is installed. Empty if there is no such form."""
    skill, is_hook = resource.owner.skills[0], word.span.start < resource.document.body.start
    if resource.kind == "skill":
        # A variable is of use only if it is the skill's main target that expands it.
        folders = skill.target.hooks.folders(skill) if is_hook else skill.target.body_folders(skill)
        for variable, folder in folders.items():
            if variable and is_within(path, folder):
                return f"${{{variable}}}/{shown(path, folder)}"
    return "" if is_hook else shown(path, skill.candidate.folder)


register(
    Rule("hardcoded-skill-path", __doc__, _EXAMPLE, ResourceCheck(_check, ("skill", "reference", "script")))
)
