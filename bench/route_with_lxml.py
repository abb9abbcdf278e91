"""The peer of `xmlproof route`: the loop that one would write in Python.

usage: route_with_lxml.py ROWS XSD VALID ERRORS
"""
import json
import sys

from lxml import etree

schema = etree.XMLSchema(file=sys.argv[2])
with open(sys.argv[1], "rb") as rows, open(sys.argv[3], "wb") as valid, open(sys.argv[4], "w") as errors:
    for number, row in enumerate(rows, 1):
        if schema.validate(etree.fromstring(json.loads(row)["Xml"])):
            valid.write(row)
        else:
            print(json.dumps({"row": number, "errorText": str(schema.error_log), "record": row.decode()}), file=errors)
