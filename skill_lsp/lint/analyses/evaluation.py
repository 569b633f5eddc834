"""How shell, Python and JavaScript run a text or a file as a program. Each form's group is what it runs."""

from skill_lsp.text.cues import one_of

_ARGUMENT = r"((?:[^,()]|\((?:[^()]|\([^()]{0,300}+\)){0,300}+\)){1,300}+(?:\(.{0,300})?)"
_WORD = r"""(["']?[\w$~./{}\\:-]{1,200}+)"""
_INTERPRETER = r"(?:(?:ba|z|da)?sh|python[\d.]*|node|perl|ruby|pwsh|powershell)"
_COMMAND_START = (
    r"""(?m:(?:^(?<!\\\n)(?<!\\\r\n)|(?<=[;&`])|(?<=\(["'])(?<!open\(["']))"""
    r"[ \t]*+(?:\$ |sudo (?:-\w+ )?|nohup |exec |then )?)"
)
_NOT_DATA = r"(?![\w$~./{}\\:-]{0,200}\.(?:txt|json|ya?ml|toml|md|csv)\b)"

_IN_A_PROGRAM = (
    one_of("exec(", "eval(", "Function(", not_after=r"[\w.]") + _ARGUMENT
    | one_of("runInThisContext(", "runInNewContext(", "marshal.loads(") + _ARGUMENT
    | r"\A((?s:.+))" + one_of(".then(eval)")
)
_BY_A_SHELL = (
    one_of("eval ", "sh -c ", "iex ", "Invoke-Expression ", not_after=r"[\w.-]")
    + r"""(["']?[$`(][^;&\n]{1,300})"""
    | one_of("bash -c ", "zsh -c ") + r"""(["']?[$`][^;&\n]{1,300})"""
    | one_of("echo ", "printf ", "cat ", not_after=r"\w")
    + r"([^|;&\n]{1,300}+)"
    + one_of("|")
    + r" ?(?:sudo )?(?:ba|z)?sh\b(?! -c)"
)
_AS_A_PROCESS = (
    one_of("os.system(", "os.popen(", "subprocess.", "execSync(", "execFile", "spawn", "process.exec(")
    + r"(?:\w*\()?\s*+\[?"
    + rf"""(?:(?:["']{_INTERPRETER}["']|sys\.executable), ?\[?(?:["']-[ce]["'], ?)?"""
    rf"""|f?["'`]{_INTERPRETER} (?=\$?\{{))?"""
    + r"""(["'][^\s"']{1,200}+["']|\$?\{\w+\}|[\w.]++(?:\([^\n]{0,300})?)"""
)

RUNS_TEXT = _IN_A_PROGRAM | _BY_A_SHELL | _AS_A_PROCESS
RUNS_FILE = (
    _COMMAND_START
    + (
        r"(?:/[\w/]*/)?(?:ba|z|da|pw)?"
        + one_of("sh ", "python ", "python3 ", "node ", "perl ", "ruby ", "source ", "powershell ")
        + r"(?:-(?![cmne] )\w+ )*+"
        + _WORD
    )
    | _COMMAND_START + one_of("./", "/tmp/", "~/", ". /", ". ./", ".\\") + _NOT_DATA + _WORD
    # A variable is a command only once its file has been made executable.
    | one_of("chmod ") + r"""\S+ ["']?(\$[\w{}/.-]++)["']?(?= ?(?:&&|;) ?["']?\$)"""
)
