//! Staged fights over generated rules: how often the forecast names the winner.

use std::error::Error;

use fieldcraft_arena::{Blueprint, Piece, Setup};
use fieldcraft_command::{Doctrine, General};
use fieldcraft_drive::Conduct;
use fieldcraft_game::{Kind, Order, PlayerId, Stance, Task, UnitId};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_raster::{Grid, Point};

use crate::{Options, Outcome, heading};

/// The side of the field and the gap between the armies, in a worker's widths.
const FIELD: f64 = 96.0;
const APART: f64 = 36.0;

/// A number from 0 to 1 for each `seed` and `draw`.
fn dice(seed: u64, draw: u64) -> f64 {
    let mixed = (seed << 8 | draw).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 11) as f64 / (1u64 << 53) as f64
}

/// Two armies of one to three kinds each. One is worth 8 to 30 soldiers, and the other 2/3 to 3/2 of that.
fn stage(seed: u64, direct: bool) -> Setup {
    let blueprint = Blueprint::generated(seed);
    let rules = blueprint.rules();
    let worker = rules.kinds.iter().find(|kind| kind.gathering.is_some()).unwrap_or(&rules.kinds[0]);
    let fights = |kind: &&Kind| {
        kind.is_mobile()
            && kind.name != worker.name
            && kind.weapon.as_ref().is_some_and(|it| it.can_hit(worker))
    };
    let (soldiers, body): (Vec<&Kind>, _) =
        (rules.kinds.iter().filter(fights).collect(), 2.0 * worker.footprint.radius());
    let price = |kind: &Kind| f64::from(kind.cost.iter().sum::<u32>()) / f64::from(kind.siblings + 1);
    let budget = (8.0 + 22.0 * dice(seed, 0)) * soldiers.iter().map(|kind| price(kind)).sum::<f64>()
        / soldiers.len() as f64;
    let mut pieces = Vec::new();
    for side in 0..2 {
        let roll = |draw: u64| dice(seed, 10 * (side + 1) + draw);
        let (kinds, budget) =
            (1 + (3.0 * roll(0)) as u64, budget * 1.5f64.powf(side as f64 * (2.0 * roll(1) - 1.0)));
        let at = Point::new(FIELD + APART * (2.0 * side as f64 - 1.0), FIELD) * (body / 2.0);
        for kind in (0..kinds).map(|part| soldiers[(roll(2 + part) * soldiers.len() as f64) as usize]) {
            let count = (budget / kinds as f64 / price(kind)).round().max(1.0) as u32;
            pieces.push(Piece::new(&kind.name, Some(PlayerId(side as usize)), at, count));
        }
    }
    let cells = (FIELD * body / 2.0) as usize * 2;
    let mut setup = Setup::scenario(Blueprint::GAME, &Grid::filled(cells, cells, true));
    (setup.seed, setup.pieces, setup.fog, setup.direct) = (seed, Some(pieces), Some(false), direct);
    setup.blueprint = Some(blueprint.into());
    setup
}

/// A staged fight that has been fought.
pub struct Fight {
    start: fieldcraft_game::Start,
    seen: fieldcraft_game::Observation,
    /// `None` if nobody won.
    winner: Option<usize>,
}

impl Fight {
    /// Each unit is sent at the nearest enemy, again and again, with no AI above it.
    pub fn play(seed: u64, direct: bool) -> Result<Self, Box<dyn Error>> {
        let mut game =
            Match::new(&stage(seed, direct), &[PlayerSpec::external("a"), PlayerSpec::external("b")])?;
        let (mut start, seen) = (game.arena().start(PlayerId(0)), game.arena().observe(PlayerId(0)));
        start.skills = if direct { Conduct::Plain } else { Conduct::Skilled }.skills();
        let period = start
            .rules
            .kinds
            .iter()
            .filter_map(|kind| kind.weapon.as_ref())
            .map(|it| 3 * it.cooldown)
            .max()
            .unwrap_or(1);
        while !game.is_over() && game.arena().tick() < 100 * period {
            game.step_with(|player, seen| {
                let (ours, theirs): (Vec<_>, Vec<_>) =
                    seen.units.iter().partition(|unit| unit.owner == Some(player));
                let charge = |unit: &&fieldcraft_game::Unit| {
                    let foe = theirs
                        .iter()
                        .map(|it| it.position)
                        .min_by(|a, b| a.distance(unit.position).total_cmp(&b.distance(unit.position)))?;
                    Some(Order::new(
                        unit.id,
                        Task::Go { route: vec![foe], arrive_at: None, stance: Stance::Engage },
                    ))
                };
                ours.iter().filter(|_| seen.tick % period == 0).filter_map(charge).collect()
            });
        }
        let result = game.result();
        Ok(Self { start, seen, winner: result.winner.filter(|_| result.conquest).map(|team| team.0) })
    }

    /// Whether the forecast of `doctrine` names the winner, if there is one.
    pub fn is_foretold(&self, doctrine: &Doctrine) -> Option<bool> {
        let general = General::new(self.start.clone(), doctrine.clone()).ok()?;
        let side = |side| {
            self.seen
                .units
                .iter()
                .filter(|it| it.owner == Some(PlayerId(side)))
                .map(|it| it.id)
                .collect::<Vec<UnitId>>()
        };
        Some((general.odds(&self.seen, &side(0), &side(1)) >= 1.0) == (self.winner? == 0))
    }
}

pub fn forecast(options: &Options) -> Outcome {
    heading(&["Engine", "Fights", "With a winner", "Winner named"]);
    for direct in [false, true] {
        let seeds = (options.seed..).take(options.games.unwrap_or(500) as usize);
        let verdicts = seeds.map(|seed| Ok(Fight::play(seed, direct)?.is_foretold(&Doctrine::default())));
        let verdicts = verdicts.collect::<Result<Vec<_>, Box<dyn Error>>>()?;
        let (decided, right) =
            (verdicts.iter().flatten().count(), verdicts.iter().filter(|it| **it == Some(true)).count());
        let engine = if direct { "direct" } else { "driven" };
        println!(
            "| {engine} | {} | {decided} | {:.1}% |",
            verdicts.len(),
            100.0 * right as f64 / decided as f64
        );
    }
    Ok(())
}
