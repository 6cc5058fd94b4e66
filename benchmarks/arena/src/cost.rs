//! The rows that are timed, by this thread's CPU time.

use std::error::Error;

use fieldcraft_arena::{Arena, RuleBook, Setup};
use fieldcraft_drive::ContinuousDriver;
use fieldcraft_game::PlayerId;
use fieldcraft_harness::players::{Pilot, PlayerSpec};
use support::timed;

use crate::{Options, Outcome, heading};

/// The seconds that one tick took.
struct TickCost {
    /// Observing, taking steps and advancing.
    arena: f64,
    /// Each player's brain and driver.
    players: [f64; 2],
}

/// Both armies are counted. The map is the same for both sizes, so the larger battle is also ten times as dense.
pub fn scaling(options: &Options) -> Outcome {
    heading(&["Units", "Ticks", "Arena, µs a tick", "Both AIs, µs a tick", "Times the first"]);
    let mut first = None;
    for units in [200, 2000] {
        let mut costs = Vec::new();
        for seed in (options.seed..).take(options.games.unwrap_or(3) as usize) {
            // Once half have fallen it is no longer a battle of this size.
            let is_full_size = |arena: &Arena| arena.units().count() * 2 > units;
            costs.extend(play(
                &field_battle(units, seed)?,
                [&options.player; 2].map(String::as_str),
                is_full_size,
            )?);
        }
        let mean =
            |cost: fn(&TickCost) -> f64| 1e6 * costs.iter().map(cost).sum::<f64>() / costs.len() as f64;
        let (arena, players) = (mean(|cost| cost.arena), mean(|cost| cost.players.iter().sum()));
        let ratio = players / *first.get_or_insert(players);
        println!("| {units} | {} | {arena:.0} | {players:.0} | {ratio:.1} |", costs.len());
    }
    Ok(())
}

/// Game 4 with `units` in all and no sheep, on a field large enough for 2,000.
fn field_battle(units: usize, seed: u64) -> Result<Setup, Box<dyn Error>> {
    let mut text = RuleBook::BUILT_IN.to_owned();
    for (old, new) in [
        ("marine = 50, tank = 20", format!("marine = {}, tank = {}", units * 36 / 100, units * 14 / 100)),
        ("tiles = [64, 48]", "tiles = [128, 96]".into()),
        ("tiles_per_sheep = 100", "tiles_per_sheep = 0".into()),
    ] {
        assert!(text.contains(old), "the built-in rules no longer say {old}");
        text = text.replace(old, &new);
    }
    let mut setup = Setup::new(4, seed);
    setup.rule_book = Some(RuleBook::from_toml(&text)?);
    Ok(setup)
}

pub fn slowest_tick(options: &Options) -> Outcome {
    heading(&["Game 5 against", "Ticks", "Mean, ms", "99.9%, ms", "Slowest, ms", "Times the mean", "Where"]);
    for opponent in
        ["rush", "turtle", &options.player].into_iter().filter(|name| name.contains(&options.only))
    {
        let mut ticks = Vec::new();
        for seed in (options.seed..).take(options.games.unwrap_or(3) as usize) {
            // The same game is played twice and each tick's lesser time kept, which sheds the machine's stalls.
            let run = || play(&Setup::new(5, seed), [&options.player, opponent], |_| true);
            let costs =
                run()?.into_iter().zip(run()?).map(|(one, other)| one.players[0].min(other.players[0]));
            ticks.extend(costs.enumerate().skip(1).map(|(tick, cost)| (1e3 * cost, seed, tick)));
        }
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(slowest, seed, tick)) = ticks.last() else { continue };
        let count = ticks.len();
        let (mean, rare) =
            (ticks.iter().map(|tick| tick.0).sum::<f64>() / count as f64, ticks[count * 999 / 1000].0);
        println!(
            "| {opponent} | {count} | {mean:.3} | {rare:.2} | {slowest:.2} | {:.1} | seed {seed}, tick {tick} |",
            slowest / mean
        );
    }
    Ok(())
}

fn play(
    setup: &Setup,
    names: [&str; 2],
    goes_on: impl Fn(&Arena) -> bool,
) -> Result<Vec<TickCost>, Box<dyn Error>> {
    let mut arena = Arena::new(setup)?;
    let players = [PlayerId(0), PlayerId(1)];
    let mut pilots = Vec::new();
    for (player, name) in players.into_iter().zip(names) {
        let start = arena.start(player);
        pilots.push(Pilot::new(PlayerSpec::parse(name)?.brain(&start)?, ContinuousDriver::new(&start)));
    }
    let mut costs = Vec::new();
    while arena.outcome().is_none() && goes_on(&arena) {
        let (mut seen, observing) = timed(|| players.map(|player| arena.observe(player)));
        let turns = players.map(|player| timed(|| pilots[player.0].steps(&mut seen[player.0])));
        let ((), advancing) = timed(|| {
            for (player, (steps, _)) in players.into_iter().zip(&turns) {
                arena.submit(player, steps);
            }
            arena.advance();
        });
        costs.push(TickCost { arena: observing + advancing, players: turns.map(|(_, seconds)| seconds) });
    }
    Ok(costs)
}
