"""Options that several commands share."""

import argparse

from skill_lsp.cli.terminal import CannotRun
from skill_lsp.files.paths import is_within, on_disk, resolved, shown
from skill_lsp.resolver.config import ConfigError
from skill_lsp.targets.registry import TARGETS, targets_named
from skill_lsp.targets.target import Target


def add_target_option(parser: argparse.ArgumentParser) -> None:
    summary = f"{', '.join(TARGETS)} or all; may be repeated"
    parser.add_argument("--target", "-t", action="append", default=[], metavar="T", help=summary)


def add_model_option(parser: argparse.ArgumentParser) -> None:
    summary = "work out the listing for this model, not the agent's own; may be repeated, once for each agent"
    parser.add_argument("--model", action="append", default=[], metavar="NAME", help=summary)


def named_targets(options: argparse.Namespace) -> list[Target]:
    try:
        return targets_named(options.target)
    except ValueError as error:
        raise CannotRun(str(error)) from None


def from_here(path: str) -> str:
    here = on_disk(".")
    # On Windows the working directory may be behind a link or a mapped drive, and the path may be a real one.
    return shown(path, resolved(here) if is_within(path, resolved(here)) else here)


def bad_config(error: ConfigError) -> CannotRun:
    return CannotRun(f"{from_here(error.path)}:{error.line}: {error}")
