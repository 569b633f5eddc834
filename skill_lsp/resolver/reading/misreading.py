"""An agent's way around bad YAML is harmless only if it finds what the author meant."""

from skill_lsp.document.source import Document
from skill_lsp.targets.loading.decode import Decoded
from skill_lsp.text.faults import Fault, FaultKind, Problem
from skill_lsp.text.wording import code

_YAML_FAULTS = (FaultKind.INVALID_YAML, FaultKind.DUPLICATE_KEY)


def with_misreading(problems: list[Problem], document: Document, decoded: Decoded) -> list[Problem]:
    """The tolerated YAML faults are no longer harmless if they changed the name or the description."""
    tolerated = [problem.fault for problem in problems if _is_tolerated(problem, document)]
    # Without a name the skill is not loaded, so nothing is misread.
    key = _misread_key(tolerated, document, decoded) if tolerated and "name" in decoded.fields else None
    if key is None:
        return problems
    outcome = f"take {code(decoded.fields[key])} for the {key}"
    return [
        problem.fault.costing("alters", outcome) if _is_tolerated(problem, document) else problem
        for problem in problems
    ]


def _is_tolerated(problem: Problem, document: Document) -> bool:
    if problem.effect != "harmless" or problem.fault.kind not in _YAML_FAULTS:
        return False
    # An agent that accepts JSON's surrogate escapes reads them as meant. `Document.frontmatter` does not.
    return problem.fault.span.of(document.text) != "\\u"


def _misread_key(tolerated: list[Fault], document: Document, decoded: Decoded) -> str | None:
    meant, header = document.frontmatter, decoded.header
    if meant is None:
        return None
    repeated = {fault.span for fault in tolerated if fault.kind == FaultKind.DUPLICATE_KEY}
    for key in ("name", "description"):
        found, pair = decoded.fields.get(key), meant.entries.get(key)
        if found is None or pair is None or pair[1].kind != "scalar":
            continue
        if header.span(header.entries[key][0]) in repeated or found.split() != pair[1].text.split():
            return key
    return None
