"""The YAML is valid, but the specification's reference validator refuses it.

`skills-ref` reads a subset of YAML that has no brackets, anchors or tags. Agents accept them, so this matters
only if you run that validator too.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example(
    "standard", sample("metadata: {team: harbour-office}"), sample("metadata:\n  team: harbour-office")
)
