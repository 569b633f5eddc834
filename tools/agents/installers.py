"""Asks `skills add` and `gh skill publish` which of a repository's skills they take.

Both answer in text that is meant for people.
"""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from answers import UnreadableAnswer

if TYPE_CHECKING:
    from observe import AgentSandbox

Report = dict[str, Any]
_GH_MAX_LINES = 500


def skills_cli(box: "AgentSandbox", _: list[str]) -> Report:
    return read_skills_cli(*box.run("add", ".", "--list", DISABLE_TELEMETRY="1", NO_COLOR="1"))


def read_skills_cli(out: str, err: str) -> Report:
    count = re.search(r"Found (\d+) skills?\n|No skills found\n", out)
    rows = re.findall(r"(?m)^│    (\S.*)\n│\n│      (\S.*)$", out.partition("Available Skills\n")[2])
    if count is None or len(rows) != int(count[1] or 0):
        raise UnreadableAnswer(out + err)
    return {
        "skills": [{"name": name, "description": description, "path": None} for name, description in rows],
        "errors": re.findall(r"(?m)^\[SKILLS_SKILL_SKIPPED\] \S+ Skipped (.*)$", err),
    }


def gh_skill(box: "AgentSandbox", _: list[str]) -> Report:
    """gh names a skill only to complain, so each body is padded to a length that gh warns of."""
    padded, padding = {}, _GH_MAX_LINES
    for folder, _folders, names in os.walk(box.project):
        path = Path(folder, "SKILL.md")
        if path.name in names and not path.is_symlink():
            data = path.read_bytes()
            # gh drops the blank lines at the start of a body.
            path.write_bytes(data + b"\n." + b"\n" * padding)
            padded[padding] = path
            padding += data.count(b"\n") + 3
    return read_gh_skill(*box.run("skill", "publish", "--dry-run"), padded)


def read_gh_skill(out: str, err: str, padded: dict[int, Path]) -> Report:
    """`padded` has the files by the number of lines that were added to each."""
    if not out and err.startswith(("no skills found", "invalid skill name")):
        return {"skills": [], "errors": err.splitlines()[:1]}
    rows = re.findall(r"(?m)^(error|warning)\t(.*?)\t(.*)$", out)
    errors = [f"{name}: {message}" for level, name, message in rows if level == "error"]
    ending = f"validation failed with {len(errors)} error" if errors else "Dry run complete"
    if ending not in err:
        raise UnreadableAnswer(out + err)
    skills, is_refused = [], False
    # A skill's rows end with the warning about its length, unless its YAML stops gh before that.
    for level, _, message in rows:
        if length := re.match(r"skill body is (\d+) lines", message):
            path = padded[max(padding for padding in padded if padding < int(length[1]))]
            if not is_refused:
                skills.append({"name": path.parent.name, "description": None, "path": str(path)})
            is_refused = False
        elif level == "error":
            is_refused = not message.startswith("invalid frontmatter YAML")
    if is_refused or not (skills or errors):
        raise UnreadableAnswer(out + err)
    return {"skills": skills, "errors": errors}
