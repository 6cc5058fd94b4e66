//! The default recipe in its plainest form: flood basins of clearance, and merge them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use fieldcraft_raster::*;

use crate::*;

#[derive(Clone, Debug)]
pub(crate) struct Division {
    pub scale: f64,
    pub clearance: Grid<u32>,
    pub labels: Grid<Option<PlaceId>>,
    pub places: Vec<Place>,
    pub chokepoints: Vec<Chokepoint>,
    pub components: usize,
}

fn median(passable: &Grid<bool>, clearance: &Grid<u32>) -> f64 {
    let mut all: Vec<u32> = passable.cells().filter(|&c| passable[c]).map(|c| clearance[c]).collect();
    let middle = all.len() / 2;
    if all.is_empty() { 2.0 } else { f64::from(*all.select_nth_unstable(middle).1).sqrt().max(2.0) }
}

fn clearance_without_specks(passable: &Grid<bool>, scale: f64) -> Grid<u32> {
    let obstacles = label_components(&passable.map(|open| !open), Connectivity::Eight);
    let mut bounds = vec![Rect::default(); obstacles.count + 1];
    for cell in passable.cells() {
        let bounds = &mut bounds[obstacles.labels[cell] as usize];
        *bounds = bounds.union(Rect::of_cell(cell));
    }
    let inner = passable.bounds().grown(-1);
    let speck = |b: Rect| b.intersection(inner) == b && f64::from(b.width.max(b.height)) <= 1.5 * scale;
    squared_clearance(&obstacles.labels.map(|&label| label == 0 || speck(bounds[label as usize])))
}

pub(crate) fn divide(passable: &Grid<bool>, settings: &Settings) -> Division {
    let scale = settings.scale.unwrap_or_else(|| {
        median(passable, &clearance_without_specks(passable, median(passable, &squared_clearance(passable))))
    });
    let clearance = clearance_without_specks(passable, scale);
    let mut order: Vec<Cell> = passable.cells().filter(|&cell| passable[cell]).collect();
    order.sort_by_key(|&cell| Reverse(clearance[cell]));
    let mut basins: Grid<Option<u32>> = passable.map(|_| None);
    let (mut peaks, mut queue, mut tick) = (Vec::new(), BinaryHeap::new(), 0);
    for &seed in &order {
        for pass in 0..2 {
            if pass == 1 && basins[seed].is_none() {
                basins[seed] = Some(peaks.len() as u32);
                peaks.push(seed);
                queue.push((clearance[seed], Reverse(tick), seed));
            }
            while queue.peek().is_some_and(|top| top.0 >= clearance[seed]) {
                let Some((_, _, cell)) = queue.pop() else { break };
                for next in cell.neighbours4() {
                    if passable.get(next) == Some(&true) && basins[next].is_none() {
                        (basins[next], tick) = (basins[cell], tick + 1);
                        queue.push((clearance[next], Reverse(tick), next));
                    }
                }
            }
        }
    }
    let mut contacts = Vec::new();
    for &cell in &order {
        for next in cell.neighbours4() {
            if let (Some(a), Some(&Some(b))) = (basins[cell], basins.get(next))
                && a != b
                && clearance[next] >= clearance[cell]
            {
                contacts.push((cell, a, b));
            }
        }
    }
    let depth = |cell: Cell| f64::from(clearance[cell]).sqrt();
    let mut sets = DisjointSets::new(peaks.len());
    for &(cell, a, b) in &contacts {
        let lower = depth(peaks[sets.find(a).max(sets.find(b)) as usize]);
        if depth(cell) >= settings.merge_ratio * lower || lower < scale {
            sets.join(a, b);
        }
    }
    let (regions, count) = sets.numbered();
    let labels = basins.map(|basin| basin.map(|basin| PlaceId(regions[basin as usize])));
    let pieces = label_components(passable, Connectivity::Four);
    let mut places: Vec<Place> = Vec::with_capacity(count);
    for &cell in &order {
        let Some(id) = labels[cell] else { continue };
        if id.0 as usize == places.len() {
            places.push(Place {
                id,
                kind: PlaceKind::Region,
                area: 0,
                centre: cell,
                clearance: depth(cell),
                bounds: Rect::default(),
                component: pieces.labels[cell] - 1,
                neighbours: Vec::new(),
                chokepoints: Vec::new(),
                height: None,
                scrap: false,
                touches_unknown: false,
            });
        }
        let place = &mut places[id.0 as usize];
        (place.area, place.bounds) = (place.area + 1, place.bounds.union(Rect::of_cell(cell)));
    }
    let mut frontiers: BTreeMap<[u32; 2], Vec<Cell>> = BTreeMap::new();
    for &(cell, a, b) in &contacts {
        let (a, b) = (regions[a as usize], regions[b as usize]);
        if a != b {
            frontiers.entry([a.min(b), a.max(b)]).or_default().push(cell);
        }
    }
    let mut chokepoints: Vec<Chokepoint> = Vec::new();
    for (pair, mut cells) in frontiers {
        while let Some(&centre) = cells.first() {
            cells.retain(|cell| cell.centre().distance(centre.centre()) > 2.0 * depth(centre) + 2.0);
            let around = Rect::of_cell(centre).grown(2 * depth(centre) as i32 + 2);
            let walls = around.cells().filter(|&cell| clearance.get(cell).is_none_or(|&c| c == 0));
            let gap = |cell: &Cell| (cell.x - centre.x).pow(2) + (cell.y - centre.y).pow(2);
            let heading = |cell: Cell| (cell.centre() - centre.centre()).direction();
            let first = walls.clone().min_by_key(gap).unwrap_or(centre);
            let second = walls.filter(|&cell| heading(cell).dot(heading(first)) < -0.5).min_by_key(gap);
            let width = second.map_or(2.0 * depth(centre), |end| end.centre().distance(first.centre())) - 1.0;
            let id = ChokepointId(chokepoints.len() as u32);
            for [from, to] in [pair, [pair[1], pair[0]]] {
                let place = &mut places[from as usize];
                place.chokepoints.push(id);
                if let Err(at) = place.neighbours.binary_search(&PlaceId(to)) {
                    place.neighbours.insert(at, PlaceId(to));
                }
            }
            let (ends, places) = ([first, second.unwrap_or(first)], pair.map(PlaceId));
            chokepoints.push(Chokepoint { id, centre, ends, width, places, high_ground: None });
        }
    }
    for place in &mut places {
        place.scrap = place.neighbours.is_empty() && (place.area as f64) < scale * scale;
    }
    Division { scale, clearance, labels, places, chokepoints, components: pieces.count }
}
