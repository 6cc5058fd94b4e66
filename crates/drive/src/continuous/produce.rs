//! Building, training and research: the tasks that spend stock.

use fieldcraft_game::{Action, Failure, Ground, KindId, Observation, Status, Task, Tick, Unit, UpgradeId};
use fieldcraft_raster::Point;

use super::agent::{Agent, Wish};
use super::gather::within_reach;
use super::scene::Scene;
use super::shape::{SLACK, Shape};
use super::trip::{Advice, Searches, head_for};

/// Ticks for which a lack of stock, or something on the site, is waited out.
const LONGEST_WAIT: Tick = 160;
/// Friends are sent off a site once its builder is this many cells away.
const CLEARING_DISTANCE: f64 = 4.0;

/// What this tick's steps have used up so far.
pub(super) struct Works {
    stock: Vec<u32>,
    started_sites: Vec<Shape>,
    started_research: Vec<UpgradeId>,
    /// The units that stand on a site that is wanted, and the way off it.
    pub trespassers: Vec<(usize, Point)>,
}

impl Works {
    pub fn new(stock: &[u32]) -> Self {
        Self { stock: stock.to_vec(), started_sites: vec![], started_research: vec![], trespassers: vec![] }
    }

    /// Does `action` if `cost` can be paid, and otherwise waits.
    fn buy(&mut self, agent: &mut Agent, cost: &[u32], action: Action) -> Wish {
        if cost.iter().enumerate().any(|(resource, due)| self.stock.get(resource).unwrap_or(&0) < due) {
            return wait(agent, Failure::CannotPay);
        }
        self.stock.iter_mut().zip(cost).for_each(|(held, due)| *held -= due);
        agent.progress.paid = true;
        Wish::Do(action)
    }

    pub fn train(&mut self, agent: &mut Agent, kind: KindId, scene: &Scene) -> Wish {
        if scene.kind(agent.index).is_mobile() || !may_make(agent.index, kind, scene) {
            return agent.fail(Failure::NotAllowed);
        }
        self.buy(agent, &scene.rules.kind(kind).cost, Action::Produce { kind, at: None })
    }

    pub fn research(&mut self, agent: &mut Agent, upgrade: UpgradeId, scene: &Scene) -> Wish {
        let (action, done) = (Action::Research { upgrade }, &scene.seen.upgrades);
        if done.contains(&upgrade) {
            return agent.finish();
        }
        let at_it = |unit: &Unit| {
            unit.owner == Some(scene.player) && unit.activity.as_ref().is_some_and(|now| now.action == action)
        };
        let wanted = scene.rules.upgrades.get(upgrade.0).filter(|wanted| {
            wanted.researched_by == scene.units[agent.index].kind
                && wanted.needs.iter().all(|need| done.contains(need))
                && !self.started_research.contains(&upgrade)
                && !scene.units.iter().any(at_it)
        });
        let Some(wanted) = wanted else { return agent.fail(Failure::NotAllowed) };
        let wish = self.buy(agent, &wanted.cost, action);
        self.started_research.extend(agent.progress.paid.then_some(upgrade));
        wish
    }

    pub fn build(
        &mut self,
        agent: &mut Agent,
        kind: KindId,
        site: Point,
        scene: &Scene,
        searches: &mut Searches,
    ) -> Wish {
        let index = agent.index;
        if !scene.kind(index).is_mobile() || !may_make(index, kind, scene) {
            return agent.fail(Failure::NotAllowed);
        }
        let plot = Shape::of(scene.rules.kind(kind).footprint, site);
        if scene.map.clamp(site) != site || self.is_built_on(plot, scene) {
            return agent.fail(Failure::SiteBlocked);
        }
        let occupied =
            plot.gap_to(&scene.shapes[index]) < CLEARING_DISTANCE && self.clear(plot, index, scene);
        let goal = if sees_all_of(index, plot, scene) {
            within_reach(index, plot, scene)
        } else {
            Shape::disc(site, 0.0)
        };
        match head_for(agent, goal, scene, searches) {
            Advice::Walk(walk) => Wish::Walk(walk),
            Advice::NoNearer => agent.fail(Failure::NoRoute),
            Advice::Stuck => agent.fail(Failure::Stuck),
            Advice::Arrived if occupied || !is_surveyed(plot, scene) => wait(agent, Failure::SiteBlocked),
            Advice::Arrived => {
                let wish =
                    self.buy(agent, &scene.rules.kind(kind).cost, Action::Produce { kind, at: Some(site) });
                self.started_sites.extend(agent.progress.paid.then_some(plot));
                wish
            }
        }
    }

    fn is_built_on(&self, plot: Shape, scene: &Scene) -> bool {
        let inner = Shape { half: plot.half - Point::new(1e-6, 1e-6), ..plot };
        let overlaps = |other: &Shape| {
            let gap = inner.gap_to(other);
            gap < 0.0 || (gap == 0.0 && other.rounding == 0.0)
        };
        plot.cells().any(|cell| scene.map.ground(cell) == Ground::Wall)
            || scene.map.structures().iter().any(|known| overlaps(&known.shape))
            || self.started_sites.iter().any(overlaps)
    }

    /// Sends everyone but `builder` off `plot`, and says whether anyone is still on it.
    fn clear(&mut self, plot: Shape, builder: usize, scene: &Scene) -> bool {
        let before = self.trespassers.len();
        scene.movers_near(plot.centre, plot.extent().length() + SLACK, |other| {
            if other != builder && plot.gap_to(&scene.shapes[other]) < SLACK {
                self.trespassers.push((other, way_off(plot, other, scene)));
            }
        });
        self.trespassers.len() > before
    }
}

/// The shortest of the four straight ways off `plot` that ends where unit `index` can stand.
fn way_off(plot: Shape, index: usize, scene: &Scene) -> Point {
    let (at, radius) = (scene.units[index].position, scene.radius(index));
    let length = |way: Point| way.dot(plot.extent()).abs() + radius - way.dot(at - plot.centre);
    let cost = |way: Point| (!scene.map.fits(at + way * length(way), radius), (length(way) * 64.0) as i64);
    let ways = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].map(|(x, y)| Point::new(x, y));
    ways.into_iter().min_by_key(|way| cost(*way)).unwrap_or_default()
}

fn is_surveyed(plot: Shape, scene: &Scene) -> bool {
    plot.cells().all(|cell| scene.map.ground(cell) == Ground::Open)
}

/// Whether fog can hide nothing on `plot` from unit `index`.
fn sees_all_of(index: usize, plot: Shape, scene: &Scene) -> bool {
    let farthest = scene.units[index].position.distance(plot.centre) + plot.extent().length();
    !scene.rules.fog || (farthest <= scene.kind(index).sight && is_surveyed(plot, scene))
}

fn may_make(index: usize, kind: KindId, scene: &Scene) -> bool {
    let made = scene.rules.kinds.get(kind.0);
    made.is_some_and(|made| made.made_by.contains(&scene.units[index].kind) && scene.owns_all(&made.needs))
}

fn wait(agent: &mut Agent, failure: Failure) -> Wish {
    agent.progress.waited += 1;
    if agent.progress.waited > LONGEST_WAIT { agent.fail(failure) } else { Wish::Stand }
}

/// Whether `unit` is in the middle of something that no step can interrupt.
pub(super) fn is_occupied(unit: &Unit) -> bool {
    let committed = |action: &Action| {
        matches!(action, Action::Produce { .. } | Action::Research { .. } | Action::SwitchMode { .. })
    };
    unit.absent || unit.unfinished || unit.activity.as_ref().is_some_and(|now| committed(&now.action))
}

/// How a task stands once `maker` has paid for it.
pub(super) fn status_when_paid(task: &Task, maker: &Unit, seen: &Observation) -> Status {
    let stands = |kind: KindId, site: Point| {
        seen.units.iter().any(|unit| {
            (unit.kind, unit.owner) == (kind, maker.owner)
                && unit.position.distance(site) < 1.0
                && !unit.unfinished
        })
    };
    match task {
        _ if is_occupied(maker) => Status::Paid,
        Task::Build { kind, site } if !stands(*kind, *site) => Status::Failed(Failure::TargetLost),
        _ => Status::Done,
    }
}
