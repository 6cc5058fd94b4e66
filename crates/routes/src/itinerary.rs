//! A route told as the places it visits and the chokepoints between them.

use std::fmt;

use fieldcraft_raster::Cell;
use fieldcraft_terrain::{Analysis, Chokepoint, ChokepointId, PlaceId, PlaceKind};
use serde::Serialize;

use crate::route::trace_walk;
use crate::{LinkId, Route};

/// The places and chokepoints of a route, in order. It prints as a sentence.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Itinerary {
    /// Each place visited.
    pub places: Vec<PlaceId>,
    /// Each chokepoint passed.
    pub chokepoints: Vec<ChokepointId>,
    sentence: String,
}

impl fmt::Display for Itinerary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Entry<'a> {
    Unmarked,
    Through(&'a Chokepoint),
    By(LinkId),
}

struct Visit<'a> {
    place: PlaceId,
    entry: Entry<'a>,
    walked: f64,
}

impl Route {
    /// Reads the route against the places of `analysis`.
    pub fn itinerary(&self, analysis: &Analysis) -> Itinerary {
        let mut visits = Vec::new();
        let mut links = self.jumps.iter().map(|jump| jump.link);
        let mut link = None;
        for walk in self.walks() {
            let mut step = |cell, length| walk_over(&mut visits, analysis, cell, length, &mut link);
            walk.iter().take(1).for_each(|start| step(start.cell(), 0.0));
            trace_walk(walk, &mut step);
            walk.iter().rev().take(1).for_each(|end| step(end.cell(), 0.0));
            link = links.next();
        }
        let chokepoint =
            |visit: &Visit| if let Entry::Through(passed) = visit.entry { Some(passed.id) } else { None };
        Itinerary {
            places: visits.iter().map(|visit| visit.place).collect(),
            chokepoints: visits.iter().filter_map(chokepoint).collect(),
            sentence: sentence(&visits, analysis),
        }
    }
}

fn walk_over<'a>(
    visits: &mut Vec<Visit<'a>>,
    analysis: &'a Analysis,
    cell: Cell,
    length: f64,
    link: &mut Option<LinkId>,
) {
    let Some(place) = analysis.place_at(cell) else { return };
    let entry = match (link.take(), visits.last_mut()) {
        (Some(link), _) => Entry::By(link),
        (None, None) => Entry::Unmarked,
        (None, Some(last)) if last.place == place => return last.walked += length,
        (None, Some(last)) => {
            chokepoint_between(analysis, [last.place, place], cell).map_or(Entry::Unmarked, Entry::Through)
        }
    };
    // A route that only clips the ragged edge of a place has not been there.
    let clipped = matches!((visits.last(), entry), (Some(last), Entry::Through(passed))
        if last.entry == entry && last.walked < passed.frontage);
    if clipped {
        visits.pop();
    } else {
        visits.push(Visit { place, entry, walked: length });
    }
}

fn chokepoint_between(analysis: &Analysis, [left, entered]: [PlaceId; 2], near: Cell) -> Option<&Chokepoint> {
    let gap = |chokepoint: &Chokepoint| {
        chokepoint.centre.centre().distance(near.centre()) - chokepoint.frontage / 2.0
    };
    (analysis.place(entered)?.chokepoints.iter())
        .filter_map(|&id| analysis.chokepoint(id))
        .filter(|chokepoint| chokepoint.places.contains(&left))
        .min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

fn sentence(visits: &[Visit], analysis: &Analysis) -> String {
    let name = |visit: &Visit| {
        let corridor = analysis.place(visit.place).is_some_and(|place| place.kind == PlaceKind::Corridor);
        format!("{} {}", if corridor { "corridor" } else { "region" }, visit.place.0)
    };
    let clause = |visit: &Visit| match visit.entry {
        Entry::Unmarked => format!("on into {}", name(visit)),
        Entry::Through(passed) => {
            format!("through chokepoint {} ({:.0} wide) into {}", passed.id.0, passed.width, name(visit))
        }
        Entry::By(link) => format!("by link {} to {}", link.0, name(visit)),
    };
    match visits {
        [] => "Outside every place.".to_owned(),
        [only] => format!("Within {}.", name(only)),
        [first, rest @ ..] => {
            format!("From {}, {}.", name(first), rest.iter().map(clause).collect::<Vec<_>>().join(", "))
        }
    }
}
