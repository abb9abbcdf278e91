# Tests of the products as users get them.

.PHONY: test-tables test-limits test-parity test-install

test: test-tables test-limits test-parity test-install

test-limits: command npm-module ## Tries every limit on the release command and the npm package
	node --test --test-reporter=dot e2e/limits/limits.test.js

test-tables: command $(NPM_PACKAGES)
	node --test --test-reporter=dot e2e/tables.test.js

test-parity: command npm-module
	node --test --test-reporter=dot e2e/parity/parity.test.js

test-install: tools
	e2e/install
