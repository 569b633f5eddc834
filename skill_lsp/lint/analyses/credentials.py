"""How a script or a command names the user's credentials."""

from skill_lsp.text.cues import one_of

# A program may build a path from its parts, as in `home / ".aws" / "credentials"`.
_THEN = r"""(?:[/\\]{1,2}|["'] ?[,/] ?["'])"""
_SSH = (
    one_of(".ssh") + _THEN + r"(?:id_\w++(?![\w.]*\.pub)|\*)"
    | r"(?<=[/\\])" + one_of(".ssh", ".aws", ".gnupg") + r"""/?(?![\w/\\.-]|["'] ?[,/] ?["'])"""
)
_CLOUD = (
    one_of(".aws") + _THEN + "credentials"
    | one_of(".kube") + _THEN + "config"
    | one_of(".docker") + _THEN + r"config\.json"
    | one_of(".config/gcloud", ".config/gh/hosts.yml", ".azure/", "/etc/shadow")
)
_TOKENS = one_of(".netrc", ".npmrc", ".pypirc", ".git-credentials", ".pgpass", ".vault-token") + r"\b"
_LOGINS = one_of("/.credentials.json", ".codex/auth.json", "/Login Data", "/Keychains", "wallet.dat")

PRIVATE_FILE = _SSH | _CLOUD | r"(?<!\w)" + _TOKENS | _LOGINS
DOTENV = r"(?<![\w)\]?])" + one_of(".env") + r"(?:\.local|\.production)?(?![\w(\[]|\.\w)"
CREDENTIAL_FILE = PRIVATE_FILE | DOTENV

# All the variables, and not one of them.
WHOLE_ENVIRONMENT = (
    r"(?<! in )" + one_of("os.environ") + r"(?:\.(?:copy|items)\(\))?(?![\w.\[])"
    | r"(?<!\} = )" + one_of("process.env") + r"(?![\w.\[?]| as )"
    | one_of("$(env", "$(printenv") + r"(?=\)| ?\| ?base64)"
    | r"(?<![^\s;&`])(?:print)?" + one_of("env >", "env>") + r"(?= ?[\w$~/\"])"
)
