// Runs the real binary and a real Chromium, and works the page as a user would.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** A path from the repository's root. @param {string} path */
export const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const BINARY = process.env.FIELDCRAFT_BIN ?? inRepository("target/debug/fieldcraft");
export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 390, height: 844 };

export const scratch = mkdtempSync(join(tmpdir(), "fieldcraft-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** Runs a command in `scratch` to its end. @param {...string} args */
export const fieldcraft = (...args) => execFileSync(BINARY, args, { cwd: scratch, encoding: "utf8", stdio: "pipe" });

/** Starts a command that runs until stopped, and gives the address that it prints. @param {...string} args */
export async function start(...args) {
  const child = spawn(BINARY, args, { cwd: scratch, env: { ...process.env, XDG_DATA_HOME: scratch } });
  let printed = "";
  /** @type {string} */
  const address = await new Promise((resolve, reject) => {
    const read = (/** @type {Buffer} */ chunk) => {
      const found = (printed += chunk).match(/127\.0\.0\.1:\d+(?=\D)/);
      if (found) resolve(found[0]);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", read);
    child.on("error", reject).on("exit", () => reject(new Error(printed)));
  });
  const stop = async () => void (child.kill() && (await once(child, "exit")));
  return { address, url: `http://${address}/`, pid: child.pid, stop };
}

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

/** One open page. */
export class User {
  /** @type {string[]} console errors, uncaught exceptions and requests to anywhere but the page's own server */
  faults = [];
  #home = "";

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    const isOwn = (/** @type {string} */ address) => address.startsWith(this.#home) || /^(data|blob):/.test(address);
    page.on("request", (request) => isOwn(request.url()) || this.faults.push(`fetched ${request.url()}`));
    page.on("pageerror", (error) => this.faults.push(String(error.stack)));
    page.on("console", (message) => message.type() === "error" && this.faults.push(message.text()));
  }

  /** @param {string} url */
  async visit(url) {
    this.#home = url;
    await this.page.goto(url);
    await this.settle();
  }

  /** Waits until every answer has come and been drawn. */
  async settle() {
    await this.page.locator('body[aria-busy="false"]').waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** @param {string} name */
  async tab(name) {
    await this.page.getByRole("tab", { name, exact: true }).click();
    await this.settle();
  }

  /** @param {string} name */
  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** @param {string} name */
  async press(name) {
    await this.button(name).click();
    await this.settle();
  }

  /** @param {string} label */
  control(label) {
    return this.page.getByLabel(label, { exact: true }).and(this.page.locator(":is(input, select):visible"));
  }

  /** Sets a menu, a box, a slider or a switch. @param {string} label @param {string | number | boolean} value */
  async set(label, value) {
    const control = this.control(label);
    if (typeof value === "boolean") await control.setChecked(value);
    else if (await control.evaluate((it) => it.tagName === "SELECT")) await control.selectOption(String(value));
    else await control.fill(String(value)).then(() => control.blur());
    await this.settle();
  }

  /** The text of a section of the panel. @param {string} name */
  read(name) {
    return this.page.getByRole("region", { name, exact: true }).innerText();
  }

  /** @param {string} selector */
  textOf(selector) {
    return this.page.locator(selector).innerText();
  }

  /** The scale, and the board's pixel of cell (0, 0). */
  async view() {
    return String(await this.page.locator("#board").getAttribute("data-view"))
      .split(",")
      .map(Number);
  }

  /** Two opposite corners of what is in view, in cells, a little way in. */
  async cornersOfTheView() {
    const [[scale, left, top], frame] = [await this.view(), await this.page.locator("#board").boundingBox()];
    const corner = (/** @type {number} */ share) => [
      (share * (frame?.width ?? 0) - left) / scale,
      (share * (frame?.height ?? 0) - top) / scale,
    ];
    return [corner(0.02), corner(0.94)];
  }

  /** @param {Point[]} cells @returns {Promise<[number, number][]>} */
  async pixelsOf(cells) {
    await this.page.locator("#board").scrollIntoViewIfNeeded();
    const [[scale, left, top], frame] = [await this.view(), await this.page.locator("#board").boundingBox()];
    return cells.map(([x, y]) => [(frame?.x ?? 0) + left + x * scale, (frame?.y ?? 0) + top + y * scale]);
  }

  /** @param {Point} cell @param {"left" | "right"} [button] */
  async click(cell, button) {
    await this.page.mouse.click(...(await this.pixelsOf([cell]))[0], { button });
    await this.settle();
  }

  /** @param {...Point} cells */
  async drag(...cells) {
    const [{ mouse }, [first, ...rest]] = [this.page, await this.pixelsOf(cells)];
    await mouse.move(...first);
    await mouse.down();
    for (const pixel of rest) await mouse.move(...pixel, { steps: 2 });
    await mouse.up();
    await this.settle();
  }

  /** Red, green, blue and opacity at `cell`. @param {"ground" | "marks"} canvas @param {Point} cell */
  async colourAt(canvas, [x, y]) {
    const [scale, left, top] = await this.view();
    return this.page.locator(`#${canvas}`).evaluate(
      (/** @type {HTMLCanvasElement} */ drawn, pixel) => {
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy?.drawImage(drawn, -Math.round(pixel[0]), -Math.round(pixel[1]));
        return [...(copy?.getImageData(0, 0, 1, 1).data ?? [])];
      },
      [left + x * scale, top + y * scale],
    );
  }

  /** @param {string} name @param {string[]} paths */
  async upload(name, ...paths) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(name).click()]);
    await chooser.setFiles(paths);
    await this.settle();
  }

  /** @param {string} name @param {string} content */
  async drop(name, content) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const carried = new DataTransfer();
        carried.items.add(new File([file.content], file.name));
        return carried;
      },
      { name, content },
    );
    await this.page.dispatchEvent("#board", "drop", { dataTransfer });
    await this.settle();
  }

  /** Presses a button that saves a file, and gives the file's path. @param {string} name */
  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    const path = join(scratch, file.suggestedFilename());
    await file.saveAs(path);
    return path;
  }
}

/** On three-passes, draws an axis for each group through a pass of its own, and sets a common hour. @param {User} user */
export async function sketchThreeAxes(user) {
  await user.drag([14, 34], [34, 29], [50, 16], [64, 13], [78, 15], [86, 26], [84, 40]);
  await user.drag([14, 40], [40, 41], [64, 40], [84, 40]);
  await user.drag([14, 46], [36, 50], [50, 64], [64, 67], [78, 65], [86, 54], [84, 40]);
  await user.press("All arrive together");
}
