//! Sites for town halls: buildable ground as near to as many resources as the rules allow.

use fieldcraft_raster::{Cell, Grid, Rect};

use super::clusters;
use crate::trafficability::Mover;
use crate::{Analysis, Base, BaseRules, Map, ObjectId, ObjectKind};

/// A resource with less than this share of the usual amount is there to block, not to be gathered.
const TOKEN_SHARE: f64 = 0.05;
/// A site must serve this share of the resources that the best one serves.
const LEAST_SHARE: f64 = 0.3;
/// Without rules, a hall serves resources this many of its shorter sides away.
const REACH_PER_SIDE: f64 = 2.5;
/// But at least this many cells away.
const LEAST_REACH: i32 = 4;

#[derive(Clone, Copy)]
struct Resource {
    id: ObjectId,
    rect: Rect,
}

pub(crate) fn find(analysis: &Analysis) -> Vec<Base> {
    let map = analysis.map();
    let resources = worth_gathering(map);
    let Some(rules) = map.base_rules().or_else(|| implied_rules(map, &resources)) else { return Vec::new() };
    let mut sites = Sites { analysis, rules, room: room_to_build(analysis, rules.gap), bases: Vec::new() };
    let mut unclaimed = resources;
    for (_, start) in map.objects().filter(|(_, object)| object.kind == ObjectKind::Start) {
        sites.found(start.rect, true, &mut unclaimed);
    }
    let rects: Vec<Rect> = unclaimed.iter().map(|resource| resource.rect).collect();
    for members in clusters(&rects, 2 * rules.reach + rules.footprint[0].max(rules.footprint[1])) {
        sites.settle(members.into_iter().map(|index| unclaimed[index]).collect());
    }
    let most = sites.bases.iter().map(|base| base.resources.len()).max().unwrap_or(0);
    sites.bases.retain(|base| base.start || base.resources.len() as f64 >= LEAST_SHARE * most as f64);
    sites.bases
}

fn worth_gathering(map: &Map) -> Vec<Resource> {
    let all = || map.objects().filter(|(_, object)| object.kind == ObjectKind::Resource);
    let usual = median(all().map(|(_, object)| object.amount).filter(|&amount| amount > 0).collect());
    let rich =
        all().filter(|(_, object)| f64::from(object.amount) >= TOKEN_SHARE * f64::from(usual.unwrap_or(0)));
    rich.map(|(id, object)| Resource { id, rect: object.rect.intersection(map.bounds()) }).collect()
}

fn median<T: Ord + Copy>(mut values: Vec<T>) -> Option<T> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}

/// A hall is the size of a start, or else of two resources by two. It keeps its shorter side from resources,
/// on the grid that they all lie on.
fn implied_rules(map: &Map, resources: &[Resource]) -> Option<BaseRules> {
    let start =
        map.objects().find(|(_, object)| object.kind == ObjectKind::Start).map(|(_, object)| object.rect);
    let usual_side =
        median(resources.iter().map(|resource| resource.rect.width.max(resource.rect.height)).collect());
    let footprint =
        start.map(|rect| [rect.width, rect.height]).or(usual_side.map(|side| [2 * side - side % 2; 2]))?;
    let footprint = footprint.map(|side| side.min(256));
    let gap = footprint[0].min(footprint[1]);
    let measures = resources.iter().flat_map(|resource| <[i32; 4]>::from(resource.rect));
    let alignment = measures.fold(gap, greatest_common_divisor);
    Some(BaseRules {
        footprint,
        gap,
        reach: ((REACH_PER_SIDE * f64::from(gap)) as i32).max(LEAST_REACH),
        alignment,
    })
}

fn greatest_common_divisor(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// The cells that a hall may cover. Blockers do not count, since they can be cleared.
fn room_to_build(analysis: &Analysis, gap: i32) -> Grid<bool> {
    let map = analysis.map();
    let mut room = map.buildable().cloned().unwrap_or_else(|| analysis.mover().open_terrain(map.bounds()));
    if let Some(unknown) = map.unknown() {
        room = room.zip(unknown, |&room, &unknown| room && !unknown);
    }
    for resource in worth_gathering(map) {
        resource.rect.grown(gap).intersection(map.bounds()).cells().for_each(|cell| room[cell] = false);
    }
    room
}

struct Sites<'a> {
    analysis: &'a Analysis,
    rules: BaseRules,
    room: Grid<bool>,
    bases: Vec<Base>,
}

impl Sites<'_> {
    /// Founds bases on the best sites until none is left that serves any of `resources`.
    fn settle(&mut self, mut resources: Vec<Resource>) {
        let mut offers: Vec<(Rect, f64)> =
            self.footprints_near(&resources).map(|footprint| (footprint, f64::MAX)).collect();
        let mut stale = self.room.bounds();
        loop {
            offers.retain_mut(|(footprint, worth)| {
                if footprint.overlaps(stale) {
                    *worth = self.worth(*footprint, &resources);
                }
                *worth > 0.0
            });
            let Some(&(footprint, _)) = offers.iter().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
            self.found(footprint, false, &mut resources);
            stale = footprint.union(self.last_claimed_reach());
        }
    }

    /// Holds every site that could have served a resource of the newest base.
    fn last_claimed_reach(&self) -> Rect {
        let ids = self.bases.last().into_iter().flat_map(|base| &base.resources);
        let rects = ids
            .filter_map(|&id| self.analysis.map().object(id))
            .map(|object| object.rect.grown(self.rules.reach + 1));
        rects.fold(Rect::default(), Rect::union)
    }

    fn footprints_near(&self, resources: &[Resource]) -> impl Iterator<Item = Rect> + use<> {
        let BaseRules { footprint: [width, height], reach, alignment, .. } = self.rules;
        let bounds = resources.iter().map(|resource| resource.rect).fold(Rect::default(), Rect::union);
        let area = bounds.grown(reach + width.max(height)).intersection(self.room.bounds());
        let aligned = move |cell: &Cell| cell.x % alignment == 0 && cell.y % alignment == 0;
        area.cells().filter(aligned).map(move |cell| Rect::new(cell.x, cell.y, width, height))
    }

    /// Greater for more and nearer resources; 0 where a hall cannot stand.
    fn worth(&self, footprint: Rect, resources: &[Resource]) -> f64 {
        if !footprint.cells().all(|cell| self.room.get(cell) == Some(&true)) {
            return 0.0;
        }
        let served = resources.iter().filter(|resource| self.serves(footprint, resource));
        // A large resource, such as a geyser, counts for more.
        served
            .map(|resource| {
                (f64::from(self.rules.reach + 1) - gap_between(footprint, resource.rect))
                    * (resource.rect.area() as f64).sqrt()
            })
            .sum()
    }

    /// Whether the resource is in reach, and a worker can walk to it without leaving the hall's surroundings.
    fn serves(&self, footprint: Rect, resource: &Resource) -> bool {
        if gap_between(footprint, resource.rect) > f64::from(self.rules.reach) {
            return false;
        }
        let place = |cell: Cell| self.analysis.place_at(cell).and_then(|id| self.analysis.place(id));
        let Some(home) = place(footprint.centre().cell()) else { return true };
        let around =
            resource.rect.grown(Mover::reach(self.analysis.profile()) + 1).intersection(self.room.bounds());
        let mut beside = around.cells().filter_map(place).filter(|place| !place.scrap).peekable();
        beside.peek().is_none()
            || beside.any(|place| place.id == home.id || home.neighbours.contains(&place.id))
    }

    fn found(&mut self, footprint: Rect, start: bool, unclaimed: &mut Vec<Resource>) {
        let resources = unclaimed
            .extract_if(.., |resource| self.serves(footprint, resource))
            .map(|resource| resource.id)
            .collect();
        let centre = footprint.centre();
        self.bases.push(Base {
            centre,
            footprint,
            place: self.analysis.place_at(centre.cell()),
            resources,
            start,
        });
        footprint.intersection(self.room.bounds()).cells().for_each(|cell| self.room[cell] = false);
    }
}

/// The straight distance in cells between the nearest edges of two rectangles.
fn gap_between(a: Rect, b: Rect) -> f64 {
    let dx = (f64::from(a.x) - f64::from(b.right())).max(f64::from(b.x) - f64::from(a.right())).max(0.0);
    let dy = (f64::from(a.y) - f64::from(b.bottom())).max(f64::from(b.y) - f64::from(a.bottom())).max(0.0);
    (dx * dx + dy * dy).sqrt()
}
