"""Makes a skill that passes `check`, in the folder that its target reads. It never overwrites."""

import argparse
import os

from skill_lsp.cli.headless import open_project
from skill_lsp.cli.options import add_target_option, from_here, named_targets
from skill_lsp.cli.path_arguments import path_argument
from skill_lsp.cli.terminal import CannotRun, printable
from skill_lsp.files.paths import is_within, lineage, on_disk
from skill_lsp.resolver.scaffold import ScaffoldError, create_skill
from skill_lsp.targets.registry import STANDARD


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="lower-case words joined by hyphens")
    add_target_option(parser)
    parser.add_argument("--description", metavar="TEXT", help="what the skill does, and when to use it")
    parser.add_argument(
        "--project", type=path_argument, metavar="DIR", help="by default, the top of this repository"
    )
    parser.set_defaults(skills_dir=[])


def run(options: argparse.Namespace) -> int:
    here = on_disk(".")
    options.project = options.project or next(
        (top for top in lineage(here) if os.path.exists(f"{top}/.git")), here
    )
    project = open_project(options)
    targets = named_targets(options) or project.config.settings.targets or [STANDARD]
    try:
        path = create_skill(project.layout, project.folder, options.name, targets, options.description)
    except ScaffoldError as error:
        raise CannotRun(str(error)) from None
    print(printable(from_here(path) if is_within(path, project.folder) else path))
    return 0
