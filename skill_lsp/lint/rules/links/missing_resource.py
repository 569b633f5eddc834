"""The text names one of the skill's files, and there is no such file.

This is for a path that is not a link, as in "See `references/gauges.md`" or `python scripts/tides.py`. It is
taken for the skill's own if it leads into `references/` or into a folder that the skill has, starts at
something like `{baseDir}`, or is called bundled. Left alone are files that the project, the plugin or a skill
named nearby has, files that the skill writes or can do without, examples, guides to writing skills, and
a path that is only mentioned in passing. Many paths into one missing folder make one finding.
"""

from collections.abc import Iterator

from skill_lsp.document.search import present
from skill_lsp.files.disk import Listing
from skill_lsp.files.paths import is_within, joined, lineage, name_of, parent
from skill_lsp.lint.analyses.file_lookup import FileLookup, missing_path_faults
from skill_lsp.lint.analyses.intent import is_made_or_optional
from skill_lsp.lint.analyses.mentioned_paths import is_file_path, is_led_to
from skill_lsp.lint.analyses.ownership import PathInText
from skill_lsp.lint.analyses.path_context import is_in_link
from skill_lsp.lint.analyses.path_words import PathWord, after_own_folder, folder_of, project_of, words_with
from skill_lsp.lint.analyses.script_runs import apparent_runs, run_at
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.resource_kinds import USUAL_FOLDERS
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.faults import Problem

_SKILL = {EXAMPLE_PATH: sample(body="See `references/gauges.md` for the gauges.")}
_EXAMPLE = Example("standard", _SKILL, _SKILL | {"tide-table/references/gauges.md": "North quay\n"})
# How the usual stand-ins for the skill's folder end.
_BASE_ENDINGS = ("Dir}/", "DIR}/", "DIR/", "dir>/")


def _check(resource: Resource) -> Iterator[Problem]:
    skill = resource.owner.skills[0]
    if skill.candidate.is_flat:
        return
    package, own, files = skill.package, skill.candidate.folder, FileLookup.of(skill)
    text, absent = resource.document.text, []
    for relative, words in _paths_named(resource).items():
        # Links have their own rule.
        unlinked = [word for word in words if not is_in_link(text, word)]
        missing = files.absence(own, relative) if unlinked else None
        if missing is None or any(is_made_or_optional(text, word.span) for word in words):
            continue
        missing = files.with_namesake(missing, own, relative, package)
        for word in unlinked:
            if PathInText(resource, word, relative, missing.meant).is_own() and (
                word.starts_at_skill or not _is_elsewhere(resource, relative)
            ):
                absent.append((word.span, relative, missing))
                break
    if absent and is_led_to(resource):
        for fault in missing_path_faults(resource.document, absent, files, own, is_link=False):
            yield fault.costing("alters")


def _paths_named(resource: Resource) -> dict[str, list[PathWord]]:
    """By their paths from the skill's folder, the words that may name a file that the skill lacks."""
    document, skill = resource.document, resource.owner.skills[0]
    starts = skill.env.disk.derived(skill.candidate.folder, _starts_of_own_paths)
    words = words_with(
        document, [*starts, *_BASE_ENDINGS, f"skills/{name_of(skill.candidate.folder)}/"], document.body.start
    )
    # A script that is called bundled, or that the agent runs by itself, may be anywhere.
    scripts = set()
    if resource.kind == "skill" and present(document, ("undled", "!`")):
        scripts = {run.word for run in document.derived(apparent_runs)}
    named: dict[str, list[PathWord]] = {}
    for word in sorted(scripts.union(words)):
        if word.base:
            relative = word.relative if _starts_at_known_folder(resource, word) else None
        elif word.relative.startswith(starts):
            relative = word.relative
        else:
            is_in_root = f"/skills/{name_of(skill.candidate.folder)}/" in f"/{word.relative}"
            relative = after_own_folder(word, resource.owner) if is_in_root else None
            relative = relative or (word.relative if word in scripts else None)
        if not relative or skill.package.has_resource(f"{skill.candidate.folder}/{relative}"):
            continue
        if ".." in relative or not is_file_path(relative):
            continue
        if "." in name_of(relative) or (relative.startswith("scripts/") and run_at(document.text, word)):
            named.setdefault(relative, []).append(word)
    return named


def _starts_of_own_paths(listing: Listing) -> tuple[str, ...]:
    folders = {f"{name}/" for name in (*USUAL_FOLDERS, *listing.folders) if not name.startswith(".")}
    # A file beside the skill is often named in capitals, whatever its real name.
    files = [name[:-3].upper() + ".md" for name in listing.files if name.endswith(".md") and name.islower()]
    return (*folders, *files)


def _starts_at_known_folder(resource: Resource, word: PathWord) -> bool:
    """A path after a variable for the skill's folder, where an agent expands it, is for `missing-file`."""
    owner = resource.owner
    if resource.kind == "skill" and any(word.variable in s.target.body_folders(s) for s in owner.skills):
        return False
    if word.starts_at_skill:
        return not word.names_other_skill(name_of(owner.skills[0].candidate.folder))
    folder = folder_of(word, owner)
    return bool(folder and folder == project_of(owner) and run_at(resource.document.text, word))


def _is_elsewhere(resource: Resource, relative: str) -> bool:
    """From the file's own folder, or from any above it in the project."""
    owner = resource.owner
    top, skill = owner.file.context.project, owner.skills[0]
    folders = {folder for folder in lineage(parent(resource.path)) if is_within(folder, top)}
    folders = folders | {parent(resource.path), project_of(owner) or top}
    return any(
        skill.env.disk.exists(joined(folder, relative)) for folder in folders - {skill.candidate.folder}
    )


register(Rule("missing-resource", __doc__, _EXAMPLE, ResourceCheck(_check, ("skill", "reference"))))
