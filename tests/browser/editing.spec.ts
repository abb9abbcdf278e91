import { CHROMIUM_ONLY, QUICK_IN_FIREFOX, expect, test } from "./app.ts";
import { schema } from "./inputs.ts";

test("every editor has the page's styles", QUICK_IN_FIREFOX, async ({ app, page }) => {
  await expect(app.squiggles("XML")).toHaveCSS("text-decoration-style", "wavy");
  for (const [tab, editors] of Object.entries({ Validate: 3, Contract: 3, Convert: 2, Rows: 2 })) {
    await app.openTab(tab);
    const scrollers = page.getByRole("tabpanel", { name: tab }).locator(".cm-scroller");
    await expect(scrollers).toHaveCount(editors);
    for (const scroller of await scrollers.all()) await expect(scroller).toHaveCSS("font-variant-ligatures", "none");
  }
});

test("undo survives switching files and tabs", async ({ app }) => {
  const before = await app.text("XML");
  await app.paste("XML", "<changed/>");
  await app.button("order-1001.xml").click();
  await expect(app.editor("XML")).toContainText("ORD-1001");
  await app.openTab("Convert");
  await app.openTab("Validate");
  await app.button("order-1003.xml").click();
  await expect(app.editor("XML")).toHaveText("<changed/>");
  await app.editor("XML").press("ControlOrMeta+z");
  expect(await app.text("XML")).toBe(before);
});

test("undo survives renaming a file or its folder", async ({ app }) => {
  const before = await app.text("XML");
  await app.paste("XML", "<changed/>");
  await app.rename("order-1003.xml", "orders/last.xml");
  await app.button("order-1001.xml").click();
  await app.rename("orders", "sent");
  await app.button("last.xml").click();
  await expect(app.editor("XML")).toHaveText("<changed/>");
  await app.editor("XML").press("ControlOrMeta+z");
  expect(await app.text("XML")).toBe(before);
});

test("typing over a selection replaces it", QUICK_IN_FIREFOX, async ({ app, page }) => {
  await app.editor("XML").press("ControlOrMeta+a");
  await page.keyboard.type("<a>é");
  await expect(app.editor("XML")).toHaveText("<a>é</a>");
});

test("text that arrives with no key, as from dictation, replaces a selection", CHROMIUM_ONLY, async ({ app }) => {
  await app.editor("XSD").fill("<filled/>");
  expect(await app.text("XSD")).toBe("<filled/>");
});

test("a pasted byte order mark does not shift underlines or fixes", async ({ app }) => {
  const before = await app.text("XML");
  await app.paste("XML", `\uFEFF${before.replace("shiped", "pendng")}`);
  await expect(app.squiggles("XML")).toHaveText(["pendng"]);
  await app.problems.getByRole("button", { name: /replace/i }).click();
  await expect(app.status).toHaveText(/^Valid/);
  expect(await app.text("XML")).toBe(before.replace("shiped", "pending"));
});

test("Format indents XML and JSON, and says why when it cannot", async ({ app }) => {
  await app.paste("XML", "<a><!--kept--><b>1</b></a>");
  await app.editor("XML").press("Shift+Alt+KeyF");
  await expect.poll(() => app.text("XML")).toBe("<a>\n  <!--kept-->\n  <b>1</b>\n</a>\n");

  await app.openTab("Convert");
  await app.paste("JSON", '{"b":1.50,"a":2}');
  await app.button("Format").click();
  await expect.poll(() => app.text("JSON")).toBe('{\n  "b": 1.50,\n  "a": 2\n}\n');
  await app.paste("JSON", '{"b":');
  await app.button("Format").click();
  await expect(app.toast).toContainText("Could not format: order.json:1:");
  expect(await app.text("JSON")).toBe('{"b":');
});

test("Sample adds a valid document", async ({ app }) => {
  await app.button("Sample").click();
  await expect(app.status).toHaveText(/^Valid against orders.xsd.*\(sample.xml/);
  await expect(app.file("order-1003.xml")).toBeVisible();
});

test("Sample offers the schema's other roots", async ({ app, page }) => {
  await app.paste("XSD", schema('<xs:element name="request" type="xs:int"/><xs:element name="reply" type="xs:date"/>'));
  await app.button("Sample").click();
  await app.button("Another root").click();
  await page.getByRole("dialog").getByLabel("Find").fill("nothing");
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(0);
  await page.getByRole("dialog").getByLabel("Find").fill("REP");
  await page.getByRole("dialog").getByRole("button", { name: "reply" }).click();
  await expect(app.editor("XML")).toContainText("<reply>");
  await expect(app.status).toHaveText(/^Valid/);
});

test("Infer XSD adds a schema that every document with that root follows", async ({ app }) => {
  await app.button("Infer XSD").click();
  await expect(app.status).toHaveText(/^Valid against (?!orders.xsd).*\(order-1003.xml/);
  await expect(app.files.getByRole("img", { name: "valid" })).toHaveCount(3);
  await expect(app.file("orders.xsd")).toBeVisible();
});

test("the keyboard finds a problem, fixes it and changes tabs", async ({ app, page }) => {
  await expect(app.squiggles("XML")).toHaveCount(1);
  await app.editor("XML").press("F8");
  await page.keyboard.press("ControlOrMeta+.");
  await expect(app.status).toHaveText(/^Valid/);

  await page.keyboard.press("Control+Shift+Digit3");
  await expect(page.getByRole("tab", { selected: true })).toHaveText("Convert");
  await page.getByRole("tab", { selected: true }).press("ArrowRight");
  await expect(page.getByRole("tab", { name: "Rows" })).toBeFocused();
  await page.keyboard.press("F1");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("panes are resized by dragging and by keys, and stay so", async ({ app, page }) => {
  const divider = page.getByRole("separator").first();
  await divider.dragTo(app.editor("XSD"), { targetPosition: { x: 300, y: 100 } });
  await expect(divider).toHaveAttribute("aria-valuenow", /^[23]\d$/);
  const percent = Number(await divider.getAttribute("aria-valuenow"));
  await divider.press("ArrowRight");
  await page.reload();
  await expect(divider).toHaveAttribute("aria-valuenow", String(percent + 3));
});

test("the editors work before the engine has arrived", async ({ app, page }) => {
  let held: (() => Promise<void>)[] | undefined = [];
  await page.route("**/{starter,engine}.wasm", (route) => (held ? void held.push(() => route.continue()) : route.continue()));
  await page.reload();
  await app.paste("XML", "<early/>");
  await expect(app.editor("XML")).toHaveText("<early/>");
  await expect(app.status).toHaveText(/^Checking/);
  // The page that was reloaded may have asked too, and its request is then gone.
  await expect.poll(() => held?.length).toBeGreaterThan(0);
  const released = held;
  held = undefined;
  await Promise.allSettled(released.map((release) => release()));
  await expect(app.problems.first()).toContainText("early");
});

test("after a fix or Format, Undo is for the editor that changed, and the cursor is where it was", async ({ app, page }) => {
  await app.editor("XSD").press("ControlOrMeta+End");
  await page.keyboard.type(" ");
  await expect(app.status).toHaveAttribute("aria-busy", "false");
  await app.problems.getByRole("button", { name: /replace/i }).click();
  await expect(app.editor("XML")).toBeFocused();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(app.editor("XML")).toContainText("shiped");

  await app.paste("XML", "<a><b>12</b><c/></a>");
  for (let moved = 0; moved < "2</b><c/></a>".length; moved++) await page.keyboard.press("ArrowLeft");
  await app.editor("XSD").focus();
  await app.button("Format").last().click();
  await expect(app.editor("XML")).toBeFocused();
  await page.keyboard.type(".");
  expect(await app.text("XML")).toBe("<a>\n  <b>1.2</b>\n  <c/>\n</a>\n");
});

test("typing an end tag does not double it", async ({ app, page }) => {
  await app.editor("XML").press("ControlOrMeta+a");
  await page.keyboard.type("<a><a>1</a><b/></a>");
  expect(await app.text("XML")).toBe("<a><a>1</a><b/></a>");
  await app.paste("XML", "<a>text");
  await page.keyboard.type("</a>");
  expect(await app.text("XML")).toBe("<a>text</a>");
});

test("Format follows the schema's mixed content, and asks before it breaks a signature", async ({ app, page }) => {
  const mixed = '<complexType mixed="true"><sequence><any processContents="skip" maxOccurs="9"/></sequence></complexType>';
  await app.paste("XSD", `<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="p">${mixed}</element></schema>`);
  const signed = '<p><b>H</b><SignedInfo xmlns="http://www.w3.org/2000/09/xmldsig#"/></p>';
  await app.paste("XML", signed);
  await app.editor("XML").press("Shift+Alt+KeyF");
  await page.getByRole("button", { name: "Format anyway" }).click();
  await expect.poll(() => app.text("XML")).toBe(`${signed}\n`);
});
