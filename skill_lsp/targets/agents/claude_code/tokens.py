"""What Claude Code takes for a placeholder or for inline shell in a skill's body."""

import re
from collections.abc import Iterable, Iterator

from skill_lsp.document.tokens import Token, any_of, in_order, scan
from skill_lsp.targets.loading.parsed_skill import ParsedSkill
from skill_lsp.text.edits import Span

# Capitals before `$1` make it a price, as in US$1, unless they are an option, as in -D$1.
_CURRENCY = r"(?a)(?<!\w)[A-Z]{1,2}\Z"
_OPTION = r"""(?<![^\s"'`])(?:--?|/)[A-Z]{1,2}\Z"""
# The fields of an awk program that does nothing but print them are left alone.
_AWK_PRINT = (
    r"""(?a)awk(?:(?<=\bawk)|(?<=\b[gmn]awk))(?: +-F *(?:'[^'$\n]*'|"[^"$\n]*"|[^\s'"$]{1,200}))?"""
    r" +'\{ *print *(?P<fields>\$\d+(?:[ ,]*\$\d+)*) *\}'"
)


def argument_names(skill: ParsedSkill) -> list[str]:
    written = skill.fields.get("arguments", [])
    names = written.split() if isinstance(written, str) else written
    return [name for name in names if name.strip() and not (name.isascii() and name.isdigit())]


def find_tokens(skill: ParsedSkill, variables: Iterable[str]) -> list[Token]:
    text = skill.document.text
    return in_order(
        _placeholders(skill, variables) if "$" in text else (),
        _inline_shell(text, skill.body) if "!" in text else (),
    )


def _placeholders(skill: ParsedSkill, variables: Iterable[str]) -> Iterator[Token]:
    text, names = skill.document.text, any_of(argument_names(skill))
    placeholders = (
        rf"(?a)\$(?:(?P<named>{names})(?![\[\w])|ARGUMENTS\[(?P<index_long>\d+)\]|(?P<all>ARGUMENTS)"
        rf"|(?P<index>\d)(?!\w|\.\d|,\d{{3}}(?!\d))|\{{(?P<variable>{any_of(variables)})\}})"
    )
    backslashes = rf"(?a)\\(?<!\\\\)(?:\\\\)*+(?P<escape>\$)(?=\d|ARGUMENTS|(?:{names})(?![\[\w]))"
    # Any odd number of backslashes keeps the placeholder as text, but only a lone one is removed.
    escapes = list(scan(text, skill.body, backslashes))
    yield from (token for token in escapes if token.key_span.start == token.span.start + 1)
    literal = {token.key_span.start for token in escapes}
    if "awk" in text:
        for program in re.compile(_AWK_PRINT).finditer(text, *skill.body):
            literal.update(range(*program.span("fields")))
    for token in scan(text, skill.body, placeholders):
        if token.span.start not in literal and not _is_price(text, token, skill.body):
            yield token


def _is_price(text: str, token: Token, body: Span) -> bool:
    start = token.span.start
    if token.kind != "index" or token.span.end != start + 2:
        return False
    before = text[max(start - 5, body.start) : start]
    return bool(re.search(_CURRENCY, before) and not re.search(_OPTION, before))


def _inline_shell(text: str, body: Span) -> Iterator[Token]:
    """A code fence is no protection, but a code span on one line is."""
    blocks = list(scan(text, body, r"(?s)```!\s*+(?P<shell>.*?)\n?```")) if "```!" in text else []
    yield from (token for token in blocks if token.key.strip())
    if "!`" not in text:
        return

    def blanked(span: re.Match[str]) -> str:
        is_command = span.string[max(span.start() - 1, 0) : span.start()] in ("!", "`")
        return span[0] if is_command else f"`{' ' * (len(span[0]) - 2)}`"

    lines = body.of(text).split("\n")
    # A code span matters only on a line where a command may start.
    masked = " " * body.start + "\n".join(
        [re.sub(r"`[^`\n]++`", blanked, line) if "!`" in line else line for line in lines]
    )
    yield from (token for token in scan(masked, body, r"!(?<!\S!)`(?P<shell>[^`]++)`") if token.key.strip())
