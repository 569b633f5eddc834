"""skill-lsp's own limits, far above real use, which keep hostile input from exhausting it."""

MAX_FILE_BYTES = 2 * 1024 * 1024
MAX_BASELINE_BYTES = 256 * 1024 * 1024
MAX_YAML_LENGTH = 128 * 1024
MAX_YAML_DEPTH = 64
# Counted with aliases expanded.
MAX_YAML_VALUES = 20_000
MAX_YAML_CHARACTERS = 2 * MAX_FILE_BYTES
MAX_GLOB_EXPANSIONS = 1_000
MAX_SUPPRESSIONS_PER_FILE = 1_000
MAX_FINDINGS_PER_FILE = 100
