import { expect, test } from "./app.ts";

const VERDICTS = {
  Invoice: /^Invalid 3 errors in invoice.xml/,
  "Business rules": /^Invalid 1 error in invoice.xml, against invoice.xsd and invoice.sch/,
  "Keys and references": /^Invalid 2 errors in stock.xml/,
  Assertions: /^Invalid 1 error .* \(XSD 1.1\)/,
  "Data contract": /^Invalid 3 of 16 checks failed/,
  "Quality SQL": /^Invalid \d+ of \d+ checks failed/,
  "JSON to XML": /^Converted/,
  "Routing rows": /^\d+ valid, \d+ rejected/,
};

for (const [title, verdict] of Object.entries(VERDICTS)) {
  test(`the example "${title}" shows what it promises`, async ({ app }) => {
    await app.openExample(title);
    await expect(app.status).toHaveText(verdict);
  });
}
