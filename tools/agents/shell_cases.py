#!/usr/bin/env python3
"""Compare the model of Claude Code's permission check with the real one. Run it in skill-lsp's environment.

The format of a case is described in shell_observer.py.
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import observe
import shell_commands
import shell_observer
from case_files import Case, load, save, write_files

from skill_lsp.api import Project


def predictions(cases: list[Case]) -> Iterator[tuple[Case, bool | None, str]]:
    """Each case, whether `run` permits it (None if it does not know), and its notes."""
    for batch in shell_observer.batches(cases):
        with tempfile.TemporaryDirectory() as project:
            files = shell_observer.project_files(batch)
            write_files((Path(project, name), text) for name, text in files.items())
            catalog = Project(project, user=False).catalog("claude-code")
            for number, case in enumerate(batch):
                turn = catalog.run(f"/c{number}")
                notes = " ".join(turn.notes)
                yield case, None if "It is not known whether" in notes else turn.resolved, notes


def generate(args: argparse.Namespace) -> int:
    save(args.file, shell_commands.generate(args.seed, args.count))
    return 0


def gather(args: argparse.Namespace) -> int:
    """Each command once, with its own rules. A plugin's folder becomes the skill's, and arguments a word."""
    cases: dict[str, Case] = {}
    paths = (path for path in args.tree.rglob("*.md") if path.name == "SKILL.md" or "commands" in path.parts)
    for path in sorted(path for path in paths if path.is_file() and b"!`" in path.read_bytes()):
        with tempfile.TemporaryDirectory() as project:
            text = path.read_text(errors="replace").replace("CLAUDE_PLUGIN_ROOT", "CLAUDE_SKILL_DIR")
            write_files([(Path(project, ".claude/skills/one/SKILL.md"), text)])
            catalog = Project(project, user=False).catalog("claude-code")
            skill = catalog.load(catalog.entries[0])
        allowed = [item.text for item in skill.items("allowed-tools")]
        for token in (token for token in skill.tokens if token.kind == "shell"):
            case = {"command": re.sub(r"\$ARGUMENTS\b", "word", token.key.strip()), "allowed": allowed}
            cases[repr(case)] = case
    save(args.file, cases.values())
    return 0


def record(args: argparse.Namespace) -> int:
    observe.isolate()
    cases = load(args.file)
    shell_observer.record(cases)
    save(args.file, cases)
    return 0


def compare(args: argparse.Namespace) -> int:
    counts = Counter[str]()
    for case, predicted, notes in predictions(load(args.file)):
        wrong = "wrongly permitted" if predicted else "wrongly refused"
        outcome = "not known" if predicted is None else "agreed" if predicted == case["permitted"] else wrong
        counts[outcome] += 1
        if outcome != "agreed":
            print(f"{outcome}: {case}\n  {notes}")
    print(", ".join(f"{outcome} {count}" for outcome, count in counts.most_common()), f"of {counts.total()}")
    return 1 if counts["wrongly refused"] or counts["wrongly permitted"] or not counts else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    actions = parser.add_subparsers(required=True)
    summaries = {
        generate: "write seeded commands with rules",
        gather: "take the inline commands of the skills and command files under a folder",
        record: "ask Claude Code about every case",
        compare: "compare skill-lsp with the record",
    }
    parsers = {action: actions.add_parser(action.__name__, help=text) for action, text in summaries.items()}
    for action, subparser in parsers.items():
        subparser.add_argument("file", type=Path, metavar="CASES.jsonl")
        subparser.set_defaults(action=action)
    parsers[generate].add_argument("--seed", type=int, required=True)
    parsers[generate].add_argument("--count", type=int, default=2000)
    parsers[gather].add_argument("--tree", type=Path, required=True)
    args = parser.parse_args()
    return int(args.action(args))


if __name__ == "__main__":
    sys.exit(main())
