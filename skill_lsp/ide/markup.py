"""Text for hovers and help. Whatever goes in, no link, image or HTML comes out."""

import re

from skill_lsp.text.masking import masked

_MAX_PROSE = 1000
_CODE_SPAN = r"(?<!`)(`++)(?:.*?[^`])\1(?!`)"
_SPECIAL = r"[\\`*\[\]<&~]|(?<!\w)_|:(?=//)|(?<=www)\.|(?<=\w)@"


class Markup:
    """Paragraphs, lists and code blocks, as Markdown or as plain text."""

    def __init__(self, *, is_markdown: bool) -> None:
        self.is_markdown = is_markdown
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
        self._blocks.append(f"{fence}{language}\n{text}\n{fence}" if self.is_markdown else text)

    @property
    def text(self) -> str:
        return "\n\n".join(self._blocks)

    def _line(self, title: str, text: str) -> str:
        title, text = (self._prose(part) for part in (title, text))
        # Only "the" is capitalised, since some agents spell their names in lower case.
        title = re.sub("^the ", "The ", title)
        if title and self.is_markdown:
            title = f"**{title}**"
        return ": ".join(filter(None, (title, text)))

    def _prose(self, text: str) -> str:
        # The stars need escaping too, so they cannot wait until the message is sent.
        line = " ".join(masked(text[:_MAX_PROSE]).split())
        if not self.is_markdown:
            return line
        return re.sub(
            f"{_CODE_SPAN}|{_SPECIAL}", lambda match: match[0] if match[1] else "\\" + match[0], line
        )
