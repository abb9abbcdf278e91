// Saves workspaces in IndexedDB, file by file, and tells the other tabs. `src/state/stored.rs` defines the records.

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** Tabs of different versions neither share the database nor hear each other. */
const VERSION = 3;
const STORES = ["workspaces", "files", "trash"] as const;

interface Head {
  id: string;
  savedAt: number;
}

interface StoredFile {
  path: string;
}

interface Discarded {
  id: number;
}

interface Stored {
  head: Head;
  files: StoredFile[];
  removed: string[];
  trash: Discarded[];
  purged: number[];
}

interface Schema extends DBSchema {
  workspaces: { key: string; value: Head };
  files: { key: [string, string]; value: StoredFile };
  trash: { key: [string, number]; value: Discarded };
}

/** Changes to one workspace. `undefined` deletes a record. */
interface Changes {
  head: Head;
  files: Map<string, StoredFile | undefined>;
  trash: Map<number, Discarded | undefined>;
}

/** What is not stored yet, by workspace: typing outruns the disk, and a failed write is tried again with the next. */
const unsaved = new Map<string, Changes>();
/** The workspaces that storage is known to hold some of. All of any other is in `unsaved`. */
const inStorage = new Set<string>();
/** The changes of other tabs that they have yet to store, and this tab's own since then, in their order. */
let unconfirmed: Stored[] = [];
let otherTabs: BroadcastChannel | undefined;
/** The one connection. A second could be forgotten, and would then block a later version's upgrade for good. */
let connection: Promise<IDBPDatabase<Schema>> | undefined;
let lastWrite = Promise.resolve();

async function connect(): Promise<IDBPDatabase<Schema>> {
  const forget = () => {
    connection = undefined;
  };
  connection ??= openDB<Schema>("xmlproof", VERSION, {
    upgrade(database, earlier) {
      if (earlier < 1) {
        database.createObjectStore("workspaces", { keyPath: "id" });
        database.createObjectStore("files");
      }
      if (earlier < 2) database.createObjectStore("trash");
    },
    blocking(_current, _wanted, { target }) {
      (target as IDBDatabase).close();
      forget();
    },
    terminated: forget,
  });
  try {
    return await connection;
  } catch (error) {
    forget();
    throw error;
  }
}

/** Numbers sort before strings, and arrays after them, so this spans every record of a workspace. */
const recordsOf = (id: string) => IDBKeyRange.bound([id, 0], [id, []]);

async function write(): Promise<void> {
  if (unsaved.size === 0) return;
  const transaction = (await connect()).transaction(STORES, "readwrite");
  const [files, trash] = [transaction.objectStore("files"), transaction.objectStore("trash")];
  const written = [...unsaved];
  const requests = written.flatMap(([id, change]) => [
    transaction.objectStore("workspaces").put(change.head),
    ...[...change.files].map(([path, file]) => (file ? files.put(file, [id, path]) : files.delete([id, path]))),
    ...[...change.trash].map(([key, item]) => (item ? trash.put(item, [id, key]) : trash.delete([id, key]))),
  ]);
  // Left to itself a transaction commits later, which is never if the page is closing.
  transaction.commit();
  await Promise.all([transaction.done, ...requests]).catch((error: unknown) => {
    // The requests of an aborted transaction say only that it was aborted.
    throw transaction.error ?? error;
  });
  for (const [id, change] of written) {
    inStorage.add(id);
    if (unsaved.get(id) === change) unsaved.delete(id);
  }
}

const REASONS: Record<string, string> = {
  QuotaExceededError: "This browser’s storage is full.",
  VersionError: "A newer version of xmlproof has taken over this browser’s storage. Reload the page to get it.",
};

function explain(error: unknown): never {
  throw new Error(REASONS[(error as Error).name] ?? "This browser’s storage cannot be used.");
}

function noteUnsaved(change: Stored): void {
  const earlier = unsaved.get(change.head.id);
  const [files, trash] = [new Map(earlier?.files), new Map(earlier?.trash)];
  for (const path of change.removed) files.set(path, undefined);
  for (const file of change.files) files.set(file.path, file);
  for (const id of change.purged) trash.set(id, undefined);
  for (const item of change.trash) trash.set(item.id, item);
  unsaved.set(change.head.id, { head: change.head, files, trash });
}

export function save(change: Stored): Promise<void> {
  noteUnsaved(change);
  if (unconfirmed.length > 0) unconfirmed.push(change);
  otherTabs?.postMessage(change);
  return flush();
}

/** Resolves once everything is stored, also what earlier writes could not store. */
export function flush(): Promise<void> {
  const hasChanges = unsaved.size > 0;
  lastWrite = lastWrite.then(write, write);
  const written = lastWrite.catch(explain);
  // The other tabs show these changes too, and must not call them saved if they are not.
  const tell = (isStored: boolean) => () => otherTabs?.postMessage(isStored);
  if (hasChanges) written.then(tell(true), tell(false));
  return written;
}

async function read(id: string): Promise<readonly [Head | undefined, readonly StoredFile[], readonly Discarded[]]> {
  const transaction = (await connect()).transaction(STORES);
  const [head, files, trash] = await Promise.all([
    transaction.objectStore("workspaces").get(id),
    transaction.objectStore("files").getAll(recordsOf(id)),
    transaction.objectStore("trash").getAll(recordsOf(id)),
    transaction.done,
  ]);
  return [head, files, trash];
}

export async function load(id: string): Promise<Stored | undefined> {
  // A write that ends during the read is in neither, unless it is noted first.
  const earlier = unsaved.get(id);
  const [stored, storedFiles, storedTrash] = await read(id).catch((error: unknown) =>
    earlier && !inStorage.has(id) ? ([undefined, [], []] as const) : explain(error),
  );
  if (stored) inStorage.add(id);
  const newer = unsaved.get(id) ?? earlier;
  const head = newer?.head ?? stored;
  const files = new Map([...storedFiles.map((file) => [file.path, file] as const), ...(newer?.files ?? [])]);
  const trash = new Map([...storedTrash.map((item) => [item.id, item] as const), ...(newer?.trash ?? [])]);
  return head && { head, files: present(files), removed: [], trash: present(trash), purged: [] };
}

const present = <T>(records: Map<unknown, T | undefined>) => [...records.values()].filter((record) => record !== undefined);

export async function list(): Promise<Head[]> {
  const stored = await connect().then((database) => database.getAll("workspaces")).catch(() => []);
  const heads = [...stored.filter(({ id }) => !unsaved.has(id)), ...[...unsaved.values()].map(({ head }) => head)];
  return heads.sort((first, second) => second.savedAt - first.savedAt);
}

export async function remove(id: string): Promise<void> {
  unsaved.delete(id);
  const transaction = (await connect().catch(explain)).transaction(STORES, "readwrite");
  await Promise.all([
    transaction.objectStore("workspaces").delete(id),
    transaction.objectStore("files").delete(recordsOf(id)),
    transaction.objectStore("trash").delete(recordsOf(id)),
    transaction.done,
  ]).catch(explain);
  // A tab that still has it open may save it again, which must come after this.
  otherTabs?.postMessage(id);
}

export function watch(onChange: (change: Stored) => void, onRemove: (id: string) => void, onUnsaved: () => void): void {
  try {
    otherTabs = new BroadcastChannel(`xmlproof ${String(VERSION)}`);
  } catch {
    // A browser that forbids storage may forbid this too. Then nothing is saved that tabs could disagree on.
    return;
  }
  otherTabs.onmessage = ({ data }: MessageEvent<Stored | string | boolean>) => {
    if (typeof data === "string") {
      unsaved.delete(data);
      onRemove(data);
    } else if (typeof data === "boolean") {
      // What the other tab could not store, this one must.
      const left = data ? [] : unconfirmed;
      unconfirmed = [];
      left.forEach(noteUnsaved);
      if (left.length > 0) onUnsaved();
    } else {
      unconfirmed.push(data);
      // What this tab has yet to write must not undo the other's newer change.
      if (unsaved.has(data.head.id)) noteUnsaved(data);
      onChange(data);
    }
  };
}

// The last keystrokes may still be waiting for an earlier write.
addEventListener("pagehide", () => void write().catch(() => undefined));
