"""Rules about the scripts that a skill runs, and the paths by which it reaches them."""

from skill_lsp.lint.rules.scripts import (
    hardcoded_skill_path,
    script_not_executable,
    unexpanded_variable,
    unrunnable_script,
    wrong_working_folder,
)
