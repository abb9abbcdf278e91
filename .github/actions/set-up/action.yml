name: Set up
description: Node, a current Rust, and the cache of the tools that make installs

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 20
        cache: npm
    - uses: actions/cache@v5
      with:
        path: ~/.cache/xmlproof
        key: tools-${{ runner.os }}-${{ hashFiles('scripts/setup/toolchain', 'Cargo.toml') }}
    - run: rustup update stable
      shell: bash
