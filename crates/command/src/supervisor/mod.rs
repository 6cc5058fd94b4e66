//! Holds each plan and mission against its estimate, and escalates: retry, reroute, reinforce, replan, drop.
//!
//! Each remedy has a switch of its own under the doctrine's `supervisor`. With that off, what fails is only tried again.

mod attack;
mod outposts;
mod plan;
mod shelter;

use fieldcraft_game::Tick;
use serde::{Deserialize, Serialize};

use self::attack::AttackWatch;
use self::plan::PlanWatch;
use crate::blackboard::Blackboard;
use crate::desires::Desires;
use crate::economy::Economy;
use crate::judge::Enemy;
use crate::missions::Army;
use crate::world::situation::Situation;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Supervisor {
    plan: PlanWatch,
    attack: AttackWatch,
    /// When the ways between the parts of the reserve were last looked over.
    outposts_reviewed: Option<Tick>,
}

impl Supervisor {
    pub fn review_economy(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        economy: &mut Economy,
        board: &mut Blackboard,
    ) {
        self.plan.review(situation, economy);
        if situation.doctrine.supervises(|it| it.evacuate) {
            economy.keep_away_from(&shelter::dangers(situation, enemy), board);
        }
    }

    pub fn review_army(
        &mut self,
        situation: &Situation,
        enemy: &Enemy,
        army: &mut Army,
        desires: &mut Desires,
        board: &mut Blackboard,
    ) {
        self.attack.review(situation, enemy, army, desires, board);
        let period = situation.doctrine.supervision.review_beats;
        if self.outposts_reviewed.is_none_or(|then| situation.has_passed(period, then)) {
            self.outposts_reviewed = Some(situation.tick);
            outposts::review(situation, enemy, &mut army.defence.outposts, board);
        }
    }

    pub fn protect_gatherers(
        &self,
        situation: &Situation,
        enemy: &Enemy,
        army: &Army,
        board: &mut Blackboard,
    ) {
        shelter::review(situation, enemy, army.defence.rally_point(situation), board);
    }
}
