#!/usr/bin/env python3
"""Record what the real agents do with small projects, and compare skill-lsp with the record.

To record every case again from the newest releases: cases.py record --latest
The format of a case is described in case_files.py.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import drift
import pinned
from case_files import BATCH_SETTINGS, ROOTS, Case, agents_of, load, name_of, save
from compare import Runner, differences, differences_by_skill, skill_texts, subprocess_runner
from recording import Job, Recorder, has_record

REPOSITORY = Path(__file__).resolve().parents[2]
NO_ANSWER = (OSError, ValueError, KeyError, TypeError, subprocess.TimeoutExpired)


def batches_of(tree: Path, batch_size: int = 400) -> list[Case]:
    """Split the skills into batches in which no two share a folder name or a declared name."""
    batches: list[tuple[set[str], dict[str, str]]] = []
    for path in sorted(tree.rglob("SKILL.md")):
        if path.is_symlink() or path.parent.name.startswith("."):
            continue
        text = path.read_bytes().decode(errors="surrogateescape")
        declared = re.findall(r"(?im)^\s*name:(.*)", text[:4000])
        names = {re.sub(r"[\W_]", "", name).lower() for name in [path.parent.name, *declared]}
        batch = next((b for b in batches if len(b[1]) < batch_size and not b[0] & names), None)
        if batch is None:
            batches.append(batch := (set(), dict(BATCH_SETTINGS)))
        batch[0].update(names)
        batch[1][f"{{root}}/{path.parent.name}/SKILL.md"] = text
    return [{"name": f"batch-{number}", "files": files} for number, (_, files) in enumerate(batches)]


def gather(args: argparse.Namespace) -> int:
    save(args.file, [batch | {"agents": args.agent or list(ROOTS)} for batch in batches_of(args.tree)])
    return 0


def selected(cases: list[Case], args: argparse.Namespace) -> list[Job]:
    jobs = [(case, agent) for case in cases for agent in agents_of(case) if args.only in name_of(case)]
    return [(case, agent) for case, agent in jobs if not args.agent or agent in args.agent]


def runner_for(command: str) -> Runner:
    program = shutil.which(command) or shutil.which(command, path=REPOSITORY / ".venv/bin")
    if program is None:
        sys.exit(f"`{command}` is not a program. Run this through ./dev, or name skill-lsp with --command.")
    return subprocess_runner(os.path.abspath(program))


def record(args: argparse.Namespace) -> int:
    is_again = args.again or args.latest

    def is_wanted(case: Case, agent: str) -> bool:
        return "expect" not in case and (is_again or not has_record(case, agent))

    def disagreements(case: Case, agent: str) -> list[str]:
        try:
            return differences(case, agent, runner_for(args.command))
        except NO_ANSWER as error:
            return [f"no usable answer: {error!r}"]

    files = {path: load(path) for path in args.files}
    jobs = {path: [job for job in selected(cases, args) if is_wanted(*job)] for path, cases in files.items()}
    agents = sorted({agent for own in jobs.values() for _, agent in own})
    if is_again:
        if not agents:
            sys.exit("No case is selected.")
        # Before anything is changed, make sure that the new records can be compared.
        runner_for(args.command)
    before = {agent: pinned.release(agent) for agent in agents}
    try:
        if args.latest:
            for agent in agents:
                pinned.pin_latest(agent)
        for agent in agents:
            pinned.install(agent)
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        sys.exit(f"The agents could not be installed, so nothing was recorded: {error}")
    outcomes = []
    with ThreadPoolExecutor(args.jobs) as pool:
        recorder = Recorder(pool, disagreements)
        for path in filter(jobs.get, files):
            print(f"{path.name}: asking {len(jobs[path])} questions", file=sys.stderr)
            try:
                outcomes += recorder.record(path, jobs[path])
            finally:
                save(path, files[path])
    print(drift.report(outcomes, before, {agent: pinned.release(agent) for agent in agents}))
    return int(any(outcome.needs_work for outcome in outcomes))


def compare(args: argparse.Namespace) -> int:
    run = runner_for(args.command)
    judge = differences_by_skill if args.per_skill else differences

    def outcome(job: Job) -> tuple[list[str], int, int]:
        """The differences, and how many of how many units (cases or skills) they affect."""
        units = len(skill_texts(job[0])) if args.per_skill else 1
        try:
            lines = judge(*job, run)
        except NO_ANSWER as error:
            return [f"no usable answer: {error!r}"], units, units
        return lines, min(len(lines), units), units

    jobs = selected([case for path in args.files for case in load(path)], args)
    total, agreed = Counter[str](), Counter[str]()
    with ThreadPoolExecutor(args.jobs) as pool:
        for (case, agent), (lines, wrong, units) in zip(jobs, pool.map(outcome, jobs), strict=True):
            for line in lines:
                print(f"{name_of(case)} [{agent}] {line}")
            total[agent] += units
            agreed[agent] += units - wrong
    shares = ", ".join(f"{agent} {agreed[agent]}/{count}" for agent, count in total.items())
    print(f"agrees on {agreed.total()}/{total.total()}: {shares}")
    return 0 if total and all(agreed[agent] * 100 >= args.bar * n for agent, n in total.items()) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    actions = parser.add_subparsers(required=True)
    selection = argparse.ArgumentParser(add_help=False)
    all_files = sorted((REPOSITORY / "tests/cases").rglob("*.jsonl"))
    summary = "by default, all under tests/cases"
    selection.add_argument(
        "files", type=Path, nargs="*", default=all_files, metavar="CASES.jsonl", help=summary
    )
    selection.add_argument("--command", default="skill-lsp", help="the program, such as .venv/bin/skill-lsp")
    selection.add_argument("--only", default="", metavar="TEXT", help="cases whose name contains TEXT")
    selection.add_argument("--agent", action="append", help="this agent only; may be repeated")
    selection.add_argument("--jobs", type=int, default=os.cpu_count(), help="how many to run at once")

    gathering = actions.add_parser("gather", help="turn every SKILL.md under a folder into batched cases")
    gathering.add_argument("file", type=Path, metavar="CASES.jsonl")
    gathering.add_argument("--tree", type=Path, required=True)
    gathering.add_argument("--agent", action="append", choices=ROOTS, help="this agent only; may be repeated")
    gathering.set_defaults(action=gather)

    recording = actions.add_parser("record", parents=[selection], help="fill in the agents' missing answers")
    recording.add_argument("--again", action="store_true", help="replace the existing answers too")
    recording.add_argument("--latest", action="store_true", help="pin the newest releases; implies --again")
    recording.set_defaults(action=record)

    comparing = actions.add_parser("compare", parents=[selection], help="compare skill-lsp with the record")
    comparing.add_argument("--per-skill", action="store_true", help="count skills instead of cases")
    comparing.add_argument("--bar", type=float, default=100, help="the percentage that each agent must reach")
    comparing.set_defaults(action=compare)

    args = parser.parse_args()
    return int(args.action(args))


if __name__ == "__main__":
    sys.exit(main())
