"""Rules about the description and the body as writing."""

from skill_lsp.lint.rules.prose import (
    empty_body,
    leftover_template,
    long_body,
    unclosed_code_fence,
    vague_description,
)
