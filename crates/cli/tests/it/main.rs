//! The binary, run as users run it.

mod analyze;
mod build_order;
mod check;
mod completions;
mod games;
mod outputs;
mod plan;
mod route;
mod table;
mod tactics;
#[cfg(unix)]
mod zeroad;

fn fieldcraft() -> assert_cmd::Command {
    assert_cmd::Command::new(env!("CARGO_BIN_EXE_fieldcraft"))
}
