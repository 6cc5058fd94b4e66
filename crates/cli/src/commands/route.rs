//! `fieldcraft route`

mod answer;
mod flags;
mod ground;
mod units;

use std::path::{Path, PathBuf};
use std::time::Instant;

use fieldcraft::Point;
use fieldcraft::formats::draw::{Colour, Key, Symbol};
use fieldcraft::formats::{pictures, read_scenarios};
use fieldcraft::routes::Personality;
use serde_json::json;

use self::answer::{Answer, Detailed};
use self::flags::{LinkFlags, ThreatFlags};
use self::ground::Ground;
use crate::map_args::{self, MapArgs, parse_point};
use crate::{Exit, output};

const EXAMPLES: &str = "Examples:
  fieldcraft route three-passes --from 12,40 --to 116,40 --radius 1.5
  fieldcraft route three-passes --from 12,40 --to 116,40 --enemy 84,38 --output routes.png
  fieldcraft route arena.map --scenarios arena.map.scen --json --timings";

/// Scenarios answered between two writes, which would otherwise disturb the timings.
const BATCH: usize = 4096;

/// Find a route for a unit of any size, shortest or mindful of enemies
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The start, in cells. On a mesh it is the two coordinates that are not up, and every length is the mesh's
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(requires = "to", required_unless_present = "scenarios")]
    from: Option<Point>,
    /// The goal
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true, requires = "from")]
    to: Option<Point>,
    /// Answer each line of a Moving AI scenario file
    #[arg(long, value_name = "FILE.scen", conflicts_with_all = ["from", "to", "output"])]
    scenarios: Option<PathBuf>,
    /// The unit's radius in cells; 0.5 just fits a door one cell wide
    #[arg(long, value_name = "R", default_value_t = 0.0, allow_negative_numbers = true)]
    radius: f64,
    /// If the goal cannot be reached, go as near to it as the unit can
    #[arg(long)]
    nearest: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Say how long the set-up and each query took
    #[arg(long)]
    timings: bool,
    /// Draw the route and its alternatives as .svg or .png
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    threats: ThreatFlags,
    #[command(flatten)]
    links: LinkFlags,
    #[command(flatten)]
    map: MapArgs,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    args.output.iter().try_for_each(|path| map_args::check_picture_name(path))?;
    let loaded = args.map.load()?;
    anyhow::ensure!(
        loaded.mesh.is_none() || args.scenarios.is_none(),
        "--scenarios is in cells, and so not for a mesh"
    );
    let began = Instant::now();
    let ground = Ground::new(args, &loaded)?;
    let setup = began.elapsed().as_secs_f64() * 1e3;
    let exit = match (&args.scenarios, args.from.zip(args.to)) {
        (Some(file), _) => answer_scenarios(args, &ground, file)?,
        (None, ends) => {
            answer_one(args, &ground, &loaded.name, ends.expect("the parser demands both ends").into())?
        }
    };
    match (args.timings, args.json) {
        (true, true) => output::print_json(&json!({"timings_ms": {"setup": setup}}))?,
        (true, false) => output::print(format_args!("Set up in {setup:.2} ms."))?,
        (false, _) => {}
    }
    Ok(exit)
}

fn answer_one(args: &Args, ground: &Ground, name: &str, given: [Point; 2]) -> anyhow::Result<Exit> {
    let end = |what, at| ground.units.footing(what, at, args.nearest);
    let ends = [end("start", given[0])?, end("goal", given[1])?];
    let (chosen, personality) = &ground.personality;
    let mut main = Detailed::new(ground, chosen, ground.answer(ends, *personality, args.timings)?);
    for &(other, weights) in
        Personality::NAMED.iter().filter(|_| ground.threats().is_some() && main.answer.found)
    {
        if weights != *personality {
            main.alternatives.push(Detailed::new(ground, other, ground.answer(ends, weights, false)?));
        }
    }
    if let Some(path) = &args.output {
        let captioned = |one: &Detailed| Some((one.caption(), one.answer.route.clone()?));
        let routes: Vec<_> = [&main].into_iter().chain(&main.alternatives).filter_map(captioned).collect();
        let mut scene = pictures::routes(ground.field.analysis(), ground.threats(), &ground.links, &routes);
        scene.title(name);
        ground.units.0.iter().for_each(|space| scene.frame(space.frame()));
        for (at, symbol, text) in [(ends[0], Symbol::FriendlyUnit, "Start"), (ends[1], Symbol::Flag, "Goal")]
        {
            scene.symbol(at, symbol, Colour::FRIEND);
            scene.legend(Key::Symbol(symbol, Colour::FRIEND), text);
        }
        scene.note(main.itinerary.as_deref().unwrap_or("There is no route."));
        map_args::write_picture(path, &scene)?;
    }
    if args.json {
        output::print_json(&main)?;
    } else {
        let mut lines = main.summary(given, ends[1]);
        lines.extend(args.output.iter().map(|path| format!("Wrote {}.", path.display())));
        output::print(lines.join("\n"))?;
    }
    Ok(if main.answer.found { Exit::Done } else { Exit::No })
}

fn answer_scenarios(args: &Args, ground: &Ground, file: &Path) -> anyhow::Result<Exit> {
    let scenarios = read_scenarios(file)?;
    let [width, height] = [ground.field.analysis().width(), ground.field.analysis().height()];
    if let Some(other) = scenarios.iter().find(|scenario| scenario.map_size != [width, height]) {
        let (file, line, [columns, rows]) = (file.display(), other.line, other.map_size);
        output::note(format_args!(
            "{file}:{line}: made for a map of {columns} by {rows} cells, not {width} by {height}"
        ));
    }
    let (mut found, mut length, mut microseconds) = (0_u32, 0.0, 0.0);
    for batch in scenarios.chunks(BATCH) {
        let ends = batch.iter().map(|scenario| [scenario.from.centre(), scenario.to.centre()]);
        let answers: Vec<Answer> = ends.map(|ends| ground.answer_or_refusal(ends, args.timings)).collect();
        for answer in &answers {
            found += u32::from(answer.found);
            length += answer.length.unwrap_or(0.0);
            microseconds += answer.query_us.unwrap_or(0.0);
        }
        if args.json {
            output::print(
                answers.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?.join("\n"),
            )?;
        }
    }
    if !args.json {
        let (count, mean) = (scenarios.len(), length / f64::from(found.max(1)));
        output::print(format_args!("Scenarios: {count}. With a route: {found}, of mean length {mean:.1}."))?;
        if args.timings {
            output::print(format_args!(
                "A query took {:.1} µs on average.",
                microseconds / count.max(1) as f64
            ))?;
        }
    }
    Ok(Exit::Done)
}
