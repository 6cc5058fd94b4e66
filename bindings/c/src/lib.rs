//! fieldcraft's C interface. `include/fieldcraft.h` is generated from it, and states the rules for pointers
//! once, for every function.
//!
//! Invariant: whatever can fail or panic runs inside `boundary::guard`.

#![allow(unsafe_code, clippy::missing_safety_doc)]

mod boundary;
mod brief;
mod influence;
mod map;
mod observation;
mod orders;
mod player;
mod routes;
mod schedule;
mod sites;
mod study;
mod world;

#[cfg(test)]
mod tests {
    #[test]
    fn the_committed_header_is_the_generated_one() {
        let generated = concat!(env!("OUT_DIR"), "/fieldcraft.h");
        let is_current = std::fs::read_to_string(generated)
            .unwrap()
            .lines()
            .eq(include_str!("../include/fieldcraft.h").lines());
        assert!(is_current, "run: cp {generated} bindings/c/include/");
    }
}
