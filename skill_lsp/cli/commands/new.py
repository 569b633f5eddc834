"""Makes a skill that passes `check`, where all of its targets find it. It never overwrites."""

import argparse
import os
import sys

from skill_lsp.cli.headless import open_project
from skill_lsp.cli.options import add_target_option, from_here, named_targets
from skill_lsp.cli.path_arguments import path_argument
from skill_lsp.cli.terminal import CannotRun, printable
from skill_lsp.files.paths import is_within, lineage, on_disk
from skill_lsp.resolver.scaffold import ScaffoldError, create_skill
from skill_lsp.targets.installer import Installer
from skill_lsp.targets.registry import STANDARD, TARGETS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="lower-case words joined by hyphens")
    add_target_option(parser)
    parser.add_argument("--description", metavar="TEXT", help="what the skill does, and when to use it")
    parser.add_argument(
        "--project", type=path_argument, metavar="DIR", help="by default, the top of this repository"
    )
    parser.add_argument(
        "--copy", action="store_true", help="where it needs a second folder, copy and do not link"
    )
    parser.set_defaults(skills_dir=[])


def run(options: argparse.Namespace) -> int:
    here = on_disk(".")
    options.project = options.project or next(
        (top for top in lineage(here) if os.path.exists(f"{top}/.git")), here
    )
    project = open_project(options)
    targets = named_targets(options) or project.config.settings.targets or [STANDARD]
    if len(targets) == len(TARGETS):
        # `all` asks for a skill to use here, and an upload would refuse a field that one agent needs.
        targets = [target for target in targets if not isinstance(target, Installer)]
    try:
        made = create_skill(
            project.layout,
            project.folder,
            options.name,
            targets,
            options.description,
            may_link=not options.copy,
        )
    except ScaffoldError as error:
        raise CannotRun(str(error)) from None

    def shown(path: str) -> str:
        return printable(from_here(path) if is_within(path, project.folder) else path)

    print(shown(made.path))
    for link in made.links:
        print(f"Linked from {shown(link)}", file=sys.stderr)
    for copy in made.copies:
        print(f"Copied to {shown(copy)}", file=sys.stderr)
    if all(isinstance(target, Installer) for target in targets):
        print("This is for publishing: an installer runs no skills, and no agent was named.", file=sys.stderr)
    return 0
