// A worker's script: packs or unpacks one zip.

import { type UnzipFileInfo, ZipPassThrough, type Zippable, strFromU8, unzipSync, zipSync } from "fflate";

/** `isOurs` marks a file that this page zipped, and so is wanted back whatever its name. */
export type Entry = [path: string, content: Blob, isOurs?: true];
export interface Limits {
  count: number;
  bytes: number;
}
export type ZipJob = { unzip: Entry; limits: Limits } | { zip: Entry[] };
/** The unpacked files, or the zip as the only entry, or what went wrong. */
export type ZipReply = Entry[] | string;

/** The comment on each file of our own zips. */
const OURS = "xmlproof";
/** The upper half of code page 437, which names in a zip are in unless it says otherwise. Browsers have no decoder for it. */
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0";

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());
const isFile = ({ name }: UnzipFileInfo) => !/[/\\]$/.test(name);

async function unzip([name, blob]: Entry, limits: Limits): Promise<ZipReply> {
  const tooLarge = `${name} unpacks to more than the limit of ${String(limits.bytes / 1e6)} MB or ${String(limits.count)} files`;
  if (blob.size > limits.bytes) return tooLarge;
  const packed = await bytesOf(blob);
  try {
    // The first pass only reads the sizes that the zip declares. The second never writes more than those.
    const listed: UnzipFileInfo[] = [];
    unzipSync(packed, { filenameDecoder, filter: (file) => listed.push(file) < 0 });
    const files = listed.filter(isFile);
    const bytes = files.reduce((sum, file) => sum + Math.max(file.size, file.originalSize), 0);
    if (files.length > limits.count || bytes > limits.bytes) return tooLarge;

    const contents = unzipSync(packed, { filenameDecoder, filter: isFile });
    const headers = centralDirectory(packed);
    const declared = new Map(listed.map((file) => [file.name, headers.next().value]));
    const damaged = Object.entries(contents).find(([path, content]) => checksum(content) !== declared.get(path)?.checksum);
    if (damaged) return `${name} is damaged: ${damaged[0]} does not match its checksum`;
    // A path that is listed twice is given twice, so that the page can refuse it.
    return files.map(({ name }) => {
      const [path, content] = [name.replaceAll("\\", "/"), new Blob([contents[name] ?? ""])];
      return declared.get(name)?.comment === OURS ? [path, content, true] : [path, content];
    });
  } catch {
    return `${name} is damaged, encrypted or no zip`;
  }
}

/** For names that are not marked as UTF-8. Those of macOS are UTF-8 all the same. */
function filenameDecoder(bytes: Uint8Array): string {
  const name = strFromU8(bytes);
  return name.includes("\uFFFD") ? Array.from(bytes, (byte) => CP437[byte - 0x80] ?? String.fromCharCode(byte)).join("") : name;
}

function checksum(content: Uint8Array): number {
  const entry = Object.assign(new ZipPassThrough(""), { ondata: () => undefined });
  entry.push(content, true);
  return entry.crc;
}

/** The CRC-32 and the comment of each entry, which fflate neither checks nor tells. */
function* centralDirectory(packed: Uint8Array): Generator<{ checksum: number; comment: string }, never> {
  const [END, ZIP64_LOCATOR] = [0x06054b50, 0x07064b50];
  const view = new DataView(packed.buffer);
  const [short, long] = [(at: number) => view.getUint16(at, true), (at: number) => view.getInt32(at, true)];
  let end = packed.length - 22;
  while (long(end) !== END) end--;
  let header = end >= 20 && long(end - 20) === ZIP64_LOCATOR ? long(long(end - 12) + 48) : long(end + 16);
  for (;;) {
    const comment = header + 46 + short(header + 28) + short(header + 30);
    const next = comment + short(header + 32);
    yield { checksum: long(header + 16), comment: strFromU8(packed.subarray(comment, next)) };
    header = next;
  }
}

async function zip(entries: Entry[]): Promise<ZipReply> {
  const files: Zippable = {};
  for (const [path, blob] of entries) files[path] = await bytesOf(blob);
  return [["", new Blob([zipSync(files, { comment: OURS })])]];
}

addEventListener("message", ({ data: job }: MessageEvent<ZipJob>) => {
  void ("zip" in job ? zip(job.zip) : unzip(job.unzip, job.limits)).catch(String).then((reply) => {
    postMessage(reply);
  });
});
