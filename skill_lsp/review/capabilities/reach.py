"""The hosts and credentials that a program names, or that a text tells the model to use."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

from skill_lsp.document.search import text_before
from skill_lsp.document.source import Document
from skill_lsp.lint.analyses.command_lines import logical_lines
from skill_lsp.lint.analyses.credentials import DOTENV, PRIVATE_FILE, WHOLE_ENVIRONMENT
from skill_lsp.lint.analyses.script_text import is_in_comment
from skill_lsp.review.capabilities.capability import Capability, CapabilityKind
from skill_lsp.text.cues import CuedPattern, one_of
from skill_lsp.text.edits import Span
from skill_lsp.text.masking import masked

# The kind, the detail and the offset.
_Found = tuple[CapabilityKind, str, int]

_HOST = r"(?:[A-Za-z0-9-]{1,63}+\.){1,8}(?:[A-Za-z]{2,24}|\d{1,3})(?![\w-])"
# Part of a host may come from a variable.
_IN_ADDRESS = one_of("://") + r"""(?:[^\s/@"'`]{1,200}@)?((?:\$?\{\w+\}|\$?[\w.-]){1,253}+|\[[\da-f:]+\])"""
_SCHEME = r"(?i)(?:https?|wss?|s?ftp|ssh|git|tcp)\Z"
_NETWORK_COMMAND = r"\b" + (
    one_of("curl ", "wget ", "ncat ", "nc ", "scp ", "rsync ", "ssh ", "git clone ", "iwr ", "irm http")
    | one_of("Invoke-WebRequest ", "Invoke-RestMethod ")
)
_BARE_HOST = (
    r"\b" + one_of("curl ", "wget ", "ncat ", "nc ") + rf"""(?:-[^oOTdFHK\s]+ )*+["']?({_HOST})(?![:.]\D)"""
    | r"\b" + one_of("scp ", "rsync ", "ssh ", "git clone ") + rf"[^\n@]{{0,200}}+@({_HOST})"
    | one_of("/dev/tcp/", "/dev/udp/") + rf"({_HOST})"
    | one_of("Connection(", "connect((", "connection((", "SMTP(", "SMTP_SSL(") + rf"""["']({_HOST})"""
    | r"\b" + one_of("hostname: ", "host: ") + rf"""["']({_HOST})"""
)
# These name an XML vocabulary or a schema, and nothing is fetched from them.
_NAMESPACES = (
    r"www\.w3\.org|purl\.org|ns\.adobe\.com|json-schema\.org|schema\.org|openoffice\.org"
    r"|schemas\.(?:openxmlformats\.org|microsoft\.com|xmlsoap\.org|android\.com)"
)
_SECRET_WORD = one_of("KEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "CREDENTIAL", "_PAT")
_VARIABLE = (
    r"""(?:\$\{?(?:env:)?|\benv(?:iron)?(?:\.get\(|\[|\.)|\b[gG]etenv\(|\bENV(?:\[|\.fetch\())\s{0,40}["']?"""
    r"((?=[A-Z])(?:[A-Z0-9_]*(?:(?:API|ACCESS|PRIVATE|[A-Z]_)KEY|TOKEN|SECRET|PASSW(?:OR)?D|CREDENTIALS?|_PAT))"
    r"(?:_(?:ID|FILE|PATH))?)\b"
)
_STORE = (
    one_of("gh auth token", "print-access-token", "secret-tool lookup", "keyring.get_password")
    | one_of("security find-") + r"(?:generic|internet)-password"
)
# A program that it starts gets the environment anyway.
_HANDED_ON = r"(?:\.\.\.|\*\*|env ?[=:] ?(?:dict\()?)\Z"
_ONLY_PRINTED = r"""^\s*(?:echo|printf|print\(|console\.\w+\(|raise |help=)(?!.*(?:\$\(|\(.*\())"""


def reach_of_program(script: Document) -> list[Capability]:
    """What its comments and messages name does not count."""
    lines = _lines_with(
        script, _IN_ADDRESS, _BARE_HOST, _SECRET_WORD, PRIVATE_FILE, DOTENV, WHOLE_ENVIRONMENT, _STORE
    )
    found = (one for line in lines for one in _in_command(script.text, line))
    return _first_of_each(script, (one for one in found if not _is_for_people(script, one[2])))


def reach_of_text(document: Document) -> list[Capability]:
    """A link is for reading, so only the commands that use the network count, and any private file."""
    text = document.text
    commands = (
        line
        for line in logical_lines(document, _NETWORK_COMMAND)
        if _NETWORK_COMMAND.regex.search(text, *line)
    )
    found = [one for line in commands for one in _in_command(text, line)]
    found += [
        one for line in logical_lines(document, PRIVATE_FILE) for one in _files(text, line, PRIVATE_FILE)
    ]
    return _first_of_each(document, found)


def _lines_with(script: Document, *patterns: CuedPattern) -> list[Span]:
    return sorted({line for pattern in patterns for line in logical_lines(script, pattern)})


def _in_command(text: str, line: Span) -> Iterator[_Found]:
    written = line.of(text)
    for match in _IN_ADDRESS.finditer(written):
        host = _host_name(match[1])
        is_named = re.search(r"\w\.\w|^localhost$|^\[", host) and not re.fullmatch(_NAMESPACES, host)
        if is_named and re.search(_SCHEME, written[max(match.start() - 5, 0) : match.start()]):
            yield "host", host, line.start + match.start()
    for match in _BARE_HOST.finditer(written):
        yield "host", _host_name(match[match.lastindex or 0]), line.start + match.start()
    if _SECRET_WORD.search(written):
        yield from (
            ("credential", f"${m[1]}", line.start + m.start()) for m in re.finditer(_VARIABLE, written)
        )
    yield from (("credential", match[0], line.start + match.start()) for match in _STORE.finditer(written))
    for match in WHOLE_ENVIRONMENT.finditer(written):
        if not re.search(_HANDED_ON, text_before(written, match.start())):
            yield "credential", "the whole environment", line.start + match.start()
    yield from _files(text, line, PRIVATE_FILE)
    yield from _files(text, line, DOTENV)


def _host_name(written: str) -> str:
    """A variable keeps its capitals. So does a secret, or masking would no longer know it."""
    return written if "$" in written or masked(written) != written else written.rstrip(".").lower()


def _files(text: str, line: Span, pattern: CuedPattern) -> Iterator[_Found]:
    for match in pattern.finditer(line.of(text)):
        name = re.sub(r"""["'] ?[,/] ?["']|\\+""", "/", match[0]).strip("/")
        is_at_home = pattern is PRIVATE_FILE and name.startswith(".") and name != ".credentials.json"
        detail = f"~/{name}" if is_at_home else f"/{name}" if name.startswith("etc/") else name
        yield "credential", detail, line.start + match.start()


def _is_for_people(script: Document, offset: int) -> bool:
    if is_in_comment(script, offset):
        return True
    if re.search(_ONLY_PRINTED, text_before(script.text, offset)):
        # What `echo` prints may go on to another program.
        return not re.compile(r"[^\n]{0,300}[|;]").match(script.text, offset)
    docstrings = script.derived(_docstrings)
    index = bisect_right(docstrings, offset, key=lambda span: span.start)
    return index > 0 and docstrings[index - 1].holds(offset)


def _docstrings(script: Document) -> list[Span]:
    """The strings in triple quotes that start a line, and are no argument."""
    strings = re.finditer(r'(?s)""".*?(?:"""|\Z)', script.text) if script.path.endswith(".py") else ()
    return [
        Span(*string.span())
        for string in strings
        if re.search(
            r"(?:\A|[^(,\s])\s*\n[ \t]*r?\Z|\A\Z", script.text[max(string.start() - 80, 0) : string.start()]
        )
    ]


def _first_of_each(document: Document, found: Iterable[_Found]) -> list[Capability]:
    first: dict[tuple[CapabilityKind, str], int] = {}
    for kind, detail, offset in found:
        first[kind, detail] = min(offset, first.get((kind, detail), offset))
    return [Capability.at(kind, detail, document, offset) for (kind, detail), offset in first.items()]
