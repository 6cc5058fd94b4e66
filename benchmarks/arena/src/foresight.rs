//! How far ahead and how finely to plan: the army that each setting raises when it is left in peace.

use fieldcraft_arena::Setup;
use fieldcraft_game::{PlayerId, Tick};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::players::PlayerSpec;

use crate::{Options, Outcome, heading};

const TICKS: [Tick; 3] = [1600, 2400, 3200];
const SETTINGS: [&str; 7] = [
    "economy.horizon_beats=6",
    "economy.horizon_beats=12",
    "economy.horizon_beats=24",
    "economy.horizon_beats=48",
    "economy.grain_units=3",
    "economy.grain_units=8",
    "planner=off",
];

pub fn foresight(options: &Options) -> Outcome {
    heading(&["Setting", "Army at tick 1,600", "At 2,400", "At 3,200"]);
    let games = options.games.unwrap_or(8);
    for setting in SETTINGS.into_iter().filter(|setting| setting.contains(&options.only)) {
        let player = PlayerSpec::parse(&format!("fieldcraft:desires.attack=0,{setting}"))?;
        let players = [player, PlayerSpec::built_in("idle")?];
        let mut totals = [0; TICKS.len()];
        for seed in (options.seed..).take(games as usize) {
            let mut game = Match::new(&Setup::new(3, seed), &players)?;
            for (total, tick) in totals.iter_mut().zip(TICKS) {
                while game.arena().tick() < tick && !game.is_over() {
                    game.step();
                }
                *total += army_cost(&game);
            }
        }
        let means = totals.map(|total| (total / games.max(1)).to_string());
        println!("| `{setting}` | {} |", means.join(" | "));
    }
    Ok(())
}

fn army_cost(game: &Match) -> u32 {
    let arena = game.arena();
    let ours = arena.units().filter(|unit| unit.owner == Some(PlayerId(0)) && !unit.unfinished);
    let kinds = ours.map(|unit| arena.rules().kind(unit.kind));
    kinds.filter(|kind| kind.weapon.is_some() && kind.gathering.is_none()).flat_map(|kind| &kind.cost).sum()
}
