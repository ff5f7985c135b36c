# Builds the packages for a tag such as v0.1.0, and publishes them as its release.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  package:
    runs-on: ubuntu-24.04
    container: debian:12 # whose static libraries go into the packages
    timeout-minutes: 45
    steps:
      - name: Install what the checkout and micromamba need
        run: apt-get -qq update && apt-get -qq install --yes bzip2 ca-certificates git
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Build both packages
        run: ./warplab package
      - name: Grade the model answers with the x86-64 package
        run: |
          tar --extract --file dist/warplab-*-x86_64.tar.gz --directory "$RUNNER_TEMP" --strip-components 1
          cp -R solutions "$RUNNER_TEMP/share/warplab"
          "$RUNNER_TEMP/bin/warplab" grade --solutions --quick
      - name: Try the same package in a student's copy
        run: |
          ./warplab release "$RUNNER_TEMP/course" --labs 2
          cp solutions/02-tree-reduction/kernel.cu "$RUNNER_TEMP/course/labs/02-tree-reduction"
          cd "$RUNNER_TEMP/course" && ./warplab grade
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: dist/*.tar.gz

  publish:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./*.tar.gz
