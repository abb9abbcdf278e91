# The command as users get it without Rust, and its tests outside the checkout.

PACKAGING := $(TOOLS)/packaging

.PHONY: command-package test-packages test-editor

package: command-package
test: test-packages test-editor

command-package: command $(PACKAGING)/requirements.txt
	$(PACKAGING)/bin/python scripts/package/command.py

test-packages: command-package
	PATH="$(PACKAGING)/bin:$$PATH" e2e/packages

test-editor: command
	@scripts/setup/program nvim neovim
	e2e/editor/run target/release/xmlproof

$(PACKAGING)/requirements.txt: scripts/package/requirements.txt
	python3 -m venv $(PACKAGING)
	$(PACKAGING)/bin/pip install --quiet --requirement $<
	cp $< $@
