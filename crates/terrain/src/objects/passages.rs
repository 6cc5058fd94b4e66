//! Finds the groups of objects whose removal would open a way.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_raster::{Cell, Connectivity, DisjointSets, Grid, Rect, label_components};

use super::BUCKET_SIDE;
use crate::buckets::Buckets;
use crate::trafficability::Mover;
use crate::{Analysis, BlockedPassage, Object, ObjectId, Place, PlaceId};

/// Objects close a way unless one can walk round them within a scale, or at most this many cells.
const WIDEST_DETOUR: f64 = 24.0;

pub(crate) fn find(analysis: &Analysis) -> Vec<BlockedPassage> {
    let map = analysis.map();
    let objects: Vec<(ObjectId, &Object)> = map.objects().filter(|(_, object)| object.blocks()).collect();
    let rects: Vec<Rect> = objects.iter().map(|(_, object)| object.rect.intersection(map.bounds())).collect();
    let buckets = Buckets::new(BUCKET_SIDE, &rects);
    let blockers = Blockers { analysis, reach: Mover::reach(analysis.profile()), objects, rects, buckets };
    let groups = blockers.groups();
    let mut passages = Vec::new();
    for series in blockers.series(&groups) {
        let alone: Vec<BlockedPassage> =
            series.iter().filter_map(|members| blockers.passage(members)).collect();
        let mut members: Vec<usize> = series.iter().copied().flatten().copied().collect();
        members.sort_unstable();
        let together = if series.len() > 1 { blockers.passage(&members) } else { None };
        match together.filter(|together| alone.iter().all(|one| one.places != together.places)) {
            Some(together) => passages.push(together),
            None => passages.extend(alone),
        }
    }
    passages.sort_by_key(|passage| passage.objects[0]);
    passages
}

struct Blockers<'a> {
    analysis: &'a Analysis,
    reach: i32,
    objects: Vec<(ObjectId, &'a Object)>,
    /// The part of each that lies on the map.
    rects: Vec<Rect>,
    buckets: Buckets,
}

impl Blockers<'_> {
    /// The indices of the objects, in chains that the unit cannot pass between.
    fn groups(&self) -> Vec<Vec<usize>> {
        let mut sets = DisjointSets::new(self.rects.len());
        for (index, rect) in self.rects.iter().enumerate() {
            let near = rect.grown(2 * self.reach + 1);
            for other in self.buckets.near(near).into_iter().filter(|&other| self.rects[other].overlaps(near))
            {
                sets.join(index as u32, other as u32);
            }
        }
        gathered(sets, 0..self.rects.len())
    }

    /// The groups, in sets that border on the same pockets. Those may close a way only one behind another.
    fn series<'g>(&self, groups: &'g [Vec<usize>]) -> Vec<Vec<&'g Vec<usize>>> {
        let mut areas = vec![0; self.analysis.components()];
        self.analysis.places().iter().for_each(|place| areas[place.component as usize] += place.area);
        let is_pocket = |place: &&Place| place.scrap || areas[place.component as usize] < self.detour();
        let (mut sets, mut first_beside) = (DisjointSets::new(groups.len()), BTreeMap::new());
        for (group, members) in (0..).zip(groups) {
            let beside = members.iter().flat_map(|&index| self.rects[index].grown(self.reach + 1).cells());
            for pocket in beside.filter_map(|cell| self.place_at(cell)).filter(is_pocket) {
                sets.join(group, *first_beside.entry(pocket.component).or_insert(group));
            }
        }
        gathered(sets, groups)
    }

    /// The longest way round, in cells, that objects may force without closing a way.
    fn detour(&self) -> usize {
        self.analysis.scale().min(WIDEST_DETOUR).ceil() as usize
    }

    fn place_at(&self, cell: Cell) -> Option<&Place> {
        self.analysis.place(self.analysis.place_at(cell)?)
    }

    fn passage(&self, members: &[usize]) -> Option<BlockedPassage> {
        let rects = || members.iter().map(|&index| self.rects[index]);
        let bounds = rects().fold(Rect::default(), Rect::union);
        let detour = self.detour();
        let window = bounds.grown(self.reach + detour as i32).intersection(self.analysis.map().bounds());
        let sides = self.sides(window, bounds.grown(self.reach + 1), detour);
        if sides.len() < 2 {
            return None;
        }
        let opened = label_components(&self.passable_without(members, window), Connectivity::Four).labels;
        let mut joined: BTreeMap<u32, Vec<PlaceId>> = BTreeMap::new();
        for (cell, place) in sides {
            joined.entry(opened[cell]).or_default().push(place);
        }
        let places: BTreeSet<PlaceId> =
            joined.into_values().filter(|sides| sides.len() > 1).flatten().collect();
        (!places.is_empty()).then(|| BlockedPassage {
            centre: nearest_to_middle(bounds, rects()),
            objects: members.iter().map(|&index| self.objects[index].0).collect(),
            places: places.into_iter().collect(),
        })
    }

    /// For each piece of ground in `window` that reaches `beside` and is no mere nook, one of its cells there,
    /// counted from the window's corner, and that cell's place.
    fn sides(&self, window: Rect, beside: Rect, least_area: usize) -> Vec<(Cell, PlaceId)> {
        let pieces = label_components(&self.analysis.passable().crop(window), Connectivity::Four);
        let mut areas = vec![0; pieces.count + 1];
        pieces.labels.values().iter().for_each(|&piece| areas[piece as usize] += 1);
        let mut sides = BTreeMap::new();
        for cell in beside.intersection(window).cells() {
            let local = cell.offset(-window.x, -window.y);
            let place = self.place_at(cell);
            let piece = pieces.labels[local];
            if let Some(place) = place.filter(|place| !place.scrap && areas[piece as usize] >= least_area) {
                sides.entry(piece).or_insert((local, place.id));
            }
        }
        sides.into_values().collect()
    }

    fn passable_without(&self, members: &[usize], window: Rect) -> Grid<bool> {
        let near = self.buckets.near(window.grown(self.reach));
        let others = near.into_iter().filter(|index| members.binary_search(index).is_err());
        self.analysis.mover().passable_among(others.map(|index| self.objects[index].1), window)
    }
}

/// The `items` of each set, where the first item is member 0.
fn gathered<T: Clone>(sets: DisjointSets, items: impl IntoIterator<Item = T>) -> Vec<Vec<T>> {
    let (numbers, count) = sets.numbered();
    let mut gathered = vec![Vec::new(); count];
    numbers.into_iter().zip(items).for_each(|(number, item)| gathered[number as usize].push(item));
    gathered
}

/// The cell of `rects` that is nearest to the middle of their `bounds`.
fn nearest_to_middle(bounds: Rect, rects: impl Iterator<Item = Rect>) -> Cell {
    let middle = bounds.centre().cell();
    let nearest_cell = |rect: Rect| {
        Cell::new(middle.x.clamp(rect.x, rect.right() - 1), middle.y.clamp(rect.y, rect.bottom() - 1))
    };
    let squared_gap = |cell: &Cell| (cell.x - middle.x).pow(2) + (cell.y - middle.y).pow(2);
    rects.map(nearest_cell).min_by_key(squared_gap).unwrap_or(middle)
}
