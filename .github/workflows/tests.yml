name: Tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      options:
        description: Options of ./rowtide test, such as --long
        type: string
  workflow_call:
    inputs:
      options:
        type: string

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Ubuntu's AppArmor lets the runner's Chrome make its sandbox, but not the runner's Chromium.
      - name: Use Chrome as the tests' browser
        run: |
          mkdir "$RUNNER_TEMP/browser"
          ln -s "$(command -v google-chrome)" "$RUNNER_TEMP/browser/chromium"
          echo "$RUNNER_TEMP/browser" >>"$GITHUB_PATH"
      - name: Install what else is needed, and run the tests
        env:
          OPTIONS: ${{ inputs.options || (github.event_name == 'schedule' && '--long') || '' }}
        run: |
          read -ra options <<<"$OPTIONS"
          .ci/run "${options[@]}"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs
          path: |
            tests/target/server-logs
            **/target/surefire-reports
            **/target/failsafe-reports
