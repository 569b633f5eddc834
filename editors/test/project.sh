# shellcheck shell=bash
# Sourced by each editor's check: enters a new project with one faulty skill, under an empty home.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME=$scratch
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME

# Writes the docs' code block in language $1 to the file $2, so that the text users copy is tested.
install_snippet() {
  mkdir -p "$(dirname "$2")"
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$here/../../docs/editors.md" >"$2"
}

export SKILL=.claude/skills/deploy/SKILL.md
export DIAGNOSTIC="Quote the value"
export EXPANSION="Deploy [^$]* now"

git init --quiet "$scratch/project"
cd "$scratch/project" || exit
mkdir -p "$(dirname "$SKILL")"
cat >"$SKILL" <<'SKILL'
---
name: deploy
description: Ship a service. Use when: a release is approved.
arguments: [service]
---
Deploy $service now.
SKILL
# Copilot, unlike Claude Code, does not repair the unquoted colon.
echo 'targets = ["claude-code", "copilot"]' >skill-lsp.toml
