import { expect, test } from "./app.ts";

test("undo survives switching tabs", async ({ app }) => {
  const before = await app.text("XML");
  await app.paste("XML", "<changed/>");
  await app.openTab("Convert");
  await app.openTab("Validate");
  expect(await app.text("XML")).toBe("<changed/>");
  await app.editor("XML").press("ControlOrMeta+z");
  expect(await app.text("XML")).toBe(before);
});
