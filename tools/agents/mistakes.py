"""The ways in which authors get frontmatter wrong, or merely write it oddly.

In a template, NAME stands for the skill's unique name, SERIAL for its unique number, and TEXT and MORE
for two harmless phrases. A name template must yield a name that no other skill can have.
"""

# fmt: off
NAMES = [
    '"NAME"', "'NAME'", "NAME ", "NAME # the name", "NAME#1", '" NAME "', '"NAME', "NAME'", "`NAME`",
    "NAME Helper", "NAME  two  spaces", "My-NAME", "NAME_v2", "NAME.v2", "NAME--x", "-NAME", "NAME-", "_NAME",
    ".NAME", "ns:NAME", '"ns:NAME"', "ns: NAME", "NAME:", "team/NAME", "/NAME", "../NAME", "NAME\\x", "@NAME",
    '"@team/NAME"', "$NAME", "NAME (beta)", "NAME, extra", "NAME+", "NAME?", "NAME!", "NAME*", "NAME|x",
    "NAME&co", "<NAME>", "[NAME]", "{NAME}", "{{NAME}}", "NAME-café", "NAME-技能", "NAME-🚀", "NAME-e\u0301",
    "NAME\u200b", "NAME\u00a0x", "“NAME”", "NAME\tx", "claude-NAME", "anthropic-NAME", "!!str NAME",
    "&id NAME", "\n  NAME", "\n  - NAME", ">-\n  NAME", ">\n  NAME", "|\n  NAME", "NAME\n  continued",
    "SERIAL", '"SERIAL"', "SERIAL.5", "SERIAL.0", "-SERIAL", "0SERIAL", "0xSERIAL", "SERIALe2", "SERIAL_000",
    "SERIAL-01-15", "SERIAL:30", "SERIAL.1.0", "vSERIAL", "SERIAL-tools",
]
# These yield the same name each time, so a project takes at most one from each group.
SINGLE_USE_NAMES = [
    ["", '""', "''", "# none"], ['" "'], ["null", "Null"], ["~"], ["true", "True"], ["false"], ["yes"],
    ["no"], ["off"], ["[]"], ["{}"], [".inf"],
]

DESCRIPTIONS = {
    "quoting": [
        '"TEXT"', "'TEXT'", '"TEXT', "'TEXT", 'TEXT"', "\"TEXT'", '"TEXT" MORE', "'TEXT' MORE",
        '"TEXT", "MORE"', '"TEXT".', 'TEXT "MORE"', "TEXT, it's MORE", "'TEXT, it's MORE'",
        "'TEXT, it''s MORE'", "'TEXT, it\\'s MORE'", '"TEXT "quoted" MORE"', '"TEXT \\"quoted\\" MORE"',
        '"TEXT \\d MORE"', '"TEXT C:\\Users\\me"', '"TEXT C:\\temp\\new"', '"TEXT\\nMORE"', '"TEXT a\\/b"',
        '"TEXT \\u00e9"', '"TEXT \\ud83d\\ude80"', '"TEXT \\x41"', '"TEXT \\$5"', '"TEXT\\"', "TEXT\\nMORE",
        '"TEXT\n  MORE"', '"TEXT\nMORE"', "'TEXT\n\n  MORE'", '"TEXT \\\n  MORE"', '"""TEXT"""', "“TEXT”",
        '"  TEXT  "', '"TEXT"\n  MORE', '"TEXT"\n  "MORE"',
    ],
    "colons": [
        "Use when: TEXT", "TEXT. Triggers: a, b: c", "TEXT:", "TEXT:MORE", "TEXT : MORE", "TEXT:\tMORE",
        "TEXT https://example.com/a?b=c", "TEXT at 10:30", 'TEXT: "MORE"', "TEXT: it's MORE", '"TEXT": MORE',
        '"TEXT: MORE"', "TEXT: MORE # note", "TEXT: C:\\Users\\me", "TEXT：MORE", ": TEXT", ":rocket: TEXT",
        "Use when: TEXT\n  MORE", "TEXT\n  Use when: MORE", "TEXT:\n  - one\n  - two", "\n  Use when: TEXT",
        "TEXT: one\n  MORE: two", "TEXT: one\n\n  MORE", "TEXT: one\n MORE", "TEXT: [a, b]", "TEXT: {a: b}",
        "TEXT\nUse when: MORE", "TEXT std::vector", "[beta] TEXT: MORE", "`tool`: TEXT",
    ],
    "hashes": [
        "TEXT #12 MORE", "TEXT # note", "TEXT in C# MORE", "#1 TEXT", "# TEXT", '"TEXT #12"', '"TEXT" # note',
        '"TEXT"# note', "TEXT\t# note", "TEXT # note: MORE", "TEXT\n  # note\n  MORE", "TEXT #a\n  MORE",
        "# note\n  TEXT",
    ],
    "indicators": [
        "`make` TEXT", "@team TEXT", "*TEXT*", "**Always** TEXT", "* TEXT", "*.py TEXT", "&TEXT", "& TEXT",
        "!important TEXT", "! TEXT", "!!! TEXT", "%TEXT", "- TEXT", "-TEXT", "--flag TEXT", "? TEXT", "?TEXT",
        ", TEXT", "> TEXT", "| TEXT", ">= 3 TEXT", "= TEXT", "<b>TEXT</b>", "(beta) TEXT", "~/TEXT", "$TEXT",
        "] TEXT", "TEXT --- MORE", "--- TEXT", "TEXT ---", "... TEXT", "TEXT & MORE | a > b * c",
        "TEXT <example>MORE</example>", "TEXT &lt; MORE", "TEXT [a] {b}",
    ],
    "blocks": [
        ">\n  TEXT\n  MORE", "|\n  TEXT\n  MORE", ">-\n  TEXT\n\n  MORE", "|-\n  TEXT: MORE",
        "|+\n  TEXT\n\n", ">+\n  TEXT", "|2\n    TEXT\n  MORE", ">4\n  TEXT", "> # note\n  TEXT",
        ">  \n  TEXT", ">\nTEXT", "|\n  TEXT\nMORE", "|\n    TEXT\n  MORE", ">\n  TEXT\n    MORE", ">", "|-",
        "|\n\n  TEXT", ">\n\tTEXT", "|\n  TEXT\n\tMORE", "|\n  \tTEXT", "|\n  TEXT\n  ---\n  MORE",
        "|\n  TEXT\n  # Heading\n  - MORE", "|\n  TEXT\n  name: NAME-inner", '>\n  "TEXT"', ">>\n  TEXT",
        "->\n  TEXT", "\n  >\n  TEXT", ">- TEXT\n  MORE", "|\n  TEXT\n\n  Triggers: MORE",
    ],
    "continuation": [
        "TEXT\n  MORE", "TEXT\nMORE", "TEXT\n\tMORE", "TEXT\n \tMORE", "TEXT\n\n  MORE", "\n  TEXT\n  MORE",
        "\nTEXT", '\n  "TEXT"', '\n"TEXT"', "\n\tTEXT", "TEXT\n  - one\n  - two", "TEXT\n- one", "TEXT   ",
        "\n  - TEXT\n  - MORE", "\n- TEXT", "\n  en: TEXT\n  fr: MORE", "TEXT \\\n  MORE", "TEXT\tMORE",
    ],
    "flow": [
        "[TEXT]", "[TEXT, MORE]", "[TODO: TEXT]", "[beta] TEXT", "[TEXT](https://example.com)", "[TEXT",
        "{TEXT}", "{{TEXT}}", "{{ tool }} TEXT", "{en: TEXT}", '["TEXT", "MORE"]', "[]", "{}", "[[TEXT]]",
        "[TEXT,\n  MORE]", "[1, true, null]",
    ],
    "properties": [
        "&d TEXT", "*missing", "!!str TEXT", "!!str 42", "!!int 42", "!!int TEXT", "!!null", "!note TEXT",
        "!!binary aGk=", "!include notes.md", "!!python/str TEXT", '&d "TEXT"', "!!str >\n  TEXT",
    ],
    "scalars": [
        "", '""', "''", '" "', "~", "null", "NULL", "None", "true", "False", "TRUE", "yes", "No", "on", "y",
        "42", "0", "-7", "+7", "007", "089", "1.0", "1.10", ".5", "1e3", "1_000", "0x1F", "0o17", "0b11",
        "12:30", "1.2.3", ".inf", ".NaN", "2025-01-15", "2025-01-15T10:30:00Z", "2025-1-5", "-", "=", "<<",
        "...", "12345678901234567890",
    ],
    "unicode": [
        "TEXT 🚀", "🚀 TEXT", "技能说明，TEXT", "TEXT — MORE…",
        "TEXT\u00a0MORE", "\u00a0TEXT", "TEXT\u200bMORE",
        "TEXT\u2028MORE", "TEXT\x85MORE", "TEXT\ufeffMORE", "TEXT \u202eMORE", "TEXT\u3000", "TEXT \ufffd",
        "TEXT caf\udce9", "TEXT it\udc92s", "TEXT\x0cMORE", "TEXT \x1b[1mMORE", "TEXT\x7f", '"TEXT\x7f"',
        "TEXT\x08", "TEXT \x92", "TEXT\x00", "مهارة TEXT",
    ],
}

FLAGS = ["true", "false", "yes", "no", "on", "off", "True", "FALSE", '"true"', '"false"', "1", "0", "maybe"]
TOOLS = [
    "Read, Grep", "Read Grep", "[Read, Grep]", "\n  - Read\n  - Bash(git:*)", "\n- Read", "Bash(git add:*)",
    "Bash(git: *)", "[Bash(git:*), Read]", "*", '"*"', "[*]", '"Read", "Grep"', "[Read, Grep,]",
    "[Read,, Grep]", "[Read Grep", "\n  - Read\n   - Grep", "\n\t- Read", "\n  -Read", "\n  - Read\n  -",
]
GLOBS = [
    '"src/**/*.py"', "src/**/*.py", "*.py", "**/*.ts", "[*.py]", '["*.py", "*.md"]', "\n  - **/*.ts",
    '\n  - "*.md"', "{src,lib}/**", "src/*.{ts,tsx}", "!vendor/**", '"**"', "[src/?.py]",
]
FIELDS = {
    "argument-hint": [
        "[file]", "[from] [to]", "<file>", "<file> [--force]", '"[file]"', "[a|b]", "[--all]", "[file?]",
        "[name: text]", "file: path", "[file] (optional)", "{file}", "[a, b]", "[url:port]", "[...files]",
    ],
    "arguments": ["item from", "[item, from]", "\n  - item", "\n  - name: NAME-argument\n    required: true"],
    "allowed-tools": TOOLS,
    "disallowed-tools": TOOLS,
    "user-invocable": FLAGS,
    "disable-model-invocation": FLAGS,
    "background": FLAGS,
    "paths": GLOBS,
    "globs": GLOBS,
    "when_to_use": ["TEXT", "Use when: TEXT", ">\n  TEXT", '"TEXT" MORE'],
    "model": ["inherit", "sonnet", "vendor/model:latest"],
    "effort": ["high", "extreme", "3"],
    "context": ["fork", "inline"],
    "agent": ["Explore", "@reviewer"],
    "shell": ["bash", "powershell", "zsh"],
    "license": ["MIT", "Apache-2.0", "See: LICENSE.txt", "(c) 2025"],
    "compatibility": ["Requires git", "Requires: git, jq", ">=3.11", "python >= 3.11", "\n  - codex"],
    "version": ["1.0", "1.0.0", '"1.0"', "2025-01-15", "2025-13-45"],
    "author": ["@someone", "Someone <someone@example.com>", "{{author}}"],
    "tags": ["[a, b]", "a, b", "#a #b", "[#a, #b]", "[a, b\n]", "[\n  a,\n  b\n]", "[c++, c#, @x]"],
    "hooks": [
        "\n  PreToolUse:\n    - matcher: Bash\n      hooks:\n        - type: command\n          command: ls",
        "\n  Stop:\n    command: echo a: b", "\n  Stop: ls", "\n  - Stop",
    ],
    "metadata": [
        "\n  author: someone\n  version: 1.0", "\n\tauthor: someone", "\n  a: 1\n\tb: 2", "\n  a: 1\n   b: 2",
        "\n    a: 1\n  b: 2", "\n  a: 1\n  a: 2", "\n  note: Use when: TEXT", "\n  a:\n    b: [1, 2]",
        "\n  short-description: TEXT", "\n  short-description: [a]", "\n  short-description: 42",
        "\n  short-description:", "\n  short-description: TEXT: MORE", "\n  name: NAME-inner",
        "\n  description: MORE", '{"tool": {"emoji": "🚀", "bins": ["jq"]}}', '{"a":1,"b":2}', "{a: 1, a: 2}",
        '\n  {\n    "a": [1, 2],\n  }', '{\n  "a": 1\n}', "{url: https://example.com}", "{a:1}", "\n  1: one",
        "\n  owner: @team", "\n  - a: 1", "\n  <<: {a: 1}", "\n  <<: *missing", "\n  a:b", "{a: {{b}}}",
    ],
}
ANY_TYPE = ["", "null", '""', "42", "1.5", "true", "TEXT", "[]", "[a, b]", "[1, 2]", "{}", "{a: b}", "[[a]]"]

# Each stands for the whole `KEY: VALUE` line.
KEY_SPELLINGS = [
    "KEY:VALUE", "KEY : VALUE", "KEY:\tVALUE", "KEY:    VALUE", "KEY:\u00a0VALUE", "KEY：VALUE",
    "KEY = VALUE", "KEY VALUE",
    "KEY:: VALUE", '"KEY": VALUE', "'KEY': VALUE", " KEY: VALUE", "  KEY: VALUE", "\tKEY: VALUE",
    "- KEY: VALUE", "# KEY: VALUE", "**KEY**: VALUE", "KEYs: VALUE", "? KEY\n: VALUE", "KEY: VALUE,",
    "KEY: VALUE;", "KEY: VALUE\t", "\u200bKEY: VALUE", "\u00a0KEY: VALUE",
]
STRAY_LINES = [
    "", "  ", "\t", "# note", "  # note", "\t# note", "# note: MORE", "MORE", "- MORE", "// note", "...",
    "<!-- note -->", "%YAML 1.2", "  ---", "--", ": MORE", "42: MORE", "true: MORE", "two words: MORE",
    "{{ extra }}", "<<<<<<< HEAD", "base: &base {a: 1}\nother: *base", "a: &x 1\nb: &x 2", "[a]: b",
    "base: &base {description: MORE}\n<<: *base", "<<: MORE", "null: MORE", "loop: &loop [*loop]",
]
OPENERS = [
    "--- ", "---\t", "\n---", " ---", "\ufeff---", "\ufeff--- ", "\ufeff\n---", "----", "--", "---yaml",
    "--- # note", "# Title\n---", "<!-- note -->\n---", "```yaml\n---", "+++", "—", "---\n", "---\n---", "",
]
CLOSERS = [
    "--- ", "---\t", " ---", "----", "--", "...", "...\n---", "--- # note", "---Body", "\n---", "---\n---",
    "+++", "```", "---\u00a0", "",
]
BODIES = [
    "", "\n", "TEXT", "\n# Title\n\nTEXT\n", "\n\n## Steps: one\n", "TEXT\n\n---\n\nMORE\n", "note: TEXT\n",
    "```sh\nls\n```\n", "<!-- note -->\nTEXT\n", "TEXT caf\udce9\n", "- TEXT\n", "> TEXT\n", "#\nTEXT\n",
    "TEXT MORE TEXT MORE TEXT MORE TEXT MORE\n", "```yaml\n---\nname: NAME-example\n---\n```\n",
]
PHRASES = [
    "Formats release notes", "Checks the build before a merge", "Summarises open tickets", "Converts tables",
    "use it for quick reviews", "works on large files", "then reports what changed", "Plans a migration",
]
# fmt: on
