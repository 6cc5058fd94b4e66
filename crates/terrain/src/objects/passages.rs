//! Finds the groups of objects whose removal would open a way.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_raster::{Cell, Components, Connectivity, Rect, label_components};

use super::clusters;
use crate::trafficability::Mover;
use crate::{Analysis, BlockedPassage, Object, ObjectId, PlaceId};

pub(crate) fn find(analysis: &Analysis) -> Vec<BlockedPassage> {
    let blockers: Vec<(ObjectId, &Object)> =
        analysis.map().objects().filter(|(_, object)| object.blocks()).collect();
    let rects: Vec<Rect> =
        blockers.iter().map(|(_, object)| object.rect.intersection(analysis.map().bounds())).collect();
    let reach = Mover::reach(analysis.profile());
    let mover = analysis.mover();
    let passage = |members: Vec<usize>| {
        let bounds = members.iter().map(|&index| rects[index]).fold(Rect::default(), Rect::union);
        // Wide enough to tell ground that leads on from a nook behind the objects.
        let margin = reach + analysis.scale().ceil() as i32;
        let window = bounds.grown(margin).intersection(analysis.map().bounds());
        let others = (0..blockers.len()).filter(|index| {
            rects[*index].overlaps(window.grown(reach)) && members.binary_search(index).is_err()
        });
        let opened = mover.passable_among(others.map(|index| blockers[index].1), window);
        let places = places_joined(
            analysis,
            window,
            bounds.grown(reach + 1),
            &label_components(&opened, Connectivity::Four),
        )?;
        let from_middle = |cell: &Cell| (cell.centre().distance(bounds.centre()) * 16.0) as i64;
        let nearest_cell = |rect: Rect| {
            let middle = bounds.centre().cell();
            Cell::new(middle.x.clamp(rect.x, rect.right() - 1), middle.y.clamp(rect.y, rect.bottom() - 1))
        };
        let centre = members.iter().map(|&index| nearest_cell(rects[index])).min_by_key(from_middle)?;
        Some(BlockedPassage {
            centre,
            objects: members.iter().map(|&index| blockers[index].0).collect(),
            places,
        })
    };
    clusters(&rects, 2 * reach).into_iter().filter_map(passage).collect()
}

/// The places next to the objects on each side that `opened` joins to another, if there are such sides.
fn places_joined(
    analysis: &Analysis,
    window: Rect,
    beside: Rect,
    opened: &Components,
) -> Option<Vec<PlaceId>> {
    let sides = label_components(&analysis.passable().crop(window), Connectivity::Four).labels;
    let on_map = |cell: Cell| cell.offset(window.x, window.y);
    let mut areas: BTreeMap<u32, usize> = BTreeMap::new();
    sides.values().iter().for_each(|&side| *areas.entry(side).or_default() += 1);
    // For each piece of the opened ground, the place beside the objects on each of its sides.
    let mut joined: BTreeMap<u32, BTreeMap<u32, PlaceId>> = BTreeMap::new();
    for cell in sides.cells().filter(|&cell| beside.contains(on_map(cell))) {
        let place = analysis.place_at(on_map(cell)).and_then(|id| analysis.place(id));
        if let Some(place) =
            place.filter(|place| !place.scrap && areas[&sides[cell]] as f64 >= analysis.scale())
        {
            joined.entry(opened.labels[cell]).or_default().entry(sides[cell]).or_insert(place.id);
        }
    }
    let places: BTreeSet<PlaceId> =
        joined.into_values().filter(|sides| sides.len() > 1).flat_map(BTreeMap::into_values).collect();
    (!places.is_empty()).then(|| places.into_iter().collect())
}
