"""Puts a call's arguments into an inline command in such a way that none can be run as code.

A plain word holds no shell syntax, so it is pasted in. Any other argument never enters the script: it is
passed in a variable, and only if all of the script is on the allow-lists here. The whole script is checked,
since text also travels through pipes, files and variables.
"""

import re
from collections.abc import Iterator, Sequence

from skill_lsp.document.shell import Part, Redirect, Script, Word, read_script
from skill_lsp.targets.calling.turn import Segment
from skill_lsp.text.edits import Edit, Span, apply_edits
from skill_lsp.text.records import NamedTuple
from skill_lsp.text.wording import code

_PLAIN_WORD = r"[\w.,:/=+-]*"
# What the parser sees in place of any other argument.
_STAND_IN = "X"
# In the words that a program will get: where one ends, and text that only the shell will know.
_BREAK, _UNKNOWN = "\0", "\1"

_ANYTHING = ".*"
_OPERAND = f"[^-{_UNKNOWN}].*|-{{0,2}}"


def _options(short: str, long: str = "") -> str:
    """Operands, and these options. With a space in its name, a word is no option at all."""
    return rf"{_OPERAND}|-(?:{short})|--(?:{'|'.join(long.split())})(?:=.*)?|--[\w-]* .*"


_GIT_OPTIONS = _options(
    f"[^-{_UNKNOWN}].*",
    "abbrev-commit abbrev-ref after all all-match author before branch branches cached color committer count "
    "date decorate diff-filter exclude-standard extended-regexp first-parent fixed-strings follow format "
    "graph grep invert-grep max-count merges name-only name-status no-color no-merges no-patch numstat "
    "oneline others patch porcelain pretty regexp-ignore-case reverse short shortstat show-toplevel since "
    "skip staged stat tags unified until",
)
_GH_OPTIONS = _options(
    "[aAclLRsS]", "assignee author base comments json label limit name-only owner repo search state"
)
_GIT_READERS = "blame diff log ls-files rev-list rev-parse shortlog show status".split()
# For each command, what each of its later words must match. With such words, it neither runs a word or its
# input as code, nor writes them to a file.
_DATA_COMMANDS = {
    **dict.fromkeys(
        ": basename cat cut dirname du echo egrep false fgrep grep head ls nl pwd realpath rev sleep stat "
        "tail tr true wc".split(),
        _ANYTHING,
    ),
    **{f"git {pager}{name}": _GIT_OPTIONS for name in _GIT_READERS for pager in ("", "--no-pager ")},
    **{f"gh {kind} {name}": _GH_OPTIONS for kind in ("issue", "pr") for name in ("list", "view")},
    "gh pr diff": _GH_OPTIONS,
    "gh search": _GH_OPTIONS,
    "git branch --show-current": "",
    "git grep": _options(r"[ceEFhiIlnvw]+|[ABC]\d*", "cached count ignore-case line-number name-only"),
    "rg": _options(r"[ceFgilnStvw]+|[ABCm]\d*", "count files glob hidden ignore-case max-count type"),
    "find": _options("i?name|i?path|type|m(?:ax|in)depth|not|[ao]|print"),
    "curl": _options("[fLsS]+", "fail location max-time silent"),
    "sort": _options(r"[fhnruV]+|k[\d,]*"),
    "uniq": "-[cdiu]+",
    "date": r"-u|\+.*",
    "exit": r"\d+",
}
_LONGEST_COMMAND = max(len(name.split()) for name in _DATA_COMMANDS)
_PRINTF_FORMAT = r"(?!-)(?:[^%]|%%|%-?\d*+(?:\.\d+)?[sbq])*+"

# The first operand of these is a program too. This is a best effort for plain words, not a guarantee.
_LAUNCHERS = frozenset(
    ". bash builtin call command dash env eval exec iex nice nohup sh source start sudo time timeout xargs "
    "zsh".split()
)


class RefusedArgument(Exception):
    """The message says why, as a clause."""


class _Argument(NamedTuple):
    # In the script that is parsed.
    span: Span
    text: str

    @property
    def is_plain(self) -> bool:
        return re.fullmatch(_PLAIN_WORD, self.text) is not None


def bind_arguments(parts: Sequence[Segment], *, is_posix: bool) -> tuple[str, dict[str, str]]:
    """The script to run, and the variables that it needs. Raises RefusedArgument."""
    text, arguments = "", []
    for part in parts:
        is_argument = part.kind == "argument" and part.text
        pasted = _STAND_IN if is_argument and not re.fullmatch(_PLAIN_WORD, part.text) else part.text
        if is_argument:
            arguments.append(_Argument(Span(len(text), len(text) + len(pasted)), part.text))
        text += pasted
    if not arguments:
        return text, {}
    if not is_posix:
        _require_plain_operands(text, arguments)
        return text, {}
    script = read_script(text)
    if script is None or script.errors:
        fault = "is too long to parse" if script is None else "could not be parsed"
        raise RefusedArgument(f"the command {fault}, so an argument cannot be passed to it safely")
    for words in filter(None, script.commands):
        _refuse_as_program(words, text, arguments)
    free_text = {argument.span.start: argument.text for argument in arguments if not argument.is_plain}
    return _pass_as_data(text, script, free_text) if free_text else (text, {})


def _as_program(argument: _Argument) -> RefusedArgument:
    return RefusedArgument(f"the argument {code(argument.text)} would be run as a command")


def _not_plain(argument: str, reason: str) -> RefusedArgument:
    return RefusedArgument(f"the argument {code(argument)} is more than a plain word, and {reason}")


def _require_plain_operands(text: str, arguments: list[_Argument]) -> None:
    """PowerShell and cmd are not parsed, so an argument must follow a bare name in its statement."""
    for argument in arguments:
        if not argument.is_plain:
            raise _not_plain(argument.text, "only `sh` and `bash` can be given such text as data")
        if not _follows_a_name(text[: argument.span.start]):
            raise _as_program(argument)


def _follows_a_name(before: str) -> bool:
    name = re.match(r"\s*+([\w./\\:-]++)\s", re.split(r"[;&|({\n]", before)[-1])
    return name is not None and name[1].lower() not in _LAUNCHERS


def _refuse_as_program(words: list[Word], text: str, arguments: list[_Argument]) -> None:
    for word in [words[0], *_launched(words)]:
        for argument in arguments:
            if word.span.start <= argument.span.start < word.span.end:
                # What is launched may be a script, as in `sh -c "gh issue view 12"`.
                before = text[word.span.start : argument.span.start].lstrip("\"'")
                if word is words[0] or not _follows_a_name(before):
                    raise _as_program(argument)


def _launched(words: list[Word]) -> Iterator[Word]:
    expects_program = False
    for index, word in enumerate(words):
        is_setting = re.match(r"[-\d]|\w+=", word.parts[0].text) if word.parts else None
        if word.literal == "-exec" or (index == 0 and word.literal in _LAUNCHERS):
            expects_program = True
        elif expects_program and not is_setting:
            yield word
            expects_program = word.literal in _LAUNCHERS


def _pass_as_data(text: str, script: Script, arguments: dict[int, str]) -> tuple[str, dict[str, str]]:
    """`arguments` are by the offset of their stand-in."""
    if reason := _AllowListCheck(text, arguments).refusal(script):
        raise _not_plain(next(iter(arguments.values())), reason)
    words = [
        *(word for command in script.commands for word in command),
        *(assignment.value for assignment in script.assignments),
        *(redirect.target for redirect in script.redirects),
    ]
    quoting_at = {
        offset: part.quoting
        for word in words
        for part in word.parts
        if part.kind == "text"
        for offset in range(*part.span)
    }
    quoting_at |= {offset: "none" for comment in script.comments for offset in range(*comment)}
    edits = []
    variables: dict[str, str] = {}
    for offset, argument in arguments.items():
        quoting, before = quoting_at.get(offset), text[:offset]
        is_escaped = (len(before) - len(before.rstrip("\\"))) % 2 and quoting != "single"
        if quoting is None or is_escaped:
            raise _not_plain(argument, "the command does not use it as text in a word")
        name = f"SKILL_ARGUMENT_{len(variables)}"
        variables[name] = argument
        reference = f"'\"${{{name}}}\"'" if quoting == "single" else f"${{{name}}}"
        edits.append(Edit(Span(offset, offset + len(_STAND_IN)), reference))
    return apply_edits(text, edits), variables


class _AllowListCheck:
    """Checks a script against the allow-lists, with the arguments that it will really get."""

    def __init__(self, text: str, arguments: dict[int, str]) -> None:
        self._text = text
        self._arguments = arguments

    def refusal(self, script: Script) -> str | None:
        for name, _ in script.assignments:
            # POSIX leaves lower-case names to scripts. The others can control the shell and its programs.
            if not re.fullmatch("[a-z][a-z0-9_]*", name):
                return f"the command sets {code(name)}, which could change what runs"
        unknown = [
            *script.other,
            *(redirect.span for redirect in script.redirects if not self._is_harmless(redirect)),
            *(
                Span(words[0].span.start, words[-1].span.end)
                for words in script.commands
                if words and not self._is_data_command(words)
            ),
        ]
        if not unknown:
            return None
        shown = "".join(self._arguments.get(offset, self._text[offset]) for offset in range(*unknown[0]))
        return f"{code(shown) if shown.strip() else ascii(shown)} is not known to treat it as data"

    def _is_harmless(self, redirect: Redirect) -> bool:
        operator, target = redirect.operator, self._fixed(redirect.target)
        if operator == "<<<":
            return True
        if operator == "<":
            return target is not None
        if operator == ">&":
            return target in ("1", "2")
        return operator in (">", ">>") and target == "/dev/null"

    def _is_data_command(self, words: list[Word]) -> bool:
        fixed = [self._fixed(word) for word in words]
        if fixed[0] == "cd":
            # Another folder may hold a repository whose settings run programs.
            return None not in fixed
        if fixed[0] == "printf":
            layout = fixed[1] if len(fixed) > 1 else None
            return layout is not None and re.fullmatch(_PRINTF_FORMAT, layout) is not None
        if fixed[0] in ("test", "["):
            operands = fixed[1:-1] if fixed[0] == "[" else fixed[1:]
            is_unary = len(operands) == 2 and operands[0] in ("-n", "-z", "-e", "-f", "-d", "-s", "-r")
            is_binary = len(operands) == 3 and operands[1] in ("=", "==", "!=")
            return (is_unary or is_binary) and all(map(self._is_one_word, words[1:]))
        for length in range(1, _LONGEST_COMMAND + 1):
            # Joined by spaces, `"git log"` would pass for two words.
            name = " ".join(word if word and " " not in word else "?" for word in fixed[:length])
            if (allowed := _DATA_COMMANDS.get(name)) is not None:
                values = (value for word in words[length:] for value in self._value(word).split(_BREAK))
                return all(re.fullmatch(allowed, value, re.DOTALL) for value in values)
        return False

    def _fixed(self, word: Word) -> str | None:
        """The word, if it is the skill's own text and the shell will not change it."""
        if any(offset in self._arguments for offset in range(*word.span)):
            return None
        return word.literal if word.literal in ("[", self._value(word)) else None

    def _is_one_word(self, word: Word) -> bool:
        is_quoted = all(part.quoting != "none" for part in word.parts)
        return self._fixed(word) is not None or (is_quoted and _BREAK not in self._value(word))

    def _value(self, word: Word) -> str:
        """What the program will get, with `_BREAK` and `_UNKNOWN` in it."""
        return "".join(map(self._value_of_part, word.parts))

    def _value_of_part(self, part: Part) -> str:
        if part.kind != "text":
            is_one_word = part.quoting == "double" and part.text != "$@"
            return _UNKNOWN if is_one_word else _UNKNOWN + _BREAK + _UNKNOWN
        # Escapes shorten the text, but keep the order of the stand-ins and of the same letter elsewhere.
        offsets = (offset for offset in range(*part.span) if self._text[offset] == _STAND_IN)

        def argument(_: re.Match[str]) -> str:
            value = self._arguments.get(next(offsets), _STAND_IN)
            return re.sub("[ \t\n]", _BREAK, value) if part.quoting == "none" else value

        value = re.sub(_STAND_IN, argument, part.text)
        return re.sub(r"[*?\[{]", _UNKNOWN, value) if part.quoting == "none" else value
