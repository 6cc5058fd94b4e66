//! Win rates with confidence intervals.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::GameRecord;

/// The normal quantile for a 95% interval.
const Z: f64 = 1.959_964;

/// What some games add up to. It does not depend on their order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Standings {
    /// Each player over all its games, in order of entry.
    pub players: Vec<Entrant>,
    /// Each pair that met, from the side of the one entered first.
    pub pairings: Vec<Pairing>,
}

/// One player over all its games.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name.
    pub name: String,
    /// Its games.
    #[serde(flatten)]
    pub tally: Tally,
    /// Its mean score.
    pub mean_score: f64,
    /// In gathering games, the mean of its score divided by the bound.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_share_of_bound: Option<f64>,
    /// Its illegal orders in all.
    pub illegal_orders: u64,
}

/// One player against another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The player whose wins are counted.
    pub player: String,
    /// Its opponent.
    pub opponent: String,
    /// Their games.
    #[serde(flatten)]
    pub tally: Tally,
}

/// Games won, drawn and lost. A draw is not a win.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Games played.
    pub games: usize,
    /// Games won.
    pub wins: usize,
    /// Of the wins, those that wiped the other side out.
    pub conquests: usize,
    /// Games with no winner.
    pub draws: usize,
    /// Games lost.
    pub losses: usize,
    /// Wins divided by games.
    pub win_rate: f64,
    /// The 95% Wilson interval of the win rate.
    pub interval: [f64; 2],
}

/// One seat of one game.
#[derive(Clone, Copy)]
struct Outing<'a> {
    record: &'a GameRecord,
    seat: usize,
}

impl Standings {
    /// Sums up `records`. One whose lists differ in length is no game, and is passed over.
    pub fn of(records: &[GameRecord]) -> Self {
        let mut records: Vec<&GameRecord> = records.iter().filter(|record| is_whole(record)).collect();
        records.sort_by_key(|record| (record.result.seed, &record.entrants));
        let mut by_player = BTreeMap::<usize, Vec<Outing>>::new();
        let mut by_pair = BTreeMap::<(usize, usize), Vec<Outing>>::new();
        for record in records {
            for (seat, &entrant) in record.entrants.iter().enumerate() {
                by_player.entry(entrant).or_default().push(Outing { record, seat });
                for &opponent in record.entrants.iter().filter(|&&opponent| opponent > entrant) {
                    by_pair.entry((entrant, opponent)).or_default().push(Outing { record, seat });
                }
            }
        }
        let players: BTreeMap<usize, Entrant> =
            by_player.iter().map(|(&index, outings)| (index, entrant(outings))).collect();
        let pairings = by_pair.iter().map(|((player, opponent), outings)| Pairing {
            player: players[player].name.clone(),
            opponent: players[opponent].name.clone(),
            tally: tally(outings),
        });
        Self { pairings: pairings.collect(), players: players.into_values().collect() }
    }
}

fn is_whole(GameRecord { entrants, result }: &GameRecord) -> bool {
    [result.players.len(), result.teams.len(), result.scores.len(), result.illegal_orders.len()]
        == [entrants.len(); 4]
}

fn entrant(outings: &[Outing]) -> Entrant {
    let games = outings.len() as f64;
    let score = |outing: &Outing| outing.record.result.scores[outing.seat] as f64;
    let shares = outings.iter().map(|outing| Some(score(outing) / outing.record.result.bound?.max(1) as f64));
    Entrant {
        name: outings[0].record.result.players[outings[0].seat].clone(),
        tally: tally(outings),
        mean_score: outings.iter().map(score).sum::<f64>() / games,
        mean_share_of_bound: shares.sum::<Option<f64>>().map(|sum| sum / games),
        illegal_orders: outings
            .iter()
            .map(|outing| outing.record.result.illegal_orders[outing.seat])
            .fold(0, u64::saturating_add),
    }
}

fn tally(outings: &[Outing]) -> Tally {
    let mut tally = Tally { games: outings.len(), ..Tally::default() };
    for &Outing { record: GameRecord { result, .. }, seat } in outings {
        match result.winner {
            None => tally.draws += 1,
            Some(team) if team == result.teams[seat] => {
                tally.wins += 1;
                tally.conquests += usize::from(result.conquest);
            }
            Some(_) => tally.losses += 1,
        }
    }
    let games = tally.games as f64;
    let rate = tally.wins as f64 / games;
    let spread = Z * (rate * (1.0 - rate) / games + Z * Z / (4.0 * games * games)).sqrt();
    let bound =
        |spread: f64| ((rate + Z * Z / (2.0 * games) + spread) / (1.0 + Z * Z / games)).clamp(0.0, 1.0);
    Tally { win_rate: rate, interval: [bound(-spread), bound(spread)], ..tally }
}

const TALLY_HEADING: &str = "games   won  (conquests)  drawn  lost  win rate  95% interval";

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { games, wins, conquests, draws, losses, .. } = self;
        let [rate, low, high] =
            [self.win_rate, self.interval[0], self.interval[1]].map(|share| 100.0 * share);
        write!(
            f,
            "{games:>5}  {wins:>4}  {conquests:>11}  {draws:>5}  {losses:>4}  {rate:>7.1}%  {low:>3.0}% to {high:>3.0}%"
        )
    }
}

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width =
            self.players.iter().map(|player| player.name.chars().count()).fold("opponent".len(), usize::max);
        if self.pairings.is_empty() {
            write!(f, "{:width$}  games  mean score  of the bound  illegal orders", "player")?;
            return self.players.iter().try_for_each(|player| {
                let Entrant { name, tally, mean_score, illegal_orders, .. } = player;
                let share =
                    player.mean_share_of_bound.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
                write!(
                    f,
                    "\n{name:width$}  {:>5}  {mean_score:>10.1}  {share:>12}  {illegal_orders:>14}",
                    tally.games
                )
            });
        }
        write!(f, "{:width$}  {TALLY_HEADING}  illegal orders", "player")?;
        for Entrant { name, tally, illegal_orders, .. } in &self.players {
            write!(f, "\n{name:width$}  {tally}  {illegal_orders:>14}")?;
        }
        if self.pairings.len() > 1 {
            write!(f, "\n\n{:width$}  {:width$}  {TALLY_HEADING}", "player", "opponent")?;
            for Pairing { player, opponent, tally } in &self.pairings {
                write!(f, "\n{player:width$}  {opponent:width$}  {tally}")?;
            }
        }
        Ok(())
    }
}
