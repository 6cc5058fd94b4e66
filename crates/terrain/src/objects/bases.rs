//! Sites for town halls: buildable ground as near to as many resources as the rules allow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use fieldcraft_raster::{Cell, Grid, Rect};

use super::BUCKET_SIDE;
use super::walks::Walks;
use crate::buckets::Buckets;
use crate::{Analysis, Base, BaseRules, Map, Object, ObjectId, ObjectKind};

/// A resource with less than this share of the usual amount is there to block, not to be gathered.
const TOKEN_SHARE: f64 = 0.05;
/// So is one with less than this share of the amount that a quarter of all resources reach.
const TOKEN_SHARE_OF_RICH: f64 = 0.01;
/// A site must serve this share of the resources that the best one serves.
const LEAST_SHARE: f64 = 0.3;
/// Without rules, a hall serves resources this many of its shorter sides away.
const REACH_PER_SIDE: f64 = 2.5;
/// But at least this many cells away.
const LEAST_REACH: i32 = 4;

/// Worth is counted in whole fractions this fine, so that equal sites tie exactly.
const WORTH_STEPS: f64 = 1024.0;

#[derive(Clone, Copy)]
struct Resource {
    id: ObjectId,
    rect: Rect,
}

pub(crate) fn find(analysis: &Analysis) -> Vec<Base> {
    let map = analysis.map();
    let resources = worth_gathering(map);
    let Some(rules) = map.base_rules().or_else(|| implied_rules(map, &resources)) else { return Vec::new() };
    let mut sites = Sites::new(analysis, rules, resources);
    for (_, start) in map.objects().filter(|(_, object)| object.kind == ObjectKind::Start) {
        sites.found(start.rect, true);
    }
    sites.settle();
    let most = sites.bases.iter().map(|base| base.resources.len()).max().unwrap_or(0);
    sites.bases.retain(|base| base.start || base.resources.len() as f64 >= LEAST_SHARE * most as f64);
    sites.bases
}

fn worth_gathering(map: &Map) -> Vec<Resource> {
    let all = || map.objects().filter(|(_, object)| object.kind == ObjectKind::Resource);
    let mut by_name: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for (_, object) in all().filter(|(_, object)| object.amount > 0) {
        by_name.entry(&object.name).or_default().push(object.amount);
    }
    // Tokens may go by a name of their own, so they are held against the other kinds too.
    let mut amounts: Vec<u32> = by_name.values().flatten().copied().collect();
    amounts.sort_unstable();
    let quartile = |number: usize| amounts.get(amounts.len() * number / 4).map_or(0.0, |&at| f64::from(at));
    let least_of_any = (TOKEN_SHARE * quartile(2)).max(TOKEN_SHARE_OF_RICH * quartile(3));
    let usual: BTreeMap<&str, u32> =
        by_name.into_iter().map(|(name, amounts)| (name, usual_amount(amounts))).collect();
    let is_rich = |object: &Object| {
        let usual = usual.get(object.name.as_str()).copied().unwrap_or(0);
        f64::from(object.amount) >= least_of_any.max(TOKEN_SHARE * f64::from(usual))
    };
    let rich = all().filter(|(_, object)| is_rich(object));
    rich.map(|(id, object)| Resource { id, rect: object.rect.intersection(map.bounds()) }).collect()
}

/// The median by amount and not by count, so that no number of tokens outvotes the real deposits.
/// Nor does a single bottomless one, since the richest counts as the second richest.
fn usual_amount(mut amounts: Vec<u32>) -> u32 {
    amounts.sort_unstable();
    if let [.., second, richest] = &mut amounts[..] {
        *richest = *second;
    }
    let (total, mut below) = (amounts.iter().map(|&amount| u64::from(amount)).sum::<u64>(), 0);
    let past_half = |&amount: &u32| {
        below += u64::from(amount);
        2 * below > total
    };
    amounts.into_iter().find(past_half).unwrap_or(0)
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

/// The cells of open terrain that a hall may cover. Blockers do not count, since they can be cleared.
fn room_to_build(map: &Map, mut room: Grid<bool>, resources: &[Resource], gap: i32) -> Grid<bool> {
    if let Some(buildable) = map.buildable() {
        room = room.zip(buildable, |&open, &buildable| open && buildable);
    }
    resources.iter().for_each(|resource| close(&mut room, resource.rect.grown(gap)));
    room
}

fn close(room: &mut Grid<bool>, rect: Rect) {
    let rect = rect.intersection(room.bounds());
    rect.rows().for_each(|y| room.row_mut(y)[rect.columns()].fill(false));
}

struct Sites<'a> {
    analysis: &'a Analysis,
    rules: BaseRules,
    room: Grid<bool>,
    /// `None` once a base has claimed it.
    resources: Vec<Option<Resource>>,
    /// For each resource, where the top left cell of a hall in reach of it may lie.
    catchments: Buckets,
    walks: Walks,
    bases: Vec<Base>,
}

impl<'a> Sites<'a> {
    fn new(analysis: &'a Analysis, rules: BaseRules, resources: Vec<Resource>) -> Self {
        let margin = rules.reach + rules.footprint[0].max(rules.footprint[1]);
        let rects: Vec<Rect> = resources.iter().map(|resource| resource.rect).collect();
        let catchments: Vec<Rect> = rects.iter().map(|rect| rect.grown(margin)).collect();
        let map = analysis.map();
        let terrain = analysis.mover().open_terrain(map.bounds());
        Self {
            analysis,
            rules,
            room: room_to_build(map, terrain.clone(), &resources, rules.gap),
            catchments: Buckets::new(BUCKET_SIDE, &catchments),
            walks: Walks::new(terrain, &rects, rules.reach),
            resources: resources.into_iter().map(Some).collect(),
            bases: Vec::new(),
        }
    }

    /// Founds a base on the best site, again and again, until none serves a resource.
    fn settle(&mut self) {
        let BaseRules { footprint: [width, height], alignment, .. } = self.rules;
        let footprint = |corner: Cell| Rect::new(corner.x, corner.y, width, height);
        let steps = |length: usize| (0..length as i32).step_by(alignment as usize);
        let corners =
            steps(self.room.height()).flat_map(|y| steps(self.room.width()).map(move |x| Cell::new(x, y)));
        // A site's worth only ever falls, so an offer that still holds when it comes to the top is the best.
        let mut offers: BinaryHeap<(u64, Reverse<Cell>)> = corners
            .filter(|&corner| self.catchments.around(Rect::of_cell(corner)).next().is_some())
            .map(|corner| (self.worth(footprint(corner), |_| true), Reverse(corner)))
            .filter(|&(worth, _)| worth > 0)
            .collect();
        while let Some((offered, Reverse(corner))) = offers.pop() {
            let site = footprint(corner);
            match self.worth(site, |resource| self.walks.is_short(site, resource)) {
                0 => {}
                worth if worth < offered => offers.push((worth, Reverse(corner))),
                _ => self.found(site, false),
            }
        }
    }

    /// Greater for more, nearer and larger resources; 0 where a hall cannot stand.
    fn worth(&self, footprint: Rect, counts: impl Fn(usize) -> bool) -> u64 {
        let is_clear = |y: usize| !self.room.row(y)[footprint.columns()].contains(&false);
        if footprint.intersection(self.room.bounds()) != footprint || !footprint.rows().all(is_clear) {
            return 0;
        }
        let worth_of = |index: usize| {
            let resource = self.resources[index]?;
            let to_spare = f64::from(self.rules.reach) - gap_between(footprint, resource.rect);
            let worth = (to_spare + 1.0) * (resource.rect.area() as f64).sqrt();
            (to_spare >= 0.0 && counts(index)).then_some((worth * WORTH_STEPS) as u64)
        };
        self.catchments.around(Rect::new(footprint.x, footprint.y, 1, 1)).filter_map(worth_of).sum()
    }

    fn found(&mut self, footprint: Rect, start: bool) {
        let mut resources = Vec::new();
        for index in self.catchments.near(footprint) {
            let is_served = |resource: &Resource| {
                gap_between(footprint, resource.rect) <= f64::from(self.rules.reach)
                    && self.walks.is_short(footprint, index)
            };
            if let Some(resource) = self.resources[index].filter(is_served) {
                self.resources[index] = None;
                resources.push(resource.id);
            }
        }
        let centre = footprint.centre();
        self.bases.push(Base {
            centre,
            footprint,
            place: self.analysis.place_at(centre.cell()),
            resources,
            start,
        });
        close(&mut self.room, footprint);
    }
}

/// The straight distance in cells between the nearest edges of two rectangles.
fn gap_between(a: Rect, b: Rect) -> f64 {
    let dx = (f64::from(a.x) - f64::from(b.right())).max(f64::from(b.x) - f64::from(a.right())).max(0.0);
    let dy = (f64::from(a.y) - f64::from(b.bottom())).max(f64::from(b.y) - f64::from(a.bottom())).max(0.0);
    (dx * dx + dy * dy).sqrt()
}
