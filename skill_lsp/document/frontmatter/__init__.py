"""Where the frontmatter is."""
