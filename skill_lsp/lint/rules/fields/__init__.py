"""Rules about the keys and values of the frontmatter."""
