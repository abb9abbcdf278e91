name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  command:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux, since the command needs at least the C library that it was built with.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup update stable
      - run: npm ci --ignore-scripts && scripts/setup/duckdb target/release
      - run: python -m pip install --requirement scripts/package/requirements.txt
      - run: python scripts/package/command.py
      - run: python -m pip install release/*.whl && xmlproof validate --schema www/examples/orders/orders.xsd
      - uses: actions/upload-artifact@v7
        with:
          name: command-${{ matrix.runner }}
          path: release

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - run: make npm-package site-package
      - uses: actions/upload-artifact@v7
        with:
          name: web
          path: release

  publish:
    if: github.ref_type == 'tag'
    needs: [command, web]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
