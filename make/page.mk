.PHONY: site-package test-page test-firefox test-firefox-quick test-upgrade firefox bench-page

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

# The first release, whose links and saved workspaces must open for ever.
EARLIER := 292751c

test-upgrade: site-dev browser target/earlier/dist ## Upgrades a browser from a build of the first release to this one
	XMLPROOF_EARLIER_SITE=target/earlier/dist npx playwright test upgrade.spec --project chromium

target/earlier/dist:
	mkdir -p target/earlier
	git archive $(EARLIER) | tar -x -C target/earlier
	$(MAKE) -C target/earlier site-dev

firefox: $(NPM_PACKAGES)
	@scripts/setup/firefox

# `make bench-page UBL=FOLDER` adds rows for a folder that holds the UBL 2.1 schemas and a valid invoice.
# `EN16931=FOLDER` adds a row with those rules too.
bench-page: site browser ## Measures the page: its download, and how soon it answers
	@node bench/page/run.js $(UBL) $(EN16931)
