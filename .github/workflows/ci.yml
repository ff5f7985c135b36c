# The kit's own checks. A student's copy has no solutions/ folder, and skips them.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1" # the long sets, once a week

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    container: debian:12 # has the versions of the linters that .ci/run names
    timeout-minutes: ${{ github.event_name == 'schedule' && 240 || 45 }}
    steps:
      - name: Install what the checkout and micromamba need
        run: apt-get -qq update && apt-get -qq install --yes bzip2 ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Build, test and lint
        if: hashFiles('solutions/**') != ''
        run: git config --global --add safe.directory "$PWD" && .ci/run ${{ github.event_name == 'schedule' && '--all' || '' }}
