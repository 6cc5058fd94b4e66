export { Analysis, analyze } from "./analysis.js";
export { FieldcraftError } from "./error.js";
export { check, Opponent } from "./opponent.js";
