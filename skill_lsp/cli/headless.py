"""What `list`, `show`, `run`, `catalog` and `search` share: a project, and an answer for each target."""

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from skill_lsp.cli.options import add_target_option, bad_config, named_targets
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.path_arguments import path_argument
from skill_lsp.cli.terminal import CannotRun, Painter, as_json, print_error, wrapped
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.resolver.config import ConfigError
from skill_lsp.resolver.project import Project
from skill_lsp.resolver.search.match import Match
from skill_lsp.targets.catalog.entry import Entry
from skill_lsp.targets.registry import TARGETS
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import series


class Answer(NamedTuple):
    as_json: Callable[[], dict[str, Any]]
    as_text: Callable[[], str]
    resolved: bool = True
    # The JSON is for a program that needs the exact text, so no secret in it is masked.
    is_exact: bool = False


def add_project_options(parser: argparse.ArgumentParser) -> None:
    add_target_option(parser)
    parser.set_defaults(model=[])
    summary = "the folder that the agent is started in"
    parser.add_argument("--project", type=path_argument, default=".", metavar="DIR", help=summary)
    summary = "one more skills root, of the highest rank"
    parser.add_argument(
        "--skills-dir", type=path_argument, action="append", default=[], metavar="DIR", help=summary
    )
    parser.add_argument("--format", choices=("text", "json"), default="text")


def add_limit_option(parser: argparse.ArgumentParser, what: str) -> None:
    summary = f"the most {what} to show, or 0 for all (default 10)"
    parser.add_argument("--limit", type=int, default=10, metavar="N", help=summary)


def limit_of(options: argparse.Namespace) -> int:
    return int(options.limit) if options.limit > 0 else sys.maxsize


def with_note_of_rest(text: str, left_out: int) -> str:
    return f"{text}\n{left_out:,} more; see them with --limit 0." if left_out > 0 else text


def open_project(options: argparse.Namespace, models: Sequence[str] = ()) -> Project:
    try:
        return Project(options.project, skills_dirs=options.skills_dir, models=models)
    except ConfigError as error:
        raise bad_config(error) from None
    except NotADirectoryError as error:
        raise CannotRun(str(error)) from None


def answer_for_each_target(
    options: argparse.Namespace,
    ask: Callable[[list[Catalog]], Iterable[Answer]],
    *,
    only_one: str = "",
    footer: str = "",
) -> int:
    """`ask` gets all the catalogs at once, so that it can share work between them.

    `only_one` names an option that, like JSON, needs a single target. `footer` ends the text.
    """
    project = open_project(options, options.model)
    targets = [target.id for target in named_targets(options)] or project.targets(map_on_all_cores)
    only_one = only_one or ("--format json" if options.format == "json" else "")
    if only_one and len(targets) > 1:
        raise CannotRun(
            f"{only_one} needs one target, and here there are {series(targets)}. Name one with --target."
        )
    catalogs = project.catalogs([TARGETS[target] for target in targets], map_on_all_cores)
    answers = dict(zip(targets, ask(catalogs), strict=True))
    if options.format == "json":
        answer = answers[targets[0]]
        print(as_json({"target": targets[0], **answer.as_json()}, exact=answer.is_exact))
    else:
        agreeing: dict[str, list[str]] = {}
        for target, answer in answers.items():
            agreeing.setdefault(answer.as_text(), []).append(target)
        paint = Painter()
        print("\n\n".join(f"{paint(', '.join(group), 'bold')}\n{text}" for text, group in agreeing.items()))
        if footer and any(catalog.listing().lines for catalog in catalogs):
            print(paint(wrapped(footer), "dim"))
    _warn_of_malformed_configs(project, targets)
    return 0 if any(answer.resolved for answer in answers.values()) else 1


def _warn_of_malformed_configs(project: Project, targets: list[str]) -> None:
    faults = {path: fault for target in targets for path, fault in project.catalog(target).env.faults.items()}
    for path, fault in faults.items():
        print_error(f"`{path}`: {fault.cause}, so its settings were not applied.")


def entry_json(entry: Entry) -> dict[str, Any]:
    return {
        "name": entry.name,
        "description": entry.description,
        "path": entry.path,
        "scope": entry.candidate.root.scope,
        "command": entry.command,
        "status": entry.status,
        "reason": entry.reason or entry.condition,
    }


def match_json(match: Match) -> dict[str, Any]:
    return {"name": match.entry.name, "path": match.entry.path, "words": match.words}
