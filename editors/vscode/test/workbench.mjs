import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import which from "which";
import { startCodeServer, writeFiles } from "./codeServer.mjs";

const SCREENSHOTS = path.join(import.meta.dirname, "..", "screenshots");
const TIMEOUT_MS = 45_000;

/** Real VS Code with the extension installed, showing a new project made of `files`. */
export class Workbench {
  #cleanups = [];
  #hasFailed = false;

  async launch(files, { searchPath = process.env.PATH, trusted = true } = {}) {
    const home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "demo-")));
    this.#cleanups.push(() => fs.rmSync(home, { recursive: true, maxRetries: 5 }));
    this.project = path.join(home, "shop");
    writeFiles(this.project, files);

    const server = await startCodeServer(home, { searchPath, trusted });
    this.#cleanups.push(server.stop);
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.#cleanups.push(() => browser.close());

    this.page = await browser.newPage({
      viewport: { width: 1360, height: 860 },
      colorScheme: "dark",
    });
    this.page.setDefaultTimeout(TIMEOUT_MS);
    await this.page.goto(`${server.url}?folder=${this.project}`);
    await this.see(".explorer-folders-view .monaco-list-row");
  }

  async close() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
  }

  /** Declares a test that builds on those before it. A failure leaves a picture of the window. */
  step(name, body) {
    test(name, async (context) => {
      if (this.#hasFailed) return context.skip("An earlier step failed.");
      try {
        await body();
      } catch (error) {
        this.#hasFailed = true;
        await this.screenshot(`failed ${name}`.replace(/\W+/g, "-"));
        throw error;
      }
    });
  }

  get preview() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  find(selector, hasText, root = this.page) {
    return root.locator(selector, { hasText }).filter({ visible: true }).first();
  }

  async see(selector, text, root) {
    const found = this.find(selector, text, root);
    await found.waitFor();
    return found;
  }

  seeNo(selector, text, root) {
    return this.find(selector, text, root).waitFor({ state: "hidden" });
  }

  seeInPreview(selector, text) {
    return this.see(selector, text, this.preview);
  }

  press(keys) {
    return this.page.keyboard.press(keys);
  }

  type(text) {
    return this.page.keyboard.type(text);
  }

  async pick(label) {
    await this.find(".quick-input-list .monaco-list-row", label).click();
  }

  async run(command) {
    await this.#quickOpen(`>${command}`);
    await this.pick(command);
  }

  /** Opens a project file in the first editor group, with the cursor at the end of `text`. */
  async open(file, text = "") {
    const absolute = path.join(this.project, file);
    const source = fs.readFileSync(absolute, "utf8");
    const lines = source.slice(0, source.indexOf(text) + text.length).split("\n");
    const [line, column] = [lines.length, lines.at(-1).length + 1];
    await this.run("View: Focus First Editor Group");
    await this.#quickOpen(absolute);
    // A row gives the file's name and then its folder.
    const { base, dir } = path.parse(file);
    await this.pick(base + dir);
    await this.see(`.monaco-editor.focused[data-uri$="${file}"]`);
    await this.#quickOpen(`:${line}:${column}`);
    await this.pick(`line ${line}`);
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  async screenshot(name) {
    await this.page.screenshot({
      path: path.join(SCREENSHOTS, `${name}.png`),
      animations: "disabled",
    });
  }

  async #quickOpen(text) {
    await this.find(".command-center-center").click();
    await this.find(".quick-input-box input").fill(text);
  }
}
