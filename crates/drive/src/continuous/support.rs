//! The tasks in which a unit goes up to another and works on it: repair, healing, capture and entering a garrison.

use fieldcraft_game::{Action, Failure, UnitId};

use super::agent::{Agent, Wish};
use super::berth::{within, within_reach};
use super::build::has_crew;
use super::foe::Leash;
use super::scene::Scene;
use super::shape::Shape;
use super::tasks::Shift;
use super::trip::{Advice, THERE, head_for};
use super::{fight, is_doing};

/// Beats between a healer's looks for the wounded.
const LOOK_PERIOD: u64 = 8;
/// How many bodies beyond its range a healer goes for a patient that it was not told to heal.
const ROUNDS: f64 = 6.0;

impl Shift<'_> {
    /// Does `action` from anywhere in `zone`, and keeps at it.
    fn work_in(&mut self, agent: &mut Agent, zone: Shape, action: Action) -> Wish {
        let scene = self.scene;
        if is_doing(scene.units[agent.index], |now| *now == action) {
            Wish::Busy
        } else if scene.kind(agent.index).is_mobile() {
            self.berths.walk_to(agent, zone, scene, &mut self.searches).unwrap_or(Wish::Do(action))
        } else if zone.gap(scene.units[agent.index].position) <= THERE {
            Wish::Do(action)
        } else {
            agent.fail(Failure::NoRoute)
        }
    }

    /// Has `agent` work on the building site `site`, if it can.
    pub fn help_with(&mut self, agent: &mut Agent, site: UnitId) -> Option<Wish> {
        let scene = self.scene;
        let target = scene.index_of(site)?;
        let (made, helper) = (scene.kind(target), scene.units[agent.index].kind);
        let mends = made.repair.as_ref().is_some_and(|repair| repair.by.contains(&helper));
        let can_help = has_crew(made) && (mends || made.made_by.contains(&helper));
        let zone = within_reach(agent.index, scene.shapes[target], scene);
        can_help.then(|| self.work_in(agent, zone, Action::Repair { target: site }))
    }

    pub fn repair(&mut self, agent: &mut Agent, id: UnitId) -> Wish {
        let (scene, index) = (self.scene, agent.index);
        let target = match friend(index, id, scene) {
            Ok(target) => target,
            Err(failure) => return agent.fail(failure),
        };
        if scene.units[target].unfinished {
            agent.progress.site = Some(id);
            return self.help_with(agent, id).unwrap_or_else(|| agent.fail(Failure::NotAllowed));
        }
        let repair = scene.kind(target).repair.as_ref().filter(|it| it.by.contains(&scene.units[index].kind));
        let Some(repair) = repair.filter(|_| scene.is_wounded(target)) else {
            let is_done = agent.progress.site.is_some() || !scene.is_wounded(target);
            return if is_done { agent.finish() } else { agent.fail(Failure::NotAllowed) };
        };
        let wish = self.work_in(
            agent,
            within_reach(index, scene.shapes[target], scene),
            Action::Repair { target: id },
        );
        // Mending is paid for bit by bit, so it stops when a resource that it takes has run out.
        let is_broke = repair
            .cost
            .iter()
            .zip(&scene.seen.stock)
            .any(|(&due, &held)| held < due.div_ceil(repair.time.max(1)));
        match wish {
            Wish::Do(_) | Wish::Busy if is_broke => {
                agent.wait(Failure::CannotPay, scene);
                wish
            }
            Wish::Do(_) | Wish::Busy => {
                agent.progress.waited = 0;
                wish
            }
            _ => wish,
        }
    }

    pub fn heal(&mut self, agent: &mut Agent, id: UnitId) -> Wish {
        let scene = self.scene;
        match friend(agent.index, id, scene) {
            Err(failure) => agent.fail(failure),
            Ok(patient) if !can_heal(agent.index, patient, scene) => agent.fail(Failure::NotAllowed),
            Ok(patient) if !scene.is_wounded(patient) => agent.finish(),
            Ok(patient) => self.treat(agent, patient).unwrap_or_else(|failure| agent.fail(failure)),
        }
    }

    fn treat(&mut self, agent: &mut Agent, patient: usize) -> Result<Wish, Failure> {
        let (scene, index) = (self.scene, agent.index);
        let action = Action::Heal { target: scene.units[patient].id };
        if is_doing(scene.units[index], |now| *now == action) {
            return Ok(Wish::Busy);
        }
        let zone = within(healing_range(index, scene), index, scene.shapes[patient], scene);
        if !scene.kind(index).is_mobile() {
            return Ok(if zone.gap(scene.units[index].position) <= THERE {
                Wish::Do(action)
            } else {
                Wish::Stand
            });
        }
        match head_for(agent, zone, scene, &mut self.searches) {
            Advice::Walk(walk) => Ok(Wish::Walk(walk)),
            Advice::Arrived => Ok(Wish::Do(action)),
            Advice::NoNearer => Err(Failure::NoRoute),
            Advice::Stuck => Err(Failure::Stuck),
        }
    }

    /// Has a healer treat whoever is worst hurt near it, as far as its `leash` allows.
    pub fn tend(&mut self, agent: &mut Agent, leash: Option<Leash>) -> Option<Wish> {
        let (scene, index) = (self.scene, agent.index);
        let range = scene.kind(index).healing.as_ref()?.range;
        let at = scene.units[index].position;
        let is_handy = |patient: usize| {
            let walk = scene.gap(index, patient) - range + 2.0 * THERE;
            can_heal(index, patient, scene)
                && (walk <= 0.0
                    || (walk <= scene.cells(ROUNDS)
                        && Leash::allows(leash, at.towards(scene.units[patient].position, walk))
                        && scene.going(index).is_clear(
                            at,
                            at.towards(scene.units[patient].position, walk),
                            0.0,
                        )))
        };
        let kept = agent.patient.and_then(|id| scene.index_of(id));
        let mut patient = kept.filter(|&it| scene.is_wounded(it) && !scene.units[it].absent && is_handy(it));
        if patient.is_none() && (agent.patient.is_some() || scene.is_turn(index, LOOK_PERIOD)) {
            let mut least_health = f64::MAX;
            scene.wounded_near(at, scene.radius(index) + range + scene.cells(ROUNDS), |other| {
                let health =
                    f64::from(scene.units[other].hit_points) / f64::from(scene.kind(other).hit_points);
                if health < least_health && is_handy(other) {
                    (least_health, patient) = (health, Some(other));
                }
            });
        }
        agent.patient = patient.map(|patient| scene.units[patient].id);
        self.treat(agent, patient?).ok()
    }

    /// Has a healer treat those that it need not walk to.
    pub fn tend_in_range(&mut self, agent: &mut Agent) -> Option<Wish> {
        self.tend(agent, Some(Leash { post: self.scene.units[agent.index].position, length: 0.0 }))
    }

    pub fn capture(&mut self, agent: &mut Agent, id: UnitId) -> Wish {
        let (scene, index) = (self.scene, agent.index);
        let Some(ability) = &scene.kind(index).capturing else { return agent.fail(Failure::NotAllowed) };
        let Some(target) = scene.locate(id) else { return agent.fail(Failure::TargetLost) };
        if scene.is_friend(target.owner) {
            return fight::changed_hands(agent);
        }
        if target.unfinished || !scene.kind(index).can_capture(scene.rules.kind(target.kind)) {
            return agent.fail(Failure::NotAllowed);
        }
        agent.progress.last_seen = Some(target.shape.centre);
        let zone = within(ability.range, index, target.shape, scene);
        match self.work_in(agent, zone, Action::Capture { target: id }) {
            Wish::Do(_) if scene.index_of(id).is_none() => agent.wait(Failure::TargetLost, scene),
            wish => wish,
        }
    }

    pub fn garrison(&mut self, agent: &mut Agent, id: UnitId) -> Wish {
        let (scene, index) = (self.scene, agent.index);
        let host = match friend(index, id, scene) {
            Ok(host) if scene.kind(host).admits(scene.kind(index)) => host,
            Ok(_) => return agent.fail(Failure::NotAllowed),
            Err(failure) => return agent.fail(failure),
        };
        let wish =
            self.work_in(agent, within_reach(index, scene.shapes[host], scene), Action::Enter { host: id });
        if matches!(wish, Wish::Do(_)) {
            if scene.units.iter().any(|unit| unit.inside == Some(agent.id))
                || self.entered.contains(&agent.id)
            {
                return agent.fail(Failure::NotAllowed);
            }
            let inside = scene.units.iter().filter(|unit| unit.inside == Some(id)).count();
            let guests = inside + self.entered.iter().filter(|&&host| host == id).count();
            let capacity = scene.kind(host).garrison.as_ref().map_or(0, |it| it.capacity as usize);
            if guests >= capacity || scene.units[host].unfinished {
                return agent.wait(Failure::NoRoom, scene);
            }
            self.entered.push(id);
        }
        wish
    }
}

/// The unit called `id`, if it is the player's own, on the map, and not unit `index` itself.
fn friend(index: usize, id: UnitId, scene: &Scene) -> Result<usize, Failure> {
    match scene.index_of(id) {
        Some(other) if scene.units[other].absent => Err(Failure::TargetLost),
        Some(other) if other != index && scene.is_friend(scene.units[other].owner) => Ok(other),
        None if scene.map.landmark(id).is_none() => Err(Failure::TargetLost),
        _ => Err(Failure::NotAllowed),
    }
}

fn can_heal(index: usize, patient: usize, scene: &Scene) -> bool {
    patient != index && scene.kind(index).can_heal(scene.kind(patient)) && !scene.units[patient].unfinished
}

fn healing_range(index: usize, scene: &Scene) -> f64 {
    scene.kind(index).healing.as_ref().map_or(0.0, |healing| healing.range)
}
