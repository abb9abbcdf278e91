// Times the page from the inside, so that the figures hold none of the automation's own delays.

export class Probe {
  static async open(browser, url) {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 900 },
      serviceWorkers: "block",
      permissions: ["clipboard-write"],
    });
    const probe = new Probe(await context.newPage());
    await probe.page.goto(url);
    await probe.settled();
    return probe;
  }

  constructor(page) {
    this.page = page;
    this.editor = page.getByRole("textbox", { name: "XML", exact: true });
  }

  settled() {
    return this.page.locator("[role=status][aria-busy=false]").waitFor();
  }

  async putCursorBefore(text) {
    await this.editor.press("ControlOrMeta+Home");
    await this.editor.press("ControlOrMeta+f");
    await this.page.getByRole("textbox", { name: "Find" }).clear();
    await this.page.keyboard.type(text);
    for (const key of ["Enter", "Escape", "ArrowLeft"]) await this.page.keyboard.press(key);
  }

  /** Milliseconds from the last input event of `act` to the frame that shows `selector`, in the page or the XML editor. */
  async time(act, selector) {
    const timer = await this.editor.evaluateHandle((editor, selector) => {
      const [roots, done] = [[document, editor.getRootNode()], new AbortController()];
      let start;
      for (const type of ["keydown", "pointermove", "click"]) {
        addEventListener(type, (event) => (start = event.timeStamp), { capture: true, signal: done.signal });
      }
      const elapsed = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error(`${selector} did not appear`)), 10_000);
        const observer = new MutationObserver(() => {
          if (!roots.some((root) => root.querySelector(selector))) return;
          observer.disconnect();
          done.abort();
          requestAnimationFrame(() => resolve(performance.now() - start));
        });
        for (const root of roots) observer.observe(root, { subtree: true, childList: true });
      });
      return { elapsed };
    }, selector);
    await act();
    return timer.evaluate(({ elapsed }) => elapsed);
  }

  /** Returns a function that gives the longest task of the main thread since now, or 0 if none took over 50 ms. */
  async watchLongTasks() {
    const durations = await this.page.evaluateHandle(() => {
      const seen = [];
      new PerformanceObserver((tasks) => seen.push(...tasks.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
      return seen;
    });
    return () => durations.evaluate((seen) => Math.max(0, ...seen));
  }
}
