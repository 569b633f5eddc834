"""Runs the checks of a skill's other files. A file is read only if some check takes its kind."""

from collections.abc import Container, Iterator
from itertools import islice

from skill_lsp.document.source import Document
from skill_lsp.files.paths import name_of
from skill_lsp.lint.active_rules import ActiveRules
from skill_lsp.lint.registry import RULES, Reported, reported
from skill_lsp.lint.resource_kinds import SCRIPT_FOLDERS, ResourceKind, kind_of
from skill_lsp.lint.rule import Resource, Subject
from skill_lsp.text.faults import FILE_START, FaultKind
from skill_lsp.text.limits import MAX_FINDINGS_PER_FILE, MAX_RESOURCE_BYTES, MAX_RESOURCES

_USUAL_FOLDERS = ("references", *SCRIPT_FOLDERS)
_MAX_FILES_WITH_ONE_CAUSE = 4


def check_resources(
    subject: Subject, rules: ActiveRules, only: Container[str] | None = None
) -> list[Reported]:
    """`only` has the real paths of the files to check. Trying a fix needs just those that had findings."""
    package, room = subject.skills[0].package, MAX_RESOURCE_BYTES
    disk = subject.skills[0].env.disk
    problems: list[Reported] = []
    if len(package.resources) == MAX_RESOURCES:
        cause = f"The skill's folder has at least {MAX_RESOURCES:,} files, and no more than that are checked"
        problems += reported([FaultKind.LIMIT_EXCEEDED.at(FILE_START, cause).costing("harmless")])
    for path, kind in _files_of(subject):
        if not rules.reads(kind) or (only is not None and disk.real(path) not in only):
            continue
        document = package.read(path)
        room -= len(document.utf8)
        if room < 0:
            cause = f"The skill has over {MAX_RESOURCE_BYTES // 2**20} MiB of text; the rest is not checked"
            return problems + reported([FaultKind.LIMIT_EXCEEDED.at(FILE_START, cause).costing("alters")])
        if document.text and "\0" not in document.text:
            found = check_resource(Resource(document, path, kind, subject), rules)
        else:
            found = _if_too_large(document, kind)
        # What git ignores, such as a local `.env`, is not part of what others get.
        if found and not subject.is_ignored(path):
            problems += found
    return _without_repeats(problems)


def _if_too_large(document: Document, kind: ResourceKind) -> list[Reported]:
    """Padding would be an easy way to hide what a script does. Large data is usual, and gets no finding."""
    fault = document.unreadable
    if fault is None or fault.kind is not FaultKind.LIMIT_EXCEEDED or kind not in ("script", "reference"):
        return []
    fault = fault._replace(cause=f"{fault.cause}, and is not checked")
    # A large file with no suffix is most likely a compiled program.
    is_code = kind == "script" and "." in name_of(document.path)
    return reported([fault.costing("alters" if is_code else "harmless").in_file(document.path)])


def _without_repeats(problems: list[Reported]) -> list[Reported]:
    """Generated files can all have one mistake. Risky content, and what has a fix, is shown in each."""
    paths: dict[tuple[str, str], dict[str | None, None]] = {}
    for rule_id, problem in problems:
        if not problem.fault.fix and not RULES[rule_id].is_about_risk:
            paths.setdefault((rule_id, problem.fault.cause), {})[problem.fault.path] = None
    kept = []
    for rule_id, problem in problems:
        fault = problem.fault
        files = paths.get((rule_id, fault.cause), {})
        if fault.fix or len(files) <= _MAX_FILES_WITH_ONE_CAUSE:
            kept.append((rule_id, problem))
        elif fault.path == next(iter(files)):
            remedy = f"{fault.remedy} The same is in {len(files) - 1} more of the skill's files."
            kept.append((rule_id, problem._replace(fault=fault._replace(remedy=remedy))))
    return kept


def check_resource(resource: Resource, rules: ActiveRules) -> list[Reported]:
    """The problems in one file, by all the checks that take its kind."""
    return [
        (rule_id, problem if problem.fault.path else problem.in_file(resource.path))
        for rule_id, check in rules.for_resource(resource).items()
        for problem in islice(check.run(resource), MAX_FINDINGS_PER_FILE + 1)
    ]


def _files_of(subject: Subject) -> Iterator[tuple[str, ResourceKind]]:
    package = subject.skills[0].package
    # Where the skill is at the top of a repository, most files belong to the project around it.
    is_shared = subject.skills[0].env.disk.listing(package.folder).has(".git")
    for path in package.resources:
        relative = package.relative(path)
        top, slash, _ = relative.partition("/")
        if not is_shared or top in _USUAL_FOLDERS or top + slash in subject.document.text:
            yield path, kind_of(relative)
