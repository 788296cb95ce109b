name: SQL Server

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 17
          cache: maven
      - name: Install the other servers' programs
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy --no-install-recommends postgresql pgbouncer mariadb-server-core mariadb-client-core
      # With --sqlserver, a server that does not start fails the run.
      - run: ./rowtide test --sqlserver
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs
          path: |
            tests/target/server-logs
            tests/target/failsafe-reports
