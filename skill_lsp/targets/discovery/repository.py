"""What the programs that search a whole repository for skills have in common."""

import re
from collections.abc import Container

from skill_lsp.files.paths import home_folder, is_within, lineage, name_of, parent, shown
from skill_lsp.targets.discovery.roots import SKILL_FILE, Candidate
from skill_lsp.targets.environment import Environment
from skill_lsp.text.faults import FILE_START, FaultKind, Problem

LIBRARY = "skills"
_NOT_FOR_USERS = (
    r"(?i)(?:^|/)(?:[._][^/]*|(?:[^/]*[-_.])?(?:tests?|testdata|fixtures?|examples?|samples?|templates?|evals?"
    r"|benchmarks?|docs?|dist|build|out|vendor|third.party|node_modules|archived?|deprecated|drafts?))/"
)


def top_of(env: Environment) -> str | None:
    """The top of the repository. A copy without `.git` is known by its `skills` folder or its manifests."""
    listing = env.disk.listing(env.project)
    is_top = any(map(listing.has, (".git", LIBRARY, ".claude-plugin")))
    return env.project if is_top and env.project != home_folder() else None


def path_in_repository(candidate: Candidate, env: Environment) -> str | None:
    """From the top, with links to folders followed. None if there is no top, or the file is elsewhere."""
    top = top_of(env)
    if top is None:
        return None
    real_top, path = env.disk.real(top), f"{env.disk.real(candidate.folder)}/{candidate.parts[-1]}"
    return shown(path, real_top) if is_within(path, real_top) else None


def is_for_own_agent(relative: str) -> bool:
    """Whether it is in a folder such as `.claude/skills`, where an agent has it without any installer."""
    return re.search(r"(?:^|/)\.[^/]+/skills?/", relative) is not None


def is_meant_for_users(relative: str) -> bool:
    """False if its folders are hidden, or have names that suggest tests, examples or generated files."""
    # Straight in `skills`, a name such as `api-docs` is only the skill's own.
    return re.search(_NOT_FOR_USERS, re.sub(r"(?<![^/])skills/[^/._][^/]*/(?=[^/]*$)", "", relative)) is None


def enclosing_skill(relative: str, env: Environment) -> str | None:
    """The folder of the outermost skill of the repository that holds this one."""
    above = [
        folder for folder in lineage(parent(f"{env.project}/{relative}")) if is_within(folder, env.project)
    ]
    return next((one for one in reversed(above[1:]) if SKILL_FILE in env.disk.listing(one).files), None)


def passed_over(
    problem: Problem, candidate: Candidate, relative: str, taken_names: Container[str], env: Environment
) -> Problem:
    """`problem` says that an installer misses the skill. That is no mistake if it is not meant for users.

    Such a skill is a fixture or the like, a part of another skill, or a copy of one that the installer takes.
    """
    env.disk.depend_on_name(name_of(candidate.folder))
    outer = enclosing_skill(relative, env)
    is_part = outer is not None and (
        shown(f"{env.project}/{parent(relative)}", outer) in env.disk.read(f"{outer}/{SKILL_FILE}").text
    )
    if is_part or name_of(candidate.folder) in taken_names or not is_meant_for_users(relative):
        return FaultKind.NOT_PUBLISHED.at(FILE_START, problem.fault.cause).costing(
            "harmless", problem.outcome
        )
    return problem
