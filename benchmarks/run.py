"""Times skill-lsp on any folder of skills, beside the other linters that are on PATH. Needs Linux."""

import argparse
import compileall
import os
import shutil
import sys
import tempfile
from pathlib import Path

import trees
from timing import Measurement, run_once, side_by_side

import skill_lsp

OURS = str(Path(sys.executable).with_name("skill-lsp"))
CHECK = [OURS, "check", "--format", "json"]
PEERS = {
    "agnix": ["agnix", "--format", "json", "--max-files", "0", "."],
    "skillcheck": ["skillcheck", "--format", "json", "."],
    "skillsaw": [
        "skillsaw",
        "lint",
        "--format",
        "json",
        "--no-custom-rules",
        "--no-plugins",
        "--no-baseline",
        ".",
    ],
}
OTHER_FILES = 200_000
SMALL_PROJECT = 10
API_USE = (
    "import sys; from skill_lsp.api import Project; catalog = Project().catalog('claude-code'); "
    "catalog.run(sys.argv[1]); catalog.search('test'); catalog.listing()"
)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def shown(cost: Measurement) -> str:
    return f"{cost.seconds * 1000:,.0f} ms, {cost.megabytes:.0f} MB"


def compare(work: str, ours: Measurement, other_name: str, other: Measurement) -> None:
    row(work, shown(ours), f"{other_name}: {shown(other)}", f"{ours.seconds / other.seconds:.2f}")


def time_check(skills: list[Path], source: Path, scratch: Path, runs: int) -> None:
    heading("`check`", "Takes", "Against", "Ratio")
    alone = trees.copy_alone(skills, source, scratch / "alone")
    peers = {name: command for name, command in PEERS.items() if shutil.which(name)}
    costs = side_by_side({"ours": CHECK, "all": [*CHECK, "--target", "all"], **peers}, alone, runs)
    for name in peers:
        compare(f"{len(skills):,} skills", costs["ours"], name, costs[name])
    compare("`--target all`", costs["all"], "default targets", costs["ours"])

    typical = sorted(skills, key=lambda skill: skill.stat().st_size)[len(skills) // 2]
    imports = [sys.executable, "-c", "import yaml, jsonschema, argparse"]
    among_others = [*CHECK, str(alone / typical.relative_to(source))]
    project = trees.install([typical], scratch / "one")
    one = side_by_side({"ours": CHECK, "named": among_others, "imports": imports}, project, runs * 2)
    compare("One skill", one["ours"], "three imports", one["imports"])
    siblings = sum(skill.parent.parent == typical.parent.parent for skill in skills)
    compare(f"One skill in a library of {siblings:,}", one["named"], "three imports", one["imports"])

    for copy in range(10):
        trees.copy_alone(skills, source, scratch / "tenfold" / f"copy{copy}")
    tenfold = side_by_side({"ours": CHECK}, scratch / "tenfold", runs)["ours"]
    compare("Ten times the skills", tenfold, "once", costs["ours"])


def time_commands(skills: list[Path], scratch: Path, runs: int) -> None:
    few = skills[:: max(len(skills) // SMALL_PROJECT, 1)][:SMALL_PROJECT]
    projects = {
        f"{len(few)} skills": trees.install(few, scratch / "small"),
        f"{len(skills):,} skills": trees.install(skills, scratch / "large"),
        f"{len(few)} skills, {OTHER_FILES:,} other files": trees.add_other_files(
            trees.install(few, scratch / "crowded"), OTHER_FILES
        ),
    }
    name = few[0].parent.name
    commands = {
        "`check`": CHECK,
        "`list`": [OURS, "list"],
        "`show`": [OURS, "show", name],
        "`run`": [OURS, "run", f"/{name} one two"],
        "`catalog`": [OURS, "catalog"],
        "`search`": [OURS, "search", "code review"],
        "`audit`": [OURS, "audit", ".claude/skills"],
        "Python API": [sys.executable, "-c", API_USE, f"/{name}"],
    }
    costs = [side_by_side(commands, project, runs) for project in projects.values()]
    heading("In one Claude Code project", *projects)
    for command in commands:
        row(command, *(shown(cost[command]) for cost in costs))
    # Only the first run has anything to fix.
    row("`check --fix`", *(shown(run_once([*CHECK, "--fix"], project)) for project in projects.values()))


def time_editor(source: Path) -> None:
    import editor

    editor.report(source)


def main() -> None:
    parts = ("check", "commands", "editor")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is only read: the work is done on copies")
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    source, wanted = options.folder.resolve(), options.only or parts
    skills = trees.skills_in(source)
    if not skills:
        parser.error(f"there is no SKILL.md in {source}")
    # As after a normal install, so that no run is spent compiling.
    compileall.compile_dir(Path(skill_lsp.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = tempfile.mkdtemp(dir=scratch)
        if "check" in wanted:
            time_check(skills, source, Path(scratch), options.runs)
        if "commands" in wanted:
            time_commands(skills, Path(scratch), options.runs)
        if "editor" in wanted:
            time_editor(source)


if __name__ == "__main__":
    main()
