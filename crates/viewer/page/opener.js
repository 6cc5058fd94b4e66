// Takes the files that the user picks or drops, and sends each where it belongs.

import { button, fileButton, pickFiles, textOf } from "./dom.js";
import { askHowToRead } from "./reading.js";
import { attempt, dismissNotice, messageOf, notify } from "./status.js";

const GZIP_MAGIC = "31,139";
/** The longer side of the blank map laid over a picture, in cells. */
const TRACED_CELLS = 256;
const HEAD_BYTES = 1 << 16;

/** The format that a gzipped file of fieldcraft's names at its start: "" for another's, and nothing if it is cut short. @param {File} file */
async function formatOf(file) {
  const reader = file.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const { value } = await reader.read().catch(() => ({ value: undefined }));
  reader.cancel().catch(() => {});
  return value && (new TextDecoder().decode(value).match(/"format"\s*:\s*"fieldcraft-(\w+)"/)?.[1] ?? "");
}

export class Opener {
  /** @type {File[]} those that the open map was read from */
  #lastFiles = [];

  /** @param {import("./table.js").Table} table @param {Record<"replay" | "orders" | "game", (file: File) => unknown>} takers */
  constructor(table, takers) {
    this.table = table;
    this.takers = takers;
    table.addEventListener("open", () => (this.#lastFiles = []));
    const setDropping = (/** @type {boolean} */ isOver) => (/** @type {DragEvent} */ event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", isOver);
    };
    document.ondragover = setDropping(true);
    document.ondragleave = setDropping(false);
    document.ondrop = (event) => {
      setDropping(false)(event);
      this.take([...(event.dataTransfer?.files ?? [])]);
    };
  }

  /** @param {File[]} files */
  take(files) {
    dismissNotice();
    if (files.length > 1) this.ask(files, "");
    else if (files.length === 1) attempt(() => this.#takeOne(files[0]));
  }

  /** @param {File} file */
  async #takeOne(file) {
    const refuse = (/** @type {string} */ cause) => Promise.reject(new Error(`${file.name}: ${cause}`));
    const [extension, head] = [file.name.split(".").pop()?.toLowerCase() ?? "", file.slice(0, HEAD_BYTES)];
    if (file.size === 0) return refuse("the file is empty");
    const isPacked = String(new Uint8Array(await head.slice(0, 2).arrayBuffer())) === GZIP_MAGIC;
    const format = (isPacked && (await formatOf(file))) || { fieldcraft: "project" }[extension] || extension;
    if (format === "replay" || format === "game") return this.takers[format](file);
    if (format === "project") return this.#openProject(file);
    if (isPacked) return refuse("this is compressed, and is no project, replay or saved game; unpack a map first");
    if (/^(jpe?g|webp|gif|bmp|avif)$/.test(extension)) return this.trace(file);
    if (/^(tsx|tsj|tx|tj|geojson)$/.test(extension)) return refuse("this is no map; open it together with its map");
    if (extension === "png") return this.#confirm(file, "Read it as a map", () => this.#openMap(file.name, {}, [file]));
    const words = await textOf(head);
    // Tiled maps may be JSON too, but have no "groups".
    if (extension === "json" && /"groups"\s*:/i.test(words)) return this.takers.orders(file);
    if (extension !== "toml") return this.#openMap(file.name, {}, [file]);
    if (/\bgroups\b/i.test(words)) return this.takers.orders(file);
    if (/^\s*\[kinds\b/im.test(words)) return this.table.change("open_profile", {}, [file]);
    return refuse(
      "this has no `groups`, as orders do, and no `[kinds]`, as a profile does; a legend opens with its PNG",
    );
  }

  /** A picture is easily dropped by mistake, so it replaces work only when the user says so. @param {File} file @param {string} label @param {() => unknown} open */
  #confirm(file, label, open) {
    if (!this.table.isWorkedOn) return open();
    return notify(`${file.name} would replace your work on ${this.table.terrain.name}.`, [button(label, open)]);
  }

  /** @param {File} file */
  #openProject(file) {
    const name = file.name.replace(/(\.fieldcraft)?$/i, ".fieldcraft");
    return this.table.open(name, {}, [new File([file], name)]);
  }

  /** @param {File[]} files @param {string} cause */
  ask(files, cause) {
    dismissNotice();
    askHowToRead(files, cause, (name, options) => this.#openMap(name, options, files));
  }

  /** The page has the open map's files only if they were given to it since it was loaded. */
  askAgain() {
    if (this.#lastFiles.length > 0) this.ask(this.#lastFiles, "");
    else pickFiles((files) => this.ask(files, ""), { multiple: true });
  }

  /** @param {string} name @param {object} options @param {File[]} files */
  #openMap(name, options, files) {
    let cause = "";
    const remedies = [
      button("Say how to read it…", () => this.ask(files, cause)),
      fileButton("Add files…", (more) => this.ask([...files, ...more], ""), { multiple: true }),
    ];
    const picture = files.find((file) => file.name === name && /\.png$/i.test(name));
    if (picture) remedies.push(button("Paint over it as a picture", () => this.#layBlankMapOver(picture)));
    const remember = (/** @type {unknown} */ error) => ((cause = messageOf(error)), Promise.reject(error));
    const open = async () => {
      await this.table.open(name, options, files).catch(remember);
      this.#lastFiles = files;
    };
    return attempt(open, remedies);
  }

  /** @param {File} file */
  trace(file) {
    dismissNotice();
    return attempt(async () => {
      await pictureOf(file);
      await this.#confirm(file, "Paint over it as a picture", () => this.#layBlankMapOver(file));
    });
  }

  /** @param {File} file */
  #layBlankMapOver(file) {
    return attempt(async () => {
      const picture = await pictureOf(file);
      const share = Math.min(1, TRACED_CELLS / Math.max(picture.width, picture.height));
      const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * share));
      const rows = `${".".repeat(width)}\n`.repeat(height);
      const blank = new File(
        [`type octile\nheight ${height}\nwidth ${width}\nmap\n${rows}`],
        `${file.name.replace(/\.[^.]*$/, "")}.map`,
      );
      await this.table.open(blank.name, {}, [blank, file], file.name);
    });
  }
}

/** @param {File} file */
const pictureOf = (file) =>
  createImageBitmap(file).catch(() =>
    Promise.reject(new Error(`${file.name}: this is no picture that the browser can show`)),
  );
