//! Scores, and the end of the game.

use fieldcraft_game::{Aim, Outcome, PlayerId, TeamId};
use serde::{Deserialize, Serialize};

use crate::MAX_PLAYERS;
use crate::arena::World;
use crate::objects::Object;
use crate::rule_book::Score;

/// What a side has on the map. It is out when it no longer has the best sort that it ever had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Presence {
    #[default]
    Nothing,
    Units,
    /// Only in games that are won by destroying buildings, or a class.
    #[serde(alias = "Buildings")]
    Vital,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    presence: Presence,
    best_presence: Presence,
    score: u64,
    last_scored: u32,
    hit_points: u64,
}

impl World {
    /// Scores the death of `dead`. One killed by its own side counts for each other team.
    pub fn score_kill(&mut self, dead: &Object, killer: PlayerId) {
        let kind = self.kind_of(dead);
        let points = match self.score {
            _ if dead.unit.unfinished || dead.unit.owner.is_none() => return,
            Score::Buildings if kind.is_building() => 1,
            Score::Cost => kind.cost.iter().copied().map(u64::from).sum(),
            Score::Units => 1,
            Score::Buildings | Score::Minerals => return,
        };
        let loser = self.team_of(dead);
        let is_own_goal = loser == Some(self.sides[killer.0].team);
        for player in 0..self.sides.len() {
            let team = self.sides[player].team;
            let leads_team = self.sides[..player].iter().all(|side| side.team != team);
            if Some(team) != loser && if is_own_goal { leads_team } else { player == killer.0 } {
                let side = &mut self.sides[player];
                (side.score, side.last_scored) = (side.score.saturating_add(points), self.tick);
            }
        }
    }

    pub fn presence_of(&self, object: &Object) -> Presence {
        let (aim, kind) = (self.rules.aim, self.kind_of(object));
        if object.unit.unfinished || object.is_carcass() {
            Presence::Nothing
        } else if matches!(aim, Aim::DestroyBuildings | Aim::DestroyClass(_)) && aim.is_vital(kind) {
            Presence::Vital
        } else if kind.deposit.is_some() {
            Presence::Nothing
        } else {
            Presence::Units
        }
    }

    /// The outcome, if the game ends now.
    pub fn judge(&mut self) -> Option<Outcome> {
        let tallies = self.tallies();
        let entrants = (0..MAX_PLAYERS).filter(|&team| tallies[team].best_presence > Presence::Nothing);
        let mut left = entrants.clone().filter(|&team| tallies[team].presence == tallies[team].best_presence);
        let is_contest = entrants.count() > 1;
        if is_contest && left.clone().count() <= 1 {
            return Some(Outcome::by_conquest(left.next().map(TeamId)));
        }
        if Some(self.tick) < self.rules.time_limit {
            return None;
        }
        let rank = |team: usize| {
            let Tally { score, last_scored, hit_points, .. } = tallies[team];
            match self.score {
                Score::Buildings => (score, u64::MAX - u64::from(last_scored)),
                Score::Units => (score, hit_points),
                Score::Minerals | Score::Cost => (score, 0),
            }
        };
        let best = left.clone().map(rank).max();
        let leaders: Vec<usize> = left.filter(|&team| Some(rank(team)) == best).collect();
        Some(Outcome::at_time_limit((is_contest && leaders.len() == 1).then(|| TeamId(leaders[0]))))
    }

    fn tallies(&mut self) -> [Tally; MAX_PLAYERS] {
        let mut tallies = [Tally::default(); MAX_PLAYERS];
        for (_, object) in self.objects.actors() {
            if let Some(team) = self.team_of(object) {
                let tally = &mut tallies[team.0];
                tally.presence = tally.presence.max(self.presence_of(object));
                tally.hit_points += u64::from(object.unit.hit_points);
            }
        }
        for side in &mut self.sides {
            let tally = &mut tallies[side.team.0];
            side.best_presence = side.best_presence.max(tally.presence);
            tally.best_presence = tally.best_presence.max(side.best_presence);
            tally.score = tally.score.saturating_add(side.score);
            tally.last_scored = tally.last_scored.max(side.last_scored);
        }
        tallies
    }
}
