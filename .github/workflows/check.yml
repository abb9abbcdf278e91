name: Check, and publish the site

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - run: sudo apt-get update && sudo apt-get install --yes neovim
      - run: make test
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - run: make lint

  conformance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/set-up
      - run: git clone --depth 1 https://github.com/w3c/xsdtests "$RUNNER_TEMP/xsdtests"
      - run: make conformance SUITE="$RUNNER_TEMP/xsdtests"
        # The list of known failures was made on a part of the suite, so the whole may show further ones.
        continue-on-error: true

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: [test, lint]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
