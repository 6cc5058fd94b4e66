//! The host's "attack here by then" and "hold this".

use fieldcraft_game::{Tick, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::mission::{Manner, Mission};
use crate::blackboard::Blackboard;
use crate::journal::{Decision, Detail, counted};
use crate::judge::Squad;
use crate::pick::{nearest, sorted_by_distance};
use crate::roster::Owner;
use crate::sites::Post;
use crate::world::situation::Situation;
use crate::world::ways;

/// What the host asked for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Request {
    pub at: Point,
    pub holds: bool,
    /// When an attack is to be there.
    pub by: Option<Tick>,
    /// Without it, the whole reserve.
    pub units: Option<u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Assignment {
    pub request: Request,
    pub mission: Option<Mission>,
}

impl Assignment {
    pub fn new(request: Request) -> Self {
        Self { request, mission: None }
    }

    pub fn is_waiting(&self) -> bool {
        self.mission.is_none()
    }

    pub fn dismiss(&self, board: &mut Blackboard) {
        self.mission.iter().for_each(|mission| board.roster.transfer(mission.owner, Owner::Reserve));
    }

    /// Finds it units and keeps them at it. Says whether there is more to do.
    pub fn command(&mut self, situation: &Situation, board: &mut Blackboard) -> bool {
        let Request { at, holds, .. } = self.request;
        if self.mission.is_none() || holds {
            self.draft(situation, board);
        }
        let Some(mission) = self.mission.as_mut().filter(|_| !holds) else { return true };
        let Some(squad) = board.squad(mission.owner, situation) else {
            board
                .decide(
                    Decision::Fail,
                    format!("Gives up the attack on {}", at.cell()),
                    "it has no units left",
                )
                .at(at);
            return false;
        };
        let near = situation.spans(situation.doctrine.attack.present_spans);
        let force = squad.force(situation);
        let can_hurt = |unit: &&Unit| force.damage_rate(situation.rules, situation.kind(unit)) > 0.0;
        let holders = situation
            .enemies_where(|_| true)
            .map(|seen| &seen.unit)
            .filter(|it| it.position.distance(at) <= near);
        let holder = nearest(at, holders.filter(can_hurt), |it| it.position);
        let has_come = mission.march.as_ref().is_some_and(|march| march.has_arrived(situation, &squad));
        if holder.is_none() && (has_come || squad.centre.distance(at) <= near && mission.target.is_some()) {
            let (decision, why) = match squad.centre.distance(at) <= near + squad.extent {
                true => (Decision::Succeed, "the ground is clear of the enemy"),
                false => (Decision::Fail, "no way leads there"),
            };
            board
                .decide(decision, format!("Ends the attack on {}", at.cell()), why)
                .about(squad.ids())
                .at(at);
            self.dismiss(board);
            return false;
        }
        if let Some(holder) =
            holder.filter(|it| mission.target != Some(it.id) || situation.kind(it).is_mobile())
        {
            mission.head_for(situation, &squad, holder.position);
            mission.target = Some(holder.id);
        }
        true
    }

    /// Takes units from the reserve: for a post as they come, and for an attack when it must leave to be in time.
    fn draft(&mut self, situation: &Situation, board: &mut Blackboard) {
        let Request { at, holds, by, units } = self.request;
        let held = self.mission.as_ref().map_or(0, |mission| board.roster.held_by(mission.owner).count());
        let lacking = units.map_or(usize::MAX, |units| (units as usize).saturating_sub(held));
        let mut spare = sorted_by_distance(board.units(Owner::Reserve, situation).collect(), at);
        spare.truncate(lacking);
        let Some(squad) = Squad::new(spare, situation) else { return };
        if let Some(mission) = &self.mission {
            return squad.ids().for_each(|id| board.roster.lease(id, mission.owner));
        }
        let route = squad.shortest_way(situation, at);
        let walk =
            situation.doctrine.attack.march_ratio * (ways::length(&route) + squad.extent) / squad.speed;
        let is_short = units.is_some() && squad.members.len() < lacking && situation.can_grow();
        if !holds && by.map_or(is_short, |by| f64::from(situation.tick) + walk < f64::from(by)) {
            return;
        }
        let mission = self.mission.insert(Mission::new(board.roster.form(squad.ids()), Manner::Deliberate));
        mission.march(situation, &squad, route.clone());
        let enemy = situation.enemy_home().unwrap_or(situation.opposite_home());
        mission.post = holds.then(|| Post::facing(situation, at, enemy, ""));
        let (verb, units) = (if holds { "hold" } else { "attack" }, counted(squad.members.len(), "unit"));
        let what = format!("Sends {} of {units} to {verb} {}", mission.owner, at.cell());
        board
            .decide(Decision::Obey, what, "the game says so")
            .about(squad.ids())
            .at(at)
            .with(Detail::Route(route));
    }
}
