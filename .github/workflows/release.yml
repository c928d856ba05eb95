name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # The older Ubuntu, so that the program runs with an older C library.
        os: [ubuntu-22.04, ubuntu-22.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build, try and pack the program
        run: |
          cargo install --locked --path crates/demo --root installed
          installed/bin/cuesta mesh blockland
          name=cuesta-$GITHUB_REF_NAME-$(rustc --print host-tuple)
          mkdir "$name"
          cp installed/bin/* README.md LICENSE-* "$name"
          tar -czf "$name.tar.gz" "$name"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: "*.tar.gz"

  draft:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag ./*.tar.gz
        env:
          GH_TOKEN: ${{ github.token }}
