//! Some of our units, taken as a body.

use fieldcraft_game::{Unit, UnitId};
use fieldcraft_raster::{Cell, DisjointSets, Point};
use fieldcraft_tactics as tactics;

use super::force::Force;
use crate::pick::{centre_of, nearest};
use crate::world::roles::reach_of;
use crate::world::situation::Situation;
use crate::world::ways;

/// The members of a squad on one tick. Never empty.
pub(crate) struct Squad<'a> {
    pub members: Vec<&'a Unit>,
    /// The position of the member in the middle of its main body, so never inside a wall.
    pub centre: Point,
    /// The radius of the widest member.
    pub radius: f64,
    /// The speed of the slowest.
    pub speed: f64,
    /// The longest distance, centre to centre, at which a member hits in its present mode.
    pub reach: f64,
    /// How far from the centre a member is still with the others.
    pub extent: f64,
    /// The radius of the ground that it covers when it stands in a crowd.
    pub crowd_radius: f64,
    pub flies: bool,
}

impl<'a> Squad<'a> {
    pub fn new(members: Vec<&'a Unit>, situation: &Situation) -> Option<Self> {
        let main = clusters(situation, &members, |unit| unit.position).into_iter().max_by_key(Vec::len)?;
        let positions = || main.iter().map(|unit| unit.position);
        let centre = nearest(centre_of(positions())?, positions(), |&at| at)?;
        let kinds = || members.iter().map(|unit| situation.own_rules.kind(unit.kind));
        let radius = kinds().map(|kind| kind.footprint.radius()).fold(0.0, f64::max);
        let speed = kinds().map(|kind| kind.speed).reduce(f64::min)?;
        let reach = kinds().zip(&members).map(|(kind, unit)| reach_of(kind, unit.mode)).fold(0.0, f64::max);
        let crowd_radius = situation.doctrine.formation.crowd_ratio * radius * (members.len() as f64).sqrt();
        let (extent, flies) =
            (2.0 * crowd_radius + situation.roles.span, kinds().all(|it| it.movement.flies));
        Some(Self { members, centre, radius, speed, reach, extent, crowd_radius, flies })
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> {
        self.members.iter().map(|unit| unit.id)
    }

    pub fn force(&self, situation: &Situation) -> Force {
        Force::of(situation.rules, self.members.iter().copied())
    }

    /// The members that are not stragglers.
    pub fn present(&self) -> impl Iterator<Item = &'a Unit> {
        self.members.iter().copied().filter(|unit| unit.position.distance(self.centre) <= self.extent)
    }

    /// The share of the members that are within `distance` of `point`.
    pub fn share_near(&self, point: Point, distance: f64) -> f64 {
        let near = self.members.iter().filter(|unit| unit.position.distance(point) <= distance);
        near.count() as f64 / self.members.len() as f64
    }

    /// The share of the members that could soon take part in a fight.
    pub fn share_at_hand(&self) -> f64 {
        self.share_near(self.centre, 1.5 * self.extent)
    }

    pub fn is_gathered(&self, situation: &Situation) -> bool {
        self.share_at_hand() >= situation.doctrine.formation.gathered_share
    }

    /// Whether so many of its shooters are elsewhere that its line would have gaps.
    pub fn is_scattered(&self, situation: &Situation) -> bool {
        let missing = (1.0 - self.share_near(self.centre, self.extent)) * self.ranged_share(situation);
        let settings = &situation.doctrine.formation;
        let bearable = if situation.can_grow() { settings.recruit_share } else { settings.straggler_share };
        situation.doctrine.massing && missing > bearable
    }

    /// The share of it that can shoot over a rank of friends. Only those gain by a line, or lose by lacking one.
    pub fn ranged_share(&self, situation: &Situation) -> f64 {
        let is_ranged = |unit: &&&Unit| situation.roles.is_ranged(situation.kind(unit));
        self.members.iter().filter(is_ranged).count() as f64 / self.members.len() as f64
    }

    /// Whether it has guns that dig in and can expect help. Such a squad is lost if it packs up under fire.
    pub fn stands_fast(&self, situation: &Situation) -> bool {
        situation.can_grow()
            && self.members.iter().any(|unit| situation.kind(unit).speed_in(unit.mode) == 0.0)
    }

    /// Its shortest way to `goal`, which for fliers is straight.
    pub fn shortest_way(&self, situation: &Situation, goal: Point) -> Vec<Point> {
        if self.flies {
            vec![self.centre, goal]
        } else {
            ways::shortest(situation, self.centre, goal, self.radius)
        }
    }

    /// Its [cautious](ways::cautious) way to `goal`. Fliers go straight.
    pub fn cautious_way(
        &self,
        situation: &Situation,
        goal: Point,
        feared: impl Fn(Point) -> bool,
    ) -> Vec<Point> {
        if self.flies {
            vec![self.centre, goal]
        } else {
            ways::cautious(situation, (self.centre, goal), self.radius, feared)
        }
    }

    /// The squad as the tactics crate counts it.
    pub fn marching(&self, situation: &Situation) -> tactics::Force {
        let spacing =
            (2.0 * self.radius).max(situation.roles.body) * situation.doctrine.formation.spacing_ratio;
        let mut force = tactics::Force::new(self.members.len() as u32, self.speed, spacing);
        force.radius = self.radius;
        force
    }
}

/// Groups the items that stand so near one another that they would fight together.
pub(crate) fn clusters<T: Copy>(situation: &Situation, items: &[T], at: impl Fn(&T) -> Point) -> Vec<Vec<T>> {
    let side = situation.spans(situation.doctrine.formation.cluster_spans).max(2.0 * situation.roles.body);
    let block_of = |item: &T| (at(item) * (1.0 / side)).cell();
    let mut blocks: Vec<Cell> = items.iter().map(block_of).collect();
    blocks.sort_unstable();
    blocks.dedup();
    let mut sets = DisjointSets::new(blocks.len());
    for (index, block) in blocks.iter().enumerate() {
        for other in block.neighbours8().iter().filter_map(|next| blocks[..index].binary_search(next).ok()) {
            sets.join(index as u32, other as u32);
        }
    }
    let (numbers, count) = sets.numbered();
    let mut groups = vec![Vec::new(); count];
    for item in items {
        let block = block_of(item);
        groups[numbers[blocks.partition_point(|&other| other < block)] as usize].push(*item);
    }
    groups
}
