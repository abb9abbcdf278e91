import type { Page } from "@playwright/test";

import { expect, test } from "./app.ts";

const XSD = '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="n" type="int"/></schema>';

const rows = (page: Page, name: string) => page.getByRole("list", { name }).getByRole("listitem");

test.beforeEach(async ({ app }) => {
  await app.paste("XSD", XSD);
  await app.openTab("Rows");
});

test("pasted rows are sorted by the field that holds XML, and can be downloaded", async ({ app, page }) => {
  await app.paste("Rows", 'id;doc\n1;<n>1</n>\n2;<n>two</n>\n3;\n4;"<n>\nfour</n>"\n');
  await expect(app.status).toContainText("1 valid, 3 rejected");
  await expect(page.getByLabel("Field")).toHaveValue("doc");
  await expect(rows(page, "Valid rows")).toHaveText(["1 1;<n>1</n>"]);
  await expect(rows(page, "Commonest errors")).toHaveText([/^2 two/, /^1 the cell doc is empty/]);

  expect((await app.download(app.button("Download the valid rows"))).bytes.toString()).toBe("id;doc\n1;<n>1</n>\n");
  const errors = (await app.download(app.button("Download the rejected rows"))).bytes.toString().trim().split("\n");
  expect(errors.map((line) => (JSON.parse(line) as { row: number }).row)).toEqual([2, 3, 4]);

  await rows(page, "Rejected rows").last().getByRole("button").click();
  await expect(app.squiggles("XML")).toHaveText("four");
  await expect(app.problems).toContainText(["row 4:2:1"]);

  await page.getByLabel("Field").selectOption("id");
  await expect(app.status).toContainText("0 valid, 4 rejected");
});

test("of 100,000 dropped rows only those in view are drawn", async ({ app, page }) => {
  const row = (id: number) => JSON.stringify({ id, note: "-".repeat(30), xml: `<n>${id % 10 ? String(id) : "ten"}</n>` });
  await app.addFiles({ "many.jsonl": Array.from({ length: 100_000 }, (_, index) => row(index + 1)).join("\n") });
  await expect(app.status).toContainText("90,000 valid, 10,000 rejected", { timeout: 90_000 });

  await page.getByRole("group", { name: "Valid rows" }).evaluate((list) => (list.scrollTop = list.scrollHeight));
  await expect(rows(page, "Valid rows").last()).toContainText('"id":99999');
  await expect(rows(page, "Valid rows").last()).toBeInViewport();
  expect(await rows(page, "Valid rows").count()).toBeLessThan(200);
});

test("a broken row is never the header, and is underlined", async ({ app, page }) => {
  await app.paste("Rows", "id,xml\nA,ERROR: timeout, no response\nB,<n>1</n>\n");
  await expect(app.status).toContainText("1 valid, 1 rejected");
  await expect(app.squiggles("Rows")).toHaveText("A,ERROR: timeout, no response");
  await expect(app.squiggles("Record")).toHaveText("A,ERROR: timeout, no response");

  await page.getByLabel("No header").check();
  await expect(app.status).toContainText("1 valid, 2 rejected");
});

test("rows inside an object are found, and of two arrays one must be chosen", async ({ app, page }) => {
  const items = '[{"xml": "<n>1</n>"}, {"xml": "<n>two</n>"}]';
  await app.paste("Rows", `{"count": 2, "rows": ${items}}`);
  await expect(app.status).toContainText("1 valid, 1 rejected");

  await app.paste("Rows", `{"old": [{"xml": "<n>0</n>"}], "new": ${items}}`);
  await expect(app.status).toContainText("Could not check");
  await page.getByLabel("Array").fill("new");
  await expect(app.status).toContainText("1 valid, 1 rejected");
});

test("every item of an array can be the field", async ({ app, page }) => {
  await app.paste("Rows", '{"p": ["<n>1</n>", "<n>x</n>"]}\n{"p": ["<n>2</n>", "<n>y</n>"]}\n');
  await expect(app.problems.first()).toContainText("other items of its array hold XML too");
  await page.getByLabel("Field").selectOption("p.1");
  await expect(app.status).toContainText("0 valid, 2 rejected");
});
