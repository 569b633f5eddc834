"""The commands that need no rule, because Claude Code takes them for read-only."""

import json
import os
import re
from functools import cache
from itertools import pairwise

from skill_lsp.targets.agents.claude_code.shell.commands import (
    FROM_CALL,
    FROM_SHELL,
    READ_ONLY_WRAPPER,
    SimpleCommand,
)
from skill_lsp.text.records import NamedTuple

SEARCHES = ("grep", "egrep", "fgrep", "rg")
_WITH_ANY_OPTIONS = frozenset(
    "basename cal cat cd cmp column comm cut df diff dirname du echo expand expr false find fmt fold free "
    "groups head hexdump id locale ls nl nproc numfmt od paste pr readlink realpath rev seq sleep stat "
    "strings tac tail tr true tsort type uname unexpand uptime wc".split()
)
_WITH_GLOBS = frozenset(
    "basename cat cmp column cut df diff dirname du echo egrep fgrep grep head hexdump ls md5sum nl od "
    "readlink realpath rev sha1sum sha256sum stat strings tac tail tr wc".split()
)
_EXACT = frozenset(
    "claude --help, claude -h, ip addr, node --version, node -v, pwd, python --version, python3 --version, "
    "whoami".split(", ")
)
# These are read-only with some arguments, and which ones is not modelled.
_PARTLY_KNOWN = r"(?:arch|help|history|ifconfig|lsof|man|netstat|ss|tput|docker (?:logs|inspect))(?= |\Z)"
_SAME_OPTIONS = {"egrep": "grep", "fgrep": "grep", "fdfind": "fd", "git reflog show": "git reflog"}
_XARGS = r"(?s)xargs(?: -[0rtx]+| -[nPL] \d+| -I \{\})*+(?: (?:echo|grep|head|printf|tail|wc)(?: .*)?)?"
_SED_TEXT = r"(?:[^/\\;{}]|\\[^/])*+"
_SED = rf"sed (?:-n (?:\d+(?:,\d+)?p;?)+(?: [^-].*)?|(?:-[Er] )?s/{_SED_TEXT}/{_SED_TEXT}/[gpiImM1-9]*)"
# Any other name of a format could be defined in git's settings.
_FORMAT = r"(?s).*%|t?format:|(?:oneline|short|medium|full|fuller|reference|email|raw|mboxrd|)\Z"
_WITH_FORMATS = ("git log", "git show", "git rev-list", "git shortlog", "git for-each-ref")
_PRINTF_FORMAT = r"(?!-)(?:[^%]|%%|%-?\d*+s)*+"


class AcceptedOptions(NamedTuple):
    switches: frozenset[str]
    # Those that take a value.
    text: frozenset[str]
    number: frozenset[str]


@cache
def accepted_options() -> dict[str, AcceptedOptions]:
    """For the commands that are read-only with no other options. tools/agents/shell_options.py finds them."""
    with open(os.path.join(os.path.dirname(__file__), "read_only_options.json"), encoding="utf-8") as file:
        table = json.load(file)
    options = {
        name: AcceptedOptions(*(frozenset(kinds[kind].split()) for kind in AcceptedOptions._fields))
        for name, kinds in table.items()
    }
    return options | {name: options[other] for name, other in _SAME_OPTIONS.items()}


def is_read_only(command: SimpleCommand) -> bool | None:
    """None if that is not known."""
    values = command.unwrapped(READ_ONLY_WRAPPER).values
    if not command.has_harmless_assignments or (command.has_glob and values[0] not in _WITH_GLOBS):
        return False
    given = [index for index, value in enumerate(values) if FROM_CALL in value]
    if given and values[0] not in _WITH_ANY_OPTIONS:
        return None if _may_start_read_only(values[: given[0]]) else False
    return _is_read_only(values)


def _may_start_read_only(values: list[str]) -> bool:
    start = " ".join(values) + " "
    names = [f"{name} " for name in (*accepted_options(), *_EXACT, "docker ps", "jq", "sed")]
    if not values or any(name.startswith(start) or start.startswith(name) for name in names):
        return True
    return _is_read_only(values) is not False


def _is_read_only(values: list[str]) -> bool | None:
    (name, *arguments), line = values, " ".join(values)
    if name in _WITH_ANY_OPTIONS or line in _EXACT:
        return True
    if match := re.match(_PARTLY_KNOWN, line):
        return match.end() == len(line) or None
    if name == "jq":
        return any(not one.startswith("-") for one in arguments) and not re.search(r"(?i)\benv\b", line)
    if name == "docker":
        is_remote = re.search(r" (?:-H|--host|-c|--context|--config)\b", line)
        return arguments[:1] in (["ps"], ["images"]) and not is_remote
    if FROM_SHELL in line or "$" in line:
        return False
    if name in ("xargs", "sed"):
        return re.fullmatch(f"{_XARGS}|{_SED}", line) is not None
    if name == "printf":
        return not arguments or bool(re.fullmatch(_PRINTF_FORMAT, arguments[0])) or None
    if name in ("test", "["):
        return not {"-a", "-o", "-v", "-R"} & set(arguments)
    if name == "uniq":
        return all(one.startswith("-") or one.isdigit() for one in arguments)
    return name == "which" or _has_accepted_options(values)


def _has_accepted_options(values: list[str]) -> bool:
    for length in range(min(len(values), 3), 0, -1):
        name, arguments = " ".join(values[:length]), values[length:]
        if name in accepted_options():
            return _only_reads(name, arguments)
    return False


def _operands(name: str, arguments: list[str]) -> list[str] | None:
    """None if some option is not accepted."""
    options, operands, rest = accepted_options()[name], list[str](), iter(arguments)
    for argument in rest:
        option, equals, value = argument.partition("=")
        if argument == "--":
            return [*operands, *rest]
        if len(argument) < 2 or not argument.startswith("-"):
            operands.append(argument)
        elif option in options.text or option in options.number:
            value = value if equals else next(rest, "-")
            if not (value.isdigit() if option in options.number else equals or not value.startswith("-")):
                return None
            if option in ("--format", "--pretty") and name in _WITH_FORMATS and not re.match(_FORMAT, value):
                return None
        elif not _is_switch(name, argument):
            return None
    return operands


def _is_switch(name: str, argument: str) -> bool:
    """A number joined to its letter, as in `-n5`, is accepted only in a search."""
    options = accepted_options()[name]
    if argument[1:].isdigit():
        return name.startswith("git ")
    if argument[2:].isdigit():
        return name in SEARCHES and argument[:2] in options.text | options.number
    return argument in options.switches or all(f"-{letter}" in options.switches for letter in argument[1:])


def _only_reads(name: str, arguments: list[str]) -> bool:
    """Some commands write, or reach the network, once they have an operand."""
    if name == "git remote" and arguments[:2] == ["show", "-n"]:
        return True
    operands = _operands(name, arguments)
    if operands is None:
        return False
    if name.startswith("git ") and any(re.search(r"%G|\{.*(?:,|\.\.)", one) for one in arguments):
        return False
    if name in ("git branch", "git tag"):
        commits = {after for before, after in pairwise(arguments) if before in ("--merged", "--no-merged")}
        return commits.issuperset(operands) or "-l" in arguments or "--list" in arguments
    if name == "git reflog":
        return operands[:1] in ([], ["list"])
    if name == "date":
        return all(one.startswith("+") for one in operands)
    if name == "ps":
        return not operands or (len(arguments) == 1 and "e" not in operands[0])
    return not operands or name not in ("git ls-remote", "git remote", "hostname")
