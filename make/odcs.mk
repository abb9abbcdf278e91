# Holds `xmlproof lint` against the official JSON Schemas of ODCS, which are fetched rather than kept here.

ODCS_SCHEMAS := $(TOOLS)/odcs

.PHONY: test-odcs

test: test-odcs

test-odcs: tools $(ODCS_SCHEMAS)/odcs-3.2.0.schema.json
	ODCS_SCHEMAS="$(ODCS_SCHEMAS)" cargo test --workspace $(FAST_PATH_SWITCH) --test command -- --ignored contract::official

$(ODCS_SCHEMAS)/odcs-3.2.0.schema.json:
	python3 -m pip download --quiet --no-deps --only-binary :all: --dest "$(ODCS_SCHEMAS)" datacontract-cli==1.2.8
	cd "$(ODCS_SCHEMAS)" && python3 -m zipfile --extract datacontract_cli-1.2.8-*.whl wheel \
		&& mv wheel/datacontract/schemas/odcs-*.schema.json . && rm -r wheel *.whl
