//! `fieldcraft brief`

use fieldcraft::formats::pictures::tactics as pictures;
use fieldcraft::tactics::{BriefOptions, brief};

use super::tactics::flags::{Answer, Approach, Mission};
use crate::Exit;

const EXAMPLES: &str = "Examples:
  fieldcraft brief highlands --from 30,142 --to 225,33 --output brief.png
  fieldcraft brief three-passes --from 14,40 --to 112,40 --units 30 --enemy 78,40 --hour 200 --json";

/// Brief an attack: avenues of approach, key terrain, ambushes and a timetable
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// When all are to be in position [default: as soon as they can]
    #[arg(long, value_name = "TIME")]
    hour: Option<f64>,
    /// The most ambushes to list
    #[arg(long, value_name = "N", default_value_t = 5)]
    ambushes: usize,
    #[command(flatten)]
    approach: Approach,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let Mission { from, to, troops, situation } = &args.approach.mission;
    let setting = situation.load()?;
    let ground = setting.ground();
    let mut options = BriefOptions::default();
    (options.avenues, options.ambushes, options.hour) = (args.approach.avenues, args.ambushes, args.hour);
    let brief = brief(&ground, *from, *to, &troops.force(&ground), situation.threats.arms(), &options)?;
    let answer = Answer {
        title: "Terrain briefing",
        is_yes: brief.attack.is_some(),
        data: &brief,
        text: brief.to_string(),
    };
    situation.reply.give(answer, || pictures::brief(&ground, &brief))
}
