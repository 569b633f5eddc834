"""The paths that Claude Code finds in a command. It knows the operands of some programs, and redirects."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from skill_lsp.document.shell import Script
from skill_lsp.targets.agents.claude_code.shell.commands import SimpleCommand, value_of
from skill_lsp.targets.agents.claude_code.shell.read_only import SEARCHES, accepted_options
from skill_lsp.targets.agents.claude_code.shell.rules import Folders
from skill_lsp.text.records import NamedTuple

WRITERS = ("cp", "mkdir", "mv", "rm", "rmdir", "tee", "touch")
# For each program, the options whose value is known not to be a path.
_READERS = {
    **dict.fromkeys(
        "base64 cat cmp comm diff expand file fmt fold head hexdump ls man md5sum nl numfmt od pr rev "
        "sha1sum sha256sum sort stat strings tac tail tsort unexpand uniq wc".split(),
        (),
    ),
    "column": ("-s", "-o", "-c"),
    "cut": ("-d", "-f", "-c", "-b"),
    "paste": ("-d",),
}
# The first operand of these is a program or a pattern, unless one of these options gives that.
_PROGRAM_OPTIONS = ("-e", "-f", "--regexp", "--file", "--expression")
_WITH_PROGRAM = {**dict.fromkeys(("awk", "gawk", "mawk", "nawk"), ("-F", "-v")), "sed": ()}
_FIND_PATH_TESTS = ("-newer", "-samefile", "-path", "-ipath", "-wholename")


class PathUse(NamedTuple):
    written: str
    # The tool whose rules govern it: `Read` or `Edit`.
    tool: str
    is_redirect: bool = False

    def resolved(self, folders: Folders) -> str:
        """For a glob, this is the folder that it searches."""
        path = re.sub(r"\A~(?=/|\Z)", lambda _: folders.home, self.written)
        path = re.sub(r"(?s)(?<![^/])[^/*?\[]*+[*?\[].*", "", path)
        is_on_drive = re.match(r"[A-Za-z]:/", path)
        return posixpath.normpath(path if is_on_drive else posixpath.join(folders.project, path))


def paths_used(script: Script, programs: list[SimpleCommand], home: str) -> Iterator[PathUse]:
    for name, *arguments in (program.values for program in programs):
        paths = _paths(name, arguments)
        read = paths[:-1] if name == "cp" else [] if name in WRITERS else paths
        yield from (PathUse(path, "Read") for path in read if path != "/dev/stdin")
        yield from (PathUse(path, "Edit") for path in paths[len(read) :] if path != "/dev/null")
    for redirect in script.redirects:
        target = value_of(redirect.target, home)
        is_descriptor = redirect.operator.endswith(("&", "&-")) and re.fullmatch(r"\d*", target)
        if redirect.operator != "<<<" and target != "/dev/null" and not is_descriptor:
            yield PathUse(target, "Read" if redirect.operator == "<" else "Edit", is_redirect=True)


def _paths(name: str, arguments: list[str]) -> list[str]:
    if name == "cd":
        return _operands(arguments, ()) or ([] if arguments else ["~"])
    if name in _READERS or name in WRITERS:
        return _operands(arguments, _READERS.get(name, ()))
    if name == "git" and arguments[:1] == ["diff"]:
        return _operands(arguments[1:], ("-S", "-G", "-I"))
    if name == "find":
        without_options = (one for one in arguments if one not in ("-H", "-L", "-P"))
        starts = takewhile(lambda one: not re.match(r"[-(!]", one), without_options)
        return [*starts, *(value for test, value in pairwise(arguments) if test in _FIND_PATH_TESTS)]
    if name == "jq":
        # The two values of `--arg` and its like would pass for paths.
        return [] if any(one.startswith("--arg") for one in arguments) else _operands(arguments, ())[1:]
    if name in SEARCHES:
        with_values = (*accepted_options()[name].text, *accepted_options()[name].number)
    elif name in _WITH_PROGRAM:
        with_values = _WITH_PROGRAM[name]
    else:
        return []
    operands = _operands(arguments, (*with_values, *_PROGRAM_OPTIONS))
    return operands if any(one in _PROGRAM_OPTIONS for one in arguments) else operands[1:]


def _operands(arguments: list[str], with_values: tuple[str, ...]) -> list[str]:
    operands, rest = list[str](), iter(arguments)
    for argument in rest:
        if argument == "--":
            operands += rest
        elif argument in with_values:
            next(rest, None)
        elif not argument.startswith("-"):
            operands.append(argument)
    return operands
