//! The codes of diagnostics about contracts.

xmlproof_diagnostics::codes! {
    YAML_SYNTAX = "yaml-syntax": "The contract is not one well-formed YAML document.",
    CONTRACT_UNKNOWN_KEY = "contract-unknown-key": "ODCS has no such key in this place.",
    CONTRACT_MISSPELT_KEY = "contract-misspelt-key": "A key is nearly one that ODCS has, or one that needs another type or version.",
    CONTRACT_MISSING_KEY = "contract-missing-key": "A key that ODCS requires is absent.",
    CONTRACT_BAD_VALUE = "contract-bad-value": "A value in the contract has the wrong type, or is not one that ODCS allows.",
    CONTRACT_UNUSABLE_RULE = "contract-unusable-rule": "A check cannot be run: its rule cannot be tested, or its data cannot be read.",
    CONTRACT_NO_SCHEMA = "contract-no-schema": "The contract has no schema, or none of the name asked for.",
    CONTRACT_VIOLATED = "contract-violated": "A value in the data breaks a rule of the contract.",
    IMPORT_NO_ROOT = "import-no-root": "The XSD has no element of the name asked for, or of an example document, or no global one at all.",
    IMPORT_AMBIGUOUS_ROOT = "import-ambiguous-root": "The local element asked for is declared with different types.",
    IMPORT_LOOSER = "import-looser": "ODCS cannot say what the XSD says here, so the contract allows more.",
    IMPORT_RENAMED = "import-renamed": "An attribute is named like another property, so its name has an `@` prefix.",
    EXPORT_DIFFERS = "export-differs": "XSD cannot say what the contract says here, so it is changed or left out.",
    TABLE_NO_RECORD = "table-no-record" (prevents_check): "No document has the element that is to be the rows of a table.",
    TABLE_FILE_WITHOUT_ROWS = "table-file-without-rows": "A document has no record, so nothing of it is in the table.",
}
