"""JSON, read into the same located tree as YAML, with its mistakes explained."""
