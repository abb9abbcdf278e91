.PHONY: conformance

# A folder in the format of the W3C XML Schema Test Suite, such as a clone of https://github.com/w3c/xsdtests.
SUITE ?= ../xsdtests

conformance: tools ## Runs the W3C XML Schema suite in the folder SUITE against the list of known failures
	cargo run --profile quick --package xmlproof-xsd --example conformance -- "$(SUITE)"
