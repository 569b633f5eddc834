"""Runs the first phase of a check on many files, in whichever processes a mapper chooses."""

from skill_lsp.files.caching_disk import CachingDisk
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.examine import Report, examine
from skill_lsp.lint.fixes.trials import Trials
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
    """Records each report. A file's fixes are tried while it is still parsed, which gives the result."""
    workspace, configs = checker.workspace, checker.workspace.layout.agent_configs

    def examine_one(file: SkillFile) -> tuple[Report, Trials | None, bool]:
        faults_met, trials = configs.faults_met, None
        with disk.keeping_all():
            report = examine(workspace, file)
            if tries_fixes and any(finding.fix for finding in report.findings):
                from skill_lsp.lint.fixes.fixer import trials_alone

                trials = trials_alone(checker, baselines, file, report)
        return report, trials, configs.faults_met > faults_met

    all_trials = {}
    for file, (report, trials, met_fault) in zip(files, mapper(examine_one, files), strict=True):
        # The second phase reports unusable settings, and has to have met them in this process.
        checker.record(file, examine(workspace, file) if met_fault else report)
        if trials:
            all_trials[file.real] = trials
    return all_trials
