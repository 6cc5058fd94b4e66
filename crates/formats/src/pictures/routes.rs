//! Routes, with the enemies and links that shaped them.

use fieldcraft_raster::{Cell, outline};
use fieldcraft_routes::sight::Layers;
use fieldcraft_routes::{Link, Route};
use fieldcraft_terrain::Analysis;

use super::backdrop;
use crate::draw::{Colour, Fill, Key, Pen, Scene, Symbol};

/// Routes and their captions. The first is drawn bold, and the rest as dashed alternatives.
pub fn routes(
    analysis: &Analysis,
    layers: Option<&Layers>,
    links: &[Link],
    routes: &[(String, Route)],
) -> Scene {
    let mut scene = backdrop(analysis);
    if let Some(layers) = layers {
        draw_danger(&mut scene, analysis, layers);
    }
    links.iter().for_each(|link| draw_link(&mut scene, link));
    let pen = |index: usize| match index {
        0 => Pen::new(Colour::series(0), 3.5).cased(),
        _ => Pen::new(Colour::series(index), 2.2).dashed(),
    };
    for (index, (caption, _)) in routes.iter().enumerate() {
        scene.legend(Key::Arrow(pen(index)), caption);
    }
    for (index, (_, route)) in routes.iter().enumerate() {
        route.walks().for_each(|walk| scene.arrow(walk, pen(index)));
    }
    scene
}

fn draw_danger(scene: &mut Scene, analysis: &Analysis, layers: &Layers) {
    let passable = analysis.passable();
    let mut shade = |name: &str, fill: Fill, covers: &dyn Fn(Cell) -> bool| {
        let rings = outline(passable.bounds(), |cell| passable[cell] && covers(cell));
        if !rings.is_empty() {
            scene.polygon(&rings, fill, None);
            scene.legend(Key::Area(fill), name);
        }
    };
    shade("Exposed", Fill::Solid(Colour::ORANGE.with_opacity(0.25)), &|cell| layers.seen(cell));
    shade("Under fire", Fill::Hatched(Colour::ENEMY), &|cell| layers.under_fire(cell));
    for (_, enemy) in layers.enemies() {
        scene.symbol(enemy.at, Symbol::EnemyUnit, Colour::ENEMY);
        scene.legend(Key::Symbol(Symbol::EnemyUnit, Colour::ENEMY), "Enemy");
    }
}

fn draw_link(scene: &mut Scene, link: &Link) {
    let pen = Pen::new(Colour::INK, 1.8).dotted();
    scene.arrow(&[link.from, link.to], pen);
    if link.two_way {
        scene.arrow(&[link.to, link.from], pen);
    }
    scene.legend(Key::Arrow(pen), "Link");
}
