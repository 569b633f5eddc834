"""The one YAML parser, its located tree, and explanations of its errors."""
