"""From a file's text to its fields and body. This code sees no target, only its `Parsing` and schema."""
