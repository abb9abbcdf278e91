// A worker's script: packs or unpacks one zip.

import { type Zippable, unzipSync, zipSync } from "fflate";

export type Entry = [path: string, content: Blob];
export interface Limits {
  count: number;
  bytes: number;
}
export type ZipJob = { unzip: Entry; limits: Limits } | { zip: Entry[] };
/** The unpacked files, or the zip as the only entry, or what went wrong. */
export type ZipReply = Entry[] | string;

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

async function unzip([name, blob]: Entry, limits: Limits): Promise<ZipReply> {
  const tooLarge = `${name} unpacks to more than the limit of ${String(limits.bytes / 1e6)} MB or ${String(limits.count)} files`;
  if (blob.size > limits.bytes) return tooLarge;
  const packed = await bytesOf(blob);
  try {
    // The first pass only reads the sizes that the zip declares. The second never writes more than those.
    let [count, bytes] = [0, 0];
    unzipSync(packed, {
      filter(file) {
        count += Number(!file.name.endsWith("/"));
        bytes += Math.max(file.size, file.originalSize);
        return false;
      },
    });
    if (count > limits.count || bytes > limits.bytes) return tooLarge;
    const files = unzipSync(packed, { filter: (file) => !file.name.endsWith("/") });
    return Object.entries(files).map(([path, content]) => [path.replaceAll("\\", "/"), new Blob([content])]);
  } catch {
    return `${name} is damaged, encrypted or no zip`;
  }
}

async function zip(entries: Entry[]): Promise<ZipReply> {
  const files: Zippable = {};
  for (const [path, blob] of entries) files[path] = await bytesOf(blob);
  return [["", new Blob([zipSync(files)])]];
}

addEventListener("message", ({ data: job }: MessageEvent<ZipJob>) => {
  void ("zip" in job ? zip(job.zip) : unzip(job.unzip, job.limits)).catch(String).then((reply) => {
    postMessage(reply);
  });
});
