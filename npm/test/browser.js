// Runs both in a page and as a worker.

import init, { Schema } from "./node_modules/xmlproof/index.js";

export async function verdictOn(xml) {
  await init();
  const schema = new Schema('<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>');
  return (await schema.validateStream(new Blob([xml]))).verdict;
}

if (!globalThis.document) postMessage(await verdictOn("<n>1</n>"));
