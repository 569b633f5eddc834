"""Comments that silence findings, such as `# skill-lsp: ignore[rule]`, in a skill or any file of it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from skill_lsp.document.json.reader import json_in
from skill_lsp.document.search import matches
from skill_lsp.document.source import Document
from skill_lsp.document.yaml.entries import entry_at
from skill_lsp.lint.analyses.intent import code_at
from skill_lsp.lint.finding import Finding
from skill_lsp.lint.registry import RULES, explain_unknown_rule, is_on
from skill_lsp.targets.discovery.roots import SKILL_SUFFIXES
from skill_lsp.text.cues import one_of
from skill_lsp.text.edits import Span
from skill_lsp.text.faults import FaultKind, Problem
from skill_lsp.text.limits import MAX_SUPPRESSIONS_PER_FILE
from skill_lsp.text.lines import line_around
from skill_lsp.text.records import NamedTuple

_COMMENT = (
    r'(?:#|//|<!--|"\$comment"[ \t]*:[ \t]*")[ \t]*'
    + one_of("skill-lsp:")
    + r"[ \t]*ignore(?P<file>-file)?(?![\w-])(?:\[(?P<rules>[^\]\n]{0,1000})\])?"
)
_COMMENT_LINES = r"(?:\s*(?:#|//|<!--)[ \t]*skill-lsp:.*){0,20}\s*"


class Suppression(NamedTuple):
    span: Span
    # If empty, it silences every rule but those about risk.
    rules: tuple[str, ...]
    # The text in which findings are silenced, or None for the whole file.
    scope: Span | None
    # The file that it is in, if that is not the skill's own.
    path: str | None = None

    def silences(self, finding: Finding) -> bool:
        is_named = finding.rule in self.rules if self.rules else not RULES[finding.rule].is_about_risk
        return is_named and self.covers(finding)

    def covers(self, finding: Finding) -> bool:
        is_same_file = self.path == (finding.path if finding.is_in_other_file else None)
        if self.scope is None:
            # A skill's own `ignore-file` also covers its other files, since JSON has no comments.
            return is_same_file or self.path is None
        if finding.linked_from and self.path is None:
            return self.scope.holds(finding.linked_from.span.start)
        return is_same_file and self.scope.holds(finding.span.start)


def is_silenced(finding: Finding, comments: Iterable[Suppression]) -> bool:
    return any(comment.silences(finding) for comment in comments)


def find_comments(document: Document) -> list[Suppression]:
    text = document.text
    comments = []
    for match in islice(matches(document, _COMMENT), MAX_SUPPRESSIONS_PER_FILE):
        is_markdown = has_markdown(document)
        in_body = is_markdown and match.start() >= document.body.start
        is_json = match[0].startswith('"')
        if in_body != match[0].startswith("<!--") or (is_markdown and match[0].startswith("//")):
            continue
        if is_json and not document.path.endswith(".json"):
            continue
        if in_body and code_at(document, match.start()):
            continue
        line = line_around(text, match.start())
        if match["file"]:
            scope = None
        elif is_json:
            scope = _map_around(document, match.start())
        elif text[line.start : match.start()].strip():
            scope = line
        else:
            following = re.compile(_COMMENT_LINES).match(text, line.start)
            assert following is not None
            scope = _block_at(document, following.end()) if in_body else entry_at(text, following.end())
        rules = tuple(re.findall(r"[^\s,]+", match["rules"] or ""))
        comments.append(Suppression(Span(*match.span()), rules, scope))
    return comments


def has_markdown(document: Document) -> bool:
    return document.path.lower().endswith(SKILL_SUFFIXES)


def _map_around(document: Document, offset: int) -> Span | None:
    """The innermost JSON object at the offset, unless that is the whole file."""
    header = json_in(document).header
    maps = [node for node in header.nodes[1:] if node.kind == "map"] if header else []
    return next((Span(node.start, node.end) for node in maps[::-1] if node.start < offset < node.end), None)


def _block_at(document: Document, offset: int) -> Span:
    """A line of the body, or the whole of the code block that it opens."""
    line, region = line_around(document.text, offset), code_at(document, offset)
    return Span(line.start, max(line.end, region.span.end if region else 0))


def unused(
    suppressions: list[Suppression], findings: list[Finding], levels: Mapping[str, str]
) -> Iterator[Problem]:
    for suppression in suppressions:
        used = {finding.rule for finding in findings if suppression.silences(finding)}
        if not suppression.rules and not used:
            risky = next((finding.rule for finding in findings if suppression.covers(finding)), None)
            remedy = f"To silence `{risky}`, name it in square brackets." if risky else "Remove it."
            yield _unused(suppression, "This comment silences nothing", remedy)
        for rule in suppression.rules:
            if rule not in RULES:
                yield _unused(suppression, *explain_unknown_rule(rule))
            elif rule not in used and is_on(rule, levels):
                yield _unused(suppression, f"There is no `{rule}` here to silence", "Remove it.")


def _unused(suppression: Suppression, cause: str, remedy: str) -> Problem:
    fault = FaultKind.UNUSED_SUPPRESSION.at(suppression.span, cause, remedy)
    return fault._replace(path=suppression.path, unnecessary=True).costing("alters")
