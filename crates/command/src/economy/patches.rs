//! Groups the known deposits into patches, such as a mineral line or the near side of a forest.

use fieldcraft_game::{Kind, KindId, Unit};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::lodes::{Lode, usual_gatherer};
use crate::pick::centre_of;
use crate::world::roles::short_walk;
use crate::world::situation::Situation;

/// The most patches of one resource, which are the nearest.
const MOST_PATCHES: usize = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Patch {
    /// That of its nearest deposit. The others are worked as fast.
    pub kind: KindId,
    pub resource: usize,
    pub middle: Point,
    /// The deposits that can be got at now.
    pub count: u32,
    pub amount: f64,
    /// The mean walk from those to the nearest depot, in cells.
    pub walk: f64,
    /// Whether a depot stands so near that another would not help.
    pub is_served: bool,
}

pub(super) fn radius(situation: &Situation) -> f64 {
    let speed = situation.roles.gatherer.map_or(0.0, |id| situation.rules.kind(id).speed);
    (speed * f64::from(situation.ticks(situation.doctrine.gathering.patch_beats)))
        .max(3.0 * situation.roles.body)
}

/// The patches of one `resource`, nearest first, as its `lodes` are. Depots that are only `planned` count too.
pub(super) fn find(
    situation: &Situation,
    resource: usize,
    lodes: &[Lode],
    planned: &[(KindId, Point)],
) -> Vec<Patch> {
    let (rules, radius) = (situation.own_rules, radius(situation));
    let standing = situation.own.iter().map(|unit| (unit.kind, unit.position));
    let depots: Vec<_> =
        standing.chain(planned.iter().copied()).filter(|it| rules.kind(it.0).accepts(resource)).collect();
    let rate = |unit: &Unit| usual_gatherer(situation, unit.kind).map(|it| rules.gather_rate(it, unit.kind));
    let mut free: Vec<&Lode> = lodes.iter().filter(|lode| lode.unit.owner.is_none()).collect();
    let mut patches = Vec::new();
    while let Some(&seed) =
        free.iter().find(|lode| lode.stand.is_some()).filter(|_| patches.len() < MOST_PATCHES)
    {
        let seed_rate = rate(seed.unit);
        let is_by = |lode: &Lode, at: Point| {
            lode.unit.position.distance(at) <= radius
                && (lode.unit.kind == seed.unit.kind || rate(lode.unit) == seed_rate)
        };
        let near = free.iter().filter(|lode| is_by(lode, seed.unit.position)).map(|lode| lode.unit.position);
        let centre = centre_of(near).unwrap_or(seed.unit.position);
        let members: Vec<&Lode> =
            free.extract_if(.., |lode| lode.unit.id == seed.unit.id || is_by(lode, centre)).collect();
        let open = || members.iter().filter(|lode| lode.stand.is_some());
        let middle = centre_of(members.iter().map(|lode| lode.unit.position)).unwrap_or(centre);
        let gap = |&(kind, at): &(KindId, Point)| {
            rules.kind(kind).footprint.gap(at, Kind::default().footprint, middle)
        };
        let mean_gap = open().map(|lode| lode.gap).sum::<f64>() / open().count() as f64;
        let spread = members.iter().map(|lode| lode.unit.position.distance(middle)).sum::<f64>()
            / members.len() as f64;
        let reach = spread + situation.kind(seed.unit).footprint.half_size().x + short_walk(rules);
        let Some(detour) = seed.detour(situation) else { continue };
        patches.push(Patch {
            kind: seed.unit.kind,
            resource,
            middle,
            count: open().count() as u32,
            amount: members.iter().map(|lode| f64::from(lode.unit.amount)).sum(),
            walk: mean_gap + detour,
            is_served: depots.iter().any(|depot| gap(depot) <= reach) && detour <= radius,
        });
    }
    patches
}
