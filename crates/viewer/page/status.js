// What every part tells the screen: that it must be drawn again, that work is under way, or that work failed.

import { box, button, byId, fill, text } from "./dom.js";

const LONGEST_HOLD_MS = 40;

let [pending, isFrameDue] = [0, false];
let paint = () => {};
/** @type {Promise<unknown>} what the next frame waits for */
let hold = Promise.resolve();

/** @param {number} change */
function countWork(change) {
  pending += change;
  document.body.ariaBusy = String(pending > 0);
}

/** @param {() => void} painter */
export function paintWith(painter) {
  paint = painter;
}

/** Keeps the next frame back a moment for `answer`, so that one frame can show it and what led to it. @param {Promise<unknown>} answer */
export function holdFrameFor(answer) {
  hold = Promise.race([answer, new Promise((done) => setTimeout(done, LONGEST_HOLD_MS))]);
}

export function redraw() {
  if (isFrameDue) return;
  isFrameDue = true;
  countWork(1);
  hold.then(() => requestAnimationFrame(drawFrame));
}

function drawFrame() {
  isFrameDue = false;
  paint();
  countWork(-1);
}

export function dismissNotice() {
  byId("notice").hidden = true;
}

/** Runs `work`. If it fails, shows why, with buttons for any `remedies`. @param {() => Promise<unknown>} work @param {HTMLElement[]} [remedies] */
export async function attempt(work, remedies = []) {
  countWork(1);
  try {
    await work();
  } catch (error) {
    fill(byId("notice"), text(messageOf(error)), box("row", ...remedies, button("Dismiss", dismissNotice)));
    byId("notice").hidden = false;
  }
  redraw();
  countWork(-1);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** Makes a trigger for `work` that runs it once more, at most, however often it fires during a run. @param {() => Promise<unknown>} work */
export function coalesced(work) {
  let [isRunning, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await attempt(work);
    }
    isRunning = false;
  };
}
