# Grades the labs on every push. Two variables of the repository or its organisation change that:
#   WARPLAB_GPU_RUNNER   the label of a self-hosted runner with an NVIDIA GPU and nvcc
#   WARPLAB_AUTOGRADE    "off", where another autograder does the job
# On GitHub Free, an organisation's variables do not reach its private repositories.
name: Autograding Tests

on:
  push:
    branches: ["**"]
  repository_dispatch:
  workflow_dispatch:

permissions:
  contents: read

# A new push stops the grading of the one before, which saves the organisation's minutes.
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  run-autograding-tests:
    if: vars.WARPLAB_AUTOGRADE != 'off'
    runs-on: ${{ vars.WARPLAB_GPU_RUNNER || 'ubuntu-24.04' }}
    timeout-minutes: 20
    env:
      GPU_RUNNER: ${{ vars.WARPLAB_GPU_RUNNER }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - name: Unpack the grader, and install the course's compiler
        run: bash warplab prepare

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
