"""Syntax whose effect Claude Code cannot tell before it runs. No rule with a wildcard covers it."""

import re
from collections.abc import Iterator
from itertools import groupby

from skill_lsp.document.shell import Part, Script, Word
from skill_lsp.targets.agents.claude_code.shell.commands import (
    HARMLESS_VARIABLES,
    WRAPPER,
    SimpleCommand,
    unquoted,
)
from skill_lsp.targets.agents.claude_code.shell.obstacles import Obstacle, beyond_wildcards, cited, doubt
from skill_lsp.text.edits import Span

_CONSTRUCTS = {
    "subshell": "a group in parentheses",
    "compound_statement": "a group in braces",
    "c_style_for_statement": "a `for` loop",
    "case_statement": "a `case` statement",
    "function_definition": "a function",
    "process_substitution": "a command that is used as a file",
}
_NO_REDIRECT = ("if_statement", "while_statement", "test_command")
# The check splits the text at each pipe, even inside one of these.
_NO_PIPE = {"command_substitution": "`$(...)`", "if_statement": "an `if`", "while_statement": "a loop"}
_RUNS_COMMANDS = frozenset(
    ". alias bind chrt complete enable eval exec fc flock hash ionice let mapfile nsenter readarray script "
    "setsid shopt source strace taskset trap unshare watch".split()
)
# These are accepted inside double quotes, beside other text.
_KNOWN_VARIABLES = frozenset(
    "BASHPID BASH_VERSION EUID HISTFILE HOSTNAME IFS LINENO LOGNAME OLDPWD PATH PPID PWD RANDOM SECONDS "
    "SHELL SHLVL TMPDIR UID USER ? $ # -".split()
)
_MIN_TEXT_BESIDE_VALUE = 2
_SUM = r"\$\(\([\d +*/-]+\)\)"
_BRACE_LIST = r"\{[^{}\s]*(?:,|\.\.)[^{}\s]*\}"
_SIMPLE_TEST = r"\[\[(?: +(?:!|&&|\|\||==?|!=|-[defnrsxzL]|[\w./~][\w./-]*+))+ +\]\]"
_FIND_ACTIONS = ("-delete", "-exec", "-execdir", "-fls", "-fprint", "-fprint0", "-fprintf", "-ok", "-okdir")


def uncheckable_syntax(script: Script, text: str, commands: list[SimpleCommand]) -> Iterator[Obstacle]:
    """With any of this, nothing else about the command is checked."""
    for kind, span in script.constructs:
        if kind in _CONSTRUCTS:
            yield beyond_wildcards(_CONSTRUCTS[kind])
        elif kind == "heredoc_redirect" and not re.match(r"""<<-?\s*['"\\]""", span.of(text)):
            yield beyond_wildcards("a here-document whose marker has no quotes")
    if re.search(r"\\[ \t]|[^\s\\]\\\n", text):
        yield beyond_wildcards("a backslash before white space", is_sure=not script.comments)
    yield from _around_redirects(script, text)
    words = [word for command in script.commands for word in command]
    for word in [*words, *(redirect.target for redirect in script.redirects)]:
        yield from _in_word(word, text)
    for command in commands:
        name, *arguments = command.unwrapped(WRAPPER).values
        if name in _RUNS_COMMANDS:
            yield beyond_wildcards(f"{cited(name)}, which runs other commands")
        elif name == "[" and {"-a", "-o"} & set(arguments[1:]):
            yield beyond_wildcards("`-a` or `-o` between brackets")


def _around_redirects(script: Script, text: str) -> Iterator[Obstacle]:
    spans = [span for kind, span in script.constructs if kind in _NO_REDIRECT]
    tests = (words for words in script.commands if words and words[0].literal == "[")
    spans += [Span(words[0].span.start, words[-1].span.end) for words in tests]
    starts_by_end: dict[int, list[int]] = {}
    for start, end in spans:
        starts_by_end.setdefault(end, []).append(start)
    for redirect in script.redirects:
        if re.compile(r"[ \t]+#").match(text, redirect.span.end):
            yield beyond_wildcards("a comment after a redirect")
        for start in starts_by_end.get(len(text[: redirect.span.start].rstrip(" \t")), ()):
            is_first = not text[:start].rstrip().endswith(("&&", "||", "|", "!"))
            yield beyond_wildcards("a redirect after a test in brackets, an `if` or a loop", is_sure=is_first)


def _in_word(word: Word, text: str) -> Iterator[Obstacle]:
    written, bare = word.span.of(text), unquoted(word, text)
    literal = "".join(part.text for part in word.parts if part.kind == "text")
    if re.search(r",|\.\.", bare) if "{" in bare else bare and re.search(_BRACE_LIST, literal):
        yield beyond_wildcards(f"braces as in {cited(written)}")
    if re.search(r"\n[ \t]*#", literal):
        yield beyond_wildcards("a line inside quotes that starts with `#`")
    if re.match(r"=[A-Za-z_]|~\[", written) or re.search(r"<\d*-\d*>", literal):
        yield doubt(f"{cited(written)} has a meaning of its own in zsh")
    for quoting, group in groupby(word.parts, key=lambda part: part.quoting):
        parts = list(group)
        text_length = sum(len(part.text) for part in parts if part.kind == "text")
        is_beside_text = quoting == "double" and text_length >= _MIN_TEXT_BESIDE_VALUE
        for part in parts:
            if (
                part.kind == "text"
                or part.text == "$HOME"
                or (quoting == "none" and re.fullmatch(_SUM, part.text))
            ):
                continue
            if part.kind == "other" and not part.text.startswith(("${", "`", "$'", "{")):
                yield doubt(f"The check of {cited(part.text)} is not modelled")
            elif not (is_beside_text and _is_accepted_in_quotes(part)) or written.lstrip('"')[0] == "-":
                shown = "$(...)" if part.kind == "output" else part.text
                yield beyond_wildcards(f"a command with {cited(shown)}")


def _is_accepted_in_quotes(part: Part) -> bool:
    return part.kind == "output" or part.text.startswith("`") or part.text[1:] in _KNOWN_VARIABLES


def risky_statements(script: Script, text: str, commands: list[SimpleCommand]) -> Iterator[Obstacle]:
    """What is understood, and is still too risky for a wildcard."""
    prefixes = {one.partition("=")[0] for command in commands for one in command.assignments}
    declarations = [span for kind, span in script.constructs if kind == "declaration_command"]
    for name, value in script.assignments:
        if name not in prefixes and not any(span.holds(value.span.start) for span in declarations):
            is_sure = name not in HARMLESS_VARIABLES
            yield beyond_wildcards(f"a command that sets {cited(name)}", is_sure=is_sure)
    pipes = [span.start for kind, span in script.operators if kind == "|"]
    for kind, span in script.constructs:
        if kind == "for_statement":
            yield beyond_wildcards("a `for` loop")
        elif kind in _NO_PIPE and any(span.start < pipe < span.end for pipe in pipes):
            yield beyond_wildcards(f"a pipe inside {_NO_PIPE[kind]}")
        elif kind == "test_command" and not re.fullmatch(_SIMPLE_TEST, span.of(text)):
            yield doubt("The check of `[[ ... ]]` is not modelled")
    for program in (command.unwrapped(WRAPPER) for command in commands):
        if what := _risk_in(program):
            yield beyond_wildcards(f"{cited(program.values[0])} with {what}")


def _risk_in(program: SimpleCommand) -> str | None:
    name, *arguments = program.values
    if name == "find" and program.has_glob:
        return "a wildcard outside quotes"
    if name == "find":
        return next((cited(one) for one in arguments if one in _FIND_ACTIONS), None)
    if name.endswith("awk") and any(re.search(r"\bsystem\s*\(", one) for one in arguments):
        return "`system()`"
    if name == "jq" and {"-f", "--from-file", "--rawfile", "--slurpfile"} & set(arguments):
        return "an option that reads a file"
    return "a variable to set" if name == "read" else None
