"""Checks skills against the agents that will load them."""

import argparse
import os
from collections import Counter
from collections.abc import Callable
from importlib import import_module

from skill_lsp.cli.options import add_model_option, add_target_option, bad_config, from_here, named_targets
from skill_lsp.cli.outcome import Outcome, Reason
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.path_arguments import path_argument, path_arguments
from skill_lsp.cli.terminal import CannotRun
from skill_lsp.files.caching_disk import CachingDisk
from skill_lsp.files.paths import home_folder, lineage, name_of, on_disk
from skill_lsp.lint.baseline import Baselines
from skill_lsp.lint.checker import Checker
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.first_phase import examine_all
from skill_lsp.lint.fixes.trials import Trials
from skill_lsp.lint.registry import RULES, explain_unknown_rule
from skill_lsp.lint.severity import SEVERITIES
from skill_lsp.resolver.config import read_config
from skill_lsp.resolver.layout import Layout
from skill_lsp.resolver.workspace import Workspace
from skill_lsp.targets.discovery.roots import SKILL_FILE


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files and folders (default: this folder)")
    add_target_option(parser)
    add_model_option(parser)
    add("--format", choices=("text", "concise", "json", "github", "sarif"), default="text")
    add(
        "--select",
        action="append",
        default=[],
        metavar="RULE",
        help="report and fix only this rule, even if it is off; may be repeated",
    )
    add("--fix", action="store_true", help="apply the fixes that keep what the author meant")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff, take the other fixes too")
    add("--diff", action="store_true", help="show the fixes, and change nothing")
    add("--strict", action="store_true", help="fail on warnings too")
    add("--quiet", "-q", action="store_true", help="leave out info")
    add("--summary", action="store_true", help="in text, give a count for each rule in place of the findings")
    add("--user", action="store_true", help="also read the skills and settings in the home folder")
    add("--config", type=path_argument, metavar="FILE", help="use this config file, and look for no other")
    add(
        "--baseline",
        type=path_argument,
        metavar="FILE",
        help="the baseline to use or write, in place of the usual one",
    )
    add(
        "--write-baseline",
        action="store_true",
        help="accept today's findings, so that only new ones are reported",
    )
    add("--no-baseline", action="store_true", help="report and fix the accepted findings too")
    add("--allow-empty", action="store_true", help="succeed even if there is no skill, as in a commit hook")


def run(options: argparse.Namespace) -> int:
    options.paths = path_arguments(options.paths or ["."])
    disk = CachingDisk()
    checker, trials = _examine_all(options, disk)
    disk.make_room()
    fixed, failed = 0, False
    baselines = _open_baselines(checker, options)
    active_baselines = None if options.no_baseline else baselines
    if options.diff or options.fix:
        # Some of the agents' settings are read only in this phase, and they can have fixes too.
        checker.settle()
    if options.diff:
        from skill_lsp.cli.apply_fixes import show_fixes

        return show_fixes(
            checker, active_baselines, unsafe=options.unsafe_fixes, as_json_text=options.format == "json"
        )
    if options.fix:
        from skill_lsp.cli.apply_fixes import write_fixes

        # A fix is made in the file as it is now, and the result is read back.
        disk.stop_caching()
        changed, failed = write_fixes(checker, active_baselines, unsafe=options.unsafe_fixes)
        fixed = len(changed)
        if any(file.readers for file in changed):
            # A manifest or a setting decides which skills there are.
            checker, trials = _examine_all(options, CachingDisk())
    checker.settle(is_last=True)
    findings, accepted = _new_findings(checker, baselines, options)
    if any(finding.fix for finding in findings):
        from skill_lsp.lint.fixes.fixer import with_tested_fixes

        findings = with_tested_fixes(checker, active_baselines, findings, trials)
    shown = [finding for finding in findings if finding.severity != "info"] if options.quiet else findings
    skills = [real for real in checker.files if checker.is_skill(real)]
    reasons = Counter(
        Reason(one.target.id, one.why, one.is_chosen) for real in skills for one in checker.assignments(real)
    )
    silenced = sum(map(checker.count_silenced, checker.files))
    outcome = Outcome(len(skills), shown, reasons, accepted, fixed, options.summary, options.paths, silenced)
    for lines in import_module(f"skill_lsp.cli.formats.{options.format}").render(outcome):
        print(lines)
    failing = SEVERITIES[: 2 if options.strict else 1]
    return 2 if failed else int(any(finding.severity in failing for finding in findings))


def _examine_all(options: argparse.Namespace, disk: CachingDisk) -> tuple[Checker, dict[str, Trials]]:
    paths = options.paths
    for path in [*paths, *filter(None, [options.config])]:
        if not os.path.lexists(path or "/"):
            raise CannotRun(f"`{from_here(path)}` does not exist.")
    config = read_config(options.config, disk) if options.config else None
    if options.config and config is None:
        raise CannotRun(f"`{from_here(options.config)}` has no `[tool.skill-lsp]`.")
    selected = _selected_rules(options)
    user = (home_folder(), os.environ) if options.user else (None, None)
    layout = Layout(
        disk, [on_disk(".")], *user, config=config, named=paths, rules_on=selected, models=options.model
    )
    workspace = Workspace(layout, named_targets(options))
    checker = Checker(workspace, selected or RULES)
    files = workspace.files_named(paths)
    if options.user and paths == [on_disk(".")] and not files:
        files = workspace.files_in(layout.folders_of_user(paths[0]))
    manifests = workspace.manifests_for(paths, files)
    for error in checker.config_errors():
        raise bad_config(error)
    active_baselines = None if options.no_baseline else Baselines(disk, options.baseline)
    tries_fixes = not (options.fix or options.diff or options.write_baseline)
    trials = examine_all(
        checker, disk, [*files, *manifests], map_on_all_cores, active_baselines, tries_fixes=tries_fixes
    )
    is_empty = not manifests and not any(map(checker.is_skill, checker.files))
    if is_empty and not options.allow_empty and not any(map(workspace.is_excluded, paths)):
        where = f"`{name_of(paths[0]) or '/'}`" if len(paths) == 1 else "these paths"
        excludes = any("exclude" in config.table for config in workspace.layout.configs)
        hint = "The config excludes some paths." if excludes else "A skill is a file named SKILL.md."
        raise CannotRun(f"Found no skill in {where}. {hint}")
    return checker, trials


def _selected_rules(options: argparse.Namespace) -> set[str]:
    names = {name.strip() for several in options.select for name in several.split(",")} - {""}
    if options.select and not names:
        raise CannotRun("--select needs a rule. `skill-lsp rule` lists them.")
    for name in sorted(names - RULES.keys()):
        raise CannotRun(". ".join(explain_unknown_rule(name)))
    return names


def _open_baselines(checker: Checker, options: argparse.Namespace) -> Baselines:
    """One that is missing or broken ends the run before any file is fixed."""
    chosen = options.baseline
    if chosen and not options.write_baseline and not os.path.lexists(chosen):
        raise CannotRun(f"`{from_here(chosen)}` does not exist. Make it with --write-baseline.")
    baselines = Baselines(checker.workspace.disk, chosen)
    if (options.fix or options.diff) and not options.no_baseline:
        for file in checker.files.values():
            baselines.at(file.context.baseline_path)
    for error in baselines.errors.values():
        raise CannotRun(str(error))
    return baselines


def _new_findings(
    checker: Checker, baselines: Baselines, options: argparse.Namespace
) -> tuple[list[Finding], int]:
    """The findings that no baseline has, and how many others there were."""
    groups = checker.findings_by_baseline(options.baseline)
    new: list[Finding] = []
    for path, findings in groups.items():
        if options.write_baseline:
            if baseline := baselines.at(path):
                baseline.rewrite(findings, _was_checked(checker), RULES.keys() - checker.selected)
        else:
            new += findings if options.no_baseline else baselines.unaccepted(path, findings)
    for error in baselines.errors.values():
        raise CannotRun(str(error))
    new.sort(key=lambda finding: finding.path)
    return new, sum(map(len, groups.values())) - len(new)


def _was_checked(checker: Checker) -> Callable[[str], bool]:
    """A test for a skill that was checked, or one of its other files."""
    candidates = [one.candidate for file in checker.files.values() for one in file.assignments]
    paths = {candidate.path for candidate in candidates} | {file.path for file in checker.files.values()}
    listing = checker.workspace.disk.listing

    def was_checked(path: str) -> bool:
        owners = (f"{folder}/{SKILL_FILE}" for folder in lineage(path) if SKILL_FILE in listing(folder).files)
        return path in paths or next(owners, None) in paths

    return was_checked
