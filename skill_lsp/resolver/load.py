"""Loads one file as one target would. Nothing else decides whether a skill loads."""

from collections.abc import Sequence

from skill_lsp.document.source import Document
from skill_lsp.document.yaml.entries import fix_of, lines_of, replacement
from skill_lsp.document.yaml.quoting import as_scalar
from skill_lsp.files.link_text import link_as_text
from skill_lsp.files.paths import name_of
from skill_lsp.resolver.reading.read import read
from skill_lsp.resolver.samples import is_sub_skill
from skill_lsp.targets.discovery.not_found import inside_another
from skill_lsp.targets.discovery.package import Package
from skill_lsp.targets.discovery.roots import Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.loading.constraints import text_problems, violated
from skill_lsp.targets.loading.cost import Cost
from skill_lsp.targets.registry import STANDARD
from skill_lsp.targets.schema import Violation
from skill_lsp.targets.skill import Skill
from skill_lsp.targets.target import Target
from skill_lsp.text.edits import Fix
from skill_lsp.text.faults import SKIPS, FaultKind, Problem
from skill_lsp.text.wording import code

_SUB_SKILL_NOTE = "that matters only if it is installed without the skill that holds it"


def is_meant_as_skill(candidate: Candidate, document: Document) -> bool:
    if not candidate.is_doubtful:
        return True
    header, walk = document.frontmatter, candidate.root.walk
    needed = walk.flat_needs if walk.takes_flat(candidate.parts) else ("name", "description")
    return header is not None and all(name in header.entries for name in needed)


def load(
    target: Target, candidate: Candidate, document: Document, env: Environment, package: Package | None = None
) -> Skill:
    document = target.in_own_encoding(document)
    expects_header = not candidate.is_flat and candidate.root.walk.kind == "skill"
    reading = read(
        document, target.parsing_for(candidate, document), target.schema, expects_header=expects_header
    )
    package = package or Package([candidate], env.disk)
    skill = Skill(target, candidate, document, env, package, reading.decoded, reading.body)
    if isinstance(target, Installer):
        skill.not_found = target.why_not_found(candidate, env)
    elif candidate.resource_of and not target.loads_nested_examples:
        skill.not_found = inside_another(candidate, candidate.resource_of, env.disk)
    elif candidate.root.scope != "loose":
        skill.not_found = target.why_not_found(candidate, env)
    problems = reading.problems
    if reading.decoded is None and (link := link_as_text(document, env.disk)):
        outcome = "take that path for the whole skill"
        problems = [link.costing("rejects", SKIPS) if reading.gives_up else link.costing("loses", outcome)]
    if target.name_folder_mismatch:
        problems = _with_name_of_folder(problems, skill, target.name_folder_mismatch)
    for problem in problems:
        if target is STANDARD and _is_name_of_sub_skill(problem, skill):
            problem = problem.fault.costing("harmless", detail=_SUB_SKILL_NOTE)
        if problem.fault.kind == FaultKind.MISSING_FIELD and problem.fault.field == "name":
            problem = problem.with_fix(_naming(skill))
        skill.report(_at_targets_cost(problem, skill) if problem.fault.field else problem)
    if not reading.gives_up:
        target.identify(skill)
    return skill


def _is_name_of_sub_skill(problem: Problem, skill: Skill) -> bool:
    """Authors give such a skill a name like `parent-child`, which stays unique where agents do load it."""
    is_about_name = problem.fault.kind in (FaultKind.INVALID_NAME, FaultKind.NAME_FOLDER_MISMATCH)
    return is_about_name and is_sub_skill(skill.candidate, skill.env.project, skill.env.disk)


def _at_targets_cost(problem: Problem, skill: Skill) -> Problem:
    cost = skill.target.cost_of(problem.fault, Cost(problem.effect, problem.outcome), skill)
    return problem.fault.costing(*cost, detail=problem.detail)


def _naming(skill: Skill) -> Fix | None:
    """Gives a skill with no name that of its folder or file."""
    header, line = skill.header, f"name: {as_scalar(skill.candidate.default_name)}"
    if header is None or not header.entries:
        return None
    if "name" in header.entries:
        return fix_of(f"Write {code(line)}", replacement(header, header.entries["name"][0], [line]))
    first = header.root.children[0]
    return fix_of(f"Add {code(line)}", replacement(header, first, [line, *lines_of(header, first)]))


def _with_name_of_folder(
    problems: Sequence[Problem], skill: Skill, violation: Violation
) -> Sequence[Problem]:
    """For a target that wants `name` to be the folder's name."""
    candidate, name = skill.candidate, skill.fields.get("name")
    folder = name_of(candidate.folder) if candidate.is_flat else candidate.default_name
    if not name or name == folder:
        return problems
    field, span = skill.schema.properties["name"], skill.span("name")
    is_valid = not text_problems(field, "", folder, span)
    fix = Fix.replacing(span, as_scalar(folder), f"Change to {code(folder)}") if is_valid else None
    if any(problem.fault.field == "name" for problem in problems):
        # One finding is enough, and only the folder's name would fix both faults.
        return [p.with_fix(fix) if fix and p.fault.kind == FaultKind.INVALID_NAME else p for p in problems]
    if skill.env.disk.listing(skill.candidate.folder).has(".git") and skill.candidate.root.scope == "loose":
        # A repository can be cloned, and installed, under any name.
        violation = "discouraged"
    cause = f"The name {code(name)} differs from the folder's, {code(folder)}"
    mismatch = violated(field, FaultKind.NAME_FOLDER_MISMATCH, span, cause, "Rename one of them.", violation)
    return [*problems, mismatch.with_fix(fix)]
