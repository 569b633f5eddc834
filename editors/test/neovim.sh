#!/usr/bin/env bash
# Headless Neovim, set up as the docs say, must show a diagnostic and a hover.
set -euo pipefail
source "$(dirname "$0")/project.sh"

install_snippet lua "$HOME/.config/nvim/init.lua"
nvim --headless "$SKILL" -S "$here/neovim.lua"
