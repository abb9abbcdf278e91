// Gathers the files that the user drops or picks, from folders and zips too.

import type { Entry, Limits, ZipJob, ZipReply } from "./zip-worker.ts";

/** What version control, package managers and macOS leave in folders. */
const CLUTTER = /(^|\/)(\.[^./]|__MACOSX(\/|$)|node_modules(\/|$))/;

export async function picked(input: HTMLInputElement, limits: Limits): Promise<Entry[]> {
  const entries = [...(input.files ?? [])].map((file): Entry => [file.webkitRelativePath || file.name, file]);
  // Otherwise picking the same file again would not be a change.
  input.value = "";
  return unpacked(entries, limits);
}

export async function dropped(transfer: DataTransfer, limits: Limits): Promise<Entry[]> {
  // The items can only be read while the event is being handled.
  const waiting = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const entries: Entry[] = [];
  for (const next of waiting) {
    if (next instanceof File) {
      entries.push([next.name, next]);
    } else if (next && !CLUTTER.test(next.name)) {
      if (next.isDirectory) for await (const child of children(next as FileSystemDirectoryEntry)) waiting.push(child);
      else entries.push([next.fullPath.slice(1), await new Promise<File>((next as FileSystemFileEntry).file.bind(next))]);
    }
    if (entries.length > limits.count) break;
  }
  return unpacked(entries, limits);
}

/** A reader gives a folder's entries in batches, and then an empty one. */
async function* children(folder: FileSystemDirectoryEntry): AsyncGenerator<FileSystemEntry> {
  const reader = folder.createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (batch.length === 0) return;
    yield* batch;
  }
}

/** A zip that was chosen by itself becomes a folder of its name, unless all that it holds is one folder. */
async function unpacked(entries: Entry[], limits: Limits): Promise<Entry[]> {
  const all: Entry[] = [];
  for (const [path, blob] of entries) {
    const name = /^([^/]+)\.zip$/i.exec(path)?.[1];
    const found = name ? await inWorker({ unzip: [path, blob], limits }) : [[path, blob] as Entry];
    const kept = found.filter(([path]) => !CLUTTER.test(path));
    const folders = new Set(kept.map(([path]) => /^[^/]+\//.exec(path)?.[0]));
    const folder = name && (folders.size > 1 || folders.has(undefined)) ? `${name}/` : "";
    all.push(...kept.map(([path, blob]): Entry => [folder + path, blob]));
    if (all.length > limits.count) throw new Error(`that is more than the limit of ${String(limits.count)} files`);
  }
  return all;
}

export function zip(entries: [string, string | Blob][]): Promise<Entry[]> {
  return inWorker({ zip: entries.map(([path, content]) => [path, new Blob([content])]) });
}

function inWorker(job: ZipJob): Promise<Entry[]> {
  const worker = new Worker(new URL("zip-worker.js", import.meta.url), { type: "module" });
  return new Promise<Entry[]>((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<ZipReply>) => {
      if (typeof data === "string") reject(new Error(data));
      else resolve(data);
    };
    worker.onerror = () => {
      reject(new Error("the worker for zips could not be started"));
    };
    worker.postMessage(job);
  }).finally(() => {
    worker.terminate();
  });
}
