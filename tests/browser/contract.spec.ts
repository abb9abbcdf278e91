import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

import { type App, CHROMIUM_ONLY, expect, test } from "./app.ts";
import { withQueries, zip } from "./inputs.ts";

const CASES = "crates/contract/tests/cases/test";
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

interface Report {
  checks: { type: string; field: string | null; result: string; reason: string | null; diagnostics: { value?: unknown } | null }[];
}

async function report(app: App): Promise<Report> {
  await app.button("JSON").click();
  await expect(app.status).toHaveAttribute("aria-busy", "false");
  return JSON.parse((await app.download(app.button("Download report.json"))).bytes.toString()) as Report;
}

test.beforeEach(({ app }) => app.openTab("Contract"));

test("the orders pass 16 checks, and a bad one fails three", async ({ app, page }) => {
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await app.paste("XML", read(CASES, "orders-valid/orders/order-1002.xml"));
  await expect(app.status).toHaveText("Valid 16 checks on 3 records in 3 files");

  await app.paste("XML", read(CASES, "orders-violations/orders/order-1003.xml"));
  await expect(app.status).toContainText("Invalid 3 of 16 checks failed");
  await expect(app.problems).toContainText([
    "Actual invalid_count(status) was 1, expected = 0",
    "Actual missing_count(line_item[].price.currency) was 1, expected = 0",
    "Actual missing_count(version) was 1, expected = 0",
  ]);

  await app.problems.first().getByRole("button").first().click();
  await expect(app.editor("XML")).toBeFocused();
  await page.keyboard.type("shipped");
  await expect(app.status).toContainText("2 of 16");
  await app.problems.last().getByRole("button", { name: "Show the rule" }).click();
  await expect(app.editor("Contract")).toBeFocused();
  await expect(app.editor("Contract")).toContainText("positiveInteger");
  expect(requests.filter((url) => url.includes("duckdb"))).toEqual([]);
});

test("the contract follows the XSD until it is edited, and regenerating can be undone", CHROMIUM_ONLY, async ({ app }) => {
  const xsd = await app.text("XSD");
  await app.paste("XSD", xsd.replace("order_id", "reference"));
  await expect(app.editor("Contract")).toContainText("name: reference");
  await app.paste("XSD", xsd.slice(0, 20));
  await expect(app.status).toContainText("Could not check");
  await expect(app.editor("Contract")).toContainText("name: reference");

  await app.editor("Contract").press("ControlOrMeta+Home");
  await app.page.keyboard.type("# mine\n");
  await app.paste("XSD", xsd.replace("order_id", "number"));
  await expect(app.status).toContainText("Invalid");
  await expect(app.editor("Contract")).toContainText(/# mine.*name: reference/);

  await app.button("Regenerate").dblclick();
  await expect(app.editor("Contract")).toContainText("name: number");
  await app.button("Undo").click();
  await expect(app.editor("Contract")).toContainText(/# mine.*name: reference/);
});

test("a broken XSD replaces no contract, and its errors and losses stay in view after an edit", async ({ app }) => {
  const xsd = await app.text("XSD");
  await expect(app.editor("Contract")).toContainText("order_id");
  await app.paste("Contract", (await app.text("Contract")).replace("name: sku", "name: a sku"));
  await app.paste("XSD", xsd.replace("xs:dateTime", "unknown"));
  await expect(app.status).toContainText("The XSD has 1 error");
  await expect(app.problems.last()).toContainText("unknown");
  await app.button("Regenerate").click();
  await expect(app.toast).toContainText("yours was kept");
  await expect(app.page.getByRole("list", { name: "Notes" })).toContainText("a sku");

  await app.paste("XSD", xsd.replace("xs:dateTime", "xs:NMTOKENS"));
  await app.button("Not imported (1)").click();
  await expect(app.problems).toContainText(["ODCS has no list type"]);
  await app.button("Export XSD").click();
  await expect(app.problems).toContainText(["is not an XML name"]);
  await expect(app.editor("Output")).toContainText("xs:schema");
});

test("a large contract can keep to what the XML uses", async ({ app, page }) => {
  const unused = Array.from({ length: 600 }, (_, number) => `<xs:element name="unused${String(number)}" minOccurs="0"/>`);
  await app.paste("XSD", (await app.text("XSD")).replace("<xs:sequence>", `<xs:sequence>${unused.join("")}`));
  await expect(app.editor("Contract")).toContainText("unused0");
  await page.getByRole("checkbox", { name: "Only what the XML uses" }).check();
  await expect(app.editor("Contract")).not.toContainText("unused0");
  await expect(app.editor("Contract")).toContainText("order_id");
  await expect(app.status).toHaveAttribute("aria-busy", "false");
  await app.button("Copy as command").click();
  await expect(app.toast).toContainText(/import xsd .*--data /);
});

test("a rule that counts rows leads to them, and a mistake in one is no verdict", async ({ app }) => {
  await app.paste("Contract", withQueries(["SELECT count(*) FROM {model} WHERE nonsense"]));
  await expect(app.status).toContainText("Could not check 1 of 2 checks could not run");
  await app.paste("Contract", withQueries(["SELECT count(*) FROM {model} WHERE _line > 0 AND 0.1 + 0.2 = 0.3"]));
  await expect(app.status).toContainText("Invalid");
  await expect(app.problems).toContainText([/order-1003.xml:\d/]);
  await expect(app.editor("XML").locator(".cm-lintRange-error")).toHaveText("order");
});

test("a mistake in the contract is placed, and its fix mends it", async ({ app }) => {
  await expect(app.editor("Contract")).toContainText("required");
  await app.paste("Contract", (await app.text("Contract")).replace("required", "requird"));
  await expect(app.status).toContainText("Could not check The contract has 1 error");
  await app.problems.getByRole("button", { name: "change it to required" }).click();
  await expect(app.status).toContainText("of 16 checks");
});

test("records, the exported XSD and the JUnit report are shown", async ({ app, page }) => {
  await app.button("Records").click();
  await expect(page.getByRole("table", { name: "order" }).getByRole("row").last()).toContainText(/ORD-1003.*sku: ABC-1/);
  const records = (await app.download(app.button("Download records.jsonl"))).bytes.toString().trimEnd().split("\n");
  expect(records.map((line) => (JSON.parse(line) as { record: { order_id: string } }).record.order_id)).toEqual(["ORD-1001", "ORD-1002", "ORD-1003"]);
  await app.button("Export XSD").click();
  await expect(app.editor("Output")).toContainText('<xs:element name="order">');
  await app.button("JUnit").click();
  await expect(app.editor("Output")).toContainText('tests="16"');
  expect((await app.download(app.button("Download report.xml"))).bytes.toString()).toContain("order-1003.xml:5:11");
});

for (const name of readdirSync(CASES)) {
  test(`${name} gives the results of the command, with no XSD`, async ({ app }) => {
    const documents = readdirSync(join(CASES, name), { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".xml"));
    await app.openWorkspaces();
    await app.button("New workspace").click();
    await app.addFiles(Object.fromEntries(documents.map((path) => [path.replace(/.*[\\/]/, ""), read(CASES, name, path)])));
    await app.openTab("Contract");
    await app.paste("Contract", read(CASES, name, "contract.odcs.yaml"));
    const failed = (await report(app)).checks.filter(({ result }) => result === "failed" || result === "error");
    const found = failed.map(({ type, field, diagnostics }) => ({ type, field, count: diagnostics?.value ?? null }));
    expect(found).toEqual((JSON.parse(read(CASES, name, "expect.json")) as { failed: unknown }).failed);
  });
}

test("a server's path picks the documents, unless it finds none", async ({ app }) => {
  const contract = read(CASES, "orders-valid/contract.odcs.yaml");
  await app.addFiles({
    "shop.zip": zip({
      "shop/orders.odcs.yaml": contract,
      "shop/orders/good.xml": read(CASES, "orders-valid/orders/order-1002.xml"),
      "shop/orders/rejected/bad.xml": read(CASES, "orders-violations/orders/order-1003.xml"),
    }),
  });
  await expect(app.status).toHaveText(/^Valid .* in 1 file matching orders\/\*.xml$/);
  await app.button("Copy as command").click();
  await expect(app.toast).toHaveText(/xmlproof test orders.odcs.yaml(Dismiss)?$/);

  await app.paste("Contract", contract.replace("orders/*.xml", "/srv/orders/*.xml"));
  await expect(app.status).toHaveText(/^Invalid .* in 2 files \(none matches \/srv\/orders\/\*.xml, so all were read\)$/);
  await app.button("Copy as command").click();
  await expect(app.toast).toContainText("--data orders/good.xml --data orders/rejected/bad.xml");
});

test("SQL has a clock, but no file, variable or way to change a table", async ({ app }) => {
  const expected: Record<string, RegExp> = {
    "DROP VIEW \"order\"": /must be a single read-only query/,
    "SET enable_external_access = true": /must be a single read-only query/,
    "SELEC 1": /could not be read as duckdb SQL: syntax error/,
    "FROM read_csv('/secret.csv')": /Permission Error/,
    "SELECT '${HOME}'": /Variable HOME is not set/,
    "SELECT json_valid('1')": /neither json nor icu/,
    "SELECT count(*) = 3 AND now() - INTERVAL 1 DAY < current_timestamp AND current_date = today() FROM {model}": /^$/,
  };
  await app.paste("Contract", withQueries(Object.keys(expected)));
  const reasons = (await report(app)).checks.slice(1).map(({ reason }) => reason ?? "");
  expect(reasons).toEqual(Object.values(expected).map((pattern): unknown => expect.stringMatching(pattern)));
});

test("an endless query gives way to the next edit", async ({ app }) => {
  await app.paste("Contract", withQueries(["SELECT 2"]));
  await expect(app.status).toContainText("Invalid");
  await app.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message: { type?: string; data?: unknown }, transfer) {
      if (message.type === "RUN_QUERY" && String(message.data).includes("sum(hash")) Object.assign(window, { endless: true });
      post.call(this, message, transfer as StructuredSerializeOptions);
    };
  });
  await app.paste("Contract", withQueries(["SELECT sum(hash(range)) FROM range(1000000000000)"]));
  await app.page.waitForFunction(() => "endless" in window);
  await app.paste("Contract", withQueries(["SELECT 1"]));
  await expect(app.status).toContainText(/^Valid/);
});

test("a crash of DuckDB is reported, and the next edit starts another", async ({ app }) => {
  await app.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message: { type?: string }, transfer) {
      if (message.type !== "OPEN") return post.call(this, message, transfer as StructuredSerializeOptions);
      Worker.prototype.postMessage = post;
      this.dispatchEvent(new ErrorEvent("error", { message: "out of order" }));
    };
  });
  await app.paste("Contract", withQueries(["SELECT 2"]));
  await expect(app.problems).toContainText(["DuckDB crashed: out of order"]);
  await app.paste("Contract", withQueries(["SELECT 1"]));
  await expect(app.status).toContainText(/^Valid/);
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("DuckDB is kept for offline use", async ({ app, page, context }) => {
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await app.paste("Contract", withQueries(["SELECT 1"]));
    await expect(app.status).toContainText(/^Valid/);
    await context.setOffline(true);
    await page.reload();
    await app.openTab("Contract");
    await app.paste("Contract", withQueries(["SELECT 2"]));
    await expect(app.problems).toContainText(["was 2, expected = 1"]);
  });
});
