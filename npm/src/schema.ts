// Adds streams and files to the engine's Schema.

import { disk } from "./node.js";
import { type DocumentReport, type Input, Schema as EngineSchema, type SchemaFiles, type SchemaOptions, type ValidateOptions } from "./xmlproof.js";

/** What is used of a web stream. It is spelt out so that the types need no DOM library. */
export interface WebStream {
  getReader(): { read(): Promise<{ done: boolean; value?: Input }>; releaseLock(): void };
}

/** A document in parts: a Node stream, a web stream, a `File`, or anything else that can be iterated. */
export type Chunks = { stream(): WebStream } | WebStream | AsyncIterable<Input> | Iterable<Input>;

/** A compiled XML Schema. Compile once, and validate any number of documents. */
export class Schema extends EngineSchema {
  /** In Node, compiles the XSD or WSDL at `path`, with the files that it includes and imports. Catalogs are paths too. */
  static async fromFile(path: string | string[], options?: Omit<SchemaOptions, "entry">): Promise<Schema> {
    const entry = [path].flat().map((one) => one.replaceAll("\\", "/"));
    return new this((await disk()) as SchemaFiles, { ...options, entry });
  }

  /** Validates a document as it arrives, in memory that does not grow with its length. */
  async validateStream(chunks: Chunks, options?: ValidateOptions): Promise<DocumentReport> {
    const validator = this.validator(options);
    try {
      for await (const chunk of iterable(chunks)) validator.feed(chunk);
    } catch (error) {
      validator.free();
      throw error;
    }
    return validator.finish();
  }
}

function iterable(chunks: Chunks | Input): AsyncIterable<Input> | Iterable<Input> {
  if (typeof chunks === "string" || chunks instanceof ArrayBuffer || ArrayBuffer.isView(chunks)) return [chunks];
  if ("stream" in chunks) return read(chunks.stream());
  return "getReader" in chunks ? read(chunks) : chunks;
}

/** Not every browser can iterate a web stream. */
async function* read(stream: WebStream): AsyncIterable<Input> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value as Input;
  } finally {
    reader.releaseLock();
  }
}
