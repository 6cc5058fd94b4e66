//! The briefing, whole and in its parts.

use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use fieldcraft_tactics::{Ambush, Attack, Avenue, Brief, Expansion, Ground, KeyTerrain, MobilityCorridor};

use super::{draw_ends, mark, number, shade, situation, trace};
use crate::draw::{Colour, Fill, Key, Pen, Scene, Symbol};

/// A brief shows the posts of this many ambushes; more would hide the plan.
const AMBUSHES_SHOWN: usize = 3;

/// Avenues, key terrain, ambushes and the plan of attack.
pub fn brief(ground: &Ground, brief: &Brief) -> Scene {
    let mut scene = situation(ground);
    draw_key_terrain(&mut scene, ground, &brief.key_terrain);
    draw_ambushes(&mut scene, &brief.ambushes[..brief.ambushes.len().min(AMBUSHES_SHOWN)]);
    match &brief.attack {
        Some(attack) => draw_attack(&mut scene, ground, &brief.avenues, attack),
        None => scene.note(brief.unreachable.clone().unwrap_or_default()),
    }
    draw_ends(&mut scene, brief.from, brief.to);
    scene
}

/// The ways in, each as thick as it is wide.
pub fn avenues(ground: &Ground, avenues: &[Avenue]) -> Scene {
    let mut scene = situation(ground);
    for (index, avenue) in avenues.iter().enumerate() {
        let pen = Pen::new(Colour::series(index), 2.0 + f64::from(avenue.abreast).sqrt().min(4.0)).cased();
        trace(&mut scene, &avenue.points, pen, caption(index, avenue));
        scene.label(far_from_the_rest(avenues, index), format!("Avenue {index}"), Colour::series(index));
    }
    finish(&mut scene, ground, avenues);
    scene
}

/// Each group's march, staging point and assault.
pub fn attack(ground: &Ground, avenues: &[Avenue], attack: &Attack) -> Scene {
    let mut scene = situation(ground);
    draw_attack(&mut scene, ground, avenues, attack);
    scene
}

/// The posts of each ambush, and the enemy's avenues that lead into them.
pub fn ambushes(ground: &Ground, avenues: &[Avenue], ambushes: &[Ambush]) -> Scene {
    let mut scene = situation(ground);
    for avenue in avenues {
        trace(&mut scene, &avenue.points, Pen::new(Colour::GREY, 2.0).dashed(), "Attacker's avenue");
    }
    draw_ambushes(&mut scene, ambushes);
    finish(&mut scene, ground, avenues);
    scene
}

/// The chokepoints to hold, and the ground behind them.
pub fn key_terrain(ground: &Ground, key: &KeyTerrain, protect: Point, threats: &[Point]) -> Scene {
    let mut scene = situation(ground);
    draw_key_terrain(&mut scene, ground, key);
    number(&mut scene, ground, &key.chokepoints);
    mark(&mut scene, protect, Symbol::Flag, Colour::FRIEND, "To protect");
    threats.iter().for_each(|&threat| mark(&mut scene, threat, Symbol::EnemyUnit, Colour::ENEMY, "Threat"));
    scene.note(&key.reason);
    scene
}

/// The bases, numbered by the walk from `from`, each with its way in.
pub fn expansions(ground: &Ground, expansions: &[Expansion], from: Point) -> Scene {
    let mut scene = situation(ground);
    for (rank, expansion) in (1..).zip(expansions) {
        if let Some(entrance) = expansion.entrance {
            trace(&mut scene, &[entrance, expansion.centre], Pen::new(Colour::ENEMY, 2.0), "From the way in");
        }
        mark(&mut scene, expansion.centre, Symbol::Ring, Colour::FRIEND, "Base, numbered by the walk to it");
        scene.label(
            expansion.centre,
            expansion.walk.map_or("cut off".into(), |_| rank.to_string()),
            Colour::INK,
        );
    }
    mark(&mut scene, from, Symbol::Flag, Colour::FRIEND, "Start");
    scene
}

/// The links between places, by the largest force that each admits.
pub fn corridors(ground: &Ground, corridors: &[MobilityCorridor]) -> Scene {
    let mut scene = situation(ground);
    let mut widest_first: Vec<_> = corridors.iter().collect();
    widest_first.sort_by_key(|corridor| std::cmp::Reverse(corridor.echelon));
    for corridor in widest_first {
        let size = corridor.echelon as usize;
        let pen = Pen::new(Colour::series(size), 1.5 + 1.2 * size as f64);
        let pen = if corridor.restricted { pen.dashed() } else { pen };
        let going = if corridor.restricted { ", on bad going" } else { "" };
        scene.line(&corridor.points, pen);
        scene.legend(Key::Line(pen), format!("Admits a {}{going}", corridor.echelon));
    }
    for corridor in corridors {
        for &end in corridor.points.first().into_iter().chain(corridor.points.last()) {
            mark(&mut scene, end, Symbol::Ring, Colour::INK, "Centre of a place");
        }
    }
    number(&mut scene, ground, corridors.iter().map(|corridor| &corridor.chokepoint));
    scene
}

fn caption(index: usize, avenue: &Avenue) -> String {
    format!("Avenue {index}: {:.0} long, {:.0} wide", avenue.length, avenue.bottleneck)
}

/// The point of one avenue at which a label cannot be taken for another's.
fn far_from_the_rest(avenues: &[Avenue], index: usize) -> Point {
    const MARKS: u32 = 40;
    let marks = |avenue: &Avenue| {
        let route = Route::through(avenue.points.clone(), 0.0);
        (1..MARKS).map(move |mark| route.point_at(route.length * f64::from(mark) / f64::from(MARKS)))
    };
    let others = avenues.iter().enumerate().filter(|&(other, _)| other != index);
    let ends = avenues[index].points.first().into_iter().chain(avenues[index].points.last()).copied();
    let taken: Vec<Point> = others.flat_map(|(_, other)| marks(other)).chain(ends).collect();
    let room = |at: &Point| taken.iter().map(|other| other.distance(*at)).fold(f64::INFINITY, f64::min);
    marks(&avenues[index]).max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default()
}

fn finish(scene: &mut Scene, ground: &Ground, avenues: &[Avenue]) {
    number(scene, ground, avenues.iter().flat_map(|avenue| &avenue.chokepoints));
    if let Some([from, .., to]) = avenues.first().map(|avenue| &avenue.points[..]) {
        draw_ends(scene, *from, *to);
    }
}

fn draw_attack(scene: &mut Scene, ground: &Ground, avenues: &[Avenue], attack: &Attack) {
    let axis_pen = |index: usize| Pen::new(Colour::series(index), 3.5).cased();
    // Spare avenues are drawn first, to lie under the axes.
    for (index, avenue) in avenues.iter().enumerate() {
        if attack.groups.iter().any(|group| group.avenue == index) {
            scene.legend(Key::Line(axis_pen(index)), caption(index, avenue));
            continue;
        }
        let pen = Pen::new(Colour::series(index), 1.6).dashed();
        scene.line(&avenue.points, pen);
        scene.legend(Key::Line(pen), caption(index, avenue) + ", spare");
        scene.minor_label(
            far_from_the_rest(avenues, index),
            format!("Avenue {index}"),
            Colour::series(index),
        );
    }
    for group in attack.groups.iter().filter(|group| group.avenue < avenues.len()) {
        let (index, colour) = (group.avenue, Colour::series(group.avenue));
        scene.line(&group.points, axis_pen(index));
        scene.arrow(&short_of_the_end(ground, &group.assault), Pen::new(colour, 3.0).dotted());
        let text = format!("Avenue {index}: send {} at {:.0}", group.units, group.depart);
        scene.label(far_from_the_rest(avenues, index), text, colour);
    }
    for group in &attack.groups {
        scene.symbol(group.staging, Symbol::Square, Colour::series(group.avenue));
    }
    scene.legend(Key::Symbol(Symbol::Square, Colour::INK), format!("Staged by time {:.0}", attack.time));
    scene.legend(Key::Arrow(Pen::new(Colour::INK, 3.0).dotted()), "Assault");
    scene.note(&attack.reason);
    finish(scene, ground, avenues);
}

/// An arrow's head would be lost under the objective's symbol, which is about a sixtieth of the map wide.
fn short_of_the_end(ground: &Ground, points: &[Point]) -> Vec<Point> {
    let gap = ground.analysis().width().max(ground.analysis().height()) as f64 / 80.0;
    let mut points = points.to_vec();
    if let [.., before, end] = &mut points[..] {
        *end = end.towards(*before, gap.min(before.distance(*end) / 2.0));
    }
    points
}

fn draw_ambushes(scene: &mut Scene, ambushes: &[Ambush]) {
    for (rank, ambush) in (1..).zip(ambushes) {
        for &post in &ambush.posts {
            scene.line(&[post, ambush.centre], Pen::new(Colour::ENEMY.with_opacity(0.45), 1.0));
        }
        let (symbol, meaning) = match ambush.hidden {
            true => (Symbol::Dot, "Hidden firing post"),
            false => (Symbol::Ring, "Firing post in view"),
        };
        ambush.posts.iter().for_each(|&post| mark(scene, post, symbol, Colour::ENEMY, meaning));
        if let Some(&post) = ambush.posts.first() {
            scene.label(post, format!("Ambush {rank}"), Colour::ENEMY);
        }
    }
}

fn draw_key_terrain(scene: &mut Scene, ground: &Ground, key: &KeyTerrain) {
    let analysis = ground.analysis();
    let is_sealed =
        |cell| analysis.place_at(cell).is_some_and(|place| key.places.binary_search(&place).is_ok());
    shade(
        scene,
        ground,
        Fill::Solid(Colour::SKY.with_opacity(0.16)),
        "Sealed off by the key terrain",
        is_sealed,
    );
    let pen = Pen::new(Colour::INK, 5.0);
    for chokepoint in key.chokepoints.iter().filter_map(|&id| analysis.chokepoint(id)) {
        scene.line(&chokepoint.ends.map(|end| end.centre()), pen);
        scene.legend(Key::Line(pen), "Key terrain");
    }
}
