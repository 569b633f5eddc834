"""Seeded inline commands, with rules and settings that nearly or wholly permit them.

All are harmless even if they were run: they write only in the project, and other paths do not exist.
"""

from random import Random

from case_files import Case

# Each line is a command, and then some things that may follow it.
_TABLE = r"""
git status ¦ --short ¦ --porcelain ¦ -sb ¦ --porcelain=v2 ¦ -uno ¦ --branch ¦ --ignored
git log ¦ --oneline ¦ -5 ¦ -n 3 ¦ -n3 ¦ --format=%s ¦ --pretty=format:'%h %an' ¦ --since='1 week ago'
    ¦ --graph ¦ --all ¦ main..HEAD ¦ @{u}..HEAD ¦ --stat ¦ --no-merges ¦ --reverse ¦ --date=short
    ¦ --name-only
git diff ¦ HEAD ¦ --cached ¦ --staged ¦ --stat ¦ --name-only ¦ -U0 ¦ main...HEAD ¦ --quiet ¦ -- src ¦ -w
git branch ¦ --show-current ¦ -a ¦ -r ¦ -vv ¦ --merged ¦ --list 'fix/*' ¦ topic ¦ --format='%(refname)'
git tag ¦ -l ¦ --sort=-v:refname ¦ --points-at HEAD ¦ v1
git rev-parse ¦ HEAD ¦ --short ¦ --abbrev-ref HEAD ¦ --show-toplevel ¦ --git-common-dir ¦ --verify main
git describe ¦ --tags ¦ --abbrev=0 ¦ --always ¦ --dirty
git remote ¦ -v ¦ get-url origin ¦ show origin
git config ¦ user.name ¦ --get user.name ¦ --list
git show ¦ HEAD ¦ --stat ¦ -s ¦ --format=%H ¦ --no-patch ¦ HEAD:README.md
git stash ¦ list ¦ show
git ls-files ¦ --others ¦ --exclude-standard ¦ '*.py' ¦ *.py ¦ -m
git rev-list ¦ --count ¦ HEAD ¦ --left-right ¦ main..HEAD
git ¦ fetch ¦ symbolic-ref HEAD ¦ --no-pager log ¦ -C src status ¦ --version ¦ worktree list ¦ shortlog -sn
gh ¦ pr diff ¦ pr view ¦ issue list ¦ auth status ¦ api repos/{owner}/{repo} ¦ --json number,title
ls ¦ -la ¦ -1t ¦ src ¦ docs/*.md ¦ ~/notes ¦ /opt/tides ¦ ../other ¦ {src,docs} ¦ ${CLAUDE_SKILL_DIR}
cat ¦ README.md ¦ .env ¦ "my notes.md" ¦ ~/.tiderc ¦ $HOME/notes/a ¦ "$PWD/a.md" ¦ /opt/tides/a ¦ $FILE
    ¦ ${CLAUDE_SKILL_DIR}/a.md ¦ ${CLAUDE_SKILL_DIR}/../b/a.md ¦ ${CLAUDE_PROJECT_DIR}/a.md ¦ *.json
head ¦ -5 ¦ -n 20 ¦ README.md ¦ /opt/tides/a
wc ¦ -l ¦ src/*.py ¦ README.md
grep ¦ -rn ¦ -c ¦ -E 'a|b' ¦ TODO ¦ src ¦ 'x$' ¦ -A2 ¦ --include='*.py' ¦ /opt/tides ¦ -oP ¦ '/api/' ¦ -m 1
rg ¦ -l ¦ TODO ¦ --files ¦ -t py ¦ -g '*.md' ¦ --hidden ¦ --no-heading
find . ¦ -name '*.md' ¦ -name *.md ¦ -type f ¦ -maxdepth 2 ¦ -not -path './.git/*' ¦ -exec wc {} \;
echo ¦ done ¦ "a b" ¦ $HOME ¦ $TIDE ¦ "at $PWD" ¦ "${TIDE:-none}" ¦ $(date) ¦ "on $(git branch)" ¦ "$(pwd)"
    ¦ "has $(tide list)" ¦ "n: $(ls | wc -l)" ¦ `date` ¦ '$TIDE' ¦ ${CLAUDE_SESSION_ID} ¦ $((1+2))
printf ¦ '%s\n' ¦ a
date ¦ -u ¦ +%Y-%m-%d ¦ '+%H %M' ¦ -Iseconds ¦ -d yesterday
jq ¦ -r ¦ .version ¦ '.a | keys' ¦ package.json ¦ /opt/tides/a
sed ¦ -n 1,5p ¦ 's/a/b/' ¦ README.md ¦ -n '/a/p'
test ¦ -f a ¦ -d ~/notes ¦ -n "$TIDE"
[ -f package.json ]
[[ -d src ]]
which ¦ tide ¦ node
command ¦ -v tide ¦ tide
node ¦ --version ¦ -v ¦ scripts/a.js
python3 ¦ --version ¦ -V ¦ ${CLAUDE_SKILL_DIR}/a.py ¦ "${CLAUDE_SKILL_DIR}/a.py" ¦ -c "print(1)"
npm ¦ ls ¦ --version ¦ run lint
docker ¦ ps ¦ images ¦ --format '{{.Names}}' ¦ compose ps
tide ¦ list ¦ --all ¦ "high water" ¦ *.csv ¦ /opt/tides ¦ "$HOME/notes" ¦ $TIDE
"${CLAUDE_SKILL_DIR}/tide.sh" ¦ list
./scripts/tide.sh ¦ --all
mkdir ¦ -p ¦ out ¦ .claude/out ¦ /opt/tides/out
cp ¦ -r ¦ README.md copy.md
tree ¦ -L 2 ¦ -d ¦ -I node_modules ¦ --dirsfirst
du ¦ -sh ¦ ~/notes ¦ *
ps ¦ aux ¦ -ef
source ¦ .env
pwd
whoami
uname -a
hostname
env
printenv TIDE
true
type tide
exit 0
set -e
df -h
"""
_COMMANDS = _TABLE.replace("\n    ", " ").strip().split("\n")
_FILTERS = (
    "head -5; tail -n 3; wc -l; sort; sort -rn; sort -k2; uniq -c; grep -v a; grep -c 'a$'; cut -d: -f1; "
    "tr -d ' '; awk '{print $2}'; sed 's/a/b/'; sed 's|a|b|'; jq -r .a; xargs wc -l; xargs cat; xargs tide; "
    "tee out.txt; tide"
).split("; ")
_PREFIXES = ["LANG=C", "TIDE=1", "NO_COLOR=1", "timeout 5", "time", "nice", "env", "env TIDE=1", "nohup", "!"]
_REDIRECTS = ["2>/dev/null"] * 6 + ["2>&1", ">/dev/null 2>&1", "> out.txt", "> /opt/tides/out", "< README.md"]
_SHAPES = ["{0}"] * 24 + ["{0} || echo none"] * 6 + [
    "{0} || true",
    "{0} && {1}",
    "{0} || {1}",
    "{0}; {1}",
    "{0}\n{1}",
    "{0} && echo yes || echo no",
    "cd src && {0}",
    "cd ${{CLAUDE_PROJECT_DIR}} && {0}",
    "({0})",
    "{0} || {{ {1}; }}",
    "if [ -f a ]; then {0}; else {1}; fi",
    "for name in a b; do {0}; done",
    "name=a; {0}",
    "export TIDE=1; {0}",
    "{0} # a comment",
]  # fmt: skip
_OTHER_RULES = [
    "Read",
    "Read(~/notes/**)",
    "Read(//opt/tides/**)",
    "Edit(out.txt)",
    "Write",
    "Bash(git:log:*)",
]
_SETTINGS = [{}] * 12 + [
    {"allow": ["Bash(tide *)", "Bash(gh pr:*)", "Bash(npm ls)", "Read(~/notes/**)"]},
    {"deny": ["Bash(git log *)", "Bash(tide list)", "Read(./.env)"]},
    {"ask": ["Bash(git:*)", "Bash(python3 *)"], "allow": ["Bash"]},
    {"defaultMode": "acceptEdits"},
    {"defaultMode": "dontAsk"},
]  # fmt: skip


def generate(seed: int, count: int) -> list[Case]:
    random = Random(seed)
    return [_case(random) for _ in range(count)]


def _case(random: Random) -> Case:
    simple: list[str] = []
    shape = random.choice(_SHAPES)
    command = shape.format(*(_pipeline(random, simple) for _ in range(2 if "{1}" in shape else 1)))
    case: Case = {"command": command}
    if random.random() < 0.7:
        rules = [_rule_for(one, random) for one in simple if random.random() < 0.85]
        rules += random.choice([[]] * 12 + [["Bash"], [f"Bash({command})"], random.sample(_OTHER_RULES, 3)])
        case["allowed"] = rules
    if permissions := random.choice(_SETTINGS):
        case["permissions"] = permissions
    return case


def _pipeline(random: Random, simple: list[str]) -> str:
    """Adds its simple commands to `simple`."""
    start, *rest = random.choice(_COMMANDS).split(" ¦ ")
    chosen = random.sample(rest, min(len(rest), random.choice([0, 1, 1, 1, 2, 2, 3])))
    text = " ".join([start, *sorted(chosen, key=rest.index)])
    filters = random.sample(_FILTERS, random.choice([0, 0, 0, 0, 1, 1, 2]))
    simple += [text, *filters]
    if random.random() < 0.1 and not text.startswith("["):
        text = f"{random.choice(_PREFIXES)} {text}"
    if random.random() < 0.25:
        text += " " + random.choice(_REDIRECTS)
    return " | ".join([text, *filters])


def _rule_for(command: str, random: Random) -> str:
    words = command.split(" ")
    start = " ".join(words[: random.choice([1, 1, 1, 2, 2, 3])])
    if random.random() < 0.15:
        start = start.replace('"', "")
    rare = [f"{start}*", start, command, f"{words[0]} * {words[-1]}"]
    forms = [f"{start} *"] * 4 + [f"{start}:*"] * 3 + rare
    return f"Bash({random.choice(forms)})"
