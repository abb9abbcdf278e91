# Puts the DuckDB library beside the command, where `xmlproof test` looks for it.
# It comes from DuckDB's own npm package, which the lock file pins and which has a build for each platform.

.PHONY: duckdb-release duckdb-debug

command: duckdb-release
test-rust: duckdb-debug

duckdb-release duckdb-debug: duckdb-%: $(NPM_PACKAGES)
	@scripts/setup/duckdb target/$*
