"""Where the frontmatter is, and its keys while it is half typed."""
