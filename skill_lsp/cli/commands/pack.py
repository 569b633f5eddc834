"""Writes a skill as a zip for upload. The same files always give the same bytes."""

import argparse
import os

from skill_lsp.cli.formats.text import render_finding
from skill_lsp.cli.headless import open_project
from skill_lsp.cli.options import add_target_option, from_here, named_targets
from skill_lsp.cli.path_arguments import path_argument
from skill_lsp.cli.terminal import CannotRun, Painter, printable
from skill_lsp.pack.packing import Packed, PackError, pack
from skill_lsp.text.wording import counted


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("skill", metavar="SKILL", help="a skill's name, folder or file")
    summary = "the zip to write; by default NAME.zip, here"
    parser.add_argument("--output", "-o", type=path_argument, metavar="FILE", help=summary)
    add_target_option(parser)
    summary = "where to look for a skill by its name"
    parser.add_argument("--project", type=path_argument, default=".", metavar="DIR", help=summary)
    parser.set_defaults(skills_dir=[])


def run(options: argparse.Namespace) -> int:
    if options.output == "":
        raise CannotRun("--output needs the name of a file.")
    targets = [target.id for target in named_targets(options)]
    path = path_argument(options.skill)
    skill = path if os.path.exists(path) else options.skill
    try:
        packed = pack(skill, options.output, targets=targets, project=open_project(options))
    except PackError as error:
        raise CannotRun(str(error)) from None
    print(_as_text(packed))
    return 0 if packed.output else 1


def _as_text(packed: Packed) -> str:
    paint = Painter()
    blocks = [render_finding(from_here(finding.path), finding, paint) + "\n" for finding in packed.findings]
    blocks += [paint(printable(f"Left out {one.path}: {one.reason}."), "dim") for one in packed.left_out]
    if packed.output is None:
        return "\n".join([*blocks, paint("No zip was written.", "bold")])
    files = counted(len(packed.files), "file")
    return "\n".join([*blocks, printable(f"Wrote {from_here(packed.output)}: {files} in {packed.name}/.")])
