"""Starts the language server on standard input and output."""

import argparse
import gc


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help="the only transport; accepted because editors pass it"
    )
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> int:
    from skill_lsp.server.app import serve

    # Unlike a command, the server lives long enough to need its garbage collected.
    gc.enable()
    return serve()
