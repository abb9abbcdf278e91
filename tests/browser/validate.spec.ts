import { QUICK_IN_FIREFOX, expect, test } from "./app.ts";
import { LIST, element, schema } from "./inputs.ts";

test("the page opens with a mistake underlined, which one click mends", QUICK_IN_FIREFOX, async ({ app }) => {
  await expect(app.status).toHaveText(/^Invalid 1 error in order-1003.xml/);
  await expect(app.squiggles("XML")).toHaveText(["shiped"]);
  await app.problems.getByRole("button", { name: /replace/i }).click();
  await expect(app.status).toHaveText(/^Valid/);
  await expect(app.squiggles("XML")).toHaveCount(0);
  await expect(app.editor("XML")).toContainText("<status>shipped</status>");
  await app.editor("XML").press("ControlOrMeta+z");
  await expect(app.squiggles("XML")).toHaveText(["shiped"]);
});

test("typing in each editor changes the verdict, the contract and the XML", async ({ app, page }) => {
  const typeOver = async (name: string, word: string, text: string) => {
    await app.editor(name).press("ControlOrMeta+Home");
    await page.keyboard.press("ControlOrMeta+f");
    await page.keyboard.type(word);
    for (const key of ["Enter", "Escape"]) await page.keyboard.press(key);
    await page.keyboard.type(text);
  };
  await expect(app.status).toHaveText(/^Invalid/);
  await typeOver("XML", "shiped", "pending");
  await expect(app.status).toHaveText(/^Valid/);
  await typeOver("XSD", "order_id", "reference");
  await expect(app.problems.first()).toContainText("reference");

  await app.openTab("Contract");
  await expect.poll(() => app.text("Contract")).toContain("name: reference");

  await app.openTab("Convert");
  await typeOver("JSON", "order_id", "reference");
  await expect(app.editor("Output")).toContainText("<reference>ORD-1004</reference>");
});

test("a problem goes to its place, and to its rule", async ({ app, page }) => {
  await app.problems.getByRole("button", { name: /order-1003.xml:5:11/ }).click();
  await expect(app.editor("XML")).toBeFocused();
  await page.keyboard.type("lost");
  await expect(app.problems).toContainText("lost");
  await expect(app.editor("XML")).toContainText("<status>lost</status>");

  await app.button("Show the rule").click();
  await expect(app.editor("XSD")).toBeFocused();
  await expect(app.editor("XSD").locator(".cm-activeLine")).toContainText(/restriction|enumeration/);
});

test("a tooltip explains an underline and mends it", async ({ app, page }) => {
  await expect(app.status).toHaveAttribute("aria-busy", "false");
  await app.squiggles("XML").hover();
  await page.locator(".cm-tooltip").getByRole("button", { name: /replace/i }).click();
  await expect(app.status).toHaveText(/^Valid/);
});

test("underlines are placed rightly after emoji, CRLF and a lone CR", async ({ app }) => {
  const list = (value: string) => `<list>\r\n<!-- 😀é\u2028 -->\r\r\n<!--😀--><n>${value}</n></list>`;
  await app.addFiles({ "list.xsd": LIST, "list.xml": list("opened") });
  await expect(app.squiggles("XML")).toHaveText(["opened"]);
  await app.paste("XML", list("pasted"));
  await expect(app.squiggles("XML")).toHaveText(["pasted"]);
});

test("a broken schema is underlined, and nothing is called valid", async ({ app }) => {
  await app.paste("XSD", element("order", "strng"));
  await expect(app.status).toHaveText(/^Could not check 1 error in the schema/);
  await expect(app.squiggles("XSD")).toHaveText([/strng/]);
  await app.paste("XSD", "<xs:sche");
  await expect(app.problems.first()).toContainText("orders.xsd:1:");
  await app.editor("XSD").press("ControlOrMeta+a");
  await app.editor("XSD").press("Delete");
  await expect(app.status).toHaveText(/^Could not check .* there is no schema for it yet/);
});

test("a half-typed document gets a placed error", async ({ app }) => {
  await app.paste("XML", '<order version="1">\n  <order_id');
  await expect(app.status).toHaveText(/^Invalid/);
  await expect(app.problems.filter({ hasText: "order-1003.xml:2:" })).not.toHaveCount(0);
});

test("the version is found, and can be made strict", async ({ app, page }) => {
  await app.paste("XSD", schema('<xs:element name="a"><xs:complexType><xs:assert test="true()"/></xs:complexType></xs:element>'));
  await app.paste("XML", "<a/>");
  await expect(app.status).toHaveText(/^Valid .*XSD 1.1/);
  await page.getByLabel("Version").selectOption("1.0");
  await expect(app.status).toHaveText(/^Could not check/);
});

test("every error is counted, and the list grows on request", async ({ app }) => {
  await app.addFiles({ "list.xsd": LIST, "list.xml": `<list>${"<n>x</n>\n".repeat(1500)}</list>` });
  await expect(app.status).toHaveText(/1500 errors .* the first 1000 are listed/);
  await expect(app.problems).toHaveCount(30);
  await app.button(/^Show more/).click();
  await expect(app.problems).toHaveCount(120);
});
