//! The economy in game 5 and in generated games: how fast it grows, and how well it keeps time.

use std::error::Error;

use fieldcraft_arena::{Arena, Piece, Setup};
use fieldcraft_command::{Detail, Goal, Purpose};
use fieldcraft_game::{Kind, PlayerId, Tick};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::players::PlayerSpec;

use crate::ordinary::BASELINES;
use crate::{Options, Outcome, heading};

const US: PlayerId = PlayerId(0);
/// Armies are counted this many times in the first quarter of the time limit, by when the baselines' are full.
const SAMPLES: u32 = 100;

/// The games of each family. Game 5 gets one in `rarity` as many.
fn families(options: &Options, rarity: u32) -> impl Iterator<Item = (&'static str, Vec<Setup>)> {
    let games = options.games.unwrap_or(100);
    let seeds = |count: u32| (options.seed..).take(count as usize);
    let families = [
        ("Game 5", seeds(games.div_ceil(rarity)).map(|seed| Setup::new(5, seed)).collect()),
        ("Generated", seeds(games).map(|seed| Setup::generated(seed, seed)).collect()),
    ];
    families.into_iter().filter(|(name, _)| name.contains(&options.only))
}

/// `player` on the map of `setup`, with no enemy on it.
fn undisturbed(setup: &Setup, player: &str) -> Result<Match, Box<dyn Error>> {
    let (arena, mut setup) = (Arena::new(setup)?, setup.clone());
    let kept = arena.units().filter(|unit| unit.owner.is_none_or(|owner| owner == US));
    let pieces = kept.map(|it| Piece::new(&arena.rules().kind(it.kind).name, it.owner, it.position, 1));
    (setup.pieces, setup.terrain) = (Some(pieces.collect()), Some(arena.terrain().clone()));
    Ok(Match::new(&setup, &[PlayerSpec::parse(player)?, PlayerSpec::built_in("idle")?])?)
}

fn price(kind: &Kind) -> u32 {
    kind.cost.iter().sum()
}

/// The cost of all that fights or heals, but for workers, at each of the first so many samples.
fn army_values(setup: &Setup, player: &str, samples: u32) -> Result<Vec<u32>, Box<dyn Error>> {
    let mut game = undisturbed(setup, player)?;
    let rules = game.arena().rules().clone();
    let worker = rules.all_kinds().find(|it| it.1.gathering.is_some());
    let mut value_at = |sample: u32| {
        while game.arena().tick() < rules.time_limit.unwrap_or(0) * sample / SAMPLES / 4 {
            game.step();
        }
        let ours =
            game.arena().units().filter(|it| it.owner == Some(US) && Some(it.kind) != worker.map(|it| it.0));
        let kinds = ours.map(|unit| rules.kind(unit.kind));
        kinds.filter(|it| it.is_mobile() && (it.weapon.is_some() || it.healing.is_some())).map(price).sum()
    };
    Ok((1..=samples).map(&mut value_at).collect())
}

fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get((share * values.len().saturating_sub(1) as f64).round() as usize).copied().unwrap_or(f64::NAN)
}

pub fn growth(options: &Options) -> Outcome {
    heading(&["Games", "Count", "Median ratio", "10th percentile", "90th", "Below the best baseline"]);
    for (name, setups) in families(options, 20) {
        let mut ratios = Vec::new();
        for setup in &setups {
            let mut best = vec![0; SAMPLES as usize];
            for baseline in BASELINES {
                best.iter_mut()
                    .zip(army_values(setup, baseline, SAMPLES)?)
                    .for_each(|(best, it)| *best = it.max(*best));
            }
            let middle =
                best.iter().position(|&value| 2 * value >= best[0] + best[best.len() - 1]).unwrap_or(0);
            let ours = army_values(setup, &options.player, middle as u32 + 1)?[middle];
            ratios.push(f64::from(ours) / f64::from(best[middle].max(1)));
        }
        let [median, low, high] = [0.5, 0.1, 0.9].map(|share| quantile(&mut ratios, share));
        let below = ratios.iter().filter(|&&ratio| ratio < 1.0).count();
        println!("| {name} | {} | {median:.2} | {low:.2} | {high:.2} | {below} |", ratios.len());
    }
    Ok(())
}

/// When the first plan said that a dozen of the cheapest soldier would stand, and when they did, if they did.
fn planned_and_actual(setup: &Setup) -> Result<Option<(Tick, Tick)>, Box<dyn Error>> {
    let mut game = undisturbed(setup, "fieldcraft:motivations=off")?;
    let rules = game.arena().rules().clone();
    let soldiers =
        rules.all_kinds().filter(|(_, it)| it.is_mobile() && it.weapon.is_some() && it.gathering.is_none());
    let (soldier, _) =
        soldiers.filter(|it| !it.1.made_by.is_empty()).min_by_key(|it| price(it.1)).ok_or("no soldier")?;
    let count = |game: &Match| {
        game.arena().units().filter(|it| it.owner == Some(US) && it.kind == soldier).count() as u32
    };
    let total = count(&game) + 12;
    let general = game.brain_mut(US).and_then(|brain| brain.general_mut()).ok_or("no general")?;
    general.pursue(Goal::new().with_units(soldier, total))?;
    while count(&game) < total && !game.is_over() {
        game.step();
    }
    let first =
        game.journal(US).iter().find(|note| note.what.starts_with("Plans") || note.what.starts_with("Drops"));
    let steps = match first.and_then(|note| note.detail.as_ref()?.parse()) {
        Some(Detail::Plan { steps, .. }) => steps,
        _ => Vec::new(),
    };
    let ends = steps.iter().filter(|step| step.purpose == Purpose::Goal).map(|step| step.end);
    Ok(ends.max().filter(|_| !game.is_over()).map(|planned| (planned, game.arena().tick())))
}

pub fn punctuality(options: &Options) -> Outcome {
    heading(&[
        "Games",
        "Count",
        "Within 10%",
        "Median error",
        "90th percentile",
        "No first plan, or never done",
    ]);
    for (name, setups) in families(options, 5) {
        let times = setups.iter().map(planned_and_actual).collect::<Result<Vec<_>, _>>()?;
        let error = |&(planned, actual): &(Tick, Tick)| {
            100.0 * f64::from(planned.abs_diff(actual)) / f64::from(planned)
        };
        let mut errors: Vec<f64> = times.iter().flatten().map(error).collect();
        let [median, high] = [0.5, 0.9].map(|share| quantile(&mut errors, share));
        let (within, failed) = (errors.iter().filter(|&&it| it <= 10.0).count(), times.len() - errors.len());
        println!("| {name} | {} | {within} | {median:.1}% | {high:.1}% | {failed} |", times.len());
    }
    Ok(())
}
