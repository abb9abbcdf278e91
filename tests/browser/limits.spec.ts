// The page's own limits, each just below and far above.

import { constants, deflateRawSync } from "node:zlib";

import { App, expect, test } from "./app.ts";
import { LIST, fragment, zip } from "./inputs.ts";

const MB = 1_000_000;

/** A document of exactly so many bytes that follows `LIST`. */
const list = (bytes: number) => `<list><n>1</n>${`${" ".repeat(999)}\n`.repeat(bytes / 1000)}`.slice(0, bytes - 7) + "</list>";

/** Raw deflate data that unpacks to so many megabytes of spaces, and is a thousandth of that itself. */
function bomb(megabytes: number): Buffer {
  const block = deflateRawSync(Buffer.alloc(MB, " "), { finishFlush: constants.Z_FULL_FLUSH });
  return Buffer.concat([...Array<Buffer>(megabytes).fill(block), deflateRawSync("")]);
}

/** A zip of one file with this deflate data, which claims to unpack to `size` bytes. */
function zipOf(packed: Buffer, size: number): Buffer {
  const bytes = zip({ "a.xml": packed }, 0);
  const listing = bytes.lastIndexOf("PK\x01\x02");
  bytes.writeUInt16LE(8, listing + 10);
  bytes.writeUInt32LE(size, listing + 24);
  return bytes;
}

test("a file of 5 MB is edited, and a larger one is marked as neither saved nor shared", async ({ app, page }) => {
  await app.addFiles({ "list.xsd": LIST, "fits.xml": list(5 * MB), "large.xml": list(5 * MB + 1000) });
  await expect(app.status).toHaveText(/^Valid .*\(fits.xml/);
  await expect(app.editor("XML")).toContainText("<list>");
  await expect(app.file("fits.xml").getByRole("img")).toHaveAccessibleName("valid");
  await expect(app.file("large.xml").getByRole("img").first()).toHaveAccessibleName(/neither saved nor shared/);
  await expect(page.getByText("Saved, apart from 1 file")).toBeVisible();

  await app.button("large.xml").click();
  await expect(page.getByText("the limit is 5 MB")).toBeVisible();
  await expect(app.status).toHaveText(/^Valid .*\(large.xml/);
  await app.button("Share").click();
  await expect(page.getByRole("alert")).toContainText("It leaves out what is read from your disk: large.xml");
});

test("a paste that is too large to edit is still checked and saved, and can be undone", async ({ app, page }) => {
  await app.paste("XSD", LIST);
  await app.paste("XML", list(6 * MB));
  await expect(page.getByText("At 6 MB, this file is too large to edit here: the limit is 5 MB")).toBeVisible();
  await expect(app.status).toHaveText(/^Valid/);
  await app.saved();
  await app.button("Undo").click();
  await expect(app.editor("XML")).toContainText("ORD-1003");
});

test("of an output too large for an editor the start is shown, and all is downloaded", async ({ app, page }) => {
  const values = Array.from({ length: 3000 }, (_, index) => `${index}${"é".repeat(1000)}`);
  await app.addFiles({ "large.json": JSON.stringify({ list: values }) });
  await expect(page.getByText("only the start is shown")).toBeVisible();
  await expect(app.button("Copy the output")).toBeHidden();
  const { name, bytes } = await app.download(app.button("Download the output"));
  expect(name).toBe("large.xml");
  expect([...bytes.toString().matchAll(/<value>(\d.*)<\/value>/g)].map(([, value]) => value).join() === values.join()).toBe(true);
  expect(bytes.toString().slice(-8)).toBe("</list>\n");
});

test("a link unpacks to 16 MB, and a bomb is refused", async ({ app, page, site }) => {
  await page.goto(site + fragment('{"view":{"name":"Fits"},"files":[]}'.padEnd(16 * MB)));
  await expect(app.button("Fits")).toBeVisible();
  const zlibHeader = Buffer.from([0x78, 0x9c]);
  await App.open(page, `${site}#v1.${Buffer.concat([zlibHeader, bomb(700)]).toString("base64url")}`);
  await expect(page.getByRole("alert")).toContainText("more than the limit of 16 MB");
});

test("a zip holds 5,000 files, and no more", async ({ app }) => {
  const many = (count: number) => zip(Object.fromEntries(Array.from({ length: count }, (_, n) => [`d/${n % 50}/${n}.json`, ""])), 0);
  for (const count of [5001, 60_000]) {
    await app.addFiles({ [`${count}.zip`]: many(count) });
    await expect(app.toast).toContainText(`${count}.zip unpacks to more than the limit of 256 MB or 5000 files`);
  }
  await app.addFiles({ "fits.zip": many(5000) });
  await expect(app.toast).toContainText("Added 5000 files");
});

test("a zip unpacks to 256 MB, and a bomb is refused whatever size it claims", async ({ app }) => {
  await app.addFiles({ "bomb.zip": zipOf(bomb(4000), 4000 * MB) });
  await expect(app.toast).toContainText("bomb.zip unpacks to more than the limit of 256 MB");
  await app.addFiles({ "liar.zip": zipOf(bomb(4000), 1000) });
  await expect(app.toast).toContainText("liar.zip is damaged");
  await app.addFiles({ "fits.zip": zip({ "a.xml": "<a/>", "spaces.txt": Buffer.alloc(256 * MB - 100, " ") }) });
  await expect(app.toast).toContainText("and skipped 1: spaces.txt");
});
