"""skill-lsp's own limits, far above real use, which keep hostile input from exhausting it.

The table in docs/check.md states them for users.
"""

MAX_FILE_BYTES = 2 * 1024 * 1024
MAX_BASELINE_BYTES = 256 * 1024 * 1024
MAX_YAML_LENGTH = 128 * 1024
MAX_YAML_DEPTH = 64
# Counted with aliases expanded.
MAX_YAML_VALUES = 20_000
MAX_YAML_CHARACTERS = 2 * MAX_FILE_BYTES
MAX_JSON_LENGTH = MAX_FILE_BYTES
MAX_JSON_DEPTH = 128
MAX_JSON_MISTAKES = 1_000
# The shell parser's time is quadratic on some broken commands, such as `a|a|a|`.
MAX_COMMAND_LENGTH = 8 * 1024
# The inline commands that are parsed in one skill, and their length together.
MAX_INLINE_COMMANDS = 200
MAX_INLINE_SHELL_LENGTH = 32 * 1024
MAX_RESOURCES = 10_000
# All that is read of one skill's other files.
MAX_RESOURCE_BYTES = 32 * 1024 * 1024
MAX_PACKED_BYTES = 1024 * 1024 * 1024
MAX_ZIP_ENTRIES = 20_000
# Both of the zip itself, and of all that is in it.
MAX_ZIP_BYTES = 256 * 1024 * 1024
MAX_ZIP_DEPTH = 64
# Text shrinks to about a tenth, and repetitive data to a fiftieth. A small file may shrink to any size.
MAX_ZIP_RATIO = 200
MAX_BYTES_AT_ANY_RATIO = 1024 * 1024
MAX_GLOB_EXPANSIONS = 1_000
MAX_SUPPRESSIONS_PER_FILE = 1_000
MAX_FINDINGS_PER_FILE = 100
