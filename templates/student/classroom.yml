# Grades the labs on every push. Two variables of the repository or its organisation change that:
#   WARPLAB_GPU_RUNNER   the label of a self-hosted runner with an NVIDIA GPU and nvcc
#   WARPLAB_AUTOGRADE    "off", where another autograder does the job
name: Autograding Tests

on:
  push:
    branches: ["**"]
  repository_dispatch:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  run-autograding-tests:
    if: vars.WARPLAB_AUTOGRADE != 'off'
    runs-on: ${{ vars.WARPLAB_GPU_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 20
    env:
      GPU_RUNNER: ${{ vars.WARPLAB_GPU_RUNNER }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false

      - name: Restore the grader
        id: cache
        uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          key: >-
            warplab-${{ vars.WARPLAB_GPU_RUNNER || 'ubuntu-24.04' }}-${{
            hashFiles('warplab', 'meson.build', 'grader/**', 'common/**') }}
          path: |
            build/.sources
            build/grader/cli/warplab
            build/common/runtime/libwarplab_runtime.a

      # A restored grader still needs clang and its shared libraries.
      - name: Install what is missing, and build the grader
        run: bash warplab prepare

      # Saved now, because the job fails below full marks.
      - name: Save the grader
        if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          key: ${{ steps.cache.outputs.cache-primary-key }}
          path: |
            build/.sources
            build/grader/cli/warplab
            build/common/runtime/libwarplab_runtime.a

      # Fails only if the machine is at fault. Then no points are reported, rather than a zero.
      - name: Grade
        id: warplab
        run: |
          if [ -n "$GPU_RUNNER" ]; then
            bash warplab autograde github --backend cuda
          else
            bash warplab autograde github --backend sim --speed modelled
          fi

      - name: Report the points
        uses: classroom-resources/autograding-grading-reporter@v1
        env:
          WARPLAB_RESULTS: ${{ steps.warplab.outputs.result }}
        with:
          runners: warplab
