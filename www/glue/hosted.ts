// Finds and fetches the zips that a host has put in `library/` beside the site.

import { type Gathered, unpacked } from "./disk.ts";
import type { Limits } from "./zip-worker.ts";

interface Hosted {
  file: string;
}

/** A plain file name, so that no index or listing can lead out of the folder. */
const ZIP = /^[^/\\]+\.zip$/i;

let known: Promise<Hosted[]> | undefined;

/** What `library/index.json` lists, or else the host's own listing of the folder. */
export function hostedSets(): Promise<Hosted[]> {
  return (known ??= list().catch(() => {
    known = undefined;
    return [];
  }));
}

async function list(): Promise<Hosted[]> {
  const index: unknown = await (await fetch("library/index.json", { cache: "no-cache" })).json().catch(() => undefined);
  const listed = Array.isArray(index) ? (index as (Hosted | string)[]) : await links("library/");
  return listed.map((entry) => (typeof entry === "string" ? { file: entry } : entry)).filter(({ file }) => ZIP.test(file));
}

async function links(folder: string): Promise<string[]> {
  const listing = await (await fetch(folder)).text();
  return [...new Set(Array.from(listing.matchAll(/href="(?:[^"]*\/)?([^"/]+\.zip)"/gi), ([, name = ""]) => decodeURIComponent(name)))];
}

export async function fetchSet(file: string, limits: Limits): Promise<Gathered> {
  const response = await fetch(`library/${encodeURIComponent(file)}`, { cache: "no-cache" }).catch(() => undefined);
  if (!response?.ok) throw new Error(`${file} could not be fetched from this site`);
  return unpacked([[file, await response.blob()]], limits);
}
