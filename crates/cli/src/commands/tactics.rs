//! `fieldcraft tactics`: one question about a map at a time.

mod approach;
pub mod flags;
mod movement;
mod works;

use crate::Exit;

const EXAMPLES: &str = "Examples:
  fieldcraft tactics avenues highlands --from 30,142 --to 225,33 --echelon squad --output avenues.png
  fieldcraft tactics attack three-passes --from 14,40 --to 112,40 --units 30 --rehearse
  fieldcraft tactics wall three-passes --chokepoint 0 --building 3x2 --building 2x2 --gap 1
  fieldcraft tactics explore highlands --from 30,142 --sight 20 --output scout.png";

/// Ask one tactical question: avenues, ambushes, walls, marches, sight, exploration, cities and more
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// List the links between places that a force can use
    Corridors(approach::Corridors),
    /// Find the different ways to an objective, and the weak spots of a known defence
    Avenues(flags::Approach),
    /// Find the fewest chokepoints that seal off a point
    KeyTerrain(approach::Seal),
    /// List the bases by the walk from a start, each with its way in
    Bases(approach::Bases),
    /// Rank the funnels in which to wait for an attacker
    Ambush(flags::Approach),
    /// Split a force over several axes and time it to arrive together
    Attack(approach::Attack),
    /// Place buildings that close a chokepoint
    Wall(works::Wall),
    /// Site cities and lay roads between them
    Layout(works::Layout),
    /// Say when the head and the tail of a force arrive
    March(movement::March),
    /// Show what a force can reach in a given time
    Reach(movement::Reach),
    /// Divide the ground into hidden, exposed and under fire, and take a viewshed
    Sight(movement::Sight),
    /// Walk a leader between points, with a companion that keeps out of view
    Follow(movement::Follow),
    /// Walk a scout that knows nothing of the map until it has seen it
    Explore(movement::Explore),
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    match &args.question {
        Question::Corridors(args) => approach::corridors(args),
        Question::Avenues(args) => approach::avenues(args),
        Question::KeyTerrain(args) => approach::key_terrain(args),
        Question::Bases(args) => approach::bases(args),
        Question::Ambush(args) => approach::ambush(args),
        Question::Attack(args) => approach::attack(args),
        Question::Wall(args) => works::wall(args),
        Question::Layout(args) => works::layout(args),
        Question::March(args) => movement::march(args),
        Question::Reach(args) => movement::reach(args),
        Question::Sight(args) => movement::sight(args),
        Question::Follow(args) => movement::follow(args),
        Question::Explore(args) => movement::explore(args),
    }
}

/// The answer when `mission` has no way wide enough.
fn no_way(mission: &flags::Mission, ground: &fieldcraft::tactics::Ground) -> anyhow::Result<Exit> {
    let (from, to) = (mission.from, mission.to);
    let reason = ground.why_unreachable(from, to, &mission.troops.force(ground));
    let data = serde_json::json!({"unreachable": reason});
    let answer = flags::Answer { title: "No way there", is_yes: false, data, text: reason };
    mission.situation.reply.give(answer, || fieldcraft::formats::pictures::tactics::mission(ground, from, to))
}
