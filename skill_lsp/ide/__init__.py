"""What an editor asks, answered in the core's own types. Nothing here knows LSP."""
