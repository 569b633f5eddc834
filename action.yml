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
  diff:
    description: A commit that the checkout has, such as HEAD^. What changes for the agents since then goes in the job summary.
    default: ""
  diff-strict:
    description: With diff, fail if a skill can do more than before, or stops loading.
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
        DIFF_REF: ${{ inputs.diff }}
        DIFF_STRICT: ${{ inputs.diff-strict }}
      run: |
        environment="$RUNNER_TEMP/skill-lsp"
        "$PYTHON" -m venv "$environment"
        programs="$environment/bin"
        [ -d "$programs" ] || programs="$environment/Scripts"
        "$programs/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        status=0
        if [ -n "$DIFF_REF" ]; then
          arguments=(--format markdown)
          [ -z "$CHECK_TARGETS" ] || arguments+=(--target "$CHECK_TARGETS")
          [ "$DIFF_STRICT" != true ] || arguments+=(--strict)
          "$programs/skill-lsp" diff "${arguments[@]}" -- "$DIFF_REF" >> "$GITHUB_STEP_SUMMARY" || status=$?
          [ "$status" != 1 ] || echo "::error::A skill can do more than before, or stops loading. See the job summary."
        fi
        arguments=(--format github)
        [ -z "$CHECK_TARGETS" ] || arguments+=(--target "$CHECK_TARGETS")
        [ "$CHECK_STRICT" != true ] || arguments+=(--strict)
        while IFS= read -r path; do
          [ -z "$path" ] || arguments+=("$path")
        done <<< "$CHECK_PATHS"
        "$programs/skill-lsp" check "${arguments[@]}"
        exit "$status"
