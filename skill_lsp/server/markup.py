"""Text for hovers and help. Whatever goes in, no link, image or HTML comes out."""

import re

from lsprotocol import types

from skill_lsp.text.masking import masked

_MAX_PROSE = 1000
_CODE_SPAN = r"(?<!`)(`++)(?:.*?[^`])\1(?!`)"
_SPECIAL = r"[\\`*\[\]<&~]|(?<!\w)_|:(?=//)|(?<=www)\.|(?<=\w)@"


class Markup:
    """`formats` are those that the editor can show."""

    def __init__(self, formats: list[types.MarkupKind] | None) -> None:
        self._is_markdown = types.MarkupKind.Markdown in (formats or ())
        self._blocks: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._blocks)

    def say(self, text: str, *, title: str = "") -> None:
        """A paragraph, in which only `code spans` are markup."""
        self._blocks.append(self._line(title, text))

    def items(self, rows: list[tuple[str, str]]) -> None:
        """A list. Each row has a title, which may be empty, and its text."""
        if rows:
            self._blocks.append("\n".join(f"- {self._line(title, text)}" for title, text in rows))

    def verbatim(self, text: str, language: str = "text") -> None:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        text = text.rstrip("\r\n")
        self._blocks.append(f"{fence}{language}\n{text}\n{fence}" if self._is_markdown else text)

    def content(self) -> types.MarkupContent:
        kind = types.MarkupKind.Markdown if self._is_markdown else types.MarkupKind.PlainText
        return types.MarkupContent(kind, "\n\n".join(self._blocks))

    def _line(self, title: str, text: str) -> str:
        title, text = (self._prose(part) for part in (title, text))
        # Only an article takes a capital, since some agents' names have none.
        title = re.sub("^the ", "The ", title)
        if title and self._is_markdown:
            title = f"**{title}**"
        return ": ".join(filter(None, (title, text)))

    def _prose(self, text: str) -> str:
        # The stars need escaping too, so they cannot wait until the message is sent.
        line = " ".join(masked(text[:_MAX_PROSE]).split())
        if not self._is_markdown:
            return line
        return re.sub(
            f"{_CODE_SPAN}|{_SPECIAL}", lambda match: match[0] if match[1] else "\\" + match[0], line
        )
