//! `fieldcraft orders`

use std::path::PathBuf;

use anyhow::Context;
use fieldcraft::formats::pictures::tactics as pictures;

use super::tactics::flags::{Answer, Situation, Troops, read_orders};
use crate::Exit;

const EXAMPLES: &str = "Examples:
  fieldcraft orders three-passes docs/examples/orders.toml --output orders.png
  fieldcraft orders three-passes docs/examples/orders.toml --enemy 74,13";

/// Turn written orders into routes, positions and a timetable
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    situation: Situation,
    /// The orders, as TOML or JSON
    #[arg(value_name = "ORDERS")]
    orders: PathBuf,
    #[command(flatten)]
    troops: Troops,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let (orders, setting) = (read_orders(&args.orders)?, args.situation.load()?);
    let ground = setting.ground();
    let resolved = orders.resolve(&ground, &args.troops.force(&ground), args.situation.threats.arms());
    let resolved = resolved.with_context(|| args.orders.display().to_string())?;
    let answer = Answer {
        title: "Orders",
        is_yes: resolved.is_feasible(),
        data: &resolved,
        text: resolved.to_string(),
    };
    args.situation.reply.give(answer, || pictures::orders(&ground, &orders, &resolved))
}
