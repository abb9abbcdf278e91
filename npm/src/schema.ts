// Adds streams to the engine's Schema.

import { type DocumentReport, type Input, Schema as EngineSchema, type ValidateOptions } from "./xmlproof.js";

/** A document in parts: a Node stream, a web stream, a `File`, or anything else that can be iterated. */
export type Chunks = Blob | ReadableStream<Input> | AsyncIterable<Input> | Iterable<Input>;

/** A compiled XML Schema. Compile once, and validate any number of documents. */
export class Schema extends EngineSchema {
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
async function* read(stream: ReadableStream<Input>): AsyncIterable<Input> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.releaseLock();
  }
}
