"""Copies of one skill in several agents' folders have drifted apart.

An edit reached only one, so the agents now follow different instructions. The description, the body, the
references and the scripts are compared, also with those in a `skills/` folder at the top of the project. Left
alone are other fields, line ends and spacing, lines that are written for one agent (with its name, folder,
tools or placeholders), a copy that only points to the other, and skills that have no more than a name in
common. An agent that reads both folders has a `name-collision` instead.
"""

from collections.abc import Iterator

from skill_lsp.document.source import Document
from skill_lsp.files.paths import name_of, parent, shown
from skill_lsp.lint.analyses.path_words import is_personal
from skill_lsp.lint.analyses.sibling_roots import SKILLS_FOLDER, possible_roots
from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.resource_kinds import kind_of
from skill_lsp.lint.rule import FileCheck, Rule, Subject, register
from skill_lsp.targets.discovery.roots import SKILL_FILE
from skill_lsp.text.faults import Fault, Problem, Related
from skill_lsp.text.wording import code

_COPY = f"../../.agents/skills/{EXAMPLE_PATH}"
_EXAMPLE = Example(
    "claude-code",
    {EXAMPLE_PATH: sample(), _COPY: sample(body="List the next high and low tide.\nAdd the surge forecast.")},
    {EXAMPLE_PATH: sample(), _COPY: sample()},
)
_REMEDY = "Bring the older one up to date, or make one folder a link to the other."


def _check(subject: Subject) -> Iterator[Problem]:
    skill = subject.skills[0]
    own, disk = skill.candidate.folder, skill.env.disk
    holder, library = parent(parent(own)), name_of(parent(own))
    if (
        library != SKILLS_FOLDER
        or not name_of(holder).startswith(".")
        or skill.candidate.is_flat
        or is_personal(subject)
    ):
        return
    base = parent(holder)
    for root in disk.derived(base, possible_roots):
        other = f"{base}/{root}/{name_of(own)}"
        if other == own or disk.kind_of(other) != "folder":
            continue
        reals = (subject.file.real, disk.real(f"{other}/{SKILL_FILE}"))
        faults = list(_differences(subject, other, base)) if reals[0] != reals[1] else []
        # An ignored copy is one person's, or is made from the other.
        if faults and not any(disk.git.is_ignored(real, subject.file.context.project) for real in reals):
            yield from (fault.costing("alters") for fault in faults)
            return


def _differences(subject: Subject, other: str, base: str) -> Iterator[Fault]:
    from skill_lsp.lint.analyses.drift import are_versions_of_one, first_drift

    skill, path = subject.skills[0], f"{other}/{SKILL_FILE}"
    package, disk = skill.package, skill.env.disk
    if not are_versions_of_one(subject.document, package.read(path)):
        return
    # By the path of the finding, which for the skill's own file is None.
    pairs: dict[str | None, tuple[Document, Document]] = {}
    if not any(one.skill_set.candidate(disk.real(path)) for one in subject.file.assignments):
        pairs[None] = subject.document, package.read(path)
    for resource in package.resources:
        relative = package.relative(resource)
        # A file that one copy lacks is reported where it is needed, as missing.
        if kind_of(relative) in ("reference", "script") and disk.is_file(f"{other}/{relative}"):
            pairs[resource] = package.read(resource), package.read(f"{other}/{relative}")
    for where, (ours, theirs) in pairs.items():
        if drift := first_drift(ours, theirs):
            cause = f"This differs from its copy, {code(shown(theirs.path, base))}"
            yield Fault(
                drift[0], cause, _REMEDY, related=Related(theirs.path, drift[1], "The copy"), path=where
            )


register(Rule("drifted-copy", __doc__, _EXAMPLE, FileCheck(_check)))
