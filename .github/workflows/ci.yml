name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: ["20.20", "lts/*"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          cache: npm

      - name: Run every check
        if: runner.os == 'Linux'
        run: |
          # Ubuntu denies the user namespaces that bubblewrap needs.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run

      - name: Install Postgres
        if: runner.os == 'macOS'
        run: brew install postgresql@17
      - name: Put the runner's Postgres on PATH
        if: runner.os == 'Windows'
        run: echo "$PGBIN" >> "$GITHUB_PATH"
      - name: Run the checks that do not need Linux
        if: runner.os != 'Linux'
        run: |
          npm test
          npm run lint
          npm run typecheck
          npm run test:package
