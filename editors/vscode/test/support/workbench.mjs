import assert from "node:assert/strict";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import which from "which";
import { startCodeServer } from "./codeServer.mjs";

const SCREENSHOTS = path.join(import.meta.dirname, "..", "..", "screenshots");
const TIMEOUT_MS = 90_000;
const ATTEMPT_MS = 8_000;
const RETRY_MS = 100;
// VS Code shows no more than three notifications in this time, and hides the rest.
const TOAST_INTERVAL_MS = 800;

export const STATUS = '.statusbar-item[id="skill-lsp.skill-lsp.targets"]';
export const LANGUAGE = '.statusbar-item[id="status.editor.mode"]';
export const TOAST = ".notification-toast";
export const USER_SETTINGS = "~/data/User/settings.json";
export const WORKSPACE_SETTINGS = ".vscode/settings.json";

/** A skill with no faults, unless `fields` or `body` bring some. */
export function skill(name, { fields = "", body = "Do the work.\n" } = {}) {
  return `---\nname: ${name}\ndescription: Runs the ${name} job. Use when asked for it.\n${fields}---\n${body}`;
}

/** Opens one window for the steps of a test file. `files` and `options` are as for `launch`. */
export function openWorkbench(files, options) {
  const code = new Workbench();
  before(() => code.launch(files, options));
  after(() => code.close());
  return code;
}

/**
 * Real VS Code with default settings and the .vsix installed. A file's name is relative to the
 * project, or to a new home folder if it starts with `~/`.
 *
 * A step never sleeps: it waits for what it expects, with `see` or `eventually`. Before it checks
 * that something is absent, it waits for something that would have come at the same time.
 */
export class Workbench {
  #cleanups = [];
  #hasFailed = false;

  /** `searchPath` replaces the folders of PATH. */
  async launch(files, { searchPath, trusted = true } = {}) {
    this.home = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "demo-")));
    this.#cleanups.push(() => fs.rmSync(this.home, { recursive: true, maxRetries: 5 }));
    this.project = path.join(this.home, "shop");
    this.write(files);

    const folders = searchPath?.map((folder) => this.path(folder)).join(path.delimiter);
    const server = await startCodeServer(this.home, folders ?? process.env.PATH);
    this.#cleanups.push(server.stop);
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? which.sync("chromium"),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    this.#cleanups.push(() => browser.close());

    this.page = await browser.newPage({
      viewport: { width: 1360, height: 860 },
      reducedMotion: "reduce",
    });
    this.page.setDefaultTimeout(TIMEOUT_MS);
    await this.page.goto(`${server.url}?folder=${this.project}`);
    await this.click(".monaco-dialog-box .monaco-button", trusted ? "Yes, I trust" : "No, I don't");
    await this.see(".explorer-folders-view .monaco-list-row");
    await this.click('.auxiliarybar [aria-label^="Hide Secondary Side Bar"]');
  }

  async close() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
  }

  /** Declares a test that may build on those before it. A failure leaves a picture of the window. */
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

  /** Runs `check` until it stops throwing. */
  async eventually(check) {
    const deadline = Date.now() + TIMEOUT_MS;
    for (;;) {
      try {
        return await check();
      } catch (error) {
        if (Date.now() > deadline) throw error;
        await sleep(RETRY_MS);
      }
    }
  }

  // Files

  path(file) {
    return path.resolve(this.project, file.replace(/^~/, this.home));
  }

  /** An object is written as JSON, and text with a shebang as a program. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const text = typeof content === "string" ? content : JSON.stringify(content);
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  exists(file) {
    return fs.existsSync(this.path(file));
  }

  settings(file) {
    return this.exists(file) ? JSON.parse(this.read(file)) : {};
  }

  /** The programs that the extension has started as its server, from its log. */
  get serversUsed() {
    const logs = fs.readdirSync(this.path("~/data/logs"), { recursive: true }).sort();
    return logs
      .filter((file) => path.basename(file) === "skill-lsp.log")
      .flatMap((file) => [...this.read(`~/data/logs/${file}`).matchAll(/Using .* at (.*)/g)])
      .map(([, program]) => program);
  }

  // Looking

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

  texts(selector) {
    return this.page.locator(selector).filter({ visible: true }).allInnerTexts();
  }

  /** Waits until the visible matches are these and no others, in any order. */
  seeOnly(selector, expected) {
    return this.eventually(async () => {
      assert.deepEqual((await this.texts(selector)).sort(), expected.toSorted());
    });
  }

  async screenshot(name) {
    await this.page.screenshot({
      path: path.join(SCREENSHOTS, `${name}.png`),
      animations: "disabled",
    });
  }

  // Acting

  click(selector, text) {
    return this.#click(this.find(selector, text));
  }

  press(keys) {
    return this.page.keyboard.press(keys);
  }

  type(text) {
    return this.page.keyboard.type(text);
  }

  pick(label) {
    return this.click(".quick-input-list .monaco-list-row", label);
  }

  /** Presses a button of the notification that matches `message`. */
  async answer(message, button) {
    await this.see(TOAST, message);
    await sleep(TOAST_INTERVAL_MS);
    await this.#click(this.find(".monaco-button", button, this.find(TOAST, message)));
  }

  run(command) {
    return this.#quickOpen(`>${command}`, command);
  }

  /** Opens a file in the first editor group, with the cursor at the end of `text` if it is given. */
  async open(file, text) {
    await this.run("View: Focus First Editor Group");
    // A row gives the file's name and then its folder.
    const { base, dir } = path.parse(file);
    await this.#quickOpen(this.path(file), base + dir);
    await this.see(`.monaco-editor.focused[data-uri$="${this.path(file)}"]`);
    if (text === undefined) return;

    const source = this.read(file);
    assert.ok(source.includes(text), `${file} has no "${text}" on disk.`);
    const lines = source.slice(0, source.indexOf(text) + text.length).split("\n");
    const [line, column] = [lines.length, lines.at(-1).length + 1];
    await this.#quickOpen(`:${line}:${column}`, `line ${line}`);
    await this.see(".statusbar-item", `Ln ${line}, Col ${column}`);
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.run("Developer: Reload Window")]);
  }

  async closeFolder() {
    await Promise.all([this.page.waitForEvent("load"), this.run("Workspaces: Close Workspace")]);
  }

  /** A pointer that rests on something brings up a tooltip, which may cover the next target. */
  async #click(target, options) {
    await target.click(options);
    await this.page.mouse.move(0, 0);
  }

  /** The box closes when something else takes the focus, and lists only the commands known so far. */
  async #quickOpen(text, label) {
    const options = { timeout: ATTEMPT_MS };
    const input = this.find(".quick-input-box input");
    const row = this.find(".quick-input-list .monaco-list-row", label);
    await this.eventually(async () => {
      if (await input.isVisible()) await input.press("Escape", options);
      await this.#click(this.find(".agent-status-input-area, .command-center-center"), options);
      await input.fill(text, options);
      await row.waitFor(options);
    });
    await this.#click(row);
  }
}
