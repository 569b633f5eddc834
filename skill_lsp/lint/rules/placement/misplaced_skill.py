"""A skill is just beside the folder in which an agent looks.

The usual mistakes are `skill` for `skills`, leaving `skills` out, and putting a plugin's `skills` inside the
folder of its manifest. The last is an error, since the plugin is installed without them. Inside an agent's
skills folder, a file that it misses is `never-found`.
"""

from collections.abc import Iterator

from skill_lsp.files.paths import name_of, parent
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.faults import FILE_START, Effect, Fault, Problem
from skill_lsp.text.spelling import near_miss
from skill_lsp.text.wording import code

_EXAMPLE = Example("claude-code", {f"../skill/{EXAMPLE_PATH}": sample()}, {EXAMPLE_PATH: sample()})
_SKILLS = "skills"
_ROOTS = {root for target in TARGETS.values() for root in target.locations.project_roots}
_MANIFEST_FOLDERS = {
    path.partition("/")[0]
    for target in TARGETS.values()
    for path in target.locations.manifests
    if "/" in path
}


def _check(subject: Subject) -> Iterator[Problem]:
    holder = parent(subject.skills[0].candidate.folder)
    outer, inner = name_of(parent(holder)), name_of(holder)
    if any(skill.candidate.root.scope != "loose" for skill in subject.skills):
        return
    effect: Effect = "alters"
    if outer in _MANIFEST_FOLDERS and inner == _SKILLS and not _is_declared(subject, parent(holder)):
        found, remedy = f"{outer}/{inner}/", f"Move `{_SKILLS}/` up, beside `{outer}/`."
        if "plugin.json" in subject.skills[0].env.disk.listing(parent(holder)).files:
            effect = "loses"
    elif f"{inner}/{_SKILLS}" in _ROOTS:
        found, remedy = f"{inner}/", f"Move it to `{inner}/{_SKILLS}/`."
    elif f"{outer}/{_SKILLS}" in _ROOTS and f"{outer}/{inner}" not in _ROOTS and near_miss(inner, [_SKILLS]):
        found, remedy = f"{outer}/{inner}/", f"Rename the folder to `{_SKILLS}`."
    else:
        return
    cause = f"No agent looks for skills in {code(found)}"
    yield Fault(FILE_START, cause, remedy).costing(effect)


def _is_declared(subject: Subject, manifest_folder: str) -> bool:
    """A manifest or a marketplace's list may name any folder, its own included."""
    env = subject.skills[0].env
    return any(
        name_of(manifest_folder) in env.config_files.document(f"{manifest_folder}/{name}").text
        for name in env.disk.listing(manifest_folder).files
        if name.endswith(".json")
    )


register(Rule("misplaced-skill", __doc__, _EXAMPLE, FileCheck(_check)))
