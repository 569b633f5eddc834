"""Rules with no logic of their own. Each gives an id, a manual and an example to one `FaultKind`."""

from skill_lsp.lint.manuals import catalog, fields, files, frontmatter, plugins, publishing, settings
