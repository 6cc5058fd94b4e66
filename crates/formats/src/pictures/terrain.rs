//! Pictures of a map and its analysis.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_raster::{Cell, Grid, Point, Rect, outline};
use fieldcraft_terrain::{Analysis, Chokepoint, Going, Map, ObjectKind, PlaceId, PlaceKind};

use super::land::{OPEN, ROCK, UNKNOWN, land_colours, look_of};
use crate::draw::{Colour, Fill, Key, Pen, Scene, Symbol};

const EDGE: Pen = Pen::new(Colour::rgb(0x4a, 0x44, 0x3c), 1.0);
const HATCHING: Colour = Colour::rgb(0x3f, 0x6b, 0x45);
const CHOKEPOINT: Colour = Colour::rgb(0xb8, 0x43, 0x00);
const CORRIDOR_TINT: Colour = Colour::rgb(0xf0, 0xb4, 0x29);
/// Blue comes last, since pale blue also means shallows.
const REGION_TINTS: [Colour; 4] = [OPEN, Colour::PURPLE, Colour::GREY, Colour::SKY];

/// Walls and open ground.
pub fn ground(passable: &Grid<bool>) -> Scene {
    let mut scene = Scene::new(passable.width(), passable.height());
    scene.raster(land_colours(&Map::from_passable(passable)));
    scene.polygon(&outline(passable.bounds(), |cell| passable[cell]), Fill::None, Some(EDGE));
    scene.legend(Key::Area(Fill::Solid(ROCK)), "Impassable");
    scene
}

/// The combined obstacle overlay with faint chokepoints: a ground for routes and briefings.
pub fn backdrop(analysis: &Analysis) -> Scene {
    let mut scene = Scene::new(analysis.width(), analysis.height());
    scene.raster(land_colours(analysis.map()));
    draw_overlay(&mut scene, analysis);
    let pen = Pen::new(Colour::GREY, 1.6).dotted();
    for chokepoint in analysis.chokepoints() {
        scene.line(&gap(chokepoint), pen);
        scene.legend(Key::Line(pen), "Chokepoint");
    }
    scene
}

/// The whole analysis: places, chokepoints, the overlay, objects, bases, and a published method's graph.
pub fn places(analysis: &Analysis) -> Scene {
    let mut scene = Scene::new(analysis.width(), analysis.height());
    draw_places(&mut scene, analysis);
    draw_overlay(&mut scene, analysis);
    draw_skeleton(&mut scene, analysis);
    draw_chokepoints(&mut scene, analysis);
    draw_ramps(&mut scene, analysis);
    draw_sites(&mut scene, analysis);
    let (width, height, profile) = (analysis.width(), analysis.height(), &analysis.profile().name);
    scene.note(format!(
        "{width} × {height} cells. Profile: {profile}. Method: {}.",
        analysis.settings().method
    ));
    scene
}

/// A see-through tint for each place, such that neighbouring regions differ where the tints suffice.
pub fn place_tints(analysis: &Analysis) -> BTreeMap<PlaceId, Colour> {
    let regions = REGION_TINTS.map(|tint| tint.with_opacity(0.1));
    let mut tints = BTreeMap::new();
    for place in analysis.places() {
        let clashes =
            |tint: &Colour| place.neighbours.iter().filter(|id| tints.get(*id) == Some(tint)).count();
        let tint = match place.kind {
            PlaceKind::Corridor => CORRIDOR_TINT.with_opacity(0.45),
            PlaceKind::Region => regions.into_iter().min_by_key(clashes).unwrap_or(OPEN),
        };
        tints.insert(place.id, tint);
    }
    tints
}

fn draw_places(scene: &mut Scene, analysis: &Analysis) {
    let tints = place_tints(analysis);
    let tinted = |land: Colour, tint: Colour| land.mixed(tint.with_opacity(1.0), tint.opacity());
    let mut colours = land_colours(analysis.map());
    for cell in colours.cells() {
        if let Some(id) = analysis.place_at(cell) {
            colours[cell] = tinted(colours[cell], tints[&id]);
        }
    }
    scene.raster(colours);
    let mut shown: Vec<_> = analysis.places().iter().filter(|place| !place.scrap).collect();
    shown.sort_by_key(|place| (place.kind, std::cmp::Reverse(place.area)));
    for kind in shown.chunk_by(|one, other| one.kind == other.kind) {
        let (letter, name) =
            if kind[0].kind == PlaceKind::Region { ('R', "Region") } else { ('C', "Corridor") };
        let first = kind.iter().map(|place| place.id).min().unwrap_or(kind[0].id);
        let key = Key::Area(Fill::Solid(tinted(OPEN, tints[&first])));
        scene.legend(key, format!("{name} {letter}n, {} in all", kind.len()));
        if let Some(other) = kind.iter().map(|place| tints[&place.id]).find(|&tint| tint != tints[&first]) {
            scene.legend(Key::Area(Fill::Solid(tinted(OPEN, other))), "Region, tinted unlike the next");
        }
        for place in kind {
            scene.minor_label(place.centre.centre(), format!("{letter}{}", place.id), Colour::INK);
        }
    }
}

/// Hatches restricted ground, and cross-hatches ground that looks open but that the profile cannot enter.
fn draw_overlay(scene: &mut Scene, analysis: &Analysis) {
    let (map, going) = (analysis.map(), analysis.trafficability().going);
    let looks: Vec<_> = map.kind_names().iter().map(|kind| look_of(kind)).collect();
    let is_unknown = |cell: Cell| map.unknown().is_some_and(|unknown| unknown[cell]);
    let looks_shut = |cell: Cell| looks[usize::from(map.kinds()[cell])].1 || is_unknown(cell);
    let present: BTreeSet<u8> = map.kinds().values().chunk_by(PartialEq::eq).map(|run| run[0]).collect();
    for kind in present.into_iter().map(usize::from).filter(|&kind| looks[kind].0 != OPEN) {
        scene.legend(Key::Area(Fill::Solid(looks[kind].0)), capitalised(&map.kind_names()[kind]));
    }
    if map.unknown().is_some() {
        scene.legend(Key::Area(Fill::Solid(UNKNOWN)), "Unknown");
    }
    let mut under_object = going.map(|_| false);
    for (_, object) in map.objects().filter(|(_, object)| object.blocks()) {
        object.rect.intersection(map.bounds()).cells().for_each(|cell| under_object[cell] = true);
    }
    let restricted = outline(map.bounds(), |cell| going[cell] == Going::Restricted);
    let severe = outline(map.bounds(), |cell| {
        going[cell] == Going::SeverelyRestricted && !looks_shut(cell) && !under_object[cell]
    });
    let classes = [
        (restricted, Fill::Hatched(HATCHING), "Restricted"),
        (severe, Fill::CrossHatched(HATCHING), "Severely restricted"),
    ];
    for (rings, fill, name) in classes.into_iter().filter(|(rings, ..)| !rings.is_empty()) {
        scene.polygon(&rings, fill, None);
        scene.legend(Key::Area(fill), name);
    }
    scene.polygon(&outline(map.bounds(), |cell| analysis.passable()[cell]), Fill::None, Some(EDGE));
    for (_, object) in map.objects().filter(|(_, object)| object.blocks()) {
        let (fill, name) = match object.kind {
            ObjectKind::Resource => (Fill::Solid(Colour::SKY), "Resource"),
            _ => (Fill::CrossHatched(Colour::PURPLE), "Removable blocker"),
        };
        scene.polygon(&[corners(object.rect)], fill, Some(EDGE));
        scene.legend(Key::Area(fill), name);
    }
}

fn draw_skeleton(scene: &mut Scene, analysis: &Analysis) {
    let Some(skeleton) = analysis.skeleton() else { return };
    let (hull_pen, edge_pen) = (Pen::new(Colour::PURPLE, 1.6).dashed(), Pen::new(Colour::FRIEND, 2.0));
    for hull in &skeleton.hulls {
        scene.polygon(std::slice::from_ref(hull), Fill::None, Some(hull_pen));
        scene.legend(Key::Line(hull_pen), "Convex hull");
    }
    for edge in &skeleton.edges {
        scene.line(&edge.points.iter().map(|cell| cell.centre()).collect::<Vec<_>>(), edge_pen);
        scene.legend(Key::Line(edge_pen), "Voronoi edge");
    }
    for node in &skeleton.nodes {
        scene.symbol(node.centre(), Symbol::Ring, Colour::FRIEND);
        scene.legend(Key::Symbol(Symbol::Ring, Colour::FRIEND), "Waypoint");
    }
}

fn draw_chokepoints(scene: &mut Scene, analysis: &Analysis) {
    let pen = Pen::new(CHOKEPOINT, 3.5).cased();
    let name = format!("Chokepoint n, {} in all", analysis.chokepoints().len());
    for chokepoint in analysis.chokepoints() {
        scene.line(&gap(chokepoint), pen);
        scene.legend(Key::Line(pen), &name);
        scene.minor_label(chokepoint.centre.centre(), chokepoint.id.to_string(), CHOKEPOINT);
    }
    for chokepoint in analysis.chokepoints() {
        if let Some(side) = high_side(analysis, chokepoint) {
            scene.symbol(side, Symbol::Triangle, Colour::INK);
            scene.legend(Key::Symbol(Symbol::Triangle, Colour::INK), "High side of a chokepoint");
        }
    }
}

/// A point just off the chokepoint, in the place that is its high ground.
fn high_side(analysis: &Analysis, chokepoint: &Chokepoint) -> Option<Point> {
    let high = chokepoint.high_ground?;
    let [from, to] = gap(chokepoint);
    let along = (to - from).direction();
    let step =
        Point::new(-along.y, along.x) * (analysis.width().max(analysis.height()) as f64 / 100.0).max(1.0);
    let centre = chokepoint.centre.centre();
    [centre + step, centre - step].into_iter().find(|side| analysis.place_at(side.cell()) == Some(high))
}

fn draw_ramps(scene: &mut Scene, analysis: &Analysis) {
    let pen = Pen::new(Colour::PURPLE, 2.0).cased();
    // A ramp that is one step would be too short to see.
    let least_half = analysis.width().max(analysis.height()) as f64 / 100.0;
    for ramp in analysis.ramps() {
        let half = (ramp.top.centre() - ramp.bottom.centre()) * 0.5;
        let half = half.direction() * half.length().max(least_half);
        scene.arrow(&[ramp.centre() - half, ramp.centre() + half], pen);
        scene.legend(Key::Arrow(pen), format!("Ramp, upwards ({})", analysis.ramps().len()));
    }
}

fn draw_sites(scene: &mut Scene, analysis: &Analysis) {
    let (fill, pen) = (Fill::Solid(Colour::FRIEND.with_opacity(0.3)), Pen::new(Colour::FRIEND, 1.5));
    for base in analysis.bases() {
        scene.polygon(&[corners(base.footprint)], fill, Some(pen));
        scene.legend(Key::Area(fill), format!("Base site ({})", analysis.bases().len()));
    }
    let starts = analysis.map().objects().filter(|(_, object)| object.kind == ObjectKind::Start);
    let starts =
        starts.map(|(_, start)| (start.rect.centre(), Symbol::Flag, Colour::FRIEND, "Start location"));
    let passages = analysis.blocked_passages().iter();
    let passages =
        passages.map(|passage| (passage.centre.centre(), Symbol::Cross, Colour::PURPLE, "Blocked passage"));
    for (at, symbol, colour, name) in starts.chain(passages) {
        scene.symbol(at, symbol, colour);
        scene.legend(Key::Symbol(symbol, colour), name);
    }
}

/// The chokepoint from wall face to wall face.
fn gap(chokepoint: &Chokepoint) -> [Point; 2] {
    let [one, other] = chokepoint.ends.map(Cell::centre);
    [one.towards(other, 0.5), other.towards(one, 0.5)]
}

fn corners(rect: Rect) -> Vec<Point> {
    let (x, y) = (f64::from(rect.width) / 2.0, f64::from(rect.height) / 2.0);
    [[-x, -y], [x, -y], [x, y], [-x, y]].map(|corner| rect.centre() + corner.into()).to_vec()
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
