# `make bench-page UBL=FOLDER` adds rows for a folder that holds the UBL 2.1 schemas and a valid invoice.

.PHONY: bench-page

bench: bench-page

bench-page: site browser ## Measures the page: its download, and how soon it answers
	@node bench/page/run.js $(UBL)
