"""The file is past one of skill-lsp's own limits.

The limits are far above real use, and keep a hostile or generated file from exhausting the checker: 2 MiB
for a file; 128 Ki characters for frontmatter, and 64 levels, 20,000 values and 4 Mi characters with its
aliases expanded; and 100 findings for one file. Other files are still checked.
"""

from skill_lsp.lint.rule import Example, sample

EXAMPLE = Example("standard", sample("zones: " + "[" * 70 + "]" * 70), sample(), told="Lists nested 70 deep.")
