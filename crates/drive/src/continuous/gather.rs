//! The round trip between a deposit and a depot, and on to the next deposit when one is spent or full.

use fieldcraft_game::{Action, Failure, KindId, UnitId};
use serde::{Deserialize, Serialize};

use super::agent::{Agent, Wish};
use super::berth::{Approach, within_reach};
use super::map::Landmark;
use super::scene::Scene;
use super::shape::Shape;
use super::tasks::Shift;
use super::trip::{Advice, head_for};
use super::{fight, is_doing};

/// How far from a deposit another is looked for, in bodies, when it is full and when it is spent.
const NEIGHBOURING: f64 = 6.0;
const NEARBY: f64 = 16.0;
/// The most deposits and depots that a gatherer fails to reach, one after another, before it gives up.
const MOST_SHUNNED: usize = 6;
/// The most deposits that are tried for a free berth in one search.
const MOST_TRIED: usize = 12;

/// The deposit that a gatherer works now, as it was last known.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Source {
    id: UnitId,
    kind: KindId,
    shape: Shape,
}

/// Why a gatherer wants another deposit.
#[derive(Clone, Copy, PartialEq)]
enum Cause {
    Full,
    Useless,
}

impl Shift<'_> {
    pub fn gather(&mut self, agent: &mut Agent, ordered: UnitId) -> Wish {
        let (scene, unit) = (self.scene, self.scene.units[agent.index]);
        let Some(gathering) = &scene.kind(agent.index).gathering else {
            return agent.fail(Failure::NotAllowed);
        };
        if let Some(Source { id, .. }) = agent.progress.source
            && is_doing(unit, |now| matches!(*now, Action::Gather { deposit } if deposit == id))
        {
            return Wish::Busy;
        }
        let is_full = !gathering.straight_to_stock && unit.amount >= gathering.load.max(1);
        if is_full && agent.progress.source.is_some() {
            return self.deliver(agent);
        }
        match self.deposit_for(agent, ordered) {
            Err(failure) => agent.fail(failure),
            Ok(None) if unit.amount == 0 || gathering.straight_to_stock => agent.finish(),
            Ok(Some(deposit)) if !is_full => self.work(agent, &deposit),
            Ok(_) => self.deliver(agent),
        }
    }

    /// The deposit to go to, or `None` if the last is spent.
    fn deposit_for(&mut self, agent: &mut Agent, ordered: UnitId) -> Result<Option<Landmark>, Failure> {
        let (scene, index, source) = (self.scene, agent.index, agent.progress.source);
        let known = scene.map.landmark(source.map_or(ordered, |source| source.id));
        let is_new = !agent.progress.found_deposit;
        match known.filter(|deposit| can_work(index, deposit, scene)) {
            Some(&deposit) if !agent.progress.shunned.contains(&deposit.id) => {
                agent.progress.found_deposit = true;
                agent.progress.source = Some(Source::of(&deposit));
                let is_buried = is_new && !scene.going(index).is_exposed(deposit.shape);
                Ok(is_buried.then(|| self.move_on(agent, Cause::Useless)).flatten().or(Some(deposit)))
            }
            None if is_new && scene.locate(ordered).is_some() => Err(Failure::NotAllowed),
            None if is_new => Err(Failure::TargetLost),
            _ => {
                let next = self.move_on(agent, Cause::Useless);
                agent.progress.source = next.as_ref().map(Source::of);
                Ok(next)
            }
        }
    }

    fn work(&mut self, agent: &mut Agent, deposit: &Landmark) -> Wish {
        let (scene, index, id) = (self.scene, agent.index, deposit.id);
        agent.progress.depot = None;
        if deposit.unfinished {
            return self.help_with(agent, id).unwrap_or(Wish::Stand);
        }
        if let Some(prey) = Source::of(deposit).as_prey(scene) {
            return fight::hunt(agent, prey, scene, &mut self.searches);
        }
        let zone = within_reach(index, deposit.shape, scene);
        match self.berths.approach(agent, zone, scene, &mut self.searches) {
            Approach::Going(wish) => wish,
            Approach::Crowded(wish) => {
                if scene.is_turn(index, 4) {
                    self.move_on(agent, Cause::Full);
                }
                wish
            }
            Approach::Failed(failure) => {
                agent.progress.shunned.push(id);
                // The way ends here, so what can be had is what is near here.
                agent.progress.source = Some(Source { shape: scene.shapes[index], ..Source::of(deposit) });
                let has_tries = agent.progress.shunned.len() <= MOST_SHUNNED;
                if has_tries && self.move_on(agent, Cause::Useless).is_some() {
                    Wish::Stand
                } else {
                    agent.fail(failure)
                }
            }
            Approach::There => self.begin(agent, deposit),
        }
    }

    /// Starts on a deposit that is in reach, unless a neighbour would spare a wait.
    fn begin(&mut self, agent: &mut Agent, deposit: &Landmark) -> Wish {
        let (scene, id) = (self.scene, deposit.id);
        let Some(seen) = scene.seen.unit(id) else { return agent.wait(Failure::TargetLost, scene) };
        if seen.amount == 0 {
            agent.progress.shunned.push(id);
            return Wish::Stand;
        }
        if self.miners.iter().filter(|miner| miner.at_work && miner.deposit == id).count()
            >= slots(deposit, scene)
        {
            let never_leave =
                scene.kind(agent.index).gathering.as_ref().is_some_and(|it| it.straight_to_stock);
            let looks = !never_leave || agent.progress.waited == 0 || scene.is_turn(agent.index, 16);
            if looks && self.move_on(agent, Cause::Full).is_some() {
                return Wish::Stand;
            }
            if never_leave {
                return agent.wait(Failure::NoRoom, scene);
            }
        }
        agent.progress.shunned.clear();
        self.note_miner(Miner { id: agent.id, deposit: id, at_work: true });
        Wish::Do(Action::Gather { deposit: id })
    }

    fn note_miner(&mut self, miner: Miner) {
        self.miners.retain(|other| other.id != miner.id);
        self.miners.push(miner);
    }

    /// Sends `agent` to the handiest deposit like its present one that it can get at, and prefers one with a free slot.
    fn move_on(&mut self, agent: &mut Agent, cause: Cause) -> Option<Landmark> {
        let (scene, index, source) = (self.scene, agent.index, agent.progress.source?);
        let (going, at) = (scene.going(index), scene.units[index].position);
        let nature = |kind: KindId| {
            let kind = scene.rules.kind(kind);
            (kind.deposit.as_ref().map(|deposit| deposit.resource), kind.is_mobile(), kind.made_by.is_empty())
        };
        let wanted = nature(source.kind);
        let depot = nearest_depot(agent, source.shape, wanted.0?, scene).map(|depot| scene.shapes[depot]);
        let radius = scene.cells(if cause == Cause::Full { NEIGHBOURING } else { NEARBY });
        let mut choices = Vec::new();
        scene.map.landmarks_near(source.shape.centre, radius + source.shape.radius(), |other| {
            let gap = source.shape.gap_to(&other.shape);
            if gap <= radius
                && other.id != source.id
                && nature(other.kind) == wanted
                && !other.unfinished
                && going.is_exposed(other.shape)
                && can_work(index, other, scene)
                && !agent.progress.shunned.contains(&other.id)
            {
                let is_full =
                    self.miners.iter().filter(|it| it.deposit == other.id).count() >= slots(other, scene);
                if !is_full || cause != Cause::Full {
                    choices.push((
                        is_full,
                        gap + depot.map_or(0.0, |depot| depot.gap_to(&other.shape)),
                        other,
                    ));
                }
            }
        });
        choices.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let berth = agent.progress.berth.take();
        let has_room = |deposit: &&Landmark| {
            let spot = self.berths.choose(agent, within_reach(index, deposit.shape, scene), scene);
            spot.is_some_and(|spot| going.connects(at, spot))
        };
        let mut tried = choices.iter().map(|choice| choice.2).take(MOST_TRIED);
        let last_resort = tried.clone().next().filter(|_| cause != Cause::Full);
        let Some(&next) = tried.find(has_room).or(last_resort) else {
            agent.progress.berth = berth;
            return None;
        };
        (agent.progress.source, agent.progress.waited, agent.trip) = (Some(Source::of(&next)), 0, None);
        self.note_miner(Miner { id: agent.id, deposit: next.id, at_work: false });
        Some(next)
    }

    fn deliver(&mut self, agent: &mut Agent) -> Wish {
        let (scene, index) = (self.scene, agent.index);
        (agent.progress.berth, agent.progress.waited) = (None, 0);
        if is_doing(scene.units[index], |now| matches!(now, Action::Unload { .. })) {
            return Wish::Busy;
        }
        let resource = scene.units[index].carrying.unwrap_or(0);
        // It keeps to its choice, since the way to one depot may pass nearer to another.
        let is_chosen = |&depot: &usize| Some(scene.units[depot].id) == agent.progress.depot;
        let kept =
            scene.depots.iter().copied().find(is_chosen).filter(|&it| scene.kind(it).accepts(resource));
        let Some(depot) = kept.or_else(|| nearest_depot(agent, scene.shapes[index], resource, scene)) else {
            return agent.fail(Failure::TargetLost);
        };
        let id = scene.units[depot].id;
        agent.progress.depot = Some(id);
        let failure =
            match head_for(agent, within_reach(index, scene.shapes[depot], scene), scene, &mut self.searches)
            {
                Advice::Walk(walk) => return Wish::Walk(walk),
                Advice::Arrived => return Wish::Do(Action::Unload { depot: id }),
                Advice::NoNearer => Failure::NoRoute,
                Advice::Stuck => Failure::Stuck,
            };
        agent.progress.shunned.push(id);
        (agent.progress.depot, agent.trip) = (None, None);
        let has_other = nearest_depot(agent, scene.shapes[index], resource, scene).is_some();
        if has_other && agent.progress.shunned.len() <= MOST_SHUNNED {
            Wish::Stand
        } else {
            agent.fail(failure)
        }
    }
}

impl Source {
    fn of(deposit: &Landmark) -> Self {
        Self { id: deposit.id, kind: deposit.kind, shape: deposit.shape }
    }

    /// Its index in `scene`, if it is game that has yet to be killed.
    pub fn as_prey(&self, scene: &Scene) -> Option<usize> {
        let moves = scene.rules.kind(self.kind).is_mobile();
        moves.then(|| scene.index_of(self.id)).flatten().filter(|&index| scene.is_prey(index))
    }
}

/// A gatherer that counts on a deposit.
pub(super) struct Miner {
    id: UnitId,
    deposit: UnitId,
    at_work: bool,
}

impl Miner {
    pub fn of(agent: &Agent, scene: &Scene) -> Option<Self> {
        let deposit = agent.progress.source?.id;
        let at_work = is_doing(scene.units[agent.index], |now| matches!(now, Action::Gather { .. }));
        Some(Self { id: agent.id, deposit, at_work })
    }
}

fn slots(deposit: &Landmark, scene: &Scene) -> usize {
    scene.rules.kind(deposit.kind).deposit.as_ref().map_or(0, |deposit| deposit.slots as usize)
}

fn can_work(index: usize, deposit: &Landmark, scene: &Scene) -> bool {
    deposit.owner.is_none_or(|owner| owner == scene.player)
        && scene.rules.gather_rate(scene.units[index].kind, deposit.kind) > 0.0
}

fn nearest_depot(agent: &Agent, from: Shape, resource: usize, scene: &Scene) -> Option<usize> {
    let serves = |&depot: &usize| {
        scene.kind(depot).accepts(resource)
            && !scene.units[depot].absent
            && !agent.progress.shunned.contains(&scene.units[depot].id)
    };
    let gap = |depot: usize| from.gap_to(&scene.shapes[depot]);
    scene.depots.iter().copied().filter(serves).min_by(|&a, &b| gap(a).total_cmp(&gap(b)))
}
