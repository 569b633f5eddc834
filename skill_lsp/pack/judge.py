"""What stands in the way of shipping a skill's files: a target's refusal, or a secret."""

from collections.abc import Iterator, Mapping, Sequence

from skill_lsp.document.source import Document
from skill_lsp.files.bundle import Bundle
from skill_lsp.files.paths import parent
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.finding import Finding, FindingBuilder
from skill_lsp.lint.registry import reported
from skill_lsp.resolver.config import Config
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.load import load
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate, Root, Walk
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import STANDARD
from skill_lsp.targets.target import Target
from skill_lsp.text.faults import Fault, FaultKind

_SECRET_RULE = "committed-secret"


def refusals(path: str, top: str, bundle: Bundle, targets: Sequence[Target], layout: Layout) -> list[Finding]:
    """The targets' errors and warnings for the skill as it is in the zip, in a folder called `top`.

    No config or comment silences these, since none changes what a target does.
    """
    disk = layout.disk
    document, folder = disk.read(path), parent(path)
    candidate = Candidate.at(path, Root(parent(folder), "loose", Walk()), (top, SKILL_FILE), disk)
    candidate = candidate._replace(default_name=top, resource_of=None)
    # Once it is in the zip, it is in no project.
    env = layout.environment(path)
    builder = FindingBuilder(document, Config(), disk.read)
    for target in targets:
        problems = load(target, candidate, document, env).problems
        kept = [problem for problem in problems if problem.fault.kind != FaultKind.REFUSED_PACKAGE]
        if isinstance(target, Installer):
            kept += target.problems_with_bundle(bundle)
        # The rest are for `check` to report.
        relevant = [p for p in kept if p.effect == "rejects" or p.fault.kind == FaultKind.REFUSED_PACKAGE]
        builder.add(reported(relevant), target, path)
    return builder.findings()


def secrets(path: str, contents: Mapping[str, bytes], layout: Layout) -> Iterator[Finding]:
    """One for each secret in these files. It is an error if `check` reports it, and else a warning."""
    documents = [Document(file, data.decode(errors="replace")) for file, data in contents.items()]
    holders = [document for document in documents if document.secrets]
    if not holders:
        return
    reported_lines = _lines_that_check_reports(path, layout)
    for document in holders:
        builder = FindingBuilder(document, Config(), layout.disk.read)
        for span, kind, _ in document.secrets:
            line = document.lines.position(span.start)[0] + 1
            if (layout.disk.real(document.path), line) in reported_lines:
                remedy = f"Remove it or, if it is no secret, silence `{_SECRET_RULE}` there."
                problem = Fault(span, f"This looks like {kind}", remedy).costing("rejects")
            else:
                problem = Fault(span, f"This looks like {kind}, and is packed").costing("alters")
            builder.add([(_SECRET_RULE, problem)], STANDARD, document.path)
        yield from builder.findings()


def _lines_that_check_reports(path: str, layout: Layout) -> set[tuple[str, int]]:
    workspace = Workspace(layout, [STANDARD])
    file = workspace.file_at(path)
    if file is None:
        return set()
    checker = Checker(workspace)
    checker.examine(file)
    findings = (finding for finding in checker.findings(file.real) if finding.rule == _SECRET_RULE)
    return {(layout.disk.real(finding.path), finding.line) for finding in findings}
