"""Lists the rules, or explains one with an example."""

import argparse

from skill_lsp.cli.terminal import CannotRun, table
from skill_lsp.lint.manual import manual_of, summary_of
from skill_lsp.lint.registry import RULES, explain_unknown_rule


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID")


def run(options: argparse.Namespace) -> int:
    if options.id is None:
        print(table(("rule", "finds that"), [(rule_id, summary_of(rule_id)) for rule_id in RULES]))
    elif options.id in RULES:
        print(manual_of(options.id), end="")
    else:
        raise CannotRun(". ".join(explain_unknown_rule(options.id)))
    return 0
