//! The parts of a briefing.

use anyhow::Context;
use fieldcraft::Point;
use fieldcraft::formats::pictures::tactics as pictures;
use fieldcraft::tactics::{self, AttackGroup};
use serde_json::json;

use super::flags::{Answer, Approach, Mission, Situation, Troops, lines};
use super::no_way;
use crate::Exit;
use crate::map_args::parse_point;

#[derive(clap::Args)]
pub struct Corridors {
    #[command(flatten)]
    troops: Troops,
    #[command(flatten)]
    situation: Situation,
}

pub fn corridors(args: &Corridors) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let ground = setting.ground();
    let corridors = tactics::mobility_corridors(&ground, &args.troops.force(&ground))?;
    let text = lines(&corridors, "No link between two places admits this force.");
    let answer =
        Answer { title: "Mobility corridors", is_yes: true, data: json!({"corridors": corridors}), text };
    args.situation.reply.give(answer, || pictures::corridors(&ground, &corridors))
}

pub fn avenues(args: &Approach) -> anyhow::Result<Exit> {
    let setting = args.mission.situation.load()?;
    let ground = setting.ground();
    let avenues = args.find(&ground)?;
    if avenues.is_empty() {
        return no_way(&args.mission, &ground);
    }
    let weak_spots = tactics::weak_spots(&ground, &avenues);
    let ways = avenues.iter().enumerate().map(|(index, avenue)| format!("Avenue {index}: {avenue}"));
    let text = lines(ways.chain(weak_spots.iter().map(ToString::to_string)), "");
    let data = json!({"avenues": avenues, "weak_spots": weak_spots});
    let answer = Answer { title: "Avenues of approach", is_yes: true, data, text };
    args.mission.situation.reply.give(answer, || pictures::avenues(&ground, &avenues))
}

#[derive(clap::Args)]
pub struct Seal {
    /// The point to seal off
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    protect: Point,
    /// Where an attack may come from (may be repeated)
    #[arg(long, value_name = "X,Y", value_parser = parse_point, required = true)]
    threat: Vec<Point>,
    #[command(flatten)]
    situation: Situation,
}

pub fn key_terrain(args: &Seal) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let ground = setting.ground();
    let key = tactics::key_terrain(&ground, args.protect, &args.threat)?;
    let answer = Answer { title: "Key terrain", is_yes: key.sealed, data: &key, text: key.to_string() };
    args.situation.reply.give(answer, || pictures::key_terrain(&ground, &key, args.protect, &args.threat))
}

#[derive(clap::Args)]
pub struct Bases {
    /// Where to walk from [default: the map's first start]
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    from: Option<Point>,
    #[command(flatten)]
    situation: Situation,
}

pub fn bases(args: &Bases) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let ground = setting.ground();
    let start = ground.analysis().bases().iter().find(|base| base.start).map(|base| base.centre);
    let from = args
        .from
        .or(start)
        .context("the map has no start location, so give --from, or --objects that has one")?;
    let bases = tactics::expansions(&ground, from)?;
    let text = lines(&bases, "The map has no resources to build a base by; --objects adds them.");
    let answer = Answer { title: "Bases", is_yes: !bases.is_empty(), data: json!({"bases": bases}), text };
    args.situation.reply.give(answer, || pictures::expansions(&ground, &bases, from))
}

pub fn ambush(args: &Approach) -> anyhow::Result<Exit> {
    let Mission { troops, situation, .. } = &args.mission;
    let setting = situation.load()?;
    let ground = setting.ground();
    let avenues = args.find(&ground)?;
    if avenues.is_empty() {
        return no_way(&args.mission, &ground);
    }
    let ambushes =
        tactics::ambushes(&ground, &avenues, &troops.force(&ground), situation.threats.arms().range)?;
    let ranked = (1..).zip(&ambushes).map(|(rank, ambush)| format!("{rank}. {ambush}"));
    let text = lines(ranked, "No chokepoint on the way makes a funnel.");
    let answer = Answer {
        title: "Ambush funnels",
        is_yes: !ambushes.is_empty(),
        data: json!({"ambushes": ambushes}),
        text,
    };
    situation.reply.give(answer, || pictures::ambushes(&ground, &avenues, &ambushes))
}

#[derive(clap::Args)]
pub struct Attack {
    /// When all are to be in position [default: as soon as they can]
    #[arg(long, value_name = "TIME")]
    hour: Option<f64>,
    /// Walk every unit with local avoidance, correct the timetable by that, and say how well it then held
    #[arg(long)]
    rehearse: bool,
    #[command(flatten)]
    approach: Approach,
}

pub fn attack(args: &Attack) -> anyhow::Result<Exit> {
    let mission = &args.approach.mission;
    let setting = mission.situation.load()?;
    let ground = setting.ground();
    let (avenues, force) = (args.approach.find(&ground)?, mission.troops.force(&ground));
    if avenues.is_empty() {
        return no_way(mission, &ground);
    }
    let mut attack = tactics::plan_staggered_attack(
        &ground,
        &avenues,
        &force,
        mission.situation.threats.arms(),
        args.hour,
    )?;
    if args.rehearse {
        attack = tactics::retime(&ground, &attack, &force, args.hour)?;
    }
    let staged = args.rehearse.then(|| tactics::rehearse(&ground, &attack, &force)).transpose()?;
    let outcome = |(group, staged): (&AttackGroup, &Option<f64>)| match staged {
        Some(time) => format!("In rehearsal the group on avenue {} was staged at {time:.0}.", group.avenue),
        None => format!("In rehearsal the group on avenue {} jammed.", group.avenue),
    };
    let outcomes = attack.groups.iter().zip(staged.iter().flatten()).map(outcome);
    let text = lines([attack.to_string()].into_iter().chain(outcomes), "");
    let data = json!({"avenues": avenues, "attack": attack, "rehearsal": staged});
    let answer = Answer { title: "Massed attack", is_yes: attack.missed_hour.is_none(), data, text };
    mission.situation.reply.give(answer, || pictures::attack(&ground, &avenues, &attack))
}
