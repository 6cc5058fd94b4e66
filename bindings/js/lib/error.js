/** The library has refused what it was given. Nothing has changed. */
export class FieldcraftError extends Error {
  name = "FieldcraftError";
}
