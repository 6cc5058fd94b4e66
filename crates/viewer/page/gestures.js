// Turns pointers and the wheel into a tab's drags and clicks, or else into panning and zooming.

import { between, distance } from "./geometry.js";
import { redraw } from "./status.js";

/** A press that moves fewer pixels than this is a click. */
const SLOP = 4;
/** Orders are given in haste, with the pointer still moving. */
const RIGHT_SLOP = 14;
const ZOOM_PER_WHEEL_PIXEL = 0.002;
const WHEEL_LINE = 30;

/** @param {HTMLElement} surface @param {import("./board.js").Board} board */
export function listenForGestures(surface, board) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {Drag | undefined} */
  let drag;
  /** @type {Point | undefined} where the press began, while it may still be a click */
  let pressed;
  /** @type {Point | undefined} the same for the right button */
  let rightPressed;
  const pixelOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = surface.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  surface.onpointerdown = (event) => {
    const pixel = pixelOf(event);
    surface.setPointerCapture(event.pointerId);
    surface.parentElement?.focus({ preventScroll: true });
    pointers.set(event.pointerId, pixel);
    drag?.cancel?.();
    pressed = event.button === 0 && pointers.size === 1 ? pixel : undefined;
    rightPressed = event.button === 2 ? pixel : undefined;
    drag = pressed && board.tab?.press?.(board.cellAt(pixel), 1 / board.view.scale, event.shiftKey);
    if (!drag?.showsItself) redraw();
  };
  surface.onpointermove = (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!from) return board.tab?.hover?.(board.cellAt(to));
    if (pressed && distance(pressed, to) < SLOP) return;
    if (rightPressed && distance(rightPressed, to) < RIGHT_SLOP) return;
    pressed = rightPressed = undefined;
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, to);
    if (drag) drag.move(board.cellAt(to));
    else board.view.pan(to.map((value, axis) => (value - from[axis]) / pointers.size));
    if (other) board.view.zoom(distance(to, other) / (distance(from, other) || 1), between(to, other, 0.5));
    if (!drag?.showsItself) redraw();
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    if (event.type === "pointercancel") drag?.cancel?.();
    else if (drag) drag.end();
    else if (pressed) board.tab?.click?.(board.cellAt(pressed), 1 / board.view.scale);
    else if (rightPressed) board.tab?.rightClick?.(board.cellAt(rightPressed), 1 / board.view.scale, event.shiftKey);
    if (!drag?.showsItself) redraw();
    drag = pressed = rightPressed = undefined;
  };
  surface.onwheel = (event) => {
    event.preventDefault();
    board.view.zoom(
      Math.exp(-event.deltaY * (event.deltaMode ? WHEEL_LINE : 1) * ZOOM_PER_WHEEL_PIXEL),
      pixelOf(event),
    );
    redraw();
  };
  surface.oncontextmenu = (event) => event.preventDefault();
}
