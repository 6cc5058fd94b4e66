//! `fieldcraft._native`: the private half of the Python package.
//!
//! Settings come in as JSON and arrays as bytes, and answers leave as dicts. The package gives them their types.
//! Whatever may take long runs without the GIL.

mod convert;
mod field;
mod influence;
mod matches;
mod opponent;
mod planner;
mod routes;
mod schedule;
mod tactics;
mod tournament;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::convert::{Picture, decode};
    #[pymodule_export]
    use crate::field::Field;
    #[pymodule_export]
    use crate::influence::Influence;
    #[pymodule_export]
    use crate::matches::{Game, explain_replay, player};
    #[pymodule_export]
    use crate::opponent::{Opponent, check, rules_in};
    #[pymodule_export]
    use crate::planner::{plan, validate};
    #[pymodule_export]
    use crate::routes::Routes;
    #[pymodule_export]
    use crate::schedule::build_order;
    #[pymodule_export]
    use crate::tactics::Tactics;
    #[pymodule_export]
    use crate::tournament::{Jobs, Results, standings};
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const BUILD: &str = crate::tournament::BUILD;
    #[pymodule_export]
    const MAX_REPLAY_BYTES: u64 = fieldcraft::opponent::replay::Replay::MAX_FILE_BYTES;
}
