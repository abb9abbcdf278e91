"""The peer of `to-table`: usage: table_with_pandas.py XPATH OUTPUT XML...

`read_xml` takes only the attributes and children of each record, so it writes fewer columns.
"""
import sys

import pandas

xpath, output, *files = sys.argv[1:]
tables = (pandas.read_xml(file, xpath=xpath, dtype=str).assign(file=file) for file in files)
pandas.concat(tables).to_csv(output, index=False)
