// What every part tells the screen: that it must be drawn again, that work is under way, or that work failed.

import { box, button, byId, fill, text } from "./dom.js";

const LONGEST_HOLD_MS = 40;

let [pending, isFrameDue, isFrameAwaited] = [0, false, false];
/** @type {unknown} the work whose failure the notice tells of */
let failed;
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
  if (!isFrameAwaited) countWork(1);
  isFrameAwaited = true;
  animate();
}

/** Asks for a frame that nobody waits for. */
export function animate() {
  if (!isFrameDue) hold.then(() => requestAnimationFrame(drawFrame));
  isFrameDue = true;
}

function drawFrame() {
  const wasAwaited = isFrameAwaited;
  isFrameDue = isFrameAwaited = false;
  paint();
  if (wasAwaited) countWork(-1);
}

export function dismissNotice() {
  byId("notice").hidden = true;
  fill(byId("notice"));
  failed = undefined;
}

/** Tells or asks the user something. Each of `answers` dismisses it. @param {string} words @param {HTMLElement[]} [answers] */
export function notify(words, answers = []) {
  for (const answer of answers) answer.addEventListener("click", dismissNotice, { capture: true });
  fill(byId("notice"), text(words), box("row", ...answers, button("Dismiss", dismissNotice)));
  Object.assign(byId("notice"), { hidden: false, className: "" });
  failed = undefined;
}

/** Runs `work`. If it fails, shows why, with buttons for any `remedies`. @param {() => Promise<unknown>} work @param {HTMLElement[]} [remedies] */
export async function attempt(work, remedies = []) {
  countWork(1);
  try {
    await work();
    if (failed === work) dismissNotice();
  } catch (error) {
    notify(messageOf(error), remedies);
    [byId("notice").className, failed] = ["failure", work];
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
