# These run the `xmlproof` that is on PATH, so that using them needs no Rust. docs/pipelines.md shows how.

- id: xmlproof-validate
  name: xmlproof validate
  description: Checks XML documents against the schemas that xmlproof.toml, `args` or the documents name
  entry: xmlproof validate --quiet
  language: system
  files: \.xml$
  require_serial: true

- id: xmlproof-format
  name: xmlproof format
  description: Indents XML documents and schemas in place
  entry: xmlproof format --write
  language: system
  files: \.(xml|xsd|wsdl|sch)$

- id: xmlproof-lint
  name: xmlproof lint
  description: Checks data contracts
  entry: xmlproof lint
  language: system
  files: (\.odcs|datacontract)\.ya?ml$
