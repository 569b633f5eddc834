"""Runs the first phase of a check on many files, in whichever processes a mapper chooses."""

from skill_lsp.files.caching_disk import CachingDisk
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.examine import Report, examine
from skill_lsp.lint.fixes.trials import Trials
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.mapper import Mapper
from skill_lsp.resolver.workspace import SkillFile


def examine_all(
    checker: Checker,
    disk: CachingDisk,
    files: list[SkillFile],
    mapper: Mapper,
    baselines: Baselines | None,
    *,
    tries_fixes: bool,
) -> dict[str, Trials]:
    """Records each file's report in the checker.

    With `tries_fixes`, a file's fixes are tried while it is still parsed, and the trials are returned.
    """
    workspace = checker.workspace

    def examine_one(file: SkillFile) -> tuple[Report, Trials | None, bool]:
        noted, trials = _noted_about_other_files(workspace.layout), None
        with disk.keeping_all():
            report = examine(workspace, file)
            if tries_fixes and any(finding.fix for finding in report.findings):
                from skill_lsp.lint.fixes.fixer import trials_alone

                trials = trials_alone(checker, baselines, file, report)
        return report, trials, _noted_about_other_files(workspace.layout) != noted

    all_trials = {}
    for file, result in zip(files, mapper(examine_one, files), strict=True):
        report, trials, has_noted_more = result
        if has_noted_more:
            # Another process cannot pass those notes on, so this one has to make them too.
            report, trials, _ = examine_one(file)
        checker.record(file, report)
        if trials:
            all_trials[file.real] = trials
    return all_trials


def _noted_about_other_files(layout: Layout) -> tuple[int, ...]:
    """Counts of what is reported later, and is in no file's report: unusable settings, links and configs."""
    notes = layout.discovery.closed_links, layout.configs, layout.disregarded
    return layout.agent_configs.faults_met, *map(len, notes)
