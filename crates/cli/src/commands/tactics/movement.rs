//! Marches, sight, the follower and the scout.

use anyhow::{Context, ensure};
use fieldcraft::Point;
use fieldcraft::formats::pictures::tactics as pictures;
use fieldcraft::routes::march::{self, Pace};
use fieldcraft::routes::sight::Area;
use fieldcraft::tactics::{Follower, Force, Ground, TourRule, tour};
use serde_json::json;

use super::flags::{Answer, Mission, Situation, Troops, lines};
use super::no_way;
use crate::Exit;
use crate::map_args::parse_point;

const AREAS_LISTED: usize = 12;
const MAX_STEPS: usize = 100_000;

fn pace(forced: bool) -> Pace {
    if forced { Pace::Forced } else { Pace::Normal }
}

#[derive(clap::Args)]
pub struct March {
    /// March half as fast again, and arrive tired
    #[arg(long)]
    forced: bool,
    #[command(flatten)]
    mission: Mission,
}

pub fn march(args: &March) -> anyhow::Result<Exit> {
    let Mission { from, to, troops, situation } = &args.mission;
    let setting = situation.load()?;
    let (ground, force) = (setting.ground(), troops.force(&setting.ground()));
    ground.route(*from, *to, &force)?;
    let Some(avenue) = fieldcraft::tactics::avenues(&ground, *from, *to, &force, 1)?.pop() else {
        return no_way(&args.mission, &ground);
    };
    let route = fieldcraft::routes::Route::through(avenue.points, force.radius);
    let march = march::estimate(ground.analysis(), &route, &force, pace(args.forced))?;
    let data = json!({"march": march, "points": route.points});
    let answer = Answer { title: "March", is_yes: true, data, text: march.to_string() };
    situation.reply.give(answer, || pictures::march(&ground, &route, &march))
}

#[derive(clap::Args)]
pub struct Reach {
    /// Where the force starts
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    from: Point,
    /// The time allowed
    #[arg(long)]
    time: f64,
    /// March half as fast again, as far as endurance allows
    #[arg(long)]
    forced: bool,
    #[command(flatten)]
    troops: Troops,
    #[command(flatten)]
    situation: Situation,
}

pub fn reach(args: &Reach) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let (ground, force) = (setting.ground(), args.troops.force(&setting.ground()));
    let reach =
        march::reach(ground.analysis(), ground.router(), args.from, &force, pace(args.forced), args.time)?;
    let answer = Answer { title: "Reach", is_yes: true, data: &reach, text: reach.to_string() };
    args.situation.reply.give(answer, || pictures::reach(&ground, args.from, &reach))
}

#[derive(clap::Args)]
pub struct Sight {
    /// Also find what is seen from here
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    from: Option<Point>,
    #[command(flatten)]
    situation: Situation,
}

pub fn sight(args: &Sight) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let (ground, radius) = (setting.ground(), args.situation.threats.arms().sight);
    let areas = ground.layers().areas(ground.analysis().passable());
    let view = args.from.map(|eye| (eye, ground.layers().sight().viewshed(eye, radius)));
    let describe = |area: &Area| format!("{}: {} cells about {}.", area.name, area.area, area.centre);
    let mut text: Vec<String> = areas.all().iter().take(AREAS_LISTED).map(describe).collect();
    if areas.all().len() > AREAS_LISTED {
        text.push(format!("Smaller areas: {}.", areas.all().len() - AREAS_LISTED));
    }
    if let Some((eye, cells)) = &view {
        ensure!(!cells.is_empty(), "the looker at {eye} must be on the map, and its sight at least 0");
        text.push(format!("From {eye}, {} cells are in view within {radius}.", cells.len()));
    }
    let data = json!({"areas": areas.all(), "viewshed": view.as_ref().map(|view| &view.1)});
    let answer =
        Answer { title: "Sight and fire", is_yes: true, data, text: lines(text, "No ground is passable.") };
    let view = view.as_ref().map(|(eye, cells)| (*eye, &cells[..]));
    args.situation.reply.give(answer, || pictures::sight(&ground, &areas, view))
}

#[derive(clap::Args)]
pub struct Follow {
    /// Where both start
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    from: Point,
    /// Where the leader walks to, at one cell a step, and rests (may be repeated)
    #[arg(long, value_name = "X,Y", value_parser = parse_point, required = true)]
    to: Vec<Point>,
    /// How many steps the leader rests each time
    #[arg(long, value_name = "STEPS", default_value_t = 30)]
    rest: u16,
    /// The near edge of the follower's band
    #[arg(long, value_name = "CELLS", default_value_t = 2.0)]
    near: f64,
    /// The far edge
    #[arg(long, value_name = "CELLS", default_value_t = 10.0)]
    far: f64,
    /// Cells that the follower covers in a step
    #[arg(long, value_name = "V", default_value_t = 1.5)]
    speed: f64,
    #[command(flatten)]
    situation: Situation,
}

fn leader_steps(args: &Follow, ground: &Ground, unit: &Force) -> anyhow::Result<Vec<Point>> {
    let (mut steps, mut here) = (Vec::new(), args.from);
    for &stop in &args.to {
        let route = ground.route(here, stop, unit)?;
        let route = route.with_context(|| format!("the leader cannot walk from {here} to {stop}"))?;
        steps.extend(
            (0..route.length as usize + 2 + usize::from(args.rest)).map(|step| route.point_at(step as f64)),
        );
        ensure!(steps.len() <= MAX_STEPS, "the walk is over the limit of {MAX_STEPS} steps");
        here = stop;
    }
    Ok(steps)
}

pub fn follow(args: &Follow) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let (ground, unit) = (setting.ground(), Force::default().with_units(1));
    let leader = leader_steps(args, &ground, &unit)?;
    let follower =
        Follower::new(args.near, args.far)?.trail(&ground, &leader, leader[0], args.speed, unit.radius)?;
    let is_seen = |at: &&Point| ground.layers().seen(at.cell());
    let [leader_seen, seen] = [&leader, &follower].map(|trail| trail.iter().filter(is_seen).count());
    let alone = follower.iter().zip(&leader).filter(|(own, leader)| is_seen(own) && !is_seen(leader)).count();
    let text = format!(
        "Of {} steps the leader is in view for {leader_seen} and the follower for {seen}; for {alone} the follower alone is.",
        leader.len()
    );
    let data = json!({"leader": leader, "follower": follower, "seen_alone": alone});
    let answer = Answer { title: "Leader and follower", is_yes: true, data, text };
    args.situation.reply.give(answer, || pictures::follower(&ground, &leader, &follower))
}

#[derive(clap::Args)]
pub struct Explore {
    /// Where the scout starts
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    from: Point,
    /// The share of the reachable ground to see, from 0 to 1
    #[arg(long, default_value_t = 0.95)]
    share: f64,
    /// Always go to the nearest frontier instead, for comparison
    #[arg(long)]
    nearest: bool,
    #[command(flatten)]
    situation: Situation,
}

pub fn explore(args: &Explore) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let (ground, sight) = (setting.ground(), args.situation.threats.arms().sight);
    let rule = if args.nearest { TourRule::NearestFrontier } else { TourRule::BestLookout };
    let tour = tour(ground.analysis().passable(), args.from, sight, args.share, rule)?;
    let answer = Answer { title: "Exploration", is_yes: true, data: &tour, text: tour.to_string() };
    args.situation.reply.give(answer, || pictures::tour(&ground, &tour))
}
