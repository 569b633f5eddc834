#!/usr/bin/env python3
"""Write seeded turns: forks with their subagents' skills, `@file` mentions, and `paths` skills."""

import argparse
import json
import random
from pathlib import Path

from case_files import Case, save

_FILES = (
    "notes.txt",
    "Makefile",
    "src/a.py",
    "src/deep/b.ts",
    "docs/guide.md",
    "docs/CLAUDE.md",
    "my file.txt",
    "secret.txt",
    "data.zip",
    "~/own.txt",
)
_PATHS = (*_FILES, "./notes.txt", "{project}/src/a.py", "ref.md", "gone.py", "src/../notes.txt", "NOTES.txt")
_MENTIONS = (
    "@{}",
    "@{}",
    "see @{}.",
    "@{}, and",
    "@{}: here",
    '@"{}"',
    "(@{})",
    "(in @{})",
    "`@{}`",
    "**@{}**",
    "me@{}",
    "@{}#top",
    "@{}?",
    "\n```\n@{}\n```\n",
)
_GLOBS = ('"*.py"', '"src/**"', '"docs/*.md"', '["**/*.{ts,js}", "Makefile"]', '"/notes.txt"')
_FIELDS = ("", "", "", "disable-model-invocation: true", "user-invocable: false", "name: other-{name}")
_PLUGIN = "~/.claude/skills/quay"
_PRELOADS = (
    "alpha beta gamma other-alpha other-beta Alpha quay:gamma quay:alpha delta git:sync sync wait gone"
).split()
_SUBAGENTS = {
    ".claude/agents/pilot.md": "pilot",
    ".claude/agents/crew/first.md": "mate",
    "~/.claude/agents/pilot.md": "pilot",
    "~/.claude/agents/cook.md": "cook",
    f"{_PLUGIN}/agents/purser.md": "purser",
    f"{_PLUGIN}/agents/crew/second.md": "bosun",
}
_ASKED_FOR = "pilot pilot mate cook quay:purser quay:crew:bosun first purser quay:bosun Pilot Explore".split()


def _skill(name: str, fields: str = "", body: str = "") -> str:
    return f"---\ndescription: Does it MARKd{name}\n{fields}\n---\nMARKb{name} {body}\n"


def _mentions(pick: random.Random, paths: tuple[str, ...]) -> str:
    return " ".join(
        pick.choice(_MENTIONS).replace("{}", path) for path in pick.sample(paths, pick.randint(0, 4))
    )


def _subagent(pick: random.Random, name: str) -> str:
    names = pick.sample(_PRELOADS, pick.randint(1, 4))
    skills = pick.choice([json.dumps(names), ", ".join(names), "".join(f"\n  - {one}" for one in names)])
    description = pick.choice(["description: Helps"] * 4 + ["description: Use when: asked", "model: inherit"])
    tools = pick.choice(["", "", "tools: Read", "tools: Read, Skill"])
    return f"---\nname: {name}\n{description}\nskills: {skills}\n{tools}\n---\nHelp.\n"


def _claude_code_case(pick: random.Random, files: dict[str, str]) -> Case:
    for name, root in (("alpha", "{root}"), ("beta", "{root}"), ("gamma", f"{_PLUGIN}/skills")):
        fields = pick.choice(_FIELDS).format(name=name)
        files[f"{root}/{name}/SKILL.md"] = _skill(name, fields, "all=$ARGUMENTS first=$0 @Makefile")
    files[f"{_PLUGIN}/.claude-plugin/plugin.json"] = '{"name": "quay"}'
    files[f"{_PLUGIN}/commands/delta.md"] = _skill("delta")
    files[".claude/commands/git/sync.md"] = _skill("sync")
    files["{root}/wait/SKILL.md"] = _skill("wait", f"paths: {pick.choice(_GLOBS)}")
    overrides = {"beta": pick.choice(["on", "on", "off", "user-invocable-only"])}
    settings = {"skillOverrides": overrides, "permissions": {"deny": ["Read(./secret.txt)"]}}
    files[".claude/settings.json"] = json.dumps(settings)
    files |= {path: _subagent(pick, name) for path, name in _SUBAGENTS.items() if pick.random() < 0.85}
    fork = pick.choice(["", f"context: fork\nagent: {pick.choice(_ASKED_FOR)}"])
    body = _mentions(pick, (*_PATHS, "${CLAUDE_SKILL_DIR}/ref.md", "$0"))
    files["{root}/main/SKILL.md"] = _skill("main", fork, body)
    start = pick.choice(["/main", "/main", "/main notes.txt", "Look at"])
    return {
        "agents": ["claude-code"],
        "files": files,
        "message": f"{start} {_mentions(pick, _FILES)}".strip(),
    }


def _opencode_case(pick: random.Random, files: dict[str, str]) -> Case:
    files["{root}/main/SKILL.md"] = _skill("main", "name: main", _mentions(pick, _PATHS))
    message = pick.choice(["/main", "/main @src/a.py"])
    return {"agents": ["opencode"], "files": files, "message": message, "cwd": pick.choice([".", ".", "src"])}


def generate(seed: int, count: int, agent: str) -> list[Case]:
    pick = random.Random(seed)
    make = _opencode_case if agent == "opencode" else _claude_code_case
    files = {path: f"MARKf{number}\n" for number, path in enumerate((*_FILES, "{root}/main/ref.md"))}
    return [{"name": f"turn-{seed}-{number}"} | make(pick, dict(files)) for number in range(count)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, metavar="CASES.jsonl")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--agent", choices=["claude-code", "opencode"], default="claude-code")
    args = parser.parse_args()
    save(args.file, generate(args.seed, args.count, args.agent))


if __name__ == "__main__":
    main()
