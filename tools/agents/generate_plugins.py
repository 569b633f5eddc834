#!/usr/bin/env python3
"""Write random layouts of plugins and marketplaces as cases, for cases.py to record and compare.

Each has up to three plugins in one of the usual arrangements, and up to two changes from plugin_changes.py.
Some of those are mistakes and some are harmless; only the real agent's answer says which.
"""

import argparse
import random
from pathlib import Path

from case_files import Case, save
from plugin_changes import CHANGES
from plugin_layouts import Repository


def generated(agent: str, seed: int, number: int) -> Case:
    chance = random.Random(f"{agent} {seed} {number}")
    repository = Repository(agent, chance)
    changes = chance.sample(CHANGES[agent], chance.choices([0, 1, 2], [1, 6, 3])[0])
    for change in changes:
        change(chance.choice(repository.plugins))
    name = "-".join(["plugins", str(seed), str(number), *(change.__name__ for change in changes)])
    return {"name": name, "agents": [agent], "install": repository.names(), "files": repository.written()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="CASES.jsonl")
    parser.add_argument("--agent", choices=CHANGES, default="claude-code")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=200)
    args = parser.parse_args()
    save(args.file, (generated(args.agent, args.seed, number) for number in range(args.count)))


if __name__ == "__main__":
    main()
