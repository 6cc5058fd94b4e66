//! Scenarios on a small grid engine that panics at any illegal step.

mod engine;
mod fights;
mod orders;
mod random;
