// Okabe and Ito's hues, which colour-blind readers can tell apart. Shape, dash or text always backs them up.

export const INK = "#2b2926";
export const PAPER = "#fbf8ef";
export const GREY = "#746e64";
export const FRIEND = "#0072b2";
export const ENEMY = "#d55e00";
export const GREEN = "#008562";
export const PURPLE = "#b54f8c";
export const ORANGE = "#b87b00";
export const SKY = "#56b4e9";
export const CHOKEPOINT = "#b84300";

const SERIES = [FRIEND, GREEN, PURPLE, ORANGE, INK, SKY];
const SIDES = [FRIEND, ENEMY, GREEN, PURPLE, ORANGE, INK, SKY, GREY];

/** The colour of the `index`th of several like things. @param {number} index */
export const series = (index) => SERIES[index % SERIES.length];

/** @param {number} player */
export const sideColour = (player) => SIDES[player % SIDES.length];

/** @param {string} colour @param {number} opacity */
export const faded = (colour, opacity) =>
  colour +
  Math.round(opacity * 255)
    .toString(16)
    .padStart(2, "0");

/** An opaque, paler `colour`. @param {string} colour */
export const pale = (colour) => `color-mix(in srgb, ${colour} 25%, ${PAPER})`;
