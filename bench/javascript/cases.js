// The work that is timed, the same in Node and in a browser.

import { XMLBuilder, XMLParser } from "fast-xml-parser";
import { XmlDocument, XsdValidator } from "libxml2-wasm";

/** A string that was built from parts is joined only when it is first read, and that is part of its cost. */
const read = (text) => text.charCodeAt(text.length >> 1);

/** For each kind of work, xmlproof's way and the peer's. Both throw if the input is not what it should be. */
const contenders = {
  validate(xmlproof, bytes, xsd) {
    const ours = new xmlproof.Schema({ "schema.xsd": xsd });
    const theirs = XsdValidator.fromDoc(XmlDocument.fromBuffer(xsd));
    return [
      () => {
        if (!ours.validate(bytes).valid) throw new Error("the document is not valid");
      },
      () => {
        const tree = XmlDocument.fromBuffer(bytes);
        theirs.validate(tree);
        tree.dispose();
      },
    ];
  },
  toXml(xmlproof, bytes) {
    const text = new TextDecoder().decode(bytes);
    const builder = new XMLBuilder({ format: true, indentBy: "    " });
    return [() => read(xmlproof.toXml(text)), () => read(builder.build({ value: { value: JSON.parse(text) } }))];
  },
  toJson(xmlproof, bytes) {
    const text = new TextDecoder().decode(bytes);
    const parser = new XMLParser({ ignoreAttributes: false, parseTagValue: false });
    return [() => read(xmlproof.toJson(text)), () => read(JSON.stringify(parser.parse(text), null, 2))];
  },
};

/** Seconds for one call. Quick work is repeated, since a browser's clock is coarse. */
function secondsFor(work) {
  const started = performance.now();
  let calls = 0;
  do {
    work();
    calls++;
  } while (performance.now() - started < 30);
  return (performance.now() - started) / calls / 1000;
}

export async function compare(xmlproof, work, ...files) {
  await xmlproof.default();
  return bestOf(contenders[work](xmlproof, ...files));
}

/** The best time of xmlproof and of its peer. They take turns, and pause so that optimised code can replace the first. */
export async function bestOf(ways) {
  let best = [Infinity, Infinity];
  for (let round = 0, started = performance.now(); round < 3 || performance.now() - started < 1000; round++) {
    best = ways.map((way, index) => Math.min(best[index], secondsFor(way)));
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  return best;
}
