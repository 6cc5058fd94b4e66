//! The rows that are won or lost.

use std::error::Error;

use fieldcraft_arena::Setup;
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_harness::tournament::{Log, Standings, Tournament, play_all};

use crate::{Options, Outcome, heading};

/// One line of a table.
struct Contest {
    game: u8,
    cover: bool,
    player: String,
    opponent: String,
}

impl Contest {
    fn new(game: u8, player: &str, opponent: &str) -> Self {
        Self { game, cover: false, player: player.into(), opponent: opponent.into() }
    }
}

pub fn gathering(options: &Options) -> Outcome {
    heading(&["Game 1", "Games", "Mean score", "Of the bound", "Illegal orders"]);
    let standings = play(options, Setup::new(1, options.seed), &[&options.player], 20)?;
    for entrant in &standings.players {
        let (name, games, score) = (&entrant.name, entrant.tally.games, entrant.mean_score);
        let percent = 100.0 * entrant.mean_share_of_bound.unwrap_or(0.0);
        println!("| {name} | {games} | {score:.0} | {percent:.1}% | {} |", entrant.illegal_orders);
    }
    Ok(())
}

pub fn baselines(options: &Options) -> Outcome {
    let against_each =
        |game| ["rush", "turtle", "kite"].map(|baseline| Contest::new(game, &options.player, baseline));
    table(options, [2, 3, 4].map(against_each).as_flattened(), 40)
}

pub fn switches(options: &Options) -> Outcome {
    let separator = if options.player.contains('=') { ',' } else { ':' };
    let without =
        |game, idea| Contest::new(game, &options.player, &format!("{}{separator}{idea}=off", options.player));
    let under_cover = |idea| Contest { cover: true, ..without(2, idea) };
    let contests = [
        without(2, "massing"),
        without(2, "terrain"),
        under_cover("massing"),
        under_cover("terrain"),
        without(3, "supervisor"),
        without(3, "planner"),
    ];
    table(options, &contests, 100)
}

pub fn levels(options: &Options) -> Outcome {
    let ladder = |game| [Contest::new(game, "hard", "medium"), Contest::new(game, "medium", "easy")];
    table(options, [3, 2].map(ladder).as_flattened(), 40)
}

fn table(options: &Options, contests: &[Contest], games: u32) -> Outcome {
    heading(&["Match", "Won", "By conquest", "Drawn", "Lost", "Win rate", "95% interval", "Illegal orders"]);
    for Contest { game, cover, player, opponent } in contests {
        let label =
            format!("game {game}{}: {player} against {opponent}", if *cover { " under cover" } else { "" });
        if !label.contains(&options.only) {
            continue;
        }
        let mut setup = Setup::new(*game, options.seed);
        setup.cover = *cover;
        let standings = play(options, setup, &[player, opponent], games)?;
        let Some(entrant) = standings.players.first() else { continue };
        let tally = &entrant.tally;
        let [rate, low, high] =
            [tally.win_rate, tally.interval[0], tally.interval[1]].map(|share| 100.0 * share);
        println!(
            "| {label} | {} | {} | {} | {} | {rate:.0}% | {low:.0}–{high:.0}% | {} |",
            tally.wins, tally.conquests, tally.draws, tally.losses, entrant.illegal_orders
        );
    }
    Ok(())
}

fn play(
    options: &Options,
    setup: Setup,
    players: &[&String],
    games: u32,
) -> Result<Standings, Box<dyn Error>> {
    let specs = players.iter().map(|name| PlayerSpec::parse(name)).collect::<Result<_, _>>()?;
    let tournament =
        Tournament::new(setup, specs, options.games.unwrap_or(games).div_ceil(players.len() as u32));
    let mut log = options.results.as_deref().map(Log::open).transpose()?;
    let (mut records, mut unplayed) = (Vec::new(), Vec::new());
    for job in tournament.jobs() {
        match log.as_ref().and_then(|log| log.find(&job)) {
            Some(record) => records.push(record),
            None => unplayed.push(job),
        }
    }
    play_all(unplayed.into_iter(), options.threads, |job, record| -> Outcome {
        log.as_mut().map_or(Ok(()), |log| log.add(job, &record))?;
        records.push(record);
        Ok(())
    })?;
    Ok(Standings::of(&records))
}
