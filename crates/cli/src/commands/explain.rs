//! `fieldcraft explain`

use std::path::PathBuf;

use fieldcraft::game::{PlayerId, UnitId};
use fieldcraft::opponent::explain::{Question, explain};

use crate::{Exit, output, replay_file};

const TOPICS: [&str; 8] = ["desire", "goal", "plan", "step", "squad", "supervisor", "scouting", "orders"];

/// Tell what the AI wanted, planned and changed in a recorded game, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fieldcraft explain game.replay                   the story of the game
  fieldcraft explain game.replay --tick 2000       desires, plan and latest decisions
  fieldcraft explain game.replay --unit 21
  fieldcraft explain game.replay --topic squad --player 0")]
pub struct Args {
    /// A replay from `play`, `host` or `microrts`
    replay: PathBuf,
    /// What was wanted, planned and lately changed at this tick
    #[arg(long)]
    tick: Option<u32>,
    /// Only the decisions about the unit with this id
    #[arg(long, value_name = "ID")]
    unit: Option<u64>,
    /// Only this player's journal, counted from 0
    #[arg(long, value_name = "INDEX")]
    player: Option<usize>,
    /// Only decisions on this topic
    #[arg(long, value_parser = TOPICS, ignore_case = true)]
    topic: Option<String>,
    /// Every decision that fits and every step of the plan, not only the main or the latest ones
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let replay = replay_file::read(&args.replay)?;
    let mut question = Question::default();
    question.tick = args.tick;
    question.unit = args.unit.map(UnitId);
    question.player = args.player.map(PlayerId);
    question.topic.clone_from(&args.topic);
    question.all = args.all;
    let explanation = explain(&replay, &question)?;
    if args.json {
        output::print_json(&explanation)?;
    } else {
        // Names in a replay are other people's text, and must not steer the terminal.
        output::print(
            explanation
                .to_string()
                .replace(|character: char| character.is_control() && character != '\n', " "),
        )?;
    }
    Ok(Exit::Done)
}
