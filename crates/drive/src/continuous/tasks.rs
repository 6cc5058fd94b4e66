//! Hands each unit's task to the part that knows how to do it.

use fieldcraft_game::{Failure, Stance, Task, UnitId};
use fieldcraft_raster::Point;

use super::agent::{Agent, Wish};
use super::fight::{self, Leash};
use super::gather;
use super::march::{self, Crowds};
use super::produce::{self, Works};
use super::scene::Scene;
use super::traffic::Shove;
use super::trip::Searches;

/// Searches allowed in a tick: this many, and one more for every `UNITS_PER_SEARCH` units.
const FEWEST_SEARCHES: usize = 6;
const UNITS_PER_SEARCH: usize = 25;

/// What the units share while they make their wishes.
struct Shift<'a> {
    scene: &'a Scene<'a>,
    crowds: Crowds,
    works: Works,
    berths: Vec<(UnitId, Point)>,
    searches: Searches,
}

/// What each of `agents` wants to do in this tick.
pub(super) fn wishes(agents: &mut [Agent], scene: &Scene) -> Vec<Wish> {
    let mut shift = Shift {
        scene,
        crowds: Crowds::new(agents, scene),
        works: Works::new(&scene.seen.stock),
        berths: agents.iter().filter_map(|agent| Some((agent.id, agent.progress.berth?))).collect(),
        searches: Searches(FEWEST_SEARCHES + agents.len() / UNITS_PER_SEARCH),
    };
    let wishes: Vec<_> = agents.iter_mut().map(|agent| shift.wish(agent)).collect();
    for (index, way_off) in shift.works.trespassers {
        if let Ok(number) = agents.binary_search_by_key(&index, |agent| agent.index)
            && !matches!(wishes[number], Wish::Walk(_) if matches!(agents[number].task, Some(Task::Gather { .. })))
        {
            agents[number].shove = Some(Shove::firm(way_off, scene.tick));
        }
    }
    wishes
}

impl Shift<'_> {
    fn wish(&mut self, agent: &mut Agent) -> Wish {
        if produce::is_occupied(&self.scene.units[agent.index]) || agent.progress.paid {
            return Wish::Busy;
        }
        let Some(task) = agent.task.take() else { return Wish::Stand };
        let wish = if self.makes_sense(agent.index, &task) {
            self.pursue(agent, &task)
        } else {
            agent.fail(Failure::NotAllowed)
        };
        agent.task = Some(task);
        wish
    }

    fn makes_sense(&self, index: usize, task: &Task) -> bool {
        let is_finite = |point: &Point| point.dot(*point).is_finite();
        let mobile = self.scene.kind(index).is_mobile();
        match task {
            Task::Go { route, .. } => mobile && route.iter().all(is_finite),
            Task::Hold { post, leash } => is_finite(post) && !leash.is_nan(),
            Task::Build { site, .. } => is_finite(site),
            _ => true,
        }
    }

    fn pursue(&mut self, agent: &mut Agent, task: &Task) -> Wish {
        let (scene, searches) = (self.scene, &mut self.searches);
        match *task {
            Task::Go { ref route, arrive_at, stance } => {
                let foe = (stance == Stance::Engage).then(|| fight::find_foe(agent, None, scene)).flatten();
                if let Some(wish) = foe.and_then(|foe| fight::engage(agent, foe, None, scene, searches)) {
                    return wish;
                }
                fight::pack_up(agent, scene)
                    .unwrap_or_else(|| march::go(agent, (route, arrive_at), &self.crowds, scene, searches))
            }
            Task::Hold { post, leash } => self.hold(agent, Leash { post, length: leash }),
            Task::Attack { target } => fight::attack(agent, target, scene, searches),
            Task::Gather { deposit } => gather::gather(agent, deposit, &mut self.berths, scene, searches),
            Task::Build { kind, site } => self.works.build(agent, kind, site, scene, searches),
            Task::Train { kind } => self.works.train(agent, kind, scene),
            Task::Research { upgrade } => self.works.research(agent, upgrade, scene),
            Task::SwitchMode { mode } => fight::switch_as_told(agent, mode, scene),
            _ => agent.fail(Failure::NotAllowed),
        }
    }

    fn hold(&mut self, agent: &mut Agent, leash: Leash) -> Wish {
        let (scene, searches) = (self.scene, &mut self.searches);
        if !scene.kind(agent.index).is_mobile() {
            return Wish::Stand;
        }
        let foe = fight::find_foe(agent, Some(leash), scene);
        if let Some(wish) = foe.and_then(|foe| fight::engage(agent, foe, Some(leash), scene, searches)) {
            return wish;
        }
        let at = scene.units[agent.index].position;
        if scene.speed(agent.index) == 0.0
            && at.distance(leash.post) <= leash.length + scene.radius(agent.index)
        {
            return Wish::Stand;
        }
        match march::keep_post(agent, leash.post, &self.crowds, scene, searches) {
            Wish::Stand => fight::dig_in(agent, scene).unwrap_or(Wish::Stand),
            walk => fight::pack_up(agent, scene).unwrap_or(walk),
        }
    }
}
