//! What is built: walls, cities and roads.

use fieldcraft_raster::{Cell, Frame, Grid, Point, Rect, outline};
use fieldcraft_tactics::{City, Ground, Road, WallOff};

use super::{mark, situation};
use crate::draw::{Colour, Fill, Key, Pen, Scene, Symbol};

/// This many cells are shown round a wall.
const SURROUNDINGS: i32 = 14;

/// A close view of the chokepoint with its buildings numbered.
pub fn wall_off(ground: &Ground, wall: &WallOff) -> Scene {
    let passable = ground.router().passable();
    let ends =
        ground.analysis().chokepoint(wall.chokepoint).map_or(passable.bounds(), |at| Rect::around(at.ends));
    let area = wall.buildings.iter().copied().fold(ends, Rect::union);
    let area = area.grown(SURROUNDINGS).intersection(passable.bounds());
    let corner = Cell::new(area.x, area.y).centre();
    let mut scene = crate::pictures::ground(&passable.crop(area));
    scene.frame(Frame::new(1.0, corner - Point::new(0.5, 0.5), false, 0).unwrap_or_default());
    let fill = Fill::Solid(Colour::FRIEND.mixed(Colour::PAPER, 0.55));
    for (count, building) in (1..).zip(&wall.buildings) {
        let shown = Rect::new(building.x - area.x, building.y - area.y, building.width, building.height);
        scene.polygon(&outline(shown, |_| true), fill, Some(Pen::new(Colour::FRIEND, 2.0)));
        scene.minor_label(shown.centre(), count.to_string(), Colour::INK);
        scene.legend(Key::Area(fill), "Building");
    }
    if let Some(gap) = wall.gap {
        mark(&mut scene, gap - corner, Symbol::Diamond, Colour::GREEN, "Gap");
    }
    scene.note(&wall.reason);
    scene
}

/// The `roads` between the `cities`, over the `yields`. Cities that stood already are numbered first.
pub fn layout(
    ground: &Ground,
    yields: &Grid<f32>,
    existing: &[Point],
    cities: &[City],
    roads: &[Road],
) -> Scene {
    let mut scene = situation(ground);
    let richest = yields.values().iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    if yields.values().iter().any(|&value| value > 0.0 && value < richest) {
        let tint = |value: f32| Colour::GREEN.with_opacity(0.3 * f64::from(value / richest));
        scene.raster(yields.map(|&value| tint(value)));
        scene.legend(Key::Area(Fill::Solid(tint(richest))), "Richest ground");
    }
    for road in roads {
        let (pen, meaning) = match road.saves_detour_of {
            None => (Pen::new(Colour::INK, 2.5), "Road"),
            Some(_) => (Pen::new(Colour::PURPLE, 2.5).dashed(), "Shortcut"),
        };
        scene.line(&road.points, pen);
        scene.legend(Key::Line(pen), meaning);
    }
    let old = existing.iter().map(|&at| (at, Symbol::Square, "Existing city"));
    let new = cities.iter().map(|city| (city.at, Symbol::Star, "New city"));
    for (index, (at, symbol, meaning)) in old.chain(new).enumerate() {
        mark(&mut scene, at, symbol, Colour::FRIEND, meaning);
        scene.label(at, format!("City {index}"), Colour::FRIEND);
    }
    scene
}
