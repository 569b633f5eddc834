"""Times skill-lsp on any folder of skills, beside the other linters that are on PATH. Needs Linux."""

import argparse
import compileall
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import trees
from timing import Measurement, run_once, side_by_side

import skill_lsp

PARTS = ("library", "repositories", "startup", "growth", "commands", "editor")
OURS = str(Path(sys.executable).with_name("skill-lsp"))
CHECK = [OURS, "check", "--format", "json"]
ONE_TARGET = [*CHECK, "--target", "standard"]
SIX_TARGETS = [*CHECK, "--target", "standard,claude-code,codex,gemini,opencode,copilot"]
PEERS = {
    "agnix": "agnix --format json --max-files 0 .".split(),
    "skillcheck": "skillcheck --format json .".split(),
    "skillsaw": "skillsaw lint --format json --no-custom-rules --no-plugins --no-baseline .".split(),
}
IMPORTS = [sys.executable, "-c", "import yaml, jsonschema, argparse"]
MANY_SKILLS = 25_000
OTHER_FILES = 100_000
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


def time_library(library: Path, runs: int) -> None:
    heading(f"`check` on {len(trees.skills_in(library)):,} skills", "Takes", "Against", "Ratio")
    ours = {"One target": ONE_TARGET, "Six targets": SIX_TARGETS, "Default targets": CHECK}
    peers = {name: command for name, command in PEERS.items() if shutil.which(name)}
    costs = side_by_side({**ours, "all": [*CHECK, "--target", "all"], **peers}, library, runs)
    for work in ours:
        for peer in peers:
            compare(work, costs[work], peer, costs[peer])
    compare("`--target all`", costs["all"], "one target", costs["One target"])


def time_repositories(repositories: Sequence[Path], runs: int) -> None:
    heading("`check` on a whole repository", "Takes", "Against", "Ratio")
    ours, theirs = [], []
    for repository in repositories:
        costs = side_by_side({"ours": CHECK, "agnix": PEERS["agnix"]}, repository, runs)
        compare(repository.name, costs["ours"], "agnix", costs["agnix"])
        ours.append(costs["ours"])
        theirs.append(costs["agnix"])
    compare("Total", total(ours), "agnix", total(theirs))


def total(costs: Sequence[Measurement]) -> Measurement:
    return Measurement(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def time_startup(library: Path, scratch: Path, runs: int) -> None:
    heading("`check` on one skill", "Takes", "Against", "Ratio")
    skills = trees.skills_in(library)
    skill = typical(skills)
    siblings = sum(other.parent.parent == skill.parent.parent for other in skills)
    cases = {
        "In `.claude/skills`": (trees.install([skill], scratch / "one"), CHECK),
        "The same, with a config": (trees.add_config(trees.install([skill], scratch / "config")), CHECK),
        "As a library": (trees.install([skill], scratch / "published", "skills"), CHECK),
        "In a plugin, with a hook and a marketplace": (trees.plugin([skill], scratch / "plugin"), CHECK),
        f"Named, in a library of {siblings:,}": (library, [*CHECK, str(skill)]),
    }
    for work, (folder, command) in cases.items():
        # These runs are short, so noise matters more and repeats cost little.
        costs = side_by_side({"ours": command, "imports": IMPORTS}, folder, runs * 3)
        compare(work, costs["ours"], "three imports", costs["imports"])


def typical(skills: Sequence[Path]) -> Path:
    return sorted(skills, key=lambda skill: skill.stat().st_size)[len(skills) // 2]


def time_growth(library: Path, scratch: Path, runs: int) -> None:
    heading("`check` on more skills", "Takes", "Against", "Ratio")
    count = len(trees.skills_in(library))
    trees.multiply(library, count, scratch / "once")
    trees.multiply(library, count * 10, scratch / "tenfold")
    costs = side_by_side({name: [*CHECK, name] for name in ("once", "tenfold")}, scratch, runs)
    compare("Ten times the skills", costs["tenfold"], "once", costs["once"])
    many = run_once(CHECK, trees.multiply(library, MANY_SKILLS, scratch / "many"))
    compare(f"{MANY_SKILLS:,} skills, in one run", many, f"{count:,} skills", costs["once"])


def time_commands(library: Path, scratch: Path, runs: int) -> None:
    skills = trees.skills_in(library)
    few = skills[:: max(len(skills) // SMALL_PROJECT, 1)][:SMALL_PROJECT]
    projects = {
        f"Project of {len(few)}": trees.install(few, scratch / "small"),
        f"The same, and {OTHER_FILES:,} other files": trees.add_other_files(
            trees.install(few, scratch / "crowded"), OTHER_FILES
        ),
        f"Project of {len(skills):,} skills": trees.install(skills, scratch / "large"),
        "As a library": trees.copy_alone(skills, library, scratch / "changing"),
        "As a monorepo": trees.monorepo(skills, scratch / "monorepo"),
        "As links": trees.linked(skills, scratch / "linked"),
    }
    columns = [commands_in(trees.commit(project), scratch, runs) for project in projects.values()]
    heading("Milliseconds (ratio to `check`)", *projects)
    for command in columns[0]:
        cells = (
            f"{costs[command].seconds * 1000:,.0f} ({costs[command].seconds / costs['`check`'].seconds:.1f})"
            for costs in columns
        )
        row(command, *cells)


def commands_in(project: Path, scratch: Path, runs: int) -> dict[str, Measurement]:
    skills = trees.skills_in(project)
    # In a monorepo, the first skills are those at the top.
    skill = typical(skills[:SMALL_PROJECT])
    name, event = skill.parent.name, scratch / "event.json"
    edit = {"cwd": str(project), "tool_name": "Write", "tool_input": {"file_path": str(skill)}}
    event.write_text(json.dumps(edit))
    trees.edit([skill])
    commands = {
        "`check`": CHECK,
        "`show`": [OURS, "show", name],
        "`search`": [OURS, "search", "code review"],
        "`audit`": [OURS, "audit"],
        "`diff`, one skill changed": [OURS, "diff"],
        "`list`": [OURS, "list"],
        "`catalog`": [OURS, "catalog"],
        "`run`": [OURS, "run", f"/{name} one two"],
        "`pack`": [OURS, "pack", str(skill), "--output", str(scratch / "skill.zip")],
        "`hook`": ["sh", "-c", 'exec "$0" hook claude-code < "$1"', OURS, str(event)],
        "`rule`": [OURS, "rule"],
        "Python API, on one core": [sys.executable, "-c", API_USE, f"/{name}"],
    }
    costs = side_by_side(commands, project, runs)
    trees.edit(skills)
    costs |= side_by_side({"`diff`, all changed": [OURS, "diff"]}, project, runs)
    # Only their first run has anything to do.
    costs["`new`, in one run"] = run_once([OURS, "new", "made-by-benchmark"], project)
    costs["`check --fix`, in one run"] = run_once([*CHECK, "--fix"], project)
    return costs


def time_editor(source: Path) -> None:
    import editor

    editor.report(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it is only read: the work is done on copies")
    summary = "whole repositories to check where they are, beside agnix"
    parser.add_argument("--repositories", type=Path, nargs="+", default=[], metavar="DIR", help=summary)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=PARTS, action="append", help="may be repeated")
    options = parser.parse_args()
    source, wanted, runs = options.folder.resolve(), options.only or PARTS, options.runs
    skills = trees.skills_in(source)
    if not skills:
        parser.error(f"there is no SKILL.md in {source}")
    if options.repositories and not shutil.which("agnix"):
        parser.error("--repositories needs agnix on PATH")
    if "repositories" in (options.only or ()) and not options.repositories:
        parser.error("name the repositories with --repositories")
    # As after a normal install, so that no run is spent compiling.
    compileall.compile_dir(Path(skill_lsp.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        os.environ["HOME"] = tempfile.mkdtemp(dir=scratch)
        library = trees.copy_alone(skills, source, scratch / "library")
        if "library" in wanted:
            time_library(library, runs)
        if "repositories" in wanted and options.repositories:
            time_repositories([path.resolve() for path in options.repositories], runs)
        if "startup" in wanted:
            time_startup(library, scratch, runs)
        if "growth" in wanted:
            time_growth(library, scratch, runs)
        if "commands" in wanted:
            time_commands(library, scratch, runs)
        if "editor" in wanted:
            time_editor(source)


if __name__ == "__main__":
    main()
