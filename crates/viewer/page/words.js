// Numbers and names as they are shown.

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} name */
export const spaced = (name) => name.replace(/[_-]/g, " ");

/** @param {string} words */
export const capitalised = (words) => words.charAt(0).toUpperCase() + words.slice(1);

/** @param {Point} at */
export const position = (at) => `(${at.map(Math.round).join(", ")})`;

/** @param {Pick<Note, "what" | "why">} note */
export const sentence = (note) => (note.why ? `${note.what}, because ${note.why}.` : `${note.what}.`);

/** @param {number} seconds */
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** @param {Place} place */
export const placeName = (place) => `${place.kind === "corridor" ? "C" : "R"}${place.id}`;
