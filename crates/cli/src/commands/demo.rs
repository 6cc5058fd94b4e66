//! `fieldcraft demo`

mod story;

use std::path::PathBuf;

use anyhow::Context;
use clap::builder::PossibleValuesParser;
use fieldcraft::Point;
use fieldcraft::arena::{Setup, Terrain};
use fieldcraft::formats::bundled;
use fieldcraft::game::PlayerId;
use fieldcraft::harness::matches::Match;
use fieldcraft::harness::players::PlayerSpec;
use fieldcraft::harness::replay::{Life, Replay};
use fieldcraft::routes::Router;
use fieldcraft::routes::sight::{Layers, SightMap};
use fieldcraft::tactics::{Arms, Brief, BriefOptions, Force, Ground, brief};
use fieldcraft::terrain::{Analysis, Profile, Settings};

use self::story::Story;
use crate::{Exit, input, output};

/// The arena's ordinary RTS.
const GAME: u8 = 5;
const OURS: PlayerId = PlayerId(0);
const THEIRS: PlayerId = PlayerId(1);
/// The force that the briefing is for.
const BRIEFED: (u32, &str) = (20, "archer");
const SHOWN_AVENUES: usize = 3;
const SHOWN_AMBUSHES: usize = 3;
const EXAMPLES: &str = "Examples:
  fieldcraft demo
  fieldcraft demo --map river --opponent turtle --seed 4 --output river.html";

/// Analyse a bundled map, play a match on it, and write the briefing and the replay as one web page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The page to write
    #[arg(long, short, value_name = "FILE", default_value = "fieldcraft-demo.html")]
    output: PathBuf,
    /// Which bundled map
    #[arg(long, value_name = "NAME", default_value = "highlands", value_parser = PossibleValuesParser::new(bundled::names()))]
    map: String,
    /// Whom the AI plays: a built-in player or a doctrine file
    #[arg(long, value_name = "PLAYER", default_value = "rush")]
    opponent: String,
    /// Decides where the bases are, and every roll
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let players = [PlayerSpec::built_in("fieldcraft")?, input::player(&args.opponent)?];
    output::check(&args.output)?;
    let loaded = bundled::load(&args.map).context("there is no such bundled map")?;
    let analysis = Analysis::new(loaded.map, &Profile::default(), &Settings::default())?;
    let mut setup = Setup::new(GAME, args.seed);
    setup.terrain = Some(Terrain::from_grid(analysis.passable()));
    let mut game = Match::new(&setup, &players)?;
    game.record();
    output::note(format_args!("Playing fieldcraft against {} on {}...", args.opponent, args.map));
    let result = game.run();
    let replay = game.replay().context("the match was not recorded")?;
    let brief = brief_on_bases(&analysis, &replay)?;

    let places = analysis.places().iter().filter(|place| !place.scrap).count();
    let ground =
        format!("{}, a map of {places} places and {} chokepoints", args.map, analysis.chokepoints().len());
    let mut story = Story { replay: &replay, result: &result }.tell(&ground);
    let page = fieldcraft_viewer::standalone_page(&args.map, &story, &analysis, &brief, &replay);
    output::write_file(&args.output, page.as_bytes())?;
    story.push(format!("\nOpen {} in a browser for the briefing and the replay.", args.output.display()));
    output::print(story.join("\n"))?;
    Ok(Exit::Done)
}

/// The briefing for an attack from our base on theirs.
fn brief_on_bases(analysis: &Analysis, replay: &Replay) -> anyhow::Result<Brief> {
    let base = |player| -> anyhow::Result<Point> {
        let is_base = |life: &&Life| life.owner == Some(player) && replay.rules.kind(life.kind).depot;
        Ok(replay.units.iter().find(is_base).context("a side has no base")?.path.at(0))
    };
    let (units, kind) = BRIEFED;
    let kind = replay.rules.kind(replay.rules.kind_named(kind).context("the rules have no archers")?);
    let arms = Arms::new(kind.weapon.as_ref().map_or(0.0, |weapon| weapon.range), kind.sight);
    let force = Force::new(units, kind.speed, 4.0 * kind.footprint.radius());
    let (router, layers) =
        (Router::new(analysis.passable()), Layers::new(SightMap::new(analysis.passable())));
    let mut options = BriefOptions::default();
    (options.avenues, options.ambushes) = (SHOWN_AVENUES, SHOWN_AMBUSHES);
    Ok(brief(&Ground::new(analysis, &router, &layers), base(OURS)?, base(THEIRS)?, &force, arms, &options)?)
}
