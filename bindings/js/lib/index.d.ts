export * from "./api.js";
export type { Ground, Route } from "./analysis.js";
export type { Seat } from "./opponent.js";
export type { Edit, Enemy, Instruction, Kind, Observation, Opening, Orders, Question } from "./inputs.js";
export type { Report, Rules, Skills, Status, Unit } from "./inputs.js";
export type { Brief, Changes, Chokepoint, Note, Order, Place, Point, Review, Task } from "./outputs.js";
