#!/usr/bin/env python3
"""Generate projects full of skills with realistic frontmatter mistakes, as cases to record.

generate.py /tmp/fresh.jsonl --seed 7
cases.py record /tmp/fresh.jsonl
cases.py compare /tmp/fresh.jsonl --per-skill --bar 99
"""

import argparse
import json
import re
from collections.abc import Callable
from pathlib import Path
from random import Random

import mistakes
from case_files import BATCH_SETTINGS, ROOTS, Case, save

SKILLS_PER_PROJECT = 250
FIRST_SERIAL = 1000


class GeneratedSkill:
    """A valid skill, and the mistakes that can be made in it."""

    def __init__(self, random: Random, serial: int, single_use_names: list[list[str]]) -> None:
        self.random, self.serial, self.single_use_names = random, serial, single_use_names
        self.name = f"{random.choice(['notes', 'review', 'deploy', 'lint'])}-{serial}"
        self.values = {"name": "NAME", "description": "TEXT"}
        self.spellings: dict[str, str] = {}
        self.extra_lines: list[str] = []
        self.opener, self.closer, self.body = "---", "---", "Follow the steps.\n"
        self.header_edits: list[Callable[[str], str]] = []
        self.newline = "\n"

    def any_key(self) -> str:
        return self.random.choice(list(self.values))

    def odd_name(self) -> None:
        if self.single_use_names and self.random.random() < 0.2:
            self.values["name"] = self.random.choice(self.single_use_names.pop())
        else:
            self.values["name"] = self.random.choice(mistakes.NAMES)

    def odd_description(self) -> None:
        family = self.random.choice(list(mistakes.DESCRIPTIONS.values()))
        self.values["description"] = self.random.choice(family)

    def near_a_limit(self) -> None:
        limits = [("name", 64), ("description", 1024), ("description", 1536), ("compatibility", 500)]
        key, limit = self.random.choice(limits)
        filler = self.random.choice(["x", "x", "é", "技", "🚀", "ab "])
        length = self.random.choice([limit // 2 + 9, limit - 1, limit, limit + 1, limit * 2])
        self.values[key] = (self.name + filler * length)[:length]

    def other_field(self) -> None:
        key = self.random.choice([*mistakes.FIELDS, *["metadata", "argument-hint", "allowed-tools"] * 3])
        self.values[key] = self.random.choice(mistakes.FIELDS[key])

    def wrong_type(self) -> None:
        self.values[self.random.choice(list(mistakes.FIELDS))] = self.random.choice(mistakes.ANY_TYPE)

    def missing_key(self) -> None:
        self.spellings[self.any_key()] = ""

    def misspelt_key(self) -> None:
        self.spellings[self.any_key()] = self.random.choice(mistakes.KEY_SPELLINGS)

    def miscased_key(self) -> None:
        key = self.any_key()
        spelling = self.random.choice([key.title(), key.upper(), key.replace("-", "_")])
        self.spellings[key] = f"{spelling}: VALUE"

    def duplicate_key(self) -> None:
        key = self.any_key()
        value = "NAME-again" if key == "name" else self.random.choice([self.values[key], "MORE"])
        self.extra_lines.append(f"{key}: {value}")

    def stray_line(self) -> None:
        self.extra_lines.append(self.random.choice(mistakes.STRAY_LINES))

    def odd_opener(self) -> None:
        self.opener = self.random.choice(mistakes.OPENERS)

    def odd_closer(self) -> None:
        self.closer = self.random.choice(mistakes.CLOSERS)

    def odd_body(self) -> None:
        self.body = self.random.choice(mistakes.BODIES)

    def windows_file(self) -> None:
        self.newline = self.random.choice(["\r\n", "\r\n", "\n"])
        if self.newline == "\n" or self.random.random() < 0.3:
            self.opener = "\ufeff" + self.opener

    def reshaped_header(self) -> None:
        edits: list[Callable[[str], str]] = [
            lambda header: re.sub(r"(?m)^", "  ", header),
            lambda header: re.sub(r"(?m)^", "\t", header),
            lambda header: re.sub(r"(?m)^ +", "\t", header),
            lambda header: header.replace("\n", "  \n"),
            lambda header: header.replace("\n", "\n\n"),
            lambda header: header.replace("\n", "\r\n", 1),
            lambda header: "{" + header.replace("\n", ", ") + "}",
            lambda header: "skill:\n" + re.sub(r"(?m)^", "  ", header),
            lambda _: json.dumps(self.values, indent=2),
        ]
        self.header_edits.append(self.random.choice(edits))

    def typo(self) -> None:
        """Insert one character anywhere in a value, which reaches shapes that no template lists."""
        key = self.random.choice([key for key in self.values if key != "name"])
        value = self.values[key]
        gaps = [match.start() for match in re.finditer(r"(?<![A-Z])|(?![A-Z])", value)]
        at = self.random.choice(gaps)
        self.values[key] = value[:at] + self.random.choice(":#\"'[]{},-*&!|>%@`\\ \t\n") + value[at:]

    def line(self, key: str) -> str:
        value = self.values[key]
        usual = "KEY: VALUE" if value[:1] not in ("", "\n") else "KEY:VALUE"
        return self.spellings.get(key, usual).replace("KEY", key).replace("VALUE", value)

    def text(self) -> str:
        lines = [line for line in map(self.line, self.values) if line]
        if self.random.random() < 0.2:
            self.random.shuffle(lines)
        for line in self.extra_lines:
            lines.insert(self.random.randint(0, len(lines)), line)
        header = "\n".join(lines)
        for edit in self.header_edits:
            header = edit(header)
        text = "\n".join(part for part in (self.opener, header, self.closer, self.body) if part)
        first, second = self.random.sample(mistakes.PHRASES, 2)
        words = {"NAME": self.name, "SERIAL": str(self.serial), "TEXT": first, "MORE": second}
        # The lookahead spares a key that was put in capitals.
        filled = re.sub(r"(?!^NAME:)(?:NAME|SERIAL|TEXT|MORE)", lambda m: words[m[0]], text, flags=re.M)
        return filled.replace("\n", self.newline)


WEIGHTS: dict[Callable[[GeneratedSkill], None], int] = {
    GeneratedSkill.odd_description: 30,
    GeneratedSkill.other_field: 20,
    GeneratedSkill.odd_name: 10,
    GeneratedSkill.wrong_type: 7,
    GeneratedSkill.typo: 5,
    GeneratedSkill.stray_line: 4,
    GeneratedSkill.misspelt_key: 4,
    GeneratedSkill.windows_file: 4,
    GeneratedSkill.near_a_limit: 3,
    GeneratedSkill.missing_key: 3,
    GeneratedSkill.odd_opener: 3,
    GeneratedSkill.odd_closer: 3,
    GeneratedSkill.odd_body: 3,
    GeneratedSkill.reshaped_header: 3,
    GeneratedSkill.duplicate_key: 2,
    GeneratedSkill.miscased_key: 2,
}


def project(random: Random, serials: range) -> dict[str, str]:
    single_use_names = random.sample(mistakes.SINGLE_USE_NAMES, len(mistakes.SINGLE_USE_NAMES))
    files = dict(BATCH_SETTINGS)
    for serial in serials:
        skill = GeneratedSkill(random, serial, single_use_names)
        count = random.choice([1, 1, 1, 2, 2, 3, 4])
        for mistake in random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=count):
            mistake(skill)
        files[f"{{root}}/{skill.name}/SKILL.md"] = skill.text()
    return files


def generate(seed: int, skills: int, agents: list[str]) -> list[Case]:
    random = Random(seed)
    serials = range(FIRST_SERIAL, FIRST_SERIAL + skills)
    batches = [serials[start : start + SKILLS_PER_PROJECT] for start in range(0, skills, SKILLS_PER_PROJECT)]
    return [
        {"name": f"generated-{seed}-{number}", "files": project(random, batch), "agents": agents}
        for number, batch in enumerate(batches)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path, metavar="CASES.jsonl")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--skills", type=int, default=1000)
    parser.add_argument("--agent", action="append", choices=ROOTS, help="this agent only; may be repeated")
    args = parser.parse_args()
    save(args.file, generate(args.seed, args.skills, args.agent or list(ROOTS)))


if __name__ == "__main__":
    main()
