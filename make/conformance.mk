.PHONY: conformance

# A folder in the format of the W3C XML Schema Test Suite, such as a clone of https://github.com/w3c/xsdtests.
SUITE ?= ../xsdtests
CONFORMANCE = cargo run --profile quick --package xmlproof-xsd $(FAST_PATH_SWITCH) --example conformance -- "$(SUITE)"

conformance: tools ## Runs the W3C XML Schema suite in the folder SUITE against the list of known failures, with and without the fast paths
	$(CONFORMANCE)
	XMLPROOF_NO_FAST_PATHS=1 $(CONFORMANCE)
