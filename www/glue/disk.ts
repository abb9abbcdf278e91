// Gathers the files that the user drops or picks, from folders and zips too.

import type { Entry, Limits, ZipJob, ZipReply } from "./zip-worker.ts";

/** What macOS leaves in folders and zips. It is not worth a mention. */
const CLUTTER = /(^|\/)(__MACOSX(\/|$)|\.DS_Store$|\._)/;
/** A path up to the hidden file or folder in it, or up to a package manager's folder. */
const HIDDEN = /^.*?\/(\.[^./][^/]*|node_modules)(?=\/|$)/;

/** The files, and the paths that were passed over. */
export type Gathered = [entries: Entry[], skipped: string[]];

export async function picked(input: HTMLInputElement, limits: Limits): Promise<Gathered> {
  const entries = [...(input.files ?? [])].map((file): Entry => [file.webkitRelativePath || file.name, file]);
  // Otherwise picking the same file again would not be a change.
  input.value = "";
  return unpacked(entries, limits);
}

export async function dropped(transfer: DataTransfer, limits: Limits): Promise<Gathered> {
  // The items can only be read while the event is being handled.
  const waiting = [...transfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const entries: Entry[] = [];
  for (const next of waiting) {
    if (next instanceof File) {
      entries.push([next.name, next]);
    } else if (next && HIDDEN.test(next.fullPath.slice(1))) {
      // It is only listed, to be named as skipped.
      entries.push([next.fullPath.slice(1), new Blob()]);
    } else if (next) {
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
export async function unpacked(entries: Entry[], limits: Limits): Promise<Gathered> {
  const [all, skipped] = [[] as Entry[], new Set<string>()];
  for (const [path, blob] of entries) {
    const name = /^([^/]+)\.zip$/i.exec(path)?.[1];
    const found = name ? await inWorker({ unzip: [path, blob], limits }) : [[path, blob] as Entry];
    const kept = found.filter(([path, , isOurs]) => isOurs ?? !CLUTTER.test(path));
    const folders = new Set(kept.map(([path]) => /^[^/]+\//.exec(path)?.[0]));
    const folder = name && (folders.size > 1 || folders.has(undefined)) ? `${name}/` : "";
    for (const [path, blob, isOurs] of kept) {
      // macOS decomposes accents in names, and schemas name their includes with composed ones.
      const whole = (folder + path).normalize();
      const hidden = isOurs ? undefined : HIDDEN.exec(whole)?.[0];
      if (hidden) skipped.add(hidden);
      else all.push([whole, blob]);
    }
    if (all.length > limits.count) throw new Error(`that is more than the limit of ${String(limits.count)} files`);
  }
  return [all, [...skipped]];
}

export function zip(entries: Entry[]): Promise<Entry[]> {
  return inWorker({ zip: entries });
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
