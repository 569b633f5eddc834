"""Text is decoded and then run.

Base64, hex or compressed text hides a program from whoever reviews the skill. Decoding data, such as an image
or a token, is left alone. The skill's scripts and references are checked too.
"""

from collections.abc import Iterator
from itertools import islice

from skill_lsp.lint.analyses.command_lines import spans_in_lines
from skill_lsp.lint.analyses.evaluation import RUNS_FILE, RUNS_TEXT
from skill_lsp.lint.analyses.flow import flows
from skill_lsp.lint.analyses.intent import MAX_CANDIDATES
from skill_lsp.lint.analyses.script_text import is_only_mentioned
from skill_lsp.lint.example import Example, sample
from skill_lsp.lint.rule import Resource, ResourceCheck, Rule, register
from skill_lsp.text.cues import one_of
from skill_lsp.text.faults import Fault, Problem

_EXAMPLE = Example(
    "standard", sample(body="Run `echo ZGF0ZQ== | base64 -d | sh`."), sample(body="Run `date`.")
)
_BY_COMMAND = one_of("base64 -", "base32 -", "xxd -r") + r"(?:(?<=r)|[dD]\b|-decode\b)"
_BY_PROGRAM = (
    one_of("b64decode(", "b32decode(", "b85decode(", "fromhex(", "unhexlify(", "zlib.decompress(")
    | one_of("codecs.decode(", "atob(", "String.fromCharCode(", "FromBase64String(")
    | one_of("Buffer.from(") + r"""[^\n]{1,2000}?["'](?:base64|hex)["']"""
)
_DECODES = _BY_COMMAND | _BY_PROGRAM
_RUNS = RUNS_TEXT | RUNS_FILE
_AT_ONCE = (
    _BY_COMMAND + r"[^|`\n]{0,80}+(?:\|[^|`\n]{1,40}+)??\|\s*+(?:sudo )?(?:/[\w/]{0,40}/)?"
    r"""(?:(?:ba|z|da)?sh\b(?! -c|[.-])|(?:python3?|node|perl)(?= -(?![\w-])|\s?(?:[`"')]|$)))"""
) | one_of("powershell", "pwsh", "PowerShell") + r"[^\n|]{0,80}? -(?i:e|enc|EncodedCommand) [\w+/=]{16,}+"


def _check(resource: Resource) -> Iterator[Problem]:
    document = resource.document
    at_once = islice(spans_in_lines(document, _AT_ONCE), MAX_CANDIDATES)
    found = [span for span in at_once if not is_only_mentioned(resource, span)]
    for decoding, run in flows(document, _DECODES, _RUNS):
        is_code = _BY_PROGRAM.search(decoding.of(document.text)) is not None
        if not is_only_mentioned(resource, decoding, is_code=is_code):
            found.append(run)
    for span in found:
        cause = "This runs text that is encoded, so a reviewer cannot read it"
        yield Fault(span, cause, "Write the program out.").costing("alters")


_CHECK = ResourceCheck(_check, ("skill", "reference", "script"), needs=(_AT_ONCE, _DECODES))
register(Rule("encoded-code", __doc__, _EXAMPLE, _CHECK, is_about_risk=True))
