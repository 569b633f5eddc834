name: skill-lsp
description: Checks SKILL.md files against the agents that will load them, and annotates the pull request.
inputs:
  paths:
    description: Files and folders to check, one to a line.
    default: "."
  targets:
    description: Agents to check for, with commas between them. By default the config or each file's place decides.
    default: ""
  strict:
    description: Fail on warnings too.
    default: "false"
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_TARGETS: ${{ inputs.targets }}
        CHECK_STRICT: ${{ inputs.strict }}
      run: |
        environment="$RUNNER_TEMP/skill-lsp"
        "$PYTHON" -m venv "$environment"
        programs="$environment/bin"
        [ -d "$programs" ] || programs="$environment/Scripts"
        "$programs/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        arguments=(--format github)
        [ -z "$CHECK_TARGETS" ] || arguments+=(--target "$CHECK_TARGETS")
        [ "$CHECK_STRICT" != true ] || arguments+=(--strict)
        while IFS= read -r path; do
          [ -z "$path" ] || arguments+=("$path")
        done <<< "$CHECK_PATHS"
        "$programs/skill-lsp" check "${arguments[@]}"
