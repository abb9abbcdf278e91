# `make bench ARGS="validate format --size large"` runs a part. bench/run.py --help lists what there is.

BENCH_PYTHON := $(TOOLS)/bench

.PHONY: bench

bench: command npm-module browser bench/node_modules/.package-lock.json $(BENCH_PYTHON)/requirements.txt ## Times each feature beside its peer
	@scripts/setup/program xmllint libxml2-utils
	@scripts/setup/program /usr/bin/time time
	@$(BENCH_PYTHON)/bin/python bench/run.py $(ARGS)

bench/node_modules/.package-lock.json: bench/package-lock.json
	npm ci --ignore-scripts --prefix bench

$(BENCH_PYTHON)/requirements.txt: bench/requirements.txt
	python3 -m venv $(BENCH_PYTHON)
	$(BENCH_PYTHON)/bin/pip install --quiet --requirement $<
	cp $< $@
