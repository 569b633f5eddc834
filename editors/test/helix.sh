#!/usr/bin/env bash
# Helix, set up as the docs say, must show a diagnostic and a hover. It has no headless mode.
set -euo pipefail
source "$(dirname "$0")/project.sh"

terminal() {
  tmux -u -S "$scratch/tmux" "$@"
}

expect() {
  local what=$1 pattern=$2 screen
  for _ in {1..150}; do
    screen=$(terminal capture-pane -p)
    if grep -q "$pattern" <<<"$screen"; then
      echo "Helix shows the $what."
      return
    fi
    sleep 0.2
  done
  printf 'Helix shows no %s with "%s". It shows:\n%s\n' "$what" "$pattern" "$screen" >&2
  return 1
}

install_snippet toml "$HOME/.config/helix/languages.toml"
# The message must fit on one line of the screen for grep to find it.
echo 'editor.end-of-line-diagnostics = "hint"' >"$HOME/.config/helix/config.toml"
terminal new-session -d -x 400 -y 50 hx "$SKILL"
trap 'terminal kill-server; rm -rf "$scratch"' EXIT

expect diagnostic "$DIAGNOSTIC"
terminal send-keys '/[$]ser' Enter Space k
expect hover "$EXPANSION"
