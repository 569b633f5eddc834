"""YAML gives a value a type that the field does not take.

Without quotes, `2048` is a number, `[file]` is a list and `1.10` becomes `1.1`, while `no` and `"false"` are
text and not booleans. Values are typed as each agent's own parser types them. Quoting is a safe fix, unless
an agent already acts on the value as it typed it.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("shadowcode", sample("alias: 2048"), sample('alias: "2048"'))
