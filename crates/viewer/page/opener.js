// Takes the files that the user picks or drops, and sends each where it belongs.

import { button, fileButton } from "./dom.js";
import { askHowToRead } from "./reading.js";
import { attempt, dismissNotice, messageOf } from "./status.js";

const GZIP_MAGIC = "31,139";
/** The longer side of the blank map laid over a picture, in cells. */
const TRACED_CELLS = 256;

/** Unlike `Blob.text`, a `FileReader` honours a byte order mark. @param {Blob} blob @returns {Promise<string>} */
function textOf(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(blob);
  });
}

export class Opener {
  /** @param {import("./table.js").Table} table @param {{replay: (file: File) => Promise<void>, orders: (file: File) => void}} takers */
  constructor(table, takers) {
    this.table = table;
    this.takers = takers;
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
    if (files.length > 1) this.#ask(files, "");
    else if (files.length === 1) attempt(() => this.#takeOne(files[0]));
  }

  /** @param {File} file */
  async #takeOne(file) {
    const magic = String(new Uint8Array(await file.slice(0, 2).arrayBuffer()));
    if (magic === GZIP_MAGIC || /\.replay$/i.test(file.name)) return this.takers.replay(file);
    if (/\.(jpe?g|webp|gif|bmp|avif)$/i.test(file.name)) return this.trace(file);
    // Tiled maps may be JSON too, but have no "groups".
    const isJsonOrders = /\.json$/i.test(file.name) && /"groups"\s*:/.test(await textOf(file.slice(0, 1 << 16)));
    if (/\.toml$/i.test(file.name) || isJsonOrders) return this.takers.orders(file);
    return this.#openMap(file.name, {}, [file]);
  }

  /** @param {File[]} files @param {string} cause */
  #ask(files, cause) {
    dismissNotice();
    askHowToRead(files, cause, (name, options) => this.#openMap(name, options, files));
  }

  /** @param {string} name @param {object} options @param {File[]} files */
  #openMap(name, options, files) {
    let cause = "";
    const remedies = [
      button("Say how to read it…", () => this.#ask(files, cause)),
      fileButton("Add files…", (more) => this.#ask([...files, ...more], ""), { multiple: true }),
    ];
    const picture = files.find((file) => file.name === name && /\.png$/i.test(name));
    if (picture) remedies.push(button("Paint over it as a picture", () => this.trace(picture)));
    const remember = (/** @type {unknown} */ error) => ((cause = messageOf(error)), Promise.reject(error));
    return attempt(() => this.table.open(name, options, files).catch(remember), remedies);
  }

  /** Opens a blank map over a picture. @param {File} file */
  trace(file) {
    dismissNotice();
    return attempt(async () => {
      const picture = await createImageBitmap(file).catch(() =>
        Promise.reject(new Error(`${file.name}: this is no picture that the browser can show`)),
      );
      const share = Math.min(1, TRACED_CELLS / Math.max(picture.width, picture.height));
      const [width, height] = [picture.width, picture.height].map((side) => Math.ceil(side * share));
      const rows = `${".".repeat(width)}\n`.repeat(height);
      const blank = new File(
        [`type octile\nheight ${height}\nwidth ${width}\nmap\n${rows}`],
        `${file.name.replace(/\.[^.]*$/, "")}.map`,
      );
      await this.table.open(blank.name, {}, [blank], picture);
    });
  }
}
