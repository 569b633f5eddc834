"""An invisible byte order mark comes before the frontmatter.

Some Windows editors put U+FEFF at the start of a UTF-8 file. An agent that expects `---` as the very first
characters then sees no frontmatter. The fix is safe.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("codex", "\ufeff" + sample(), sample(), told='A sound skill, saved as "UTF-8 with BOM".')
