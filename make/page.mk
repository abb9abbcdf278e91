.PHONY: site-package test-page test-firefox test-firefox-quick firefox bench-page

package: site-package
test: test-page test-firefox-quick
bench: bench-page

site-package: site
	mkdir -p release
	tar -czf release/site.tar.gz -C dist .

test-page: site-package command browser
	npx playwright test --project chromium

test-firefox: site-package command firefox ## Runs the page's tests in Firefox
	npx playwright test --project firefox

test-firefox-quick: site-package
	@if scripts/setup/firefox; then npx playwright test --project firefox --grep @quick-in-firefox; \
	else echo "The page was not tested in Firefox."; fi

firefox: $(NPM_PACKAGES)
	@scripts/setup/firefox

# `make bench-page UBL=FOLDER` adds rows for a folder that holds the UBL 2.1 schemas and a valid invoice.
bench-page: site browser ## Measures the page: its download, and how soon it answers
	@node bench/page/run.js $(UBL)
