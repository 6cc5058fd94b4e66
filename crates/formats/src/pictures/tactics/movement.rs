//! Marches, views, the follower and the scout.

use fieldcraft_raster::{Cell, Point};
use fieldcraft_routes::Route;
use fieldcraft_routes::march::{March, Reach};
use fieldcraft_routes::sight::{Areas, Cover};
use fieldcraft_tactics::{Ground, Tour};

use super::{draw_ends, mark, number, shade, situation, trace};
use crate::draw::{Colour, Fill, Key, Pen, Scene, Symbol};

/// A route, and the passage at which the tail waits longest.
pub fn march(ground: &Ground, route: &Route, march: &March) -> Scene {
    let mut scene = situation(ground);
    trace(&mut scene, &route.points, Pen::new(Colour::FRIEND, 3.5).cased(), "March");
    if let Some(queue) = march.queue_at.and_then(|id| ground.analysis().chokepoint(id)) {
        mark(&mut scene, queue.centre.centre(), Symbol::Diamond, Colour::PURPLE, "Longest queue");
    }
    number(&mut scene, ground, &march.queue_at);
    draw_ends(&mut scene, route.point_at(0.0), route.end());
    scene.note(march.to_string());
    scene
}

/// The ground within reach of `from`, in four bands of time.
pub fn reach(ground: &Ground, from: Point, reach: &Reach) -> Scene {
    let mut scene = situation(ground);
    let mut earlier = -1.0;
    for (share, opacity) in [(0.25, 0.6), (0.5, 0.44), (0.75, 0.28), (1.0, 0.14)] {
        let (time, fill) = (share * reach.time, Fill::Solid(Colour::FRIEND.with_opacity(opacity)));
        let is_in_band = |cell| reach.arrivals.get(cell).is_some_and(|&at| earlier < at && at <= time as f32);
        shade(&mut scene, ground, fill, &format!("Reached by time {time:.0}"), is_in_band);
        earlier = time as f32;
    }
    mark(&mut scene, from, Symbol::FriendlyUnit, Colour::FRIEND, "Start");
    scene.note(reach.to_string());
    scene
}

/// The named `areas`, and the cells in `view` of a looker, if there is one.
pub fn sight(ground: &Ground, areas: &Areas, view: Option<(Point, &[Cell])>) -> Scene {
    const NAMED: usize = 24;
    let mut scene = situation(ground);
    if let Some((eye, cells)) = view {
        let cells: std::collections::BTreeSet<_> = cells.iter().collect();
        let fill = Fill::Solid(Colour::FRIEND.with_opacity(0.3));
        shade(&mut scene, ground, fill, "In the looker's view", |cell| cells.contains(&cell));
        mark(&mut scene, eye, Symbol::FriendlyUnit, Colour::FRIEND, "Looker");
    }
    for area in areas.all().iter().take(NAMED) {
        let colour = if area.cover == Cover::Hidden { Colour::INK } else { Colour::ENEMY };
        scene.minor_label(area.centre.centre(), &area.name, colour);
    }
    scene
}

/// The position after each step of a `leader` and of its `follower`.
pub fn follower(ground: &Ground, leader: &[Point], follower: &[Point]) -> Scene {
    let mut scene = situation(ground);
    for (trail, pen, name) in [
        (leader, Pen::new(Colour::FRIEND, 3.0), "Leader"),
        (follower, Pen::new(Colour::GREEN, 2.0), "Follower"),
    ] {
        scene.line(trail, pen);
        scene.legend(Key::Line(pen), name);
    }
    for (trail, symbol, colour, meaning) in [
        (leader, Symbol::Square, Colour::FRIEND, "Leader rests"),
        (follower, Symbol::Ring, Colour::GREEN, "Follower waits"),
    ] {
        let stops = trail.chunk_by(PartialEq::eq).filter(|stay| stay.len() > 3);
        stops.for_each(|stay| mark(&mut scene, stay[0], symbol, colour, meaning));
    }
    scene
}

/// A scout's walk, changing colour as it goes, and the ground that it left unseen.
pub fn tour(ground: &Ground, tour: &Tour) -> Scene {
    let mut scene = situation(ground);
    let is_unseen = |cell| tour.explored.get(cell) == Some(&false);
    shade(&mut scene, ground, Fill::Solid(Colour::INK.with_opacity(0.55)), "Not seen", is_unseen);
    let pen = |share: f64| Pen::new(Colour::SKY.mixed(Colour::PURPLE, share), 2.5);
    for (index, leg) in tour.points.windows(2).enumerate() {
        scene.line(leg, pen(index as f64 / tour.points.len() as f64));
    }
    scene.legend(Key::Line(pen(0.0)), "The walk, early");
    scene.legend(Key::Line(pen(1.0)), "The walk, late");
    if let [from, .., to] = tour.points[..] {
        mark(&mut scene, from, Symbol::FriendlyUnit, Colour::FRIEND, "Start");
        mark(&mut scene, to, Symbol::Flag, Colour::PURPLE, "End");
    }
    scene.note(tour.to_string());
    scene
}
