name: Agent drift

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  record:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      # This job runs releases that nobody has reviewed, so it leaves them no token and saves no cache.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: "22"
          package-manager-cache: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Allow the user namespaces that keep the agents offline
        run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - name: Record the newest releases
        run: bash .ci/drift "$RUNNER_TEMP/drift"
      - name: Show the report
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/drift/summary.md" >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: drift
          path: ${{ runner.temp }}/drift
