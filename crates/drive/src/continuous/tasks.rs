//! Hands each unit's task to the part that knows how to do it. Each family of tasks adds its methods to [`Shift`].

use fieldcraft_game::{Action, Failure, Stance, Task, Tick, UnitId};
use fieldcraft_raster::Point;

use super::agent::{Agent, Wish};
use super::berth::Berths;
use super::build::Plots;
use super::foe::Leash;
use super::gather::Miner;
use super::march::{self, Crowds};
use super::produce::{self, Purse};
use super::scene::Scene;
use super::traffic::Shove;
use super::trip::Searches;
use super::{cruise, fight, foe, siege};

/// Searches allowed in a tick: this many, and one more for every `UNITS_PER_SEARCH` units.
const FEWEST_SEARCHES: usize = 6;
const UNITS_PER_SEARCH: usize = 25;

/// What the units share while they make their wishes.
pub(super) struct Shift<'a> {
    pub scene: &'a Scene<'a>,
    pub searches: Searches,
    pub berths: Berths,
    pub miners: Vec<Miner>,
    pub purse: Purse,
    pub plots: Plots,
    /// The host of each unit that goes inside in this tick.
    pub entered: Vec<UnitId>,
    crowds: Crowds,
    /// What friends are capturing, and so is not to be destroyed.
    prizes: &'a [UnitId],
}

/// What each of `agents` wants to do in this tick.
pub(super) fn wishes(agents: &mut [Agent], prizes: &[UnitId], scene: &Scene) -> Vec<Wish> {
    let mut shift = Shift {
        scene,
        searches: Searches(FEWEST_SEARCHES + agents.len() / UNITS_PER_SEARCH),
        berths: Berths::new(agents),
        miners: agents.iter().filter_map(|agent| Miner::of(agent, scene)).collect(),
        purse: Purse::new(&scene.seen.stock),
        plots: Plots::default(),
        entered: Vec::new(),
        crowds: Crowds::new(agents, scene),
        prizes,
    };
    let wishes: Vec<_> = agents.iter_mut().map(|agent| shift.wish(agent)).collect();
    for (index, way_off) in shift.plots.trespassers {
        if let Ok(number) = agents.binary_search_by_key(&index, |agent| agent.index)
            && !matches!(wishes[number], Wish::Walk(_) if matches!(agents[number].task, Some(Task::Gather { .. })))
        {
            agents[number].shove = Some(Shove::firm(way_off, scene.beats));
        }
    }
    wishes
}

impl Shift<'_> {
    fn wish(&mut self, agent: &mut Agent) -> Wish {
        let unit = self.scene.units[agent.index];
        if cruise::goes_on(agent, self.scene) {
            return Wish::Cruise;
        }
        if let Some(host) = unit.inside {
            return self.wish_inside(agent, host);
        }
        if produce::is_occupied(unit) {
            return Wish::Busy;
        }
        if agent.progress.paid {
            return agent.progress.site.and_then(|site| self.help_with(agent, site)).unwrap_or(Wish::Busy);
        }
        let Some(task) = agent.task.take() else { return self.tend_in_range(agent).unwrap_or(Wish::Stand) };
        let wish = if self.makes_sense(agent.index, &task) {
            self.pursue(agent, &task)
        } else {
            agent.fail(Failure::NotAllowed)
        };
        agent.task = Some(task);
        match wish {
            Wish::Walk(_) => siege::pack_up(agent, self.scene).unwrap_or(wish),
            _ => wish,
        }
    }

    fn wish_inside(&self, agent: &mut Agent, inside: UnitId) -> Wish {
        match agent.task {
            None => {}
            Some(Task::Garrison { host }) if host == inside => _ = agent.finish(),
            Some(Task::Ungarrison) => {
                agent.wait(Failure::NoRoom, self.scene);
                return Wish::Do(Action::Leave);
            }
            Some(_) => _ = agent.fail(Failure::NotAllowed),
        }
        Wish::Busy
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
        let scene = self.scene;
        match *task {
            Task::Go { ref route, arrive_at, stance } => self.go(agent, route, arrive_at, stance),
            Task::Hold { post, leash } => self.hold(agent, Leash { post, length: leash }),
            Task::Attack { target } => fight::attack(agent, target, scene, &mut self.searches),
            Task::Gather { deposit } => self.gather(agent, deposit),
            Task::Build { kind, site } => self.build(agent, kind, site),
            Task::Train { kind } => self.train(agent, kind, 1),
            Task::TrainMany { kind, count } => self.train(agent, kind, count),
            Task::Research { upgrade } => self.purse.research(agent, upgrade, scene),
            Task::SwitchMode { mode } => siege::switch_as_told(agent, mode, scene),
            Task::Repair { target } => self.repair(agent, target),
            Task::Heal { target } => self.heal(agent, target),
            Task::Capture { target } => self.capture(agent, target),
            Task::Garrison { host } => self.garrison(agent, host),
            Task::Ungarrison => agent.finish(),
            _ => agent.fail(Failure::NotAllowed),
        }
    }

    /// What `agent` does about the enemies and the wounded near it, if anything.
    fn skirmish(&mut self, agent: &mut Agent, leash: Option<Leash>) -> Option<Wish> {
        self.tend(agent, leash).or_else(|| {
            let foe = foe::find(agent, leash, self.prizes, self.scene)?;
            fight::engage(agent, foe, leash, self.scene, &mut self.searches)
        })
    }

    fn go(&mut self, agent: &mut Agent, route: &[Point], arrive_at: Option<Tick>, stance: Stance) -> Wish {
        let scene = self.scene;
        let arrive_at = arrive_at.filter(|_| !scene.plain);
        (stance == Stance::Engage)
            .then(|| self.skirmish(agent, None))
            .flatten()
            .or_else(|| siege::pack_up(agent, scene))
            .unwrap_or_else(|| march::go(agent, (route, arrive_at), &self.crowds, scene, &mut self.searches))
    }

    fn hold(&mut self, agent: &mut Agent, leash: Leash) -> Wish {
        let (scene, index) = (self.scene, agent.index);
        if !scene.kind(index).is_mobile() {
            return self.tend_in_range(agent).unwrap_or(Wish::Stand);
        }
        if let Some(wish) = self.skirmish(agent, Some(leash)) {
            return wish;
        }
        let is_posted =
            || scene.units[index].position.distance(leash.post) <= leash.length + scene.radius(index);
        if scene.speed(index) == 0.0 && is_posted() {
            return Wish::Stand;
        }
        match march::keep_post(agent, leash.post, &self.crowds, scene, &mut self.searches) {
            Wish::Stand => siege::dig_in(agent, scene).unwrap_or(Wish::Stand),
            walk => walk,
        }
    }
}
