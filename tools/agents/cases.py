#!/usr/bin/env python3
"""Record what the real agents do with small projects, and compare skill-lsp with the record.

To record every case again from the newest releases: cases.py record --latest tests/cases/*.jsonl
The format of a case is described in case_files.py.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import install
import observe
import pinned
import wire
from case_files import BATCH_SETTINGS, ROOTS, Case, agents_of, laid_out, load, save
from compare import differences, differences_by_skill, skill_texts, subprocess_runner

Job = tuple[Case, str]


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
    jobs = [(case, agent) for case in cases for agent in agents_of(case) if args.only in case["name"]]
    return [(case, agent) for case, agent in jobs if not args.agent or agent in args.agent]


def record_one(job: Job) -> None:
    case, agent = job
    if "message" in case:
        record = subprocess.check_output(
            [sys.executable, wire.__file__, agent], input=json.dumps(case).encode()
        )
        case.setdefault("observed", {})[agent] = json.loads(record)
        return
    with laid_out(case, agent) as (project, home):
        sends = [f"--send={message}" for message in case.get("send", [])]
        command = [sys.executable, observe.__file__, agent, str(project), f"--home={home}", *sends]
        if "install" in case:
            command = [sys.executable, install.__file__, agent, str(project), "--", *case["install"]]
        case.setdefault("observed", {})[agent] = json.loads(subprocess.check_output(command))


def record(args: argparse.Namespace) -> int:
    if args.latest:
        pinned.pin_latest()
    for path in args.files:
        cases = load(path)
        jobs = [
            (case, agent)
            for case, agent in selected(cases, args)
            if "expect" not in case and (args.again or args.latest or agent not in case.get("observed", {}))
        ]
        for agent in {agent for _, agent in jobs}:
            pinned.install(agent)
        try:
            with ThreadPoolExecutor(args.jobs) as pool:
                list(pool.map(record_one, jobs))
        finally:
            save(path, cases)
    return 0


def compare(args: argparse.Namespace) -> int:
    run = subprocess_runner(os.path.abspath(shutil.which(args.command) or args.command))
    judge = differences_by_skill if args.per_skill else differences

    def outcome(job: Job) -> tuple[list[str], int, int]:
        """The differences, and how many of how many units (cases or skills) they affect."""
        units = len(skill_texts(job[0])) if args.per_skill else 1
        try:
            lines = judge(*job, run)
        except (OSError, ValueError, KeyError, TypeError, subprocess.TimeoutExpired) as error:
            return [f"no usable answer: {error!r}"], units, units
        return lines, min(len(lines), units), units

    jobs = selected([case for path in args.files for case in load(path)], args)
    total, agreed = Counter[str](), Counter[str]()
    with ThreadPoolExecutor(args.jobs) as pool:
        for (case, agent), (lines, wrong, units) in zip(jobs, pool.map(outcome, jobs), strict=True):
            for line in lines:
                print(f"{case['name']} [{agent}] {line}")
            total[agent] += units
            agreed[agent] += units - wrong
    shares = ", ".join(f"{agent} {agreed[agent]}/{count}" for agent, count in total.items())
    print(f"agrees on {agreed.total()}/{total.total()}: {shares}")
    return 0 if total and all(agreed[agent] * 100 >= args.bar * n for agent, n in total.items()) else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    actions = parser.add_subparsers(required=True)
    selection = argparse.ArgumentParser(add_help=False)
    selection.add_argument("files", type=Path, nargs="+", metavar="CASES.jsonl")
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
    comparing.add_argument("--command", default="skill-lsp", help="the program, such as .venv/bin/skill-lsp")
    comparing.add_argument("--per-skill", action="store_true", help="count skills instead of cases")
    comparing.add_argument("--bar", type=float, default=100, help="the percentage that each agent must reach")
    comparing.set_defaults(action=compare)

    args = parser.parse_args()
    return int(args.action(args))


if __name__ == "__main__":
    sys.exit(main())
