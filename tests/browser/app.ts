// The page as a user sees it. Every test that uses `app` also fails on an uncaught error, a breach of the
// Content-Security-Policy or a request to another origin.

import { mkdir, readFile, readdir, rm } from "node:fs/promises";
import { join } from "node:path";

import { type Locator, type Page, test as base, expect } from "@playwright/test";

import { serve } from "../../scripts/site/server.js";

/** For a test that does what Playwright cannot do in a stock Firefox. */
export const CHROMIUM_ONLY = { tag: "@chromium-only" };
/** For the few tests that `make test` runs in Firefox too: one for each part of the browser that the page leans on. */
export const QUICK_IN_FIREFOX = { tag: "@quick-in-firefox" };

export class App {
  readonly page: Page;
  readonly status: Locator;
  readonly problems: Locator;
  /** The message about what the user last did. */
  readonly toast: Locator;
  readonly files: Locator;

  constructor(page: Page) {
    this.page = page;
    this.status = page.getByRole("status");
    this.problems = page.getByRole("list", { name: "Problems" }).getByRole("listitem");
    this.toast = page.getByRole("region", { name: "Messages" });
    this.files = page.getByRole("list", { name: "Files" }).getByRole("listitem");
  }

  static async open(page: Page, url: string): Promise<App> {
    await page.goto(url);
    await page.getByRole("tablist").waitFor();
    return new App(page);
  }

  /** The row of the file tree for the file or folder `name`. */
  file(name: string): Locator {
    return this.files.filter({ has: this.button(name) });
  }

  /** The underlined texts in an editor. */
  squiggles(name: string): Locator {
    return this.editor(name).locator(".cm-lintRange");
  }

  async openExample(title: string): Promise<void> {
    await this.button("Examples").click();
    await this.page.getByRole("dialog").getByText(title, { exact: true }).first().click();
    await expect(this.page.getByRole("dialog")).toBeHidden();
  }

  async saved(): Promise<void> {
    await expect(this.page.getByText("Saved in this browser", { exact: true })).toBeVisible();
  }

  async openTab(name: string): Promise<void> {
    await this.page.getByRole("tab", { name }).click();
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** An editor. It holds only the lines that are in view. */
  editor(name: string): Locator {
    return this.page.getByRole("textbox", { name, exact: true });
  }

  /** Replaces all the text of an editor, as pasting does. */
  async paste(name: string, text: string): Promise<void> {
    await this.editor(name).press("ControlOrMeta+a");
    await this.editor(name).evaluate((editor, pasted) => {
      // Again in the same task as the paste, since generated text may have arrived meanwhile.
      const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
      editor.dispatchEvent(new KeyboardEvent("keydown", { key: "a", [modifier]: true, bubbles: true, cancelable: true }));
      const event = new ClipboardEvent("paste", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
      event.clipboardData?.setData("text/plain", pasted);
      editor.dispatchEvent(event);
    }, text);
  }

  /** All the text of an editor, as selecting and copying gives it. */
  async text(name: string): Promise<string> {
    await this.editor(name).press("ControlOrMeta+a");
    return this.editor(name).evaluate((editor) => {
      const event = new ClipboardEvent("copy", { clipboardData: new DataTransfer(), bubbles: true, cancelable: true });
      editor.dispatchEvent(event);
      return event.clipboardData?.getData("text/plain") ?? "";
    });
  }

  /** Picks files, as the button "Add files" does. */
  async addFiles(files: Record<string, string | Uint8Array>): Promise<void> {
    const picked = Object.entries(files).map(([name, content]) => ({ name, mimeType: "", buffer: Buffer.from(content) }));
    await this.page.locator("#pick-files").setInputFiles(picked);
  }

  /** Clicks `button`, and returns the name and bytes of the file that it saves. */
  async download(button: Locator): Promise<{ name: string; bytes: Buffer }> {
    const folder = base.info().project.use.launchOptions?.downloadsPath;
    if (folder) return savedIn(folder, button);
    const [download] = await Promise.all([this.page.waitForEvent("download"), button.click()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  /** The button that does `verb`, such as "Delete", to the file or folder `name`. */
  async rowAction(verb: string, name: string): Promise<Locator> {
    await this.file(name).hover();
    return this.button(`${verb} ${name}`);
  }

  /** The items of the trash, which is opened. */
  async trash(): Promise<Locator> {
    await this.button("Trash").click();
    return this.page.getByRole("list", { name: "Trash" }).getByRole("listitem");
  }

  async openWorkspaces(): Promise<void> {
    await this.page.getByTitle(/^Workspaces/).click();
  }

  async switchTo(workspace: string): Promise<void> {
    await this.openWorkspaces();
    await this.page.getByRole("dialog").getByText(workspace, { exact: true }).click();
    await expect(this.page.getByTitle(`Workspaces: ${workspace}`)).toBeVisible();
  }

  /** Gives the file or folder `name` another path. */
  async rename(name: string, path: string): Promise<void> {
    await (await this.rowAction("Rename", name)).click();
    await this.page.getByLabel("File name").fill(path);
    await this.page.keyboard.press("Enter");
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }
}

/** Firefox ESR gives its downloads no id, so Playwright does not report them. They are watched for on disk instead. */
async function savedIn(folder: string, button: Locator): Promise<{ name: string; bytes: Buffer }> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  await button.click();
  let saved = { name: "", bytes: Buffer.alloc(0) };
  await expect(async () => {
    // Until a download is whole it is a `.part` file, beside an empty one of its name.
    const [name = ""] = (await readdir(folder)).filter((name) => !name.endsWith(".part"));
    saved = { name, bytes: await readFile(join(folder, name)) };
    expect(saved.bytes.length).toBeGreaterThan(0);
  }).toPass({ timeout: base.info().project.use.actionTimeout ?? 0 });
  return saved;
}

export const test = base.extend<{ app: App }, { site: string }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const { url, stop } = await serve("dist");
      await use(url);
      stop();
    },
    { scope: "worker" },
  ],
  async app({ page, context, site }, use) {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("console", (message) => {
      if (/Content.Security.Policy/.test(message.text())) faults.push(message.text());
    });
    context.on("request", (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(site)) faults.push(request.url());
    });
    await use(await App.open(page, site));
    expect(faults).toEqual([]);
  },
});

export { expect };
