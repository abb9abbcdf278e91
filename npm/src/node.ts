// What the package uses of Node. The module's name is kept in a variable so that bundlers leave it alone.

interface FileSystem {
  readFileSync(path: string | URL): Uint8Array<ArrayBuffer>;
  readdirSync(path: string): string[];
  statSync(path: string, options: { throwIfNoEntry: false }): { isFile(): boolean } | undefined;
}

async function fileSystem(): Promise<FileSystem> {
  const name = "node:fs";
  return (await import(/* webpackIgnore: true */ /* @vite-ignore */ name)) as FileSystem;
}

/** Node cannot fetch a `file:` address. */
export async function readFile(address: { href: string }): Promise<Uint8Array<ArrayBuffer>> {
  return (await fileSystem()).readFileSync(new URL(address.href));
}

/** The disk, as crates/wasm/src/api/disk.rs reads schemas from it. */
export async function disk(): Promise<object> {
  const files = await fileSystem();
  return {
    [Symbol.for("xmlproof.disk")]: true,
    read(path: string): Uint8Array {
      // A pipe or a device could be waited on for ever.
      if (!files.statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error("no such file");
      return files.readFileSync(path);
    },
    beside(path: string): string[] {
      const folder = path.replace(/[^/]*$/, "");
      try {
        return files.readdirSync(folder || ".").map((name) => folder + name);
      } catch {
        return [];
      }
    },
  };
}
