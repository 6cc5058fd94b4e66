//! Putting up a building: whether its site will do, getting it cleared, and laying it.

use fieldcraft_game::{Action, Failure, Ground, Kind, KindId, MakerFate, Unit, UnitId};
use fieldcraft_raster::{Cell, Point};

use super::agent::{Agent, Wish};
use super::berth::within_reach;
use super::map::Landmark;
use super::scene::Scene;
use super::shape::{SLACK, Shape};
use super::tasks::Shift;
use super::trip::{Advice, head_for};

/// Friends are sent off a site once its builder is this many bodies away.
const CLEARING_DISTANCE: f64 = 4.0;
/// Beats between a builder's checks of its site on the way there.
const CHECK_PERIOD: u64 = 8;

/// The sites that are wanted in this tick.
#[derive(Default)]
pub(super) struct Plots {
    /// Those that have been paid for.
    laid: Vec<Landmark>,
    /// The units that stand on one, and the way off it.
    pub trespassers: Vec<(usize, Point)>,
}

impl Shift<'_> {
    pub fn build(&mut self, agent: &mut Agent, kind: KindId, site: Point) -> Wish {
        let (scene, index) = (self.scene, agent.index);
        let Some(made) = scene.rules.kinds.get(kind.0).filter(|_| scene.kind(index).is_mobile()) else {
            return agent.fail(Failure::NotAllowed);
        };
        let plot = Shape::of(made.footprint, site);
        if let Some(wish) = self.join(agent, kind, plot) {
            return wish;
        }
        let is_near =
            plot.gap_to(&scene.shapes[index]) < scene.cells(CLEARING_DISTANCE) + scene.kind(index).reach;
        if is_near || agent.trip.is_none() || scene.is_turn(index, CHECK_PERIOD) {
            if !self.purse.may_make(index, kind, 1, scene) {
                return agent.fail(Failure::NotAllowed);
            }
            if !self.plots.is_free(agent.id, kind, plot, scene) {
                return agent.fail(Failure::SiteBlocked);
            }
        }
        let stays_outside = made.maker == MakerFate::Freed || has_crew(made);
        let is_occupied = is_near && !made.walkable && self.plots.clear(plot, index, scene);
        let unknown = plot.cells().find(|&cell| scene.map.ground(cell) == Ground::Unknown);
        let is_in_the_way = stays_outside
            && !made.walkable
            && !scene.passes_friends(index)
            && plot.gap_to(&scene.shapes[index]) < SLACK;
        let goal = match unknown {
            Some(cell) if stays_outside => Shape::disc(cell.centre(), 0.0),
            None if is_in_the_way => Shape::disc(way_off(plot, index, scene).1, 0.0),
            None if stays_outside || sees_all_of(index, plot, scene) => within_reach(index, plot, scene),
            _ => Shape::disc(site, 0.0),
        };
        match head_for(agent, goal, scene, &mut self.searches) {
            Advice::Walk(walk) => Wish::Walk(walk),
            Advice::NoNearer => agent.fail(Failure::NoRoute),
            Advice::Stuck => agent.fail(Failure::Stuck),
            Advice::Arrived if is_occupied || is_in_the_way || unknown.is_some() => {
                agent.wait(Failure::SiteBlocked, scene)
            }
            // A site that has just been laid on top of it moves it out of reach.
            Advice::Arrived
                if self.plots.laid.iter().any(|it| it.shape.gap_to(&scene.shapes[index]) < SLACK) =>
            {
                Wish::Stand
            }
            Advice::Arrived if !self.plots.suits(kind, site, scene) => agent.fail(Failure::SiteBlocked),
            Advice::Arrived => {
                let wish = self.purse.buy(agent, kind, 1, Action::Produce { kind, at: Some(site) }, scene);
                let laid = Unit::new(agent.id, kind, Some(scene.player), site, 1);
                let laid = Landmark { unfinished: true, ..Landmark::of(&laid, scene.rules) };
                self.plots.laid.extend(agent.progress.paid.then_some(laid));
                wish
            }
        }
    }

    /// Trains as [`Purse::train`](super::produce::Purse::train) does, once a building that is to grow has room to.
    pub fn train(&mut self, agent: &mut Agent, kind: KindId, count: u32) -> Wish {
        let (scene, index) = (self.scene, agent.index);
        let grows = |made: &&Kind| {
            made.maker == MakerFate::UsedUp
                && !made.is_mobile()
                && made.footprint != scene.kind(index).footprint
        };
        if let Some(made) = scene.rules.kinds.get(kind.0).filter(grows)
            && self.purse.may_make(index, kind, count, scene)
        {
            let plot = Shape::of(made.footprint, scene.units[index].position);
            if !self.plots.is_free(agent.id, kind, plot, scene) {
                return agent.fail(Failure::SiteBlocked);
            } else if self.plots.clear(plot, index, scene) {
                return agent.wait(Failure::SiteBlocked, scene);
            }
        }
        self.purse.train(agent, kind, count, scene)
    }

    /// Has `agent` join the crew, if a friend has begun the very building that it was told to.
    fn join(&mut self, agent: &mut Agent, kind: KindId, plot: Shape) -> Option<Wish> {
        let (scene, made) = (self.scene, self.scene.rules.kind(kind));
        if !has_crew(made) || !made.made_by.contains(&scene.units[agent.index].kind) {
            return None;
        }
        let is_it = |other: &Landmark| {
            (other.kind, other.owner, other.unfinished) == (kind, Some(scene.player), true)
                && other.shape.centre.distance(plot.centre) < SLACK
        };
        if self.plots.laid.iter().any(is_it) {
            return Some(Wish::Stand);
        }
        let mut site = None;
        scene.map.landmarks_near(plot.centre, 0.0, |other| site = site.or(is_it(other).then_some(other.id)));
        (agent.progress.site, agent.progress.paid) = (Some(site?), true);
        self.help_with(agent, site?)
    }
}

/// Whether builders work on a `kind` from outside, where others can join them.
pub(super) fn has_crew(kind: &Kind) -> bool {
    kind.crew.is_some() && kind.maker == MakerFate::Busy
}

impl Plots {
    /// Whether nothing that is known of the ground, or of what stands on it, rules out a `kind` on `plot`.
    fn is_free(&self, maker: UnitId, kind: KindId, plot: Shape, scene: &Scene) -> bool {
        let (rules, inner) = (scene.rules, Shape { half: plot.half - Point::new(1e-6, 1e-6), ..plot });
        let overlaps = |other: &Landmark| {
            let gap = inner.gap_to(&other.shape);
            (gap < 0.0 || (gap == 0.0 && other.shape.rounding == 0.0))
                && other.id != maker
                && !rules.kind(other.kind).is_mobile()
                && !rules.kind(kind).site.on.contains(&other.kind)
        };
        let bears = |cell: Cell| {
            let ground = scene.map.ground(cell);
            ground == Ground::Unknown || rules.may_build_on(kind, ground)
        };
        let mut is_free = scene.map.clamp(plot.centre) == plot.centre
            && plot.cells().all(bears)
            && !self.laid.iter().any(overlaps);
        scene.map.landmarks_near(plot.centre, plot.radius(), |other| is_free &= !overlaps(other));
        is_free
    }

    /// Whether `site` is in the territory, and among the neighbours, that a `kind` needs.
    fn suits(&self, kind: KindId, site: Point, scene: &Scene) -> bool {
        let needs = &scene.rules.kind(kind).site;
        let spaced = needs.beside.iter().chain(&needs.apart).flat_map(|spacing| &spacing.kinds);
        let named: Vec<_> = spaced.chain(&needs.on).collect();
        let known = if named.is_empty() { &[] } else { scene.map.landmarks() };
        let as_unit = |it: &Landmark| {
            let mut unit = Unit::new(it.id, it.kind, it.owner, it.shape.centre, 1);
            unit.unfinished = it.unfinished;
            unit
        };
        let fixed: Vec<_> =
            known.iter().chain(&self.laid).filter(|it| named.contains(&&it.kind)).map(as_unit).collect();
        let neighbours = fixed.iter().chain(scene.units.iter().copied());
        needs.territory.allows(scene.player, scene.map.holder(site.cell()))
            && scene.rules.suits_neighbours(kind, site, scene.player, neighbours)
    }

    /// Sends everyone but `builder` off `plot`, and says whether anyone is still on it.
    fn clear(&mut self, plot: Shape, builder: usize, scene: &Scene) -> bool {
        let before = self.trespassers.len();
        scene.movers_near(plot.centre, plot.extent().length() + SLACK, |other| {
            if other != builder && plot.gap_to(&scene.shapes[other]) < SLACK {
                self.trespassers.push((other, way_off(plot, other, scene).0));
            }
        });
        self.trespassers.len() > before
    }
}

/// The shortest of the four straight ways off `plot` that ends where unit `index` can stand, and that end.
fn way_off(plot: Shape, index: usize, scene: &Scene) -> (Point, Point) {
    let (at, radius) = (scene.units[index].position, scene.radius(index));
    let length = |way: Point| way.dot(plot.extent()).abs() + radius - way.dot(at - plot.centre);
    let cost = |way: Point| {
        let fits = scene.going(index).fits(at + way * length(way), radius);
        (!fits, (length(way) / scene.scale.body * 64.0) as i64)
    };
    let ways = [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)].map(|(x, y)| Point::new(x, y));
    let way = ways.into_iter().min_by_key(|way| cost(*way)).unwrap_or_default();
    (way, at + way * (length(way) + 8.0 * SLACK))
}

/// Whether fog can hide nothing on `plot` from unit `index`.
fn sees_all_of(index: usize, plot: Shape, scene: &Scene) -> bool {
    let farthest = scene.units[index].position.distance(plot.centre) + plot.extent().length();
    !scene.rules.fog || farthest <= scene.kind(index).sight
}
