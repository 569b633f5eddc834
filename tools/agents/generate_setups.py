#!/usr/bin/env python3
"""Write random whole set-ups as cases, for cases.py to record and compare.

Each has a place to start in, skills of about the listing's size in the project's and the user's roots, and
some of the agent's choices from setup_choices.py. To add an agent, add its roots to `CHOICES` there.
"""

import argparse
import random
from pathlib import Path

from case_files import Case, save
from setup_builder import SetUp
from setup_choices import CHOICES


def generated(agent: str, seed: int, number: int) -> Case:
    chance, choices = random.Random(f"{agent} {seed} {number}"), CHOICES[agent]
    setup = SetUp(choices, chance)
    for choose in choices.always:
        choose(setup)
    for choose in choices.budgets:
        if chance.random() < 0.4:
            choose(setup)
    setup.add_skills()
    for choose in choices.settings:
        if chance.random() < 0.3:
            choose(setup)
    case: Case = {"name": f"setup-{seed}-{number}", "agents": [agent]}
    if choices.counts_paths:
        case["path_length"] = chance.choice((40, 100))
    return case | setup.as_case()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="CASES.jsonl")
    parser.add_argument("--agent", action="append", choices=CHOICES, help="this agent only; may be repeated")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100, help="for each agent")
    args = parser.parse_args()
    agents = args.agent or CHOICES
    save(args.file, (generated(agent, args.seed, number) for agent in agents for number in range(args.count)))


if __name__ == "__main__":
    main()
