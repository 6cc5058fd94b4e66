//! The AI in ordinary games, game 5 and generated ones: against the baselines, without each idea, and level by level.

use std::error::Error;

use fieldcraft_arena::{Arena, Blueprint, Setup};
use fieldcraft_harness::matches::Match;
use fieldcraft_harness::players::PlayerSpec;

use crate::{Options, Outcome, heading};

pub const BASELINES: [&str; 3] = ["rush", "boom", "turtle"];
const COLUMNS: [&str; 5] = ["Match", "Count", "Won", "By conquest", "Illegal orders"];

#[derive(Default)]
struct Tally {
    games: u32,
    won: u32,
    conquests: u32,
    illegal: u64,
}

impl Tally {
    /// Plays one game. Sides alternate with the seed.
    fn play(&mut self, setup: &Setup, player: &str, opponent: &str) -> Result<bool, Box<dyn Error>> {
        let (mut players, side) =
            ([PlayerSpec::parse(player)?, PlayerSpec::parse(opponent)?], (setup.seed % 2) as usize);
        players.rotate_left(side);
        let result = Match::new(setup, &players)?.run();
        let is_won = result.winner.is_some_and(|team| team.0 == side);
        self.games += 1;
        self.won += u32::from(is_won);
        self.conquests += u32::from(is_won && result.conquest);
        self.illegal += result.illegal_orders[side];
        Ok(is_won)
    }

    fn print(&self, label: &str) {
        println!("| {label} | {} | {} | {} | {} |", self.games, self.won, self.conquests, self.illegal);
    }
}

fn seeds(options: &Options, games: u32) -> impl Iterator<Item = u64> {
    (options.seed..).take(options.games.unwrap_or(games) as usize)
}

/// Half of any four seeds in a row are played `--direct`, once from each side.
fn half_direct(mut setup: Setup) -> Setup {
    setup.direct = setup.seed % 4 >= 2;
    setup
}

fn game_5(seed: u64) -> Setup {
    half_direct(Setup::new(Blueprint::GAME, seed))
}

fn generated(seed: u64) -> Setup {
    half_direct(Setup::generated(seed, seed))
}

fn line(
    options: &Options,
    label: &str,
    setups: impl Iterator<Item = Setup>,
    [player, opponent]: [&str; 2],
) -> Outcome {
    if label.contains(&options.only) {
        let mut tally = Tally::default();
        setups.into_iter().try_for_each(|setup| tally.play(&setup, player, opponent).map(drop))?;
        tally.print(label);
    }
    Ok(())
}

pub fn against_baselines(options: &Options) -> Outcome {
    heading(&COLUMNS);
    for (baseline, direct) in BASELINES.into_iter().flat_map(|baseline| [(baseline, false), (baseline, true)])
    {
        let setups = seeds(options, 40).map(|seed| {
            let mut setup = game_5(seed);
            setup.direct = direct;
            setup
        });
        let label = format!("game 5, {}: {baseline}", if direct { "direct" } else { "driven" });
        line(options, &label, setups, [&options.player, baseline])?;
    }
    Ok(())
}

/// The baseline that wins a knock-out on this very map. `rush` meets `turtle`, and the winner `boom`.
fn best_baseline(setup: &Setup) -> Result<&'static str, Box<dyn Error>> {
    let winner = |first, second| {
        Tally::default().play(setup, first, second).map(|won| if won { first } else { second })
    };
    winner(winner(BASELINES[0], BASELINES[2])?, BASELINES[1])
}

pub fn against_the_best(options: &Options) -> Outcome {
    heading(&COLUMNS);
    let scales = [("as generated", 1.0, 1.0), ("lengths doubled", 2.0, 1.0), ("times doubled", 1.0, 2.0)];
    let mut tallies: Vec<_> = scales
        .into_iter()
        .filter(|it| it.0.contains(&options.only))
        .map(|it| (it, Tally::default()))
        .collect();
    for seed in seeds(options, 200) {
        let opponent = best_baseline(&generated(seed))?;
        for ((_, length, time), tally) in &mut tallies {
            let mut setup = generated(seed);
            if *length * *time > 1.0 {
                (setup.rules_seed, setup.blueprint) =
                    (None, Some(Blueprint::generated(seed).scaled(*length, *time).into()));
                // Some rules are so large already that the arena refuses them doubled.
                if Arena::new(&setup).is_err() {
                    continue;
                }
            }
            tally.play(&setup, &options.player, opponent)?;
        }
    }
    tallies.iter().for_each(|((label, ..), tally)| tally.print(label));
    Ok(())
}

pub fn ideas(options: &Options) -> Outcome {
    heading(&COLUMNS);
    let separator = if options.player.contains('=') { ',' } else { ':' };
    let without = |idea: &str| format!("{}{separator}{idea}=off", options.player);
    for idea in ["supervisor", "massing", "terrain", "planner"] {
        line(
            options,
            &format!("game 5: {idea} off"),
            seeds(options, 100).map(game_5),
            [&options.player, &without(idea)],
        )?;
    }
    line(
        options,
        "generated: planner off",
        seeds(options, 100).map(generated),
        [&options.player, &without("planner")],
    )
}

pub fn ladder(options: &Options) -> Outcome {
    heading(&COLUMNS);
    for pair in [["hard", "medium"], ["medium", "easy"]] {
        line(options, &format!("game 5: {}", pair.join(" against ")), seeds(options, 20).map(game_5), pair)?;
        line(
            options,
            &format!("generated: {}", pair.join(" against ")),
            seeds(options, 100).map(generated),
            pair,
        )?;
    }
    Ok(())
}
