// What a case can ask for, as the command's arguments and as the same call of the npm package.
//
// A case's files are s.xsd (with any files that it includes), r.sch, d.xml, d.json, rows.jsonl, rows.csv and c.yaml.
// A call gets the package and a reader of those files. On a refusal it throws, or returns `valid: false` with `diagnostics` or `why`.

const schemaOf = ({ Schema }, files) => new Schema(files.schemas(), { entry: "s.xsd" });

function routeFile(name) {
  return {
    command: `route ${name} --schema s.xsd --select xml --valid /dev/null --errors - --fail-on-invalid`,
    call(xmlproof, files) {
      const router = new xmlproof.Router(schemaOf(xmlproof, files), { select: "xml", file: name });
      router.feed(files.read(name));
      const { summary } = router.finish();
      return { valid: summary.rejected === 0, why: summary };
    },
  };
}

export const jobs = {
  schema: {
    command: "validate --schema s.xsd",
    call: ({ checkSchema }, files) => checkSchema(files.schemas(), { entry: "s.xsd" }),
  },
  validate: {
    command: "validate --schema s.xsd d.xml",
    call: (xmlproof, files) => schemaOf(xmlproof, files).validate(files.read("d.xml")),
  },
  rules: { command: "validate --rules r.sch d.xml", call: ({ Rules }, files) => new Rules(files.read("r.sch")).validate(files.read("d.xml")) },
  syntax: { command: "validate --well-formed d.xml", call: ({ checkWellFormed }, files) => checkWellFormed(files.read("d.xml")) },
  format: { command: "format d.xml --minify", call: ({ format }, files) => format(files.read("d.xml"), { minify: true }) },
  indent: { command: "format d.xml", call: ({ format }, files) => format(files.read("d.xml")) },
  infer: { command: "infer d.xml", call: ({ infer }, files) => infer(files.read("d.xml")) },
  sample: { command: "sample --schema s.xsd", call: (xmlproof, files) => xmlproof.sample(schemaOf(xmlproof, files)) },
  toJson: { command: "to-json d.xml", call: ({ toJson }, files) => toJson(files.read("d.xml")) },
  toXml: { command: "to-xml d.json", call: ({ toXml }, files) => toXml(files.read("d.json")) },
  toTable: { command: "to-table d.xml", call: ({ toTable }, files) => toTable(files.read("d.xml")) },
  typedJson: {
    command: "to-json d.xml --schema s.xsd",
    call: (xmlproof, files) => xmlproof.toJson(files.read("d.xml"), { schema: schemaOf(xmlproof, files) }),
  },
  guidedXml: {
    command: "to-xml d.json --schema s.xsd",
    call: (xmlproof, files) => xmlproof.toXml(files.read("d.json"), { schema: schemaOf(xmlproof, files) }),
  },
  routeLines: routeFile("rows.jsonl"),
  routeCsv: routeFile("rows.csv"),
  import: { command: "import xsd --source s.xsd", call: ({ importXsd }, files) => importXsd(files.schemas(), { entry: "s.xsd" }) },
  lint: { command: "lint c.yaml", call: ({ lintContract }, files) => lintContract(files.read("c.yaml")) },
  export: { command: "export xsd c.yaml", call: ({ exportXsd }, files) => exportXsd(files.read("c.yaml")) },
  test: {
    command: "test c.yaml --data d.xml --output-format json",
    async call({ testContract }, files) {
      const report = await testContract(files.read("c.yaml"), files.read("d.xml"));
      return { valid: report.result === "passed", why: report.checks.filter((check) => check.result !== "passed") };
    },
  },
};
