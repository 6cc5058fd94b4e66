//! What holds of every analysis, checked cell by cell.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_raster::{Cell, Connectivity, DisjointSets, Grid, Rect, label_components};
use fieldcraft_terrain::{Analysis, Method, PlaceId, analyze};

use crate::support::{Dice, with_method};

pub fn check(analysis: &Analysis, name: &str) {
    check_places(analysis, name);
    check_chokepoints(analysis, name);
    let pieces = label_components(analysis.passable(), Connectivity::Four);
    assert_eq!(analysis.components(), pieces.count, "{name}: components");
    let index: BTreeMap<PlaceId, u32> = analysis.places().iter().map(|place| place.id).zip(0..).collect();
    let mut graph = DisjointSets::new(index.len());
    for chokepoint in analysis.chokepoints() {
        graph.join(index[&chokepoint.places[0]], index[&chokepoint.places[1]]);
    }
    assert_eq!(graph.numbered().1, pieces.count, "{name}: components of the place graph");
    let pairs: BTreeSet<_> =
        analysis.places().iter().map(|place| (place.component, pieces.labels[place.centre])).collect();
    assert_eq!(pairs.len(), pieces.count, "{name}: component numbers");
}

fn check_places(analysis: &Analysis, name: &str) {
    let passable = analysis.passable();
    for cell in passable.cells() {
        assert_eq!(analysis.place_at(cell).is_some(), passable[cell], "{name}: {cell}");
    }
    let mut unreached = passable.clone();
    for place in analysis.places() {
        assert_eq!(analysis.place_at(place.centre), Some(place.id), "{name}: {place:?}");
        let mut cells = vec![place.centre];
        unreached[place.centre] = false;
        let mut visited = 0;
        while let Some(&cell) = cells.get(visited) {
            let own =
                cell.neighbours4().into_iter().filter(|&next| analysis.place_at(next) == Some(place.id));
            cells.extend(own.filter(|&next| std::mem::take(&mut unreached[next])));
            visited += 1;
        }
        assert_eq!((cells.len(), Rect::around(cells)), (place.area, place.bounds), "{name}: {place:?}");
    }
    assert!(!unreached.values().contains(&true), "{name}: a place is not connected");
}

fn check_chokepoints(analysis: &Analysis, name: &str) {
    let mut links = 0;
    for chokepoint in analysis.chokepoints() {
        let near: Vec<Cell> =
            chokepoint.centre.neighbours4().into_iter().chain([chokepoint.centre]).collect();
        assert!(analysis.passable()[chokepoint.centre] && chokepoint.width >= 1.0, "{name}: {chokepoint:?}");
        assert!(
            chokepoint.ends.iter().all(|&end| analysis.place_at(end).is_none()),
            "{name}: {chokepoint:?}"
        );
        let gap = chokepoint.ends[0].centre().distance(chokepoint.ends[1].centre()) - 1.0;
        assert!([chokepoint.width, chokepoint.frontage, gap.max(1.0)].is_sorted(), "{name}: {chokepoint:?}");
        for [id, other] in [chokepoint.places, [chokepoint.places[1], chokepoint.places[0]]] {
            let place = analysis.place(id).unwrap();
            assert!(near.iter().any(|&cell| analysis.place_at(cell) == Some(id)), "{name}: {chokepoint:?}");
            assert!(place.chokepoints.contains(&chokepoint.id), "{name}: {place:?}");
            assert_eq!(place.neighbours.contains(&other), id != other, "{name}: {place:?}");
        }
        links += if chokepoint.places[0] == chokepoint.places[1] { 1 } else { 2 };
    }
    assert_eq!(analysis.places().iter().map(|place| place.chokepoints.len()).sum::<usize>(), links, "{name}");
}

#[test]
fn they_hold_on_random_maps() {
    for seed in 0..400 {
        check(&analyze(&Dice::new(seed).map(100)), &format!("seed {seed}"));
    }
}

#[test]
fn they_hold_for_the_published_methods() {
    for seed in 0..60 {
        for method in [Method::VisualRoutines, Method::HullVoronoi] {
            check(&with_method(&Dice::new(seed).map(70), method), &format!("seed {seed}, {method}"));
        }
    }
}

#[test]
fn they_hold_on_empty_and_thin_maps() {
    for (width, height) in
        [(0, 0), (0, 5), (5, 0), (1, 1), (1, 300), (300, 1), (64, 2), (128, 128), (16384, 3)]
    {
        for &method in Method::ALL {
            for open in [false, true] {
                check(&with_method(&Grid::filled(width, height, open), method), &format!("{width}x{height}"));
            }
        }
    }
}
