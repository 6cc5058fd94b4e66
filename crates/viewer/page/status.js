// What every part tells the screen: that it must be drawn again, that work is under way, or that work failed.

import { box, button, byId, fill, text } from "./dom.js";

let [pending, isFrameDue] = [0, false];
let paint = () => {};

/** @param {number} change */
function countWork(change) {
  pending += change;
  document.body.ariaBusy = String(pending > 0);
}

/** @param {() => void} painter */
export function paintWith(painter) {
  paint = painter;
}

export function redraw() {
  if (isFrameDue) return;
  isFrameDue = true;
  countWork(1);
  requestAnimationFrame(() => {
    isFrameDue = false;
    paint();
    countWork(-1);
  });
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
