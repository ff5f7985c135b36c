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
      - name: Grade with the x86-64 package
        run: .ci/try-package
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
