//! Pictures of tactical answers. Each shows the ground, the known enemies and what those see and hit.

mod briefing;
mod movement;
mod orders;
mod works;

use fieldcraft_raster::{Cell, Point, outline};
use fieldcraft_tactics::Ground;
use fieldcraft_terrain::ChokepointId;

use crate::draw::{Colour, Fill, Key, Pen, Scene, Symbol};
pub use briefing::{ambushes, attack, avenues, brief, corridors, expansions, key_terrain};
pub use movement::{follower, march, reach, sight, tour};
pub use orders::{critique, orders};
pub use works::{layout, wall_off};

/// The ground with the known enemies on it.
pub fn situation(ground: &Ground) -> Scene {
    super::routes(ground.analysis(), Some(ground.layers()), &[], &[])
}

/// The [`situation`] with a force's start and its objective.
pub fn mission(ground: &Ground, from: Point, to: Point) -> Scene {
    let mut scene = situation(ground);
    draw_ends(&mut scene, from, to);
    scene
}

fn draw_ends(scene: &mut Scene, from: Point, to: Point) {
    mark(scene, from, Symbol::FriendlyUnit, Colour::FRIEND, "Start");
    mark(scene, to, Symbol::Target, Colour::INK, "Objective");
}

fn mark(scene: &mut Scene, at: Point, symbol: Symbol, colour: Colour, meaning: &str) {
    scene.symbol(at, symbol, colour);
    scene.legend(Key::Symbol(symbol, colour), meaning);
}

fn trace(scene: &mut Scene, points: &[Point], pen: Pen, meaning: impl Into<String>) {
    scene.arrow(points, pen);
    scene.legend(Key::Arrow(pen), meaning);
}

/// Fills the passable cells that `covers` accepts.
fn shade(scene: &mut Scene, ground: &Ground, fill: Fill, meaning: &str, covers: impl Fn(Cell) -> bool) {
    let passable = ground.analysis().passable();
    let rings = outline(passable.bounds(), |cell| passable[cell] && covers(cell));
    if !rings.is_empty() {
        scene.polygon(&rings, fill, None);
        scene.legend(Key::Area(fill), meaning);
    }
}

/// Writes the ids by which the sentences know `chokepoints`.
fn number<'a>(scene: &mut Scene, ground: &Ground, chokepoints: impl IntoIterator<Item = &'a ChokepointId>) {
    let ids: std::collections::BTreeSet<_> = chokepoints.into_iter().collect();
    for chokepoint in ids.into_iter().filter_map(|&id| ground.analysis().chokepoint(id)) {
        scene.minor_label(chokepoint.centre.centre(), format!("#{}", chokepoint.id), Colour::INK);
    }
}
