"""Two skills have nearly the same description.

They compete for the same requests, and the model has nothing to choose by. Descriptions are similar when they
share four fifths of their words.
"""

import re
from collections import Counter
from collections.abc import Iterator

from skill_lsp.lint.example import EXAMPLE_PATH, Example, sample
from skill_lsp.lint.rule import CatalogCheck, Rule, register
from skill_lsp.resolver.catalog import Catalog
from skill_lsp.targets.catalog.entry import Entry, active
from skill_lsp.text.faults import Fault, Problem, Related
from skill_lsp.text.wording import code

_EXAMPLE = Example(
    "standard",
    {EXAMPLE_PATH: sample(), "swell/SKILL.md": sample(name="swell")},
    {EXAMPLE_PATH: sample(), "swell/SKILL.md": sample(name="swell", description="Reports wave heights.")},
)
_MIN_SHARE = 0.8
# In floating point, 1 - 0.8 is just under a fifth.
_ROUNDING_SLACK = 0.01
# Each skill is compared with at most this many others for each rare word, which keeps the work linear.
_MAX_RIVALS = 20


def _check(catalog: Catalog) -> Iterator[tuple[Entry, Problem]]:
    entries = [entry for entry in active(catalog.entries) if entry.is_model_invocable]
    words = [set(re.findall(r"\w+", entry.description.lower())) for entry in entries]
    frequency = Counter(word for own in words for word in own)
    holders: dict[str, list[int]] = {}
    for index, own in enumerate(words):
        # Two sets that share so much must share one of their rarest words.
        count = int(len(own) * (1 - _MIN_SHARE) + 1 + _ROUNDING_SLACK)
        rarest = sorted(own, key=lambda word: (frequency[word], word))[:count]
        for rival in sorted({other for word in rarest for other in holders.get(word, [])[:_MAX_RIVALS]}):
            if len(own & words[rival]) >= _MIN_SHARE * len(own | words[rival]):
                yield entries[index], _similar(entries[index], entries[rival])
                break
        for word in rarest:
            holders.setdefault(word, []).append(index)


def _similar(entry: Entry, other: Entry) -> Problem:
    cause = f"The description is nearly the same as that of {code(other.name)}"
    related = Related(other.path, other.name_span, "The other skill")
    remedy = "Say what sets each apart, or merge them."
    return Fault(entry.name_span, cause, remedy, related=related).costing("harmless")


register(
    Rule(
        "similar-descriptions", __doc__, _EXAMPLE, CatalogCheck(_check, compares_skills=True), is_opt_in=True
    )
)
