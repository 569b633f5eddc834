"""Shows what changes for the agents between a commit and the working tree. It changes nothing."""

import argparse

from skill_lsp.cli import changes
from skill_lsp.cli.options import add_target_option, bad_config
from skill_lsp.cli.parallel import map_on_all_cores
from skill_lsp.cli.terminal import CannotRun
from skill_lsp.resolver.config import ConfigError
from skill_lsp.review.changes.diff import diff

_FORMATS = {"text": changes.as_text, "json": changes.as_json_text, "markdown": changes.as_markdown}


def configure(parser: argparse.ArgumentParser) -> None:
    summary = "a commit, branch or tag (default: HEAD); `main...` is where this branch left main"
    parser.add_argument("ref", nargs="?", default="HEAD", metavar="REF", help=summary)
    add_target_option(parser)
    parser.add_argument("--format", choices=tuple(_FORMATS), default="text")
    parser.add_argument("--strict", action="store_true", help="fail if anything widens or stops loading")


def run(options: argparse.Namespace) -> int:
    try:
        result = diff(options.ref, targets=options.target, mapper=map_on_all_cores)
    except ConfigError as error:
        raise bad_config(error) from None
    except ValueError as error:
        raise CannotRun(str(error)) from None
    print(_FORMATS[options.format](result))
    return int(options.strict and any(change.widens or change.stops_loading for change in result.changes))
